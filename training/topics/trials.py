"""Labelled stories, as published and at other densities, and the score of a clustering."""

import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from training.topics.corpora import Corpora, count_background
from training.topics.markets import market_reports

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.judge import Judge
from kazoe_server.topics.clustering.linking import link
from kazoe_server.topics.features.background import Background
from kazoe_server.topics.features.bags import SUBJECT, ZONE, Bags, join_bags, read_bags
from kazoe_server.topics.features.headings import without_standing_titles
from kazoe_server.topics.features.vectors import row_of_entries

LABELS = Path(__file__).with_name("labels")
BLIND = ("headlines-2026-07", "nhk-2017-04")
"""Never fitted on, and not looked at while the measures were chosen."""

PUBLISHED = "as published"
MARGIN_DAYS = 60
"""A set's background leaves out its own corpus for so long before and after it."""
BUSY_DAYS, BUSY_ARTICLES = 5, 500
LARGE_STORY = 20
UNKNOWN = -1
"""The story of an article that has no label."""


class Trial(NamedTuple):
    labels: str
    variant: str
    evidence: Evidence
    story: Array


class _Stream(NamedTuple):
    bags: Bags
    day: Array
    story: Array

    def take(self, rows: Array) -> "_Stream":
        return _Stream(self.bags.take(rows), self.day[rows], self.story[rows])

    def in_busy_days(self) -> "_Stream":
        return self._replace(day=np.arange(len(self.day)) * BUSY_DAYS // len(self.day))


def trials(path: Path, corpora: Corpora) -> Iterator[Trial]:
    """Each with a background that has not seen its articles."""
    labels = json.loads(path.read_text(encoding="utf-8"))
    first, last = np.array([labels["since"], labels["until"]], "datetime64[D]").astype(int)
    corpus, day = Path(labels["corpus"][0]).name.partition(".")[0], corpora.day
    of_corpus = corpora.name == corpus
    is_labelled = of_corpus & (day >= first) & (day <= last)
    near = of_corpus & (day >= first - MARGIN_DAYS) & (day <= last + MARGIN_DAYS)
    background = Background(*count_background(corpora, ~near))

    ids = [corpora.id[row] for row in np.flatnonzero(is_labelled)]
    story = np.full(len(day), UNKNOWN)
    story[is_labelled] = _stories(labels, ids)
    everything = _Stream(corpora.bags, day, story)
    labelled = everything.take(np.flatnonzero(is_labelled))
    variants = [(PUBLISHED, labelled), *_around_largest_story(labelled)]
    if corpus != "livedoor":
        variants.append(("in its whole corpus", everything.take(np.flatnonzero(of_corpus))))
    if corpus == "nhk":
        variants += _busy_weeks(labelled)
    for variant, stream in variants:
        evidence = Evidence(
            without_standing_titles(stream.bags, stream.day), stream.day, background
        )
        yield Trial(path.stem, variant, evidence, stream.story)


def _stories(labels: dict[str, Any], ids: list[str]) -> list[int]:
    stories = [story["articles"] for story in labels["stories"]]
    told = {article for story in stories for article in story}
    stories += [[each] for each in labels.get("alone", ids) if each not in told]
    story_of = {article: number for number, story in enumerate(stories) for article in story}
    return [story_of.get(each, UNKNOWN) for each in ids]


def _around_largest_story(stream: _Stream) -> Iterator[tuple[str, _Stream]]:
    """In a short corpus, the words of an affair that fills it look common."""
    largest = np.bincount(stream.story[stream.story != UNKNOWN]).argmax()
    if len(told := np.flatnonzero(stream.story == largest)) >= LARGE_STORY:
        others = np.flatnonzero(stream.story != largest)
        nearest = others[np.argsort(np.abs(others - np.median(told)), kind="stable")]
        rows = np.sort(np.r_[told, nearest[: 4 * len(told)]])
        yield "around its largest story", stream.take(rows).in_busy_days()


def _busy_weeks(stream: _Stream) -> Iterator[tuple[str, _Stream]]:
    """At 100 articles a day, with the market reports that such a wire has and the corpus lacks."""
    # The few real ones would count as other stories than the made-up ones.
    is_market = np.array([word.endswith(("株式市場", "原油市場")) for word in stream.bags.words])
    entries = stream.bags.entries
    opens_so = is_market[entries.indices] & (entries.data & ZONE >= SUBJECT)
    kept = np.setdiff1d(np.arange(len(stream.day)), row_of_entries(entries)[opens_so])
    for week, rows in enumerate(np.array_split(kept, round(len(kept) / BUSY_ARTICLES))):
        real, reports = stream.take(rows).in_busy_days(), list(market_reports(BUSY_DAYS, week))
        bags = join_bags([real.bags, read_bags([(each.title, each.body) for each in reports], ())])
        moment = np.r_[np.linspace(0, BUSY_DAYS, len(rows), False), [x.moment for x in reports]]
        story = np.r_[real.story, [real.story.max() + 1 + each.series for each in reports]]
        mixed = _Stream(bags, moment.astype(int), story)
        yield f"busy week {week + 1}", mixed.take(np.argsort(moment, kind="stable"))


def topics_of(trial: Trial, judge: Judge) -> Array:
    return link(trial.evidence.pairs, judge.ties(trial.evidence), np.arange(len(trial.story)))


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
