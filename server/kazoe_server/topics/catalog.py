"""The topics of all shards, with the user's corrections."""

import re
from datetime import date
from functools import cached_property, lru_cache

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.articles import Articles
from kazoe_server.topics.corrections import Corrections
from kazoe_server.topics.features.vectors import descending, joined, membership
from kazoe_server.topics.ids import read_digest, spell_digest

COMPLETED_TOPICS = 2000

_ID = re.compile("[tc][a-z2-7]{12}")
_EPOCH = date(1970, 1, 1).toordinal()


class Catalog:
    """The topics of the articles, after the user's corrections. A topic is a number."""

    def __init__(self, articles: Articles, corrections: Corrections) -> None:
        self.articles, self._corrections = articles, corrections
        founder = corrections.founders()
        is_founder = np.zeros(founder.max(initial=0) + 1, bool)
        is_founder[founder] = True
        self.founder = np.flatnonzero(is_founder).astype(np.int32)
        """Of each topic, as `Corrections` numbers them. They are ascending."""
        self.topic = (is_founder.cumsum(dtype=np.int32) - 1)[founder]
        """Of each row."""
        members = membership(self.topic, len(self.founder))
        self._by_topic, self._starts = members.indices, members.indptr
        self.size = np.diff(self._starts)

    @staticmethod
    def load(snapshot: Snapshot) -> "Catalog":
        articles = snapshot.cached(Articles.load)
        return Catalog(articles, Corrections(snapshot, articles))

    @cached_property
    def largest_first(self) -> Array:
        return descending(self.size).astype(np.int32)

    def rows_of_topic(self, topic: int) -> Array:
        """Ascending."""
        return np.array(self._by_topic[self._starts[topic] : self._starts[topic + 1]], int)

    def rows_of_topics(self, topics: Array) -> Array:
        """Ascending."""
        rows = joined(map(self.rows_of_topic, topics.tolist()))
        return np.sort(rows, kind="stable")  # which only has to merge them

    def is_merged(self, topic: int) -> bool:
        """Whether the user has put it together."""
        return self.founder.item(topic) in self._corrections.merged

    def topic_id(self, topic: int) -> str:
        return f"t{spell_digest(self._corrections.id_of(self.founder.item(topic)))}"

    def cluster_ids(self, rows: Array) -> list[str]:
        """Of ascending rows."""
        founders = self.articles.digest[self.articles.clusters(rows)].tolist()
        return [
            f"c{spell_digest(self._corrections.detached.get(row, founder))}"
            for row, founder in zip(rows.tolist(), founders, strict=True)
        ]

    def find(self, spelled: str) -> int | None:
        """The topic of an id. An id names an article, so one that fell out of use still works."""
        if not _ID.fullmatch(spelled := fold(spelled).strip()):
            return None
        digest = read_digest(spelled[1:])
        row_of = self.articles.rows_of_digests([digest])
        founder = self._corrections.founder_of_id(digest, row_of)
        if len(topics := np.flatnonzero(self.founder == founder)):
            return int(topics[0])
        # All that the article's topic had may have been detached.
        return self.topic.item(row_of[digest]) if row_of else None


def topic_labels(snapshot: Snapshot) -> dict[str, int]:
    """For completion: the largest topics' labels, each with its topic's size, largest first.

    Slow the first time, so call it through `snapshot.cached`.
    """
    catalog = snapshot.cached(Catalog.load)
    sizes: dict[str, int] = {}
    for topic in catalog.largest_first[:COMPLETED_TOPICS].tolist():
        if (size := int(catalog.size[topic])) > 1:
            for label in catalog.articles.labels(catalog.rows_of_topic(topic)):
                sizes.setdefault(label, size)
    return sizes


@lru_cache(maxsize=1 << 14)
def date_of(day: int) -> str:
    return date.fromordinal(_EPOCH + day).isoformat()


def day_of(spelled: str) -> int:
    return date.fromisoformat(spelled).toordinal() - _EPOCH
