"""All eras as one table of articles, clusters and topics, for answering queries."""

import re
from bisect import bisect_left
from functools import cached_property

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.clustering.labels import shown_labels
from kazoe_server.topics.eras import PREFIX, read_digest, spell_digest

LABELLED_CLUSTERS = 30
"""A topic is labelled from its largest clusters."""
COMPLETED_TOPICS = 2000

_ID = re.compile("[tc][a-z2-7]{12}")


class Catalog:
    """A row is a dated article. Rows are in time order, and so are the numbers of the clusters."""

    def __init__(self, eras: list[Arrays]) -> None:
        self.eras = eras
        self.era_starts = np.cumsum([0, *(len(era["key"]) for era in eras)])
        self.key, self.day, self.digest = map(self._column, ("key", "day", "digest"))
        offsets = np.repeat(self.era_starts[:-1], np.diff(self.era_starts))
        first_of_cluster = self._column("cluster") + offsets
        is_first = first_of_cluster == np.arange(len(self.key))
        self.cluster = np.cumsum(is_first)[first_of_cluster] - 1
        self.cluster_starts = np.flatnonzero(is_first)
        """The row of each cluster's first article."""
        self._era_clusters = np.searchsorted(self.cluster_starts, self.era_starts)

        self._topic_digests, self.topic = np.unique(self._column("topic"), return_inverse=True)
        self.size = np.bincount(self.topic)
        self._by_topic = np.argsort(self.topic, kind="stable")
        self._topic_starts = np.r_[0, np.cumsum(self.size)]
        self._row_of_key = np.full(self.key.max(initial=0) + 2, -1)
        self._row_of_key[self.key] = np.arange(len(self.key))

    @staticmethod
    def load(snapshot: Snapshot) -> "Catalog":
        return Catalog(list(map(snapshot.arrays, snapshot.array_names(PREFIX))))

    def rows_of_keys(self, keys: Array) -> Array:
        """-1 for an article that is undated, or was indexed for search only."""
        return self._row_of_key.take(keys, mode="clip")

    def rows_of_topic(self, topic: int) -> Array:
        return self._by_topic[self._topic_starts[topic] : self._topic_starts[topic + 1]]

    def topic_id(self, topic: int) -> str:
        return f"t{spell_digest(int(self._topic_digests[topic]))}"

    def cluster_id(self, cluster: int) -> str:
        return f"c{spell_digest(int(self.digest[self.cluster_starts[cluster]]))}"

    def find(self, spelled: str) -> int | None:
        """The topic of an id. An id names an article, so one that fell out of use still works."""
        if not _ID.fullmatch(spelled := fold(spelled)):
            return None
        rows = np.flatnonzero(self.digest == read_digest(spelled[1:]))
        return int(self.topic[rows[0]]) if len(rows) else None

    def cluster_labels(self, cluster: int) -> list[str]:
        return shown_labels([(self.cluster_words(cluster), 1)])

    def labels(self, rows: Array) -> list[str]:
        """Of the clusters that these articles are in."""
        return shown_labels(self.words(rows))

    def words(self, rows: Array) -> list[tuple[list[str], int]]:
        """The stored labels and the size of these articles' largest clusters, largest first."""
        clusters, sizes = np.unique(self.cluster[rows], return_counts=True)
        largest = np.argsort(-sizes, kind="stable")[:LABELLED_CLUSTERS]
        words = map(self.cluster_words, clusters[largest].tolist())
        return list(zip(words, sizes[largest].tolist(), strict=True))

    def cluster_words(self, cluster: int) -> list[str]:
        era = int(self._era_clusters.searchsorted(cluster, "right")) - 1
        words = self.eras[era]["labels"][cluster - self._era_clusters[era]]
        known = len(self._word_ends[era]) - 1
        return [self._spell(era, word) for word in words.tolist() if word < known]

    def holds(self, row: int, word: str) -> bool:
        """Whether an article has a folded word as a noun, or as a piece of one."""
        era = int(self.era_starts.searchsorted(row, "right")) - 1
        arrays, at = self.eras[era], row - self.era_starts[era]
        words = arrays["columns"][arrays["starts"][at] : arrays["starts"][at + 1]]
        place = bisect_left(words, word, key=lambda each: self._spell(era, int(each)).lower())
        return place < len(words) and self._spell(era, int(words[place])).lower() == word

    def _spell(self, era: int, word: int) -> str:
        ends = self._word_ends[era]
        return str(self._spellings[era][ends[word] + 1 : ends[word + 1]], "utf-8")

    @cached_property
    def _spellings(self) -> list[memoryview]:
        return [era["words"].data for era in self.eras]

    @cached_property
    def _word_ends(self) -> list[memoryview]:
        """Views, from which one item is read several times faster than from an array."""
        return [np.r_[-1, np.flatnonzero(era["words"] == ord("\n"))].data for era in self.eras]

    def _column(self, name: str) -> Array:
        return np.concatenate([np.empty(0, int), *(era[name] for era in self.eras)])


def topic_labels(snapshot: Snapshot) -> dict[str, int]:
    """For completion: the largest topics' labels, each with its topic's size, largest first.

    Slow the first time, so call it through `snapshot.cached`.
    """
    catalog = snapshot.cached(Catalog.load)
    sizes: dict[str, int] = {}
    for topic in np.argsort(-catalog.size, kind="stable")[:COMPLETED_TOPICS].tolist():
        if (size := int(catalog.size[topic])) > 1:
            for label in catalog.labels(catalog.rows_of_topic(topic)):
                sizes.setdefault(label, size)
    return sizes


def date_of(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def day_of(date: str) -> int:
    return int(np.datetime64(date, "D").astype(int))
