"""Bring the topics up to date: read new articles' nouns, cluster their eras, and join the eras."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kazoe_server.corpus.arrays import Array, Arrays
from kazoe_server.corpus.jobs import Jobs
from kazoe_server.corpus.update import Changes, Update
from kazoe_server.topics.bags import READ_CHARACTERS, read_bags
from kazoe_server.topics.eras import (
    PREFIX,
    Era,
    cuts,
    digest_of,
    era_arrays,
    era_name,
    join_eras,
    read_era,
)
from kazoe_server.topics.stories import cluster_era, link_eras, senior_topic
from kazoe_server.topics.vectors import distinct

BATCH_ARTICLES = 1000, 5000
"""The least and the most. Between them, there are enough batches for all cores."""
LONGEST_PAUSE_DAYS = 365
ERAS_BACK = 3
"""A story may resume this many eras later, within the longest pause."""


class _Stretch(NamedTuple):
    """What an era is made from: the articles of `parts` within `days`, but for the removed."""

    parts: list[Arrays]
    days: range
    removed: Array
    settled: Array


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    stored = {name: update.arrays(name) for name in update.array_names(PREFIX)}
    removed = np.array(changes.removed, int)
    eras = _hand_on_ids(list(stored.values()), removed)
    settled = distinct(_joined([era["topic"][era["topic"] != era["digest"]] for era in eras]))
    batches = _read_added(update, changes.added, jobs)

    kept, stretches = _plan(eras, batches, removed, settled)
    clustered = jobs.map("Clustering topics", _cluster, stretches, len(stretches))
    eras = sorted([*kept, *filter(None, clustered)], key=era_name)
    del batches, stretches

    seams = [(seam, _among(settled, seam)) for seam in _seams(eras)]
    links = _joined(
        [pairs.ravel() for pairs in jobs.map("Linking topics", _link, seams, len(seams))]
    )
    finished = {era_name(era): era for era in _renamed(eras, links, settled)}
    for name in stored.keys() - finished.keys():
        update.drop_arrays(name)
    for name, era in finished.items():
        if era is not stored.get(name):
            update.put_arrays(name, {**era, "fresh": np.empty(0, int)})


def _read_added(update: Update, keys: list[int], jobs: Jobs) -> list[Arrays]:
    """In batches that depend on the articles alone, not on the order in which they came."""
    dated = update.db.execute(
        "SELECT articles.key FROM json_each(?) CROSS JOIN articles ON articles.key = value "
        "WHERE date NOT NULL ORDER BY date, articles.id",
        (json.dumps(keys),),
    )
    ordered = np.fromiter((key for (key,) in dated), int)
    size = int(np.clip(len(ordered) // 64, *BATCH_ARTICLES))
    starts = range(0, len(ordered), size)

    def batch(keys: Array) -> tuple[Array, list[tuple[str, ...]], tuple[str, ...]]:
        articles = [
            (article.id, str(article.date), article.title, article.body[:READ_CHARACTERS])
            for article in update.articles(keys.tolist())
        ]
        return keys, list(articles), update.words

    work = (batch(ordered[start : start + size]) for start in starts)
    return list(jobs.map("Reading nouns", _read, work, len(starts)))


def _read(batch: tuple[Array, list[tuple[str, ...]], tuple[str, ...]]) -> Arrays:
    keys, articles, user_words = batch
    ids, dates, titles, bodies = zip(*articles, strict=True)
    day = np.array(dates, "datetime64[D]").astype(np.int32)
    digest = np.fromiter(map(digest_of, ids), np.int64)
    bags = read_bags(list(zip(titles, bodies, strict=True)), user_words)
    return era_arrays(Era(keys, day, digest, digest, digest, np.ones(len(keys), bool), bags))


def _hand_on_ids(eras: list[Arrays], removed: Array) -> list[Arrays]:
    """A topic whose founder is removed goes by its earliest remaining article."""
    gone = [np.isin(era["key"], removed) for era in eras]
    lost = _joined([era["digest"][rows] for era, rows in zip(eras, gone, strict=True)])
    heirs: dict[int, int] = {}
    result = []
    for era, rows in zip(eras, gone, strict=True):
        if len(orphans := np.flatnonzero(np.isin(era["topic"], lost) & ~rows)):
            topic = era["topic"].copy()
            topic[orphans] = list(map(heirs.setdefault, topic[orphans], era["digest"][orphans]))
            era = {**era, "topic": topic}
        result.append(era)
    return result


def _plan(
    eras: list[Arrays], batches: list[Arrays], removed: Array, settled: Array
) -> tuple[list[Arrays], list[_Stretch]]:
    """The eras that nothing changes in, and the work that replaces the others."""
    added = _joined([batch["day"] for batch in batches])
    batch_days = np.array([batch["day"][[0, -1]] for batch in batches]).reshape(-1, 2)
    arrivals = np.split(added, np.searchsorted(added, [era["day"][0] for era in eras[1:]]))
    kept, stretches = [], []
    for old, arrived in zip([[era] for era in eras] or [[]], arrivals, strict=True):
        gone = _joined([era["key"][np.isin(era["key"], removed)] for era in old])
        if not len(arrived) and not len(gone):
            kept += old
            continue
        days = np.sort(_joined([arrived, *(era["day"] for era in old)]))
        for first, end in pairwise([*cuts(days), days[-1] + 1]):
            overlapping = np.flatnonzero((batch_days[:, 0] < end) & (batch_days[:, 1] >= first))
            parts = old + [batches[index] for index in overlapping]
            stretches.append(_Stretch(parts, range(first, end), gone, _among(settled, old)))
    return kept, stretches


def _cluster(stretch: _Stretch) -> Arrays | None:
    era = join_eras(list(map(read_era, stretch.parts)))
    inside = (era.day >= stretch.days.start) & (era.day < stretch.days.stop)
    rows = np.flatnonzero(inside & ~np.isin(era.key, stretch.removed))
    return era_arrays(*cluster_era(era.take(rows), stretch.settled)) if len(rows) else None


def _seams(eras: list[Arrays]) -> Iterator[list[Arrays]]:
    """Each era with those just before it, where fresh articles may bridge them."""
    for index, era in enumerate(eras):
        start = era["day"][0]
        before = eras[max(index - ERAS_BACK, 0) : index]
        seam = [past for past in before if start - past["day"][-1] <= LONGEST_PAUSE_DAYS] + [era]
        fresh_days = _joined([part["day"][part["fresh"]] for part in seam])
        if len(seam) > 1 and (np.abs(fresh_days - start) <= LONGEST_PAUSE_DAYS).any():
            yield seam


def _link(seam: tuple[list[Arrays], Array]) -> Array:
    return link_eras(list(map(read_era, seam[0])), seam[1])


def _renamed(eras: list[Arrays], links: Array, settled: Array) -> list[Arrays]:
    """With one id for topics that are linked, which `links` names two at a time."""
    if not len(links):
        return eras
    ids, nodes = np.unique(links, return_inverse=True)
    graph = coo_array((np.ones(len(nodes) // 2), (nodes[::2], nodes[1::2])), (len(ids), len(ids)))
    _, component = connected_components(graph, directed=False)
    linked = [np.flatnonzero(_is_in(era["topic"], ids)) for era in eras]
    old = _joined([era["topic"][rows] for era, rows in zip(eras, linked, strict=True)])
    fresh = np.concatenate([np.isin(r, era["fresh"]) for era, r in zip(eras, linked, strict=True)])
    fixed = np.isin(old, settled)
    senior = senior_topic(component[np.searchsorted(ids, old)], old, fresh, fixed)
    renamed = np.split(np.where(fixed, old, senior), np.cumsum(list(map(len, linked))))
    result = []
    for era, rows, new in zip(eras, linked, renamed, strict=False):
        topic = era["topic"].copy()
        topic[rows] = new
        result.append(era if np.array_equal(topic, era["topic"]) else {**era, "topic": topic})
    return result


def _among(topics: Array, eras: list[Arrays]) -> Array:
    """Those of the sorted `topics` that these eras hold."""
    held = _joined([era["topic"] for era in eras])
    return distinct(held[_is_in(held, topics)])


def _is_in(values: Array, ordered: Array) -> Array:
    """As `np.isin`, without sorting the second array for each era anew."""
    return np.asarray(np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values))


def _joined(parts: list[Array]) -> Array:
    return np.concatenate([np.empty(0, int), *parts])
