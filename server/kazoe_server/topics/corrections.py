"""The user's merges and detachments, laid over the topics that indexing found.

They are kept by the ids of articles, so they hold however the corpus is indexed again.

- "detach": the key is an article's id. The article becomes a topic of its own.
- "merge": the key is the two topics' ids. The value has the ids of a few more of their articles,
  which keep the merge in force if the founders are removed.
"""

from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.features.vectors import components
from kazoe_server.topics.ids import digest_of, read_digest, senior_topic

MERGE, DETACH = "merge", "detach"


class Corrected(NamedTuple):
    digest: Array
    found: Array
    """Each article's topic as indexing found it."""
    topic: Array
    """After the corrections."""
    detached: dict[int, int]
    """By row, the id that a detached article was given."""
    merged_into: dict[int, int]

    def topic_of_id(self, digest: int) -> int | None:
        """An article's digest names the topic that it was found in, even once it is detached."""
        rows = np.flatnonzero(self.digest == digest)
        topic = int(self.found[rows[0]]) if len(rows) else digest
        topic = self.merged_into.get(topic, topic)
        if (self.topic == topic).any():
            return topic
        return int(self.topic[rows[0]]) if len(rows) else None


def detached_digest(article_id: str) -> int:
    """Not the article's own, which stays with the rest of the topic if the article founded it."""
    return digest_of(f"\0{article_id}")


def apply(snapshot: Snapshot, digest: Array, found: Array) -> Corrected:
    """To articles in time order, given their digests and their topics."""
    merges = [_digests(f"{key} {value}") for key, value in snapshot.corrections(MERGE).items()]
    new_ids = {digest_of(each): detached_digest(each) for each in snapshot.corrections(DETACH)}
    if not merges and not new_ids:
        return Corrected(digest, found, found, {}, {})

    named = np.flatnonzero(np.isin(digest, [*new_ids, *(each for ids in merges for each in ids)]))
    row_of = dict(zip(digest[named].tolist(), named.tolist(), strict=True))
    detached = {row_of[each]: new for each, new in new_ids.items() if each in row_of}
    topic = found.copy()
    topic[list(detached)] = list(detached.values())

    topic_of = {each: int(found[row]) for each, row in row_of.items()}
    sides = [[topic_of.get(each, each) for each in ids] for ids in merges]
    links = np.array([(first, other) for first, *rest in sides for other in rest], int)
    ids, component = components(links.reshape(-1, 2))
    rows = np.flatnonzero(np.isin(topic, ids))
    group = component[np.searchsorted(ids, topic[rows])]
    topic[rows] = senior_topic(group, topic[rows], topic[rows] == found[rows])
    id_of_group = dict(zip(group.tolist(), topic[rows].tolist(), strict=True))
    merged_into = {
        old: id_of_group[number]
        for old, number in zip(ids.tolist(), component.tolist(), strict=True)
        if number in id_of_group
    }
    return Corrected(digest, found, topic, detached, merged_into)


def _digests(ids: str) -> list[int]:
    return [read_digest(each[1:]) for each in ids.split()]
