"""Topic ids across shards and updates. An id is the digest of the article that founded the topic.

Each function returns a shard that it leaves alone as the same object, so it is not written again.
"""

import base64
import hashlib

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.features.vectors import best_of, components, distinct, is_in, joined


def digest_of(article_id: str) -> int:
    """60 bits: what the ids of clusters and topics are made of."""
    return int.from_bytes(hashlib.blake2b(article_id.encode(), digest_size=8).digest()) >> 4


def spell_digest(digest: int) -> str:
    return base64.b32encode((digest << 4).to_bytes(8)).decode()[:12].lower()


def read_digest(spelled: str) -> int:
    return int.from_bytes(base64.b32decode(f"{spelled}a===", casefold=True)) >> 4


def senior_topic(group: Array, topic: Array, is_in_use: Array) -> Array:
    """For each article, the id that its group goes by: the earliest of those that were in use
    before this update, or else the earliest."""
    senior = best_of(group, is_in_use)
    return np.asarray(topic[senior][np.searchsorted(group[senior], group)])


def heirs(shards: list[Arrays], removed: Array) -> dict[int, int]:
    """For each topic whose founder is removed, the id that its earliest remaining article gives."""
    lost = distinct(joined(shard["digest"][is_in(shard["key"], removed)] for shard in shards))
    found: dict[int, int] = {}
    for shard in reversed(shards):
        is_orphan = is_in(shard["topic"], lost) & ~is_in(shard["key"], removed)
        topics, digests = (shard[name][is_orphan][::-1].tolist() for name in ("topic", "digest"))
        found |= zip(topics, digests, strict=True)
    return found


def returned(shards: list[Arrays], handed_on: dict[int, int]) -> dict[int, int]:
    """The ids to give back: a founder that was only revised is in its old topic again."""
    founders = np.array(sorted(handed_on), int)
    given_back = {}
    for shard in shards:
        for row in np.flatnonzero(is_in(shard["digest"], founders)):
            founder, topic = int(shard["digest"][row]), int(shard["topic"][row])
            if topic == handed_on[founder]:
                given_back[topic] = founder
    return given_back


def united(shards: list[Arrays], links: Array, in_use: Array) -> dict[int, int]:
    """One id for the topics that the rows of `links` join. `in_use` are the sorted old ids."""
    ids, component = components(links)
    old = joined(shard["topic"][is_in(shard["topic"], ids)] for shard in shards)
    senior = senior_topic(component[np.searchsorted(ids, old)], old, is_in(old, in_use))
    changed = senior != old
    return dict(zip(old[changed].tolist(), senior[changed].tolist(), strict=True))


def renamed(shards: list[Arrays], new_ids: dict[int, int]) -> list[Arrays]:
    old, new = np.array(sorted(new_ids.items()), int).reshape(-1, 2).T.copy()

    def rename(shard: Arrays) -> Arrays:
        topic, rows = shard["topic"].copy(), is_in(shard["topic"], old)
        topic[rows] = new[np.searchsorted(old, topic[rows])]
        return {**shard, "topic": topic} if rows.any() else shard

    return list(map(rename, shards))
