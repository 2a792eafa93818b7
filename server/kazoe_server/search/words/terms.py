"""The terms of all shards as one vocabulary, and how many articles have each."""

from collections.abc import Sequence

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.columns import Scattered
from kazoe_server.search.words.shard import SENTENCE_END, TWO_BYTES
from kazoe_server.search.words.shards import Shards
from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.symbols import from_symbols

_READ_AHEAD = 8
_NO_BITS = np.empty(0, np.int64)


class Terms:
    """A term is a whole compound outside boilerplate, and goes by its number here."""

    def __init__(self, shards: Shards) -> None:
        self._shards, self._rows_of_articles = shards.shards, shards.rows_of_articles
        digests, counts = (
            np.concatenate([np.empty(0, np.int64), *(shard[name] for shard in self._shards)])
            for name in ("term_digests", "term_articles")
        )
        # The shards' own terms, one after another, are the entries.
        self._first_entries = np.cumsum([0, *(len(each["term_digests"]) for each in self._shards)])
        self._entry_terms = np.unique(digests, return_inverse=True)[1].astype(np.int32)
        self.articles = np.bincount(self._entry_terms, counts).astype(np.int64)
        """How many articles of the corpus have each term."""
        self._best_entries = np.zeros(len(self.articles), np.int64)
        np.maximum.at(self._best_entries, self._entry_terms, counts << 32 | np.arange(len(counts)))

        sizes, first_entries = [len(each["keys"]) for each in self._shards], self._first_entries
        addresses = np.array([each["sentences"].ctypes.data for each in self._shards], np.int64)
        starts = [each["sentence_starts"] for each in self._shards]
        self._addresses = Scattered(sizes, lambda at, rows: addresses[at] + starts[at][rows])
        self._lengths = Scattered(sizes, lambda at, rows: starts[at][rows + 1] - starts[at][rows])
        self._first_entry_of_row = Scattered(sizes, lambda at, rows: first_entries[at])

    @staticmethod
    def load(snapshot: Snapshot) -> "Terms":
        return Terms(snapshot.cached(Shards.load))

    def spelling(self, term: int) -> str:
        """As the shard that has most of it spells it most often."""
        entry = self._best_entries[term] & 0xFFFFFFFF
        shard = self._first_entries.searchsorted(entry, "right") - 1
        arrays, row = self._shards[shard], entry - self._first_entries[shard]
        start, end = arrays["term_text_starts"][row : row + 2]
        return from_symbols(arrays["term_text"][start:end])

    def in_articles(self, articles: Array) -> Array:
        """How many of these articles, ascending, have each term."""
        return self._read(articles, np.full(len(articles), -1), _NO_BITS)[0]

    def in_sentences(self, articles: Array, sentences: Array) -> Array:
        """The same within some sentences, each given by its article and its number there."""
        return self._read(articles, sentences, _NO_BITS)[0]

    def shared_sentences(self, articles: Array, sentences: Array, terms: Sequence[int]) -> Array:
        """For each two of at most 63 terms, how many of the sentences have both."""
        bits = np.zeros(len(self.articles), np.int64)
        bits[list(terms)] = 1 << np.arange(len(terms))
        sets, counts = np.unique(self._read(articles, sentences, bits)[1], return_counts=True)
        members = (sets[:, None] >> np.arange(len(terms)) & 1).astype(float)
        shared: Array = (members.T * counts) @ members
        return shared.astype(int)

    def _read(self, articles: Array, sentences: Array, bits: Array) -> tuple[Array, Array]:
        rows = self._rows_of_articles(articles)
        rows, sentences = rows[rows >= 0], sentences[rows >= 0]
        counts, sets = np.zeros(len(self.articles), np.int32), np.zeros(len(rows), np.int64)
        _read(
            self._addresses[rows],
            self._lengths[rows],
            self._first_entry_of_row[rows],
            sentences,
            self._entry_terms,
            bits,
            counts,
            sets,
        )
        return counts, sets


@compiled(nogil=True)
def _read(
    addresses: Array,
    lengths: Array,
    first_entries: Array,
    sentences: Array,
    entry_terms: Array,
    bits: Array,
    counts: Array,
    sets: Array,
) -> None:
    """An item is a sentence of the article at an address, or with -1 all of them.

    `counts` gets each term once an article. With `bits`, `sets` gets those of an item's terms.
    """
    counted_in = np.zeros(len(counts), np.int32)
    article = at = sentence = 0
    for item in range(len(addresses)):
        c.prefetch(addresses[min(item + _READ_AHEAD, len(addresses) - 1)])
        if item == 0 or addresses[item] != addresses[item - 1]:
            article, at, sentence = article + 1, 0, 0
        stream, wanted = c.u8(addresses[item]), sentences[item]
        while at < lengths[item] and (wanted < 0 or sentence <= wanted):
            number, at = c.word(stream[at]), at + 1
            if number >= TWO_BYTES:
                number, at = (number - TWO_BYTES) << 8 | c.word(stream[at]), at + 1
            if number == SENTENCE_END:
                sentence += 1
            elif sentence >= wanted:
                term = entry_terms[first_entries[item] + number - 1]
                counts[term] += counted_in[term] != article
                counted_in[term] = article
                if len(bits):
                    sets[item] |= bits[term]
