"""All shards as one table of articles, clusters and topics, for answering queries."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics import corrections
from kazoe_server.topics.clustering.labels import SHOWN, STORED, shown_labels
from kazoe_server.topics.features.bags import WHOLE
from kazoe_server.topics.features.vectors import joined, unfold
from kazoe_server.topics.ids import read_digest, spell_digest
from kazoe_server.topics.shards import PREFIX

COMPLETED_TOPICS = 2000
LABELLED_ARTICLES = 100
"""A larger topic is labelled from an even sample."""

_ID = re.compile("[tc][a-z2-7]{12}")
_WEIGHT_OF_PLACE = 1 / (np.arange(STORED) + 4)
"""Of a cluster's best label, its second best, and so on."""


class Mentions(NamedTuple):
    """The whole nouns of some articles."""

    # A row for each word.
    words: list[str]
    kind: Array
    aptness: Array
    # A row for each word of each article.
    article: Array
    """Its place among those that were asked for."""
    word: Array
    flags: Array
    """As in `Bags`."""


class Vocabulary:
    """A shard's sorted words, each read from its file when it is asked for."""

    def __init__(self, shard: Arrays) -> None:
        # An item is read several times faster from a memoryview than from an array.
        self._text = shard["words"].data
        self._ends = np.r_[-1, np.flatnonzero(shard["words"] == ord("\n"))].data

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, word: int) -> str:
        return str(self._text[self._ends[word] + 1 : self._ends[word + 1]], "utf-8")


class Articles:
    """What the shards hold. A row is a dated article, and rows are in time order."""

    def __init__(self, shards: list[Arrays]) -> None:
        self.shards = shards
        self._starts = np.cumsum([0, *(len(shard["key"]) for shard in shards)])
        self._vocabularies = list(map(Vocabulary, shards))
        self.key, self.day = self._column("key"), self._column("day")
        self.minute, self.digest = self._column("minute"), self._column("digest")
        self.typicality, self.topic_digest = self._column("typicality"), self._column("topic")
        self.cluster = self._column("cluster") + np.repeat(self._starts[:-1], np.diff(self._starts))
        """The row of the cluster's first article."""
        self._clusters_before = np.r_[0, np.cumsum(self.cluster == np.arange(len(self.key)))]
        self._row_of_key = np.full(self.key.max(initial=0) + 2, -1)
        self._row_of_key[self.key] = np.arange(len(self.key))

    @staticmethod
    def load(snapshot: Snapshot) -> "Articles":
        return Articles(list(map(snapshot.arrays, snapshot.array_names(PREFIX))))

    def rows_of_keys(self, keys: Array) -> Array:
        """-1 for an article that is undated, or was indexed for search only."""
        return self._row_of_key.take(keys, mode="clip")

    def labels(self, rows: Array) -> list[str]:
        """Of the clusters that these articles are in, folded. A large cluster's count most."""
        weights: dict[str, float] = {}
        sample = rows[:: len(rows) // LABELLED_ARTICLES + 1]
        for number, clusters, _ in self._by_shard(np.sort(self.cluster[sample])):
            before = self._clusters_before[self._starts[number] :]
            labels = self.shards[number]["labels"][before[clusters] - before[0]]
            words, word = np.unique(labels.ravel(), return_inverse=True)
            weight = np.bincount(word, np.tile(_WEIGHT_OF_PLACE, len(labels)))
            vocabulary = self._vocabularies[number]
            for best in np.argsort(-weight, kind="stable")[: 3 * SHOWN].tolist():
                if words[best] < len(vocabulary):
                    text = vocabulary[int(words[best])]
                    weights[text] = weights.get(text, 0) + weight[best]
        return shown_labels(sorted(weights, key=lambda text: -weights[text]))

    def mentions(self, rows: Array) -> Mentions:
        """Of ascending rows."""
        number_of: dict[str, int] = {}
        articles, words, flags, kinds, aptness = [], [], [], [], []
        for number, local, first in self._by_shard(rows):
            shard, vocabulary = self.shards[number], self._vocabularies[number]
            starts = shard["starts"][local].astype(int)
            article, within = unfold(shard["starts"][local + 1] - starts)
            column, entry = (
                shard[name][starts[article] + within] for name in ("columns", "entries")
            )
            kept = (entry & WHOLE > 0) & (shard["aptness"][column] > 0)
            used, word = np.unique(column[kept], return_inverse=True)
            texts = map(vocabulary.__getitem__, used.tolist())
            numbers = np.array([number_of.setdefault(text, len(number_of)) for text in texts], int)
            articles.append(article[kept] + first)
            words.append(numbers[word])
            flags.append(entry[kept])
            kinds.append(shard["kinds"][column[kept]])
            aptness.append(shard["aptness"][column[kept]])
        word = joined(words)
        kind_of, aptness_of = np.zeros((2, len(number_of)), int)
        np.maximum.at(kind_of, word, joined(kinds))
        np.maximum.at(aptness_of, word, joined(aptness))
        return Mentions(list(number_of), kind_of, aptness_of, joined(articles), word, joined(flags))

    def holds(self, row: int, word: str) -> bool:
        """Whether an article has a folded word as a noun, or as a piece of one."""
        number = int(self._starts.searchsorted(row, "right")) - 1
        shard, at = self.shards[number], row - self._starts[number]
        words = shard["columns"][shard["starts"][at] : shard["starts"][at + 1]].tolist()
        spell = self._vocabularies[number].__getitem__
        place = bisect_left(words, word, key=spell)
        return place < len(words) and spell(words[place]) == word

    def words_beginning(self, start: str, most: int) -> list[str]:
        """The aptest labels that begin so, those of the latest shards first."""
        found: dict[str, None] = {}
        for shard, vocabulary in zip(self.shards[::-1], self._vocabularies[::-1], strict=True):
            first, end = (bisect_left(vocabulary, text) for text in (start, start + "\U0010ffff"))
            aptness = shard["aptness"][first:end].astype(int)
            aptest = np.argsort(-aptness, kind="stable")[: min(most, np.count_nonzero(aptness))]
            found |= dict.fromkeys(vocabulary[first + word] for word in aptest.tolist())
            if len(found) >= most:
                break
        return list(found)

    def _by_shard(self, rows: Array) -> Iterator[tuple[int, Array, int]]:
        """Each shard that holds some of the ascending rows, those rows within it, and the place
        of the first of them in `rows`."""
        cuts = rows.searchsorted(self._starts)
        for number in np.flatnonzero(cuts[1:] > cuts[:-1]).tolist():
            yield number, rows[cuts[number] : cuts[number + 1]] - self._starts[number], cuts[number]

    def _column(self, name: str) -> Array:
        return np.concatenate([shard[name] for shard in self.shards] or [np.empty(0, int)])


class Catalog:
    """The topics of the articles, after the user's corrections. A topic is a number."""

    def __init__(self, articles: Articles, corrected: corrections.Corrected) -> None:
        self.articles, self._corrected = articles, corrected
        self._digests, self.topic = np.unique(corrected.topic, return_inverse=True)
        self.size = np.bincount(self.topic)
        self.largest_first = np.argsort(-self.size, kind="stable")
        self._by_topic = np.argsort(self.topic, kind="stable")
        self._starts = np.r_[0, np.cumsum(self.size)]

    @staticmethod
    def load(snapshot: Snapshot) -> "Catalog":
        articles = snapshot.cached(Articles.load)
        return Catalog(
            articles, corrections.apply(snapshot, articles.digest, articles.topic_digest)
        )

    def rows_of_topic(self, topic: int) -> Array:
        return self._by_topic[self._starts[topic] : self._starts[topic + 1]]

    def topic_id(self, topic: int) -> str:
        return f"t{spell_digest(int(self._digests[topic]))}"

    def cluster_id(self, row: int) -> str:
        """Of an article."""
        first = self.articles.digest[self.articles.cluster[row]]
        return f"c{spell_digest(self._corrected.detached.get(row, int(first)))}"

    def find(self, spelled: str) -> int | None:
        """The topic of an id. An id names an article, so one that fell out of use still works."""
        if not _ID.fullmatch(spelled := fold(spelled).strip()):
            return None
        digest = self._corrected.topic_of_id(read_digest(spelled[1:]))
        return None if digest is None else int(self._digests.searchsorted(digest))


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


def date_of(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def day_of(date: str) -> int:
    return int(np.datetime64(date, "D").astype(int))
