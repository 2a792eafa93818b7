"""All shards as one table of articles and their words, for answering queries.

Each shard numbers its words by itself. Across shards they are matched by their codes, and a word
is read as text only if it is to be shown.
"""

from bisect import bisect_left
from codecs import utf_16_le_decode
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.kernels import compiled
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.clustering.labels import SHOWN, STORED, shown_labels
from kazoe_server.topics.columns import ShardColumn, array_of, read
from kazoe_server.topics.features.bags import WHOLE
from kazoe_server.topics.features.vectors import groups, is_in, joined, unfold
from kazoe_server.topics.founders import topic_founders
from kazoe_server.topics.shards import NO_WORD, PREFIX, codes_of

LABELLED_ARTICLES = 60
"""A larger topic is labelled from an even sample."""

Labels = dict[str, Sequence[int]]
"""Folded words, best first, each with rows that may have it. Those tell how the story spells it."""


class Vocabulary:
    """A shard's sorted words, each read from its file when it is asked for."""

    def __init__(self, shard: Arrays) -> None:
        # An item is read several times faster from a memoryview than from an array.
        self._text, self._starts = shard["words"].data, shard["word_starts"].data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, word: int) -> str:
        return utf_16_le_decode(self._text[self._starts[word] : self._starts[word + 1] - 1])[0]


class Words:
    """Words of any shards, each read when it is asked for."""

    def __init__(self, vocabularies: Sequence[Vocabulary], shard: Array, column: Array) -> None:
        self._vocabularies, self._shard, self._column = vocabularies, shard, column

    def __len__(self) -> int:
        return len(self._shard)

    def __getitem__(self, word: int) -> str:
        vocabulary: Vocabulary = self._vocabularies[self._shard.item(word)]
        return vocabulary[self._column.item(word)]


class Mentions(NamedTuple):
    """The whole nouns of some articles."""

    # A row for each word.
    words: Words
    kind: Array
    aptness: Array
    first: Array
    """The row of the first article that has it."""
    # A row for each word of each article.
    article: Array
    """Its place among those that were asked for."""
    word: Array
    flags: Array
    """As in `Bags`."""


class Nouns(NamedTuple):
    """All nouns of some articles, pieces too, with a row for each noun of each article."""

    articles: int
    article: Array
    """Its place among those that were asked for."""
    code: Array
    aptness: Array
    flags: Array

    def have_any(self, words: Sequence[str]) -> Array:
        """For each article."""
        is_wanted = is_in(self.code, np.sort(codes_of(words)))
        return np.asarray(np.bincount(self.article, is_wanted, self.articles) > 0)


class Articles:
    """What the shards hold. A row is a dated article, and rows are in time order."""

    def __init__(self, shards: list[Arrays]) -> None:
        self.shards, self.vocabularies = shards, list(map(Vocabulary, shards))
        self._columns: dict[str, ShardColumn] = {}
        self.key, self.day = self._column("key"), self._column("day")
        self.minute, self.digest = self._column("minute"), self._column("digest")
        self.typicality = self._column("typicality")
        self.starts = self.key.starts
        """The first row of each shard, and the end."""
        self._founder_of_story = topic_founders(shards)

    def __len__(self) -> int:
        return len(self.key)

    @staticmethod
    def load(snapshot: Snapshot) -> "Articles":
        return Articles(list(map(snapshot.arrays, snapshot.array_names(PREFIX))))

    def rows_of_keys(self, keys: Array) -> Array:
        """-1 for an article that is undated, or was indexed for search only."""
        own = self.key.copy()
        row_of_key = np.full(int(own.max(initial=0)) + 2, -1, np.int32)
        row_of_key[own] = np.arange(len(own), dtype=np.int32)
        return row_of_key.take(keys, mode="clip")

    def rows_of_digests(self, digests: Sequence[int]) -> dict[int, int]:
        """Of those that an article has."""
        found = (np.flatnonzero(np.isin(shard["digest"], digests)) for shard in self.shards)
        rows = joined(start + places for start, places in zip(self.starts, found, strict=False))
        return dict(zip(self.digest[rows].tolist(), rows.tolist(), strict=True))

    def rows_before(self, day: int) -> int:
        """How many there are."""
        return bisect_left(range(len(self)), day, key=self.day.item)

    def founders(self, rows: Array) -> Array:
        """For each row, that of the article whose id its topic has, before any correction."""
        first_story = self._column("founders").starts[self._locate(rows)[0]]
        return np.asarray(self._founder_of_story[first_story + self._column("story")[rows]])

    def clusters(self, rows: Array) -> Array:
        """For each of some ascending rows, the row of its cluster's first article."""
        shard, place = self._locate(rows)
        cluster = self._take("cluster", shard, place)
        return np.asarray(self.starts[shard] + self._take("cluster_firsts", shard, cluster))

    def labels(self, rows: Array) -> Labels:
        """Of the clusters that some ascending rows are in. A large cluster's count most."""
        rows = rows[:: len(rows) // LABELLED_ARTICLES + 1]
        (shard, place), tables = self._locate(rows), self._tables("cluster", "labels", "codes")
        first, column, weight = _weighed_labels(shard, place, *tables)
        words, listed = Words(self.vocabularies, shard[first], column), rows.tolist()
        best_first = (-weight).argsort(kind="stable").tolist()
        return shown_words(words, best_first, lambda word: listed[first[word] :])

    def mentions(self, rows: Array) -> Mentions:
        """Of ascending rows."""
        article, shard, entry = self._entries(rows)
        column, flags = self._column("columns")[entry], self._column("entries")[entry]
        aptness = self._take("aptness", shard, column)
        kept = np.flatnonzero((flags & WHOLE > 0) & (aptness > 0))
        first, word = groups(self._take("codes", shard[kept], column[kept]))
        aptest = np.zeros(len(first), np.uint8)
        np.maximum.at(aptest, word, aptness[kept])
        return Mentions(
            words=Words(self.vocabularies, shard[kept[first]], column[kept[first]]),
            kind=self._take("kinds", shard[kept], column[kept])[first],
            aptness=aptest.astype(int),
            first=rows[article[kept[first]]],
            article=article[kept],
            word=word,
            flags=flags[kept],
        )

    def holding(self, rows: Array, words: Sequence[str]) -> Array:
        """A row for each folded word: whether each of some ascending rows has it as a noun, or
        as a piece of one."""
        (shard, place), tables = self._locate(rows), self._tables("starts", "columns", "codes")
        return _holding(codes_of(words), shard, place, *tables)

    def nouns(self, rows: Array) -> Nouns:
        """Of ascending rows."""
        article, shard, entry = self._entries(rows)
        column, flags = self._column("columns")[entry], self._column("entries")[entry]
        code, aptness = self._take("codes", shard, column), self._take("aptness", shard, column)
        return Nouns(len(rows), article, code, aptness, flags)

    def words_beginning(self, start: str, most: int) -> list[str]:
        """The aptest labels that begin so, those of the latest shards first."""
        found: dict[str, None] = {}
        for shard, vocabulary in zip(self.shards[::-1], self.vocabularies[::-1], strict=True):
            first, end = (bisect_left(vocabulary, text) for text in (start, start + "\U0010ffff"))
            aptness = shard["aptness"][first:end].astype(int)
            aptest = np.argsort(-aptness, kind="stable")[: min(most, np.count_nonzero(aptness))]
            found |= dict.fromkeys(vocabulary[first + word] for word in aptest.tolist())
            if len(found) >= most:
                break
        return list(found)

    def _entries(self, rows: Array) -> tuple[Array, Array, Array]:
        """For each word of each row: the row's place, its shard, and the word's entry among all."""
        shard, place = self._locate(rows)
        first = self._take("starts", shard, place)
        sizes = self._take("starts", shard, place + 1) - first
        article, within = unfold(sizes)
        first += self._column("entries").starts[shard]
        return article, shard.repeat(sizes), first.repeat(sizes) + within

    def _locate(self, rows: Array) -> tuple[Array, Array]:
        """Each row's shard, and its place there."""
        shard = self.starts.searchsorted(rows, "right") - 1
        return shard, rows - self.starts[shard]

    def _take(self, name: str, shard: Array, place: Array) -> Array:
        return self._column(name).take(shard, place)

    def _tables(self, *names: str) -> list[Array]:
        return [self._column(name).table for name in names]

    def _column(self, name: str) -> ShardColumn:
        if name not in self._columns:
            self._columns[name] = ShardColumn(self.shards, name)
        return self._columns[name]


def shown_words(
    words: Words,
    best_first: Iterable[int],
    rows_of: Callable[[int], Sequence[int]],
    most: int = SHOWN,
    unlike: Sequence[str] = (),
) -> Labels:
    """As `shown_labels`. No more of the words are read than that takes."""
    number_of: dict[str, int] = {}

    def read_word(word: int) -> str:
        number_of[text := words[word]] = word
        return text

    shown = shown_labels(map(read_word, best_first), most, unlike)
    return {text: rows_of(number_of[text]) for text in shown}


@compiled()
def _weighed_labels(
    shards: Array, places: Array, clusters: Array, labels: Array, codes: Array
) -> tuple[Array, Array, Array]:
    """For each label of some articles' clusters: the first of those articles, its column in that
    one's shard, and its weight. The last three arguments are the tables of columns."""
    code_of, first_of, column_of = np.empty((3, STORED * len(shards)), np.int64)
    weights, found = np.zeros(len(code_of)), 0
    for at, shard in enumerate(shards):
        cluster = read(array_of(clusters, shard), places[at])
        for rank in range(STORED):
            column = read(array_of(labels, shard), STORED * cluster + rank)
            code = read(array_of(codes, shard), column)
            if code == NO_WORD:
                break
            # It is written after those that were found, where the search ends if it is new.
            code_of[found], first_of[found], column_of[found], word = code, at, column, 0
            while code_of[word] != code:
                word += 1
            found += word == found
            weights[word] += 1 / (rank + 4)
    return first_of[:found], column_of[:found], weights[:found]


@compiled()
def _holding(
    wanted: Array, shards: Array, places: Array, starts: Array, columns: Array, codes: Array
) -> Array:
    holds = np.zeros((len(wanted), len(shards)), np.bool_)
    for at, shard in enumerate(shards):
        of_rows, of_entries = array_of(starts, shard), array_of(columns, shard)
        of_words = array_of(codes, shard)
        for entry in range(read(of_rows, places[at]), read(of_rows, places[at] + 1)):
            code = read(of_words, read(of_entries, entry))
            for word in range(len(wanted)):
                if wanted[word] == code:
                    holds[word, at] = True
    return holds
