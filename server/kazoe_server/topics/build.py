"""Bring the topics up to date: read new articles' nouns, cluster their shards, and link those."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.topics import ids
from kazoe_server.topics.clustering.stories import cluster_shard, link_shards
from kazoe_server.topics.features.bags import READ_CHARACTERS, read_bags
from kazoe_server.topics.features.vectors import distinct, is_in, joined
from kazoe_server.topics.shards import (
    PREFIX,
    Shard,
    cuts,
    join_shards,
    narrow,
    read_shard,
    shard_arrays,
    shard_name,
    word_arrays,
)

BATCH_ARTICLES = 1000, 5000
"""The least and the most. Between them, there are enough batches for all cores."""
LONGEST_PAUSE_DAYS = 365
SHARDS_BACK = 3
"""A story may resume this many shards later, within the longest pause."""


class _Unread(NamedTuple):
    keys: Array
    articles: list[Article]
    """With no more of their text than is read."""
    user_words: tuple[str, ...]


class _ShardPlan(NamedTuple):
    """What a shard is made from: the articles of `parts` within `days`, but for the removed."""

    parts: list[Arrays]
    days: range
    removed: Array


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    stored = {name: update.arrays(name) for name in update.array_names(PREFIX)}
    removed = np.sort(np.array(changes.removed, int))
    heirs = ids.heirs(list(stored.values()), removed)
    shards = ids.renamed(list(stored.values()), heirs)
    ids_in_use = distinct(joined(shard["topic"] for shard in shards))

    shards, stretches = _plan(shards, _read_added(update, changes.added, jobs), removed)
    total = len(stretches)
    # Handed over one by one, so that the nouns that were read are freed as the shards come back.
    work = (stretches.pop() for _ in range(total))
    links = [np.empty((0, 2), int)]
    for shard, joined_ids in filter(None, jobs.map("Clustering topics", _cluster, work, total)):
        shards.append(shard)
        links.append(joined_ids)
    shards.sort(key=shard_name)

    borders = list(_borders(shards))
    links += jobs.map("Linking topics", _link, borders, len(borders))
    shards = ids.renamed(shards, ids.united(shards, np.concatenate(links), ids_in_use))
    shards = ids.renamed(shards, ids.returned(shards, heirs))

    for name in stored.keys() - map(shard_name, shards):
        update.drop_arrays(name)
    for shard in shards:
        if shard is not stored.get(shard_name(shard)):
            update.put_arrays(shard_name(shard), {**shard, "open": np.empty(0, int)})


def _read_added(update: Update, keys: Sequence[int], jobs: Jobs) -> list[Arrays]:
    """In batches that depend on the articles alone, not on the order in which they came."""
    ordered = update.dated_in_order(keys)
    size = int(np.clip(len(ordered) // 64, *BATCH_ARTICLES))
    starts = range(0, len(ordered), size)

    def batch(keys: Array) -> _Unread:
        articles = list(map(_beginning, update.articles(keys.tolist())))
        return _Unread(keys, articles, update.words)

    work = (batch(ordered[start : start + size]) for start in starts)
    return list(jobs.map("Reading nouns", _read, work, len(starts)))


def _beginning(article: Article) -> Article:
    title, body = article.title[:READ_CHARACTERS], article.body[:READ_CHARACTERS]
    return Article(article.id, article.date, title, body, source="", url="", time=article.time)


def _read(batch: _Unread) -> Arrays:
    keys, articles, user_words = batch
    digest = np.array([ids.digest_of(article.id) for article in articles], np.int64)
    each_alone = Shard(
        key=keys,
        day=np.array([article.date for article in articles], "datetime64[D]").astype(np.int32),
        minute=np.array([_minute_of(article.time) for article in articles], np.int16),
        digest=digest,
        cluster=digest,
        topic=digest,
        is_open=np.ones(len(keys), bool),
        bags=read_bags([(article.title, article.body) for article in articles], user_words),
    )
    return shard_arrays(each_alone)


def _minute_of(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:]) if time else -1


def _plan(
    shards: list[Arrays], batches: list[Arrays], removed: Array
) -> tuple[list[Arrays], list[_ShardPlan]]:
    """The shards that nothing changes in, and the work that replaces the others."""
    added = joined([batch["day"] for batch in batches])
    batch_days = np.array([batch["day"][[0, -1]] for batch in batches]).reshape(-1, 2)
    arrivals = np.split(added, np.searchsorted(added, [shard["day"][0] for shard in shards[1:]]))
    kept, stretches = [], []
    for old, arrived in zip([[shard] for shard in shards] or [[]], arrivals, strict=True):
        gone = joined([shard["key"][is_in(shard["key"], removed)] for shard in old])
        if not len(arrived) and not len(gone):
            kept += old
            continue
        days = np.sort(joined([arrived, *(shard["day"] for shard in old)]))
        for first, end in pairwise([*cuts(days), days[-1] + 1]):
            overlapping = np.flatnonzero((batch_days[:, 0] < end) & (batch_days[:, 1] >= first))
            parts = old + [batches[index] for index in overlapping]
            stretches.append(_ShardPlan(parts, range(first, end), gone))
    return kept, stretches


def _cluster(stretch: _ShardPlan) -> tuple[Arrays, Array] | None:
    """The shard, unless no article is left for it, and the pairs of ids that it has joined."""
    shard = join_shards(list(map(read_shard, stretch.parts)))
    inside = (shard.day >= stretch.days.start) & (shard.day < stretch.days.stop)
    rows = np.flatnonzero(inside & ~np.isin(shard.key, stretch.removed))
    if not len(rows):
        return None
    clustered = cluster_shard(shard if len(rows) == len(shard.key) else shard.take(rows))
    stored = shard_arrays(clustered.shard)
    for_queries = word_arrays(clustered.shard.bags.words, stored) | {
        "labels": narrow(clustered.labels),
        "aptness": clustered.aptness,
        "typicality": clustered.typicality,
    }
    return stored | for_queries, clustered.links


def _borders(shards: list[Arrays]) -> Iterator[list[Arrays]]:
    """Each shard with those just before it, where open articles may bridge them."""
    for index, shard in enumerate(shards):
        start, before = shard["day"][0], shards[max(index - SHARDS_BACK, 0) : index]
        sides = [past for past in before if start - past["day"][-1] <= LONGEST_PAUSE_DAYS] + [shard]
        open_days = joined([side["day"][side["open"]] for side in sides])
        if len(sides) > 1 and (np.abs(open_days - start) <= LONGEST_PAUSE_DAYS).any():
            yield sides


def _link(sides: list[Arrays]) -> Array:
    return link_shards(list(map(read_shard, sides)))
