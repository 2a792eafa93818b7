"""Labelled stories, as published and at other densities, and the score of a clustering."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from training.topics.corpora import Corpora, count_background

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.features.background import Background
from kazoe_server.topics.features.headings import without_standing_titles

LABELS = Path(__file__).with_name("labels")
BLIND = ("headlines-2026-07", "nhk-2017-04")
"""Never fitted on, and not looked at while the measures were chosen."""

PUBLISHED = "as published"
MARGIN_DAYS = 60
"""A set's background leaves out its own corpus for so long before and after it."""
BUSY_ARTICLES_A_DAY = 50
LARGE_STORY = 20
CROWD_ARTICLES = 1000
UNKNOWN, UNRELATED = -1, -2
"""In place of a story: an article that has no label, and one from other years that is mixed in."""


class Trial(NamedTuple):
    labels: str
    variant: str
    evidence: Evidence
    story: Array


def trials(path: Path, corpora: Corpora) -> Iterator[Trial]:
    """Each with a background that has not seen its articles."""
    labels = json.loads(path.read_text(encoding="utf-8"))
    first, last = np.array([labels["since"], labels["until"]], "datetime64[D]").astype(int)
    of_corpus = corpora.name == Path(labels["corpus"][0]).name.partition(".")[0]
    day = corpora.day
    rows = np.flatnonzero(of_corpus & (day >= first) & (day <= last))
    near = of_corpus & (day >= first - MARGIN_DAYS) & (day <= last + MARGIN_DAYS)
    others = np.flatnonzero(of_corpus & ~near)
    crowd = others[:: len(others) // CROWD_ARTICLES + 1]
    counted = ~near
    counted[crowd] = False
    background = Background(*count_background(corpora, counted))

    stories = [story["articles"] for story in labels["stories"]]
    told = {article for story in stories for article in story}
    alone = labels.get("alone", [corpora.id[row] for row in rows if corpora.id[row] not in told])
    stories += [[article] for article in alone]
    story_of = {article: number for number, story in enumerate(stories) for article in story}
    story = np.full(len(day), UNRELATED)
    story[rows] = [story_of.get(corpora.id[row], UNKNOWN) for row in rows]

    for variant, chosen, days in _variants(rows, day[rows] - first, story[rows], crowd):
        order = np.argsort(days, kind="stable")
        bags = without_standing_titles(corpora.bags.take(chosen[order]), days[order])
        evidence = Evidence(bags, days[order], background)
        yield Trial(path.stem, variant, evidence, story[chosen[order]])


def _variants(
    rows: Array, day: Array, story: Array, crowd: Array
) -> Iterator[tuple[str, Array, Array]]:
    """The name of each, its articles and their days."""
    yield PUBLISHED, rows, day
    span = day.max() + 1
    if len(rows) / span < BUSY_ARTICLES_A_DAY / 10:
        yield "on fewer days", rows, day * len(rows) // (BUSY_ARTICLES_A_DAY * span)
    elif len(crowd):
        yield "among other years", np.r_[rows, crowd], np.r_[day, crowd % span]
    # In a short corpus, the words of an affair that fills it look common.
    largest = np.bincount(story[story >= 0]).argmax()
    if len(told := np.flatnonzero(story == largest)) >= LARGE_STORY:
        others = np.flatnonzero(story != largest)
        nearest = others[np.argsort(np.abs(others - np.median(told)))[: 3 * len(told)]]
        chosen = np.sort(np.r_[told, nearest])
        yield "around its largest story", rows[chosen], np.arange(len(chosen)) * 5 // len(chosen)


def b_cubed(story: Array, topic: Array) -> tuple[float, float, float]:
    """F1, precision and recall, without the articles that are alone on both sides."""
    stories, topics = story[story >= 0].tolist(), topic[story >= 0].tolist()
    told, found = Counter(stories), Counter(topics)
    both = Counter(zip(stories, topics, strict=True))
    shares = [
        (both[s, t] / found[t], both[s, t] / told[s])
        for s, t in both.elements()
        if told[s] > 1 or found[t] > 1
    ]
    precision, recall = np.mean(shares, axis=0)
    return 2 * precision * recall / (precision + recall), precision, recall
