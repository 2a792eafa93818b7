"""Bring the topics up to date: read new articles' nouns, cluster their shards, and link those."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update
from kazoe_server.topics.clustering.stories import cluster_shard, link_shards
from kazoe_server.topics.features.bags import READ_CHARACTERS, read_bags
from kazoe_server.topics.features.vectors import groups, is_in, joined
from kazoe_server.topics.founders import seniors
from kazoe_server.topics.ids import digest_of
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
    stored = list(map(update.arrays, update.array_names(PREFIX)))
    removed = np.sort(np.array(changes.removed, int))
    batches = _read_added(update, changes.added, jobs)
    kept, plans = _plan(
        stored, _with_arrivals(batches, stored, removed, update.generation), removed
    )
    # Handed over one by one, so that the nouns that were read are freed as the shards come back.
    del batches
    total = len(plans)
    work = (plans.pop() for _ in range(total))
    clustered = filter(None, jobs.map("Clustering topics", _cluster, work, total))
    new = {shard_name(shard): shard for shard in clustered}
    shards = sorted([*kept, *new.values()], key=shard_name)

    linked_before = set(map(_names, _borders(stored)))
    borders = [
        sides
        for sides in _borders(shards)
        if _names(sides) not in linked_before or new.keys() & _names(sides)
    ]
    links = list(jobs.map("Linking topics", _link, borders, len(borders)))
    for (*_, shard), of_border in zip(borders, links, strict=True):
        new[shard_name(shard)] = {**shard, "links": of_border}

    for name in set(_names(stored)) - set(_names(shards)):
        update.drop_arrays(name)
    for name, shard in new.items():
        update.put_arrays(name, shard)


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
    each_alone = Shard(
        key=keys,
        day=np.array([article.date for article in articles], "datetime64[D]").astype(np.int32),
        minute=np.array([_minute_of(article.time) for article in articles], np.int16),
        digest=np.array([digest_of(article.id) for article in articles], np.int64),
        arrival=np.zeros(len(keys), int),
        story=np.arange(len(keys)),
        bags=read_bags([(article.title, article.body) for article in articles], user_words),
    )
    return shard_arrays(each_alone)


def _minute_of(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:]) if time else -1


def _with_arrivals(
    batches: list[Arrays], shards: list[Arrays], removed: Array, generation: int
) -> list[Arrays]:
    """An article that is only revised keeps its seniority, and so its topic keeps its id."""
    earlier: dict[int, int] = {}
    for shard in shards:
        gone = is_in(shard["key"], removed)
        earlier |= zip(shard["digest"][gone].tolist(), shard["arrival"][gone].tolist(), strict=True)

    def arrivals(batch: Arrays) -> Array:
        return np.array([earlier.get(digest, generation) for digest in batch["digest"].tolist()])

    return [{**batch, "arrival": narrow(arrivals(batch))} for batch in batches]


def _plan(
    shards: list[Arrays], batches: list[Arrays], removed: Array
) -> tuple[list[Arrays], list[_ShardPlan]]:
    """The shards that nothing changes in, and the work that replaces the others."""
    added = joined([batch["day"] for batch in batches])
    batch_days = np.array([batch["day"][[0, -1]] for batch in batches]).reshape(-1, 2)
    by_shard = np.split(added, np.searchsorted(added, [shard["day"][0] for shard in shards[1:]]))
    kept, plans = [], []
    for old, arrived in zip([[shard] for shard in shards] or [[]], by_shard, strict=True):
        gone = joined([shard["key"][is_in(shard["key"], removed)] for shard in old])
        if not len(arrived) and not len(gone):
            kept += old
            continue
        days = np.sort(joined([arrived, *(shard["day"] for shard in old)]))
        for first, end in pairwise([*cuts(days), days[-1] + 1]):
            overlapping = np.flatnonzero((batch_days[:, 0] < end) & (batch_days[:, 1] >= first))
            parts = old + [batches[index] for index in overlapping]
            plans.append(_ShardPlan(parts, range(first, end), gone))
    return kept, plans


def _cluster(plan: _ShardPlan) -> Arrays | None:
    """The shard, unless no article is left for it."""
    shard = join_shards(list(map(read_shard, plan.parts)))
    inside = (shard.day >= plan.days.start) & (shard.day < plan.days.stop)
    rows = np.flatnonzero(inside & ~np.isin(shard.key, plan.removed))
    if not len(rows):
        return None
    shard = shard if len(rows) == len(shard.key) else shard.take(rows)
    clustered = cluster_shard(shard)
    stored = shard_arrays(shard._replace(story=clustered.story))
    cluster_firsts, cluster = groups(clustered.cluster)
    for_queries = word_arrays(shard.bags.words, stored) | {
        "founders": narrow(seniors(clustered.story, shard.arrival)),
        "cluster": narrow(cluster),
        "cluster_firsts": narrow(cluster_firsts),
        "labels": narrow(clustered.labels),
        "aptness": clustered.aptness,
        "typicality": clustered.typicality,
    }
    return stored | for_queries


def _borders(shards: list[Arrays]) -> Iterator[list[Arrays]]:
    """Each shard, after those before it whose stories it may continue."""
    for index, shard in enumerate(shards):
        start, before = shard["day"][0], shards[max(index - SHARDS_BACK, 0) : index]
        yield [past for past in before if start - past["day"][-1] <= LONGEST_PAUSE_DAYS] + [shard]


def _names(shards: list[Arrays]) -> tuple[str, ...]:
    return tuple(map(shard_name, shards))


def _link(sides: list[Arrays]) -> Array:
    if len(sides) == 1:
        return np.empty((0, 2), np.int32)
    return link_shards(list(map(read_shard, sides))).astype(np.int32)
