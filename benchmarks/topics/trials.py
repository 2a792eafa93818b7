"""Labelled stories, as they are and made dense in three ways, and the scores of a clustering."""

import gzip
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.catalog import day_of
from kazoe_server.topics.eras import Era, digest_of, join_eras
from kazoe_server.topics.features.bags import read_bags

WIRE_ARTICLES_A_DAY = 100


class Item(NamedTuple):
    id: str
    day: int
    title: str
    body: str


class Trial(NamedTuple):
    labels: str
    variant: str
    era: Era
    story: Array
    """-1 for an article without a label."""
    tracked: list[int]


def trials(path: Path, corpora: Path) -> Iterator[Trial]:
    labels = json.loads(path.read_text(encoding="utf-8"))
    stories = [story["articles"] for story in labels["stories"]]
    stories += [[article] for article in labels.get("alone", [])]
    story_of = {article: number for number, story in enumerate(stories) for article in story}
    names = [story["story"] for story in labels["stories"]]
    tracked = [names.index(track["story"]) for track in labels["tracks"]]
    corpus = [item for name in labels["corpus"] for item in _read(corpora / Path(name).name)]
    first, last = day_of(labels["since"]), day_of(labels["until"])
    items = [item for item in corpus if first <= item.day <= last]

    variants = {"as published": items}
    if (factor := WIRE_ARTICLES_A_DAY * (last - first) / len(items)) > 10:
        others = [item for item in corpus if not first <= item.day <= last]
        crowd = [item._replace(day=first + item.day % (last - first)) for item in others]
        variants |= {
            "compressed": [item._replace(day=int(item.day / factor)) for item in items],
            "crowded": items + crowd,
            "retold": items + crowd + list(_retold(items, stories)),
        }
    for variant, chosen in variants.items():
        era = _era(chosen)
        story = np.array([story_of.get(chosen[key].id, -1) for key in era.key])
        yield Trial(path.stem, variant, era, story, tracked)


def scores(trial: Trial, topic: Array) -> tuple[float, float]:
    """B-cubed F1 without the articles that are alone on both sides, and the mean F1 of the topic
    that fits each tracked story best: what `topic track` scores if it picks that one."""
    known = trial.story >= 0
    stories, topics = trial.story[known].tolist(), topic[known].tolist()
    told, found = Counter(stories), Counter(topics)
    both = Counter(zip(stories, topics, strict=True))
    precision, recall = np.mean(
        [
            (both[s, t] / found[t], both[s, t] / told[s])
            for s, t in both.elements()
            if told[s] > 1 or found[t] > 1
        ],
        axis=0,
    )
    tracks = [
        max(2 * count / (told[s] + found[t]) for (s, t), count in both.items() if s == story)
        for story in trial.tracked
    ]
    return 2 * precision * recall / (precision + recall), float(np.mean(tracks or [np.nan]))


def _read(path: Path) -> list[Item]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        rows: list[dict[str, Any]] = list(map(json.loads, file))
    return [Item(row["id"], day_of(row["date"][:10]), row["title"], row["body"]) for row in rows]


def _retold(items: list[Item], stories: list[list[str]]) -> Iterator[Item]:
    """Other outlets' versions, each a part of the sentences. Long stories get the most."""
    dice, by_id = random.Random(0), {item.id: item for item in items}
    for story in stories:
        outlets = dice.choice([4, 8, 16] if len(story) > 2 else [0, 0, 0, 0, 1, 2, 4, 12])
        for item in map(by_id.__getitem__, story):
            sentences = re.findall("[^。]+。?", item.body) or [item.title]
            for outlet in range(outlets):
                kept = [sentence for sentence in sentences if dice.random() < 0.45] or sentences[:1]
                title = item.title if dice.random() < 0.4 else dice.choice(kept)[:40]
                yield Item(
                    f"{item.id}/{outlet}", item.day + dice.randrange(3), title, "".join(kept)
                )


def _era(items: list[Item]) -> Era:
    digest = np.array([digest_of(item.id) for item in items])
    day, fresh = np.array([item.day for item in items], np.int32), np.ones(len(items), bool)
    bags = read_bags([(item.title, item.body) for item in items], ())
    return join_eras([Era(np.arange(len(items)), day, digest, digest, digest, fresh, bags)])
