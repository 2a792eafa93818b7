"""The user's merges and detachments, laid over the topics that indexing found.

They are kept by the ids of articles, so they hold however the corpus is indexed again.

- "detach": the key is an article's id. The article becomes a topic of its own.
- "merge": the key is the two topics' ids. The value has the ids of a few more of their articles,
  which keep the merge in force if the founders are removed.
"""

from itertools import pairwise

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.articles import Articles
from kazoe_server.topics.features.vectors import components
from kazoe_server.topics.ids import digest_of, read_digest

MERGE, DETACH = "merge", "detach"


class Corrections:
    """A topic is known here by its founder, which is a row. A detached article founds a topic under
    a number after the last row, since its own row may stand for the topic that it has left."""

    def __init__(self, snapshot: Snapshot, articles: Articles) -> None:
        merges = [_digests(f"{key} {value}") for key, value in snapshot.corrections(MERGE).items()]
        new_ids = {digest_of(each): detached_digest(each) for each in snapshot.corrections(DETACH)}
        named = [*new_ids, *(digest for ids in merges for digest in ids)]
        row_of = articles.rows_of_digests(named) if named else {}
        self._articles = articles
        self.detached = {
            row: new_ids[digest] for digest, row in row_of.items() if digest in new_ids
        }
        """By ascending row, the id that a detached article was given."""
        self._new_ids = list(self.detached.values())
        sides = [[self._unmerged(digest, row_of) for digest in ids] for ids in merges]
        self._merged_into = _oldest_of_merged(sides)
        self.merged = set(self._merged_into.values())
        """The founders of the topics that merges have made."""

    def founders(self) -> Array:
        """For each row."""
        articles = self._articles
        founder = np.empty(len(articles), np.int32)
        for first, end in pairwise(articles.starts):  # a shard at a time, which takes less memory
            founder[first:end] = articles.founders(np.arange(first, end))
        founder[list(self.detached)] = len(articles) + np.arange(len(self.detached))
        merged = np.flatnonzero(np.isin(founder, [each for each in self._merged_into if each >= 0]))
        founder[merged] = [self._merged_into[each] for each in founder[merged].tolist()]
        return founder

    def id_of(self, founder: int) -> int:
        rows = len(self._articles)
        return (
            self._articles.digest.item(founder) if founder < rows else self._new_ids[founder - rows]
        )

    def founder_of_id(self, digest: int, row_of: dict[int, int]) -> int:
        """Negative if there is none. `row_of` has the digest if an article does."""
        founder = self._unmerged(digest, row_of)
        return self._merged_into.get(founder, founder)

    def _unmerged(self, digest: int, row_of: dict[int, int]) -> int:
        """An article's digest names the topic that it was found in, even once it is detached. That
        of a removed article gets a negative number, by which its merges still know it."""
        if digest in row_of:
            return int(self._articles.founders(np.array([row_of[digest]]))[0])
        if digest in self._new_ids:
            return len(self._articles) + self._new_ids.index(digest)
        return ~digest


def detached_digest(article_id: str) -> int:
    """Not the article's own, which stays with the rest of the topic if the article founded it."""
    return digest_of(f"\0{article_id}")


def _oldest_of_merged(merges: list[list[int]]) -> dict[int, int]:
    """For each founder that a merge names, the oldest remaining one of its merged topic."""
    links = np.array([(first, other) for first, *rest in merges for other in rest], int)
    founders, group = components(links.reshape(-1, 2))
    members = list(zip(founders.tolist(), group.tolist(), strict=True))
    oldest = {number: founder for founder, number in reversed(members) if founder >= 0}
    return {founder: oldest[number] for founder, number in members if number in oldest}


def _digests(ids: str) -> list[int]:
    return [read_digest(each[1:]) for each in ids.split()]
