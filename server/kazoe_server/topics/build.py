"""Bring the topics up to date: read new articles' nouns, cluster their eras, and join the eras."""

import json
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.topics import ids
from kazoe_server.topics.clustering.stories import cluster_era, link_eras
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
from kazoe_server.topics.features.bags import READ_CHARACTERS, read_bags
from kazoe_server.topics.features.vectors import is_in, joined

BATCH_ARTICLES = 1000, 5000
"""The least and the most. Between them, there are enough batches for all cores."""
LONGEST_PAUSE_DAYS = 365
ERAS_BACK = 3
"""A story may resume this many eras later, within the longest pause."""


class _Batch(NamedTuple):
    keys: Array
    articles: list[tuple[str, str, str, str]]
    """Id, date, title and the beginning of the body."""
    user_words: tuple[str, ...]


class _Stretch(NamedTuple):
    """What an era is made from: the articles of `parts` within `days`, but for the removed."""

    parts: list[Arrays]
    days: range
    removed: Array
    settled: Array


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    stored = {name: update.arrays(name) for name in update.array_names(PREFIX)}
    removed = np.sort(np.array(changes.removed, int))
    heirs = ids.heirs(list(stored.values()), removed)
    eras = ids.renamed(list(stored.values()), heirs)
    settled = ids.settled_topics(eras, removed)

    kept, stretches = _plan(eras, _read_added(update, changes.added, jobs), removed, settled)
    total = len(stretches)
    # Handed over one by one, so that the nouns that were read are freed as the eras come back.
    work = (stretches.pop() for _ in range(total))
    eras = kept + list(filter(None, jobs.map("Clustering topics", _cluster, work, total)))
    eras.sort(key=era_name)

    seams = [(seam, ids.held_in(seam, settled)) for seam in _seams(eras)]
    links = joined(pairs.ravel() for pairs in jobs.map("Linking topics", _link, seams, len(seams)))
    eras = ids.renamed(eras, ids.united(eras, links, settled))
    eras = ids.renamed(eras, ids.returned(eras, heirs))

    for name in stored.keys() - map(era_name, eras):
        update.drop_arrays(name)
    for era in eras:
        if era is not stored.get(era_name(era)):
            update.put_arrays(era_name(era), {**era, "fresh": np.empty(0, int)})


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

    def batch(keys: Array) -> _Batch:
        articles = [
            (article.id, str(article.date), article.title, article.body[:READ_CHARACTERS])
            for article in update.articles(keys.tolist())
        ]
        return _Batch(keys, articles, update.words)

    work = (batch(ordered[start : start + size]) for start in starts)
    return list(jobs.map("Reading nouns", _read, work, len(starts)))


def _read(batch: _Batch) -> Arrays:
    keys, articles, user_words = batch
    names, dates, titles, bodies = zip(*articles, strict=True)
    day = np.array(dates, "datetime64[D]").astype(np.int32)
    digest = np.fromiter(map(digest_of, names), np.int64)
    bags = read_bags(list(zip(titles, bodies, strict=True)), user_words)
    return era_arrays(Era(keys, day, digest, digest, digest, np.ones(len(keys), bool), bags))


def _plan(
    eras: list[Arrays], batches: list[Arrays], removed: Array, settled: Array
) -> tuple[list[Arrays], list[_Stretch]]:
    """The eras that nothing changes in, and the work that replaces the others."""
    added = joined([batch["day"] for batch in batches])
    batch_days = np.array([batch["day"][[0, -1]] for batch in batches]).reshape(-1, 2)
    arrivals = np.split(added, np.searchsorted(added, [era["day"][0] for era in eras[1:]]))
    kept, stretches = [], []
    for old, arrived in zip([[era] for era in eras] or [[]], arrivals, strict=True):
        gone = joined([era["key"][is_in(era["key"], removed)] for era in old])
        if not len(arrived) and not len(gone):
            kept += old
            continue
        days = np.sort(joined([arrived, *(era["day"] for era in old)]))
        for first, end in pairwise([*cuts(days), days[-1] + 1]):
            overlapping = np.flatnonzero((batch_days[:, 0] < end) & (batch_days[:, 1] >= first))
            parts = old + [batches[index] for index in overlapping]
            stretches.append(_Stretch(parts, range(first, end), gone, ids.held_in(old, settled)))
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
        fresh_days = joined([part["day"][part["fresh"]] for part in seam])
        if len(seam) > 1 and (np.abs(fresh_days - start) <= LONGEST_PAUSE_DAYS).any():
            yield seam


def _link(seam: tuple[list[Arrays], Array]) -> Array:
    return link_eras(list(map(read_era, seam[0])), seam[1])
