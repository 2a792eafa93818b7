"""Topic ids across eras and updates. An id is the digest of the article that founded the topic.

Each function returns an era that it leaves alone as the same object, so it is not written again.
"""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.features.vectors import best_of, distinct, is_in, joined


def senior_topic(group: Array, topic: Array, fresh: Array, settled: Array | int = 0) -> Array:
    """For each article, the id that its group goes by: a settled one, an old one, the earliest."""
    senior = best_of(group, 2 * settled + ~fresh)
    return np.asarray(topic[senior][np.searchsorted(group[senior], group)])


def settled_topics(eras: list[Arrays], removed: Array) -> Array:
    """The sorted ids of those with several articles. No update merges two of them."""
    followers = ((era["topic"] != era["digest"]) & ~is_in(era["key"], removed) for era in eras)
    return distinct(joined(era["topic"][rows] for era, rows in zip(eras, followers, strict=True)))


def held_in(eras: Iterable[Arrays], topics: Array) -> Array:
    held = joined(era["topic"] for era in eras)
    return distinct(held[is_in(held, topics)])


def heirs(eras: list[Arrays], removed: Array) -> dict[int, int]:
    """For each topic whose founder is removed, the id that its earliest remaining article gives."""
    lost = distinct(joined(era["digest"][is_in(era["key"], removed)] for era in eras))
    found: dict[int, int] = {}
    for era in reversed(eras):
        orphans = np.flatnonzero(is_in(era["topic"], lost) & ~is_in(era["key"], removed))[::-1]
        found |= zip(era["topic"][orphans].tolist(), era["digest"][orphans].tolist(), strict=True)
    return found


def returned(eras: list[Arrays], handed_on: dict[int, int]) -> dict[int, int]:
    """The ids to give back: a founder that was only revised is in its old topic again."""
    founders = np.array(sorted(handed_on), int)
    return {
        heir: founder
        for era in eras
        for row in np.flatnonzero(is_in(era["digest"], founders))
        if (heir := int(era["topic"][row])) == handed_on[founder := int(era["digest"][row])]
    }


def united(eras: list[Arrays], links: Array, settled: Array) -> dict[int, int]:
    """One id for the topics that `links` joins, two at a time."""
    ids, nodes = np.unique(links, return_inverse=True)
    graph = coo_array((np.ones(len(nodes) // 2), (nodes[::2], nodes[1::2])), (len(ids), len(ids)))
    _, component = connected_components(graph, directed=False)
    linked = [(era, np.flatnonzero(is_in(era["topic"], ids))) for era in eras]
    old = joined(era["topic"][rows] for era, rows in linked)
    fresh = joined(is_in(rows, era["fresh"]) for era, rows in linked) > 0
    fixed = is_in(old, settled)
    senior = senior_topic(component[np.searchsorted(ids, old)], old, fresh, fixed)
    changed = ~fixed & (senior != old)
    return dict(zip(old[changed].tolist(), senior[changed].tolist(), strict=True))


def renamed(eras: list[Arrays], new_ids: dict[int, int]) -> list[Arrays]:
    old, new = np.array(sorted(new_ids.items()), int).reshape(-1, 2).T.copy()

    def rename(era: Arrays) -> Arrays:
        topic, rows = era["topic"].copy(), is_in(era["topic"], old)
        topic[rows] = new[np.searchsorted(old, topic[rows])]
        return {**era, "topic": topic} if rows.any() else era

    return list(map(rename, eras))
