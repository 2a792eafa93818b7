"""The segments of one snapshot, as a single index.

One after another, the segments hold the corpus in result order: newest day first, then by id, the
undated last. So an article is a number, a period is a range of them, and a hit's position is its
rank.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from kazoe_query.syntax import Phrase
from kazoe_server.search.index import paging
from kazoe_server.search.index import positions as by_position
from kazoe_server.search.index import scan as kernel
from kazoe_server.search.index.columns import RunColumn, Scattered, recoded
from kazoe_server.search.index.compiled import FIRST_ARTICLE, FIRST_POSITION, address_table
from kazoe_server.search.index.layout import LENGTH_BITS, ordered_segments
from kazoe_server.search.index.phrase import Program, compile_phrase
from kazoe_server.store.arrays import Array, Arrays, unpack_strings
from kazoe_server.store.snapshot import Snapshot

FIELDS = ("title", "body")

_EVERY_ARTICLE = np.empty(0, bool)
_NO_SPANS = np.empty(0, np.int64)
_NO_VALUES = np.empty((0, 0), np.float64)


class Scope(NamedTuple):
    """Where to look: the articles from `first` up to `last`."""

    first: int
    last: int
    field: int = kernel.ANY_FIELD
    allowed: Array = _EVERY_ARTICLE
    """If not empty, a flag for each of those articles."""

    def between(self, first: int, last: int) -> "Scope":
        return Scope(first, last, self.field, self.allowed[first - self.first : last - self.first])

    def only(self, allowed: Array) -> "Scope":
        return self._replace(allowed=allowed & self.allowed if len(self.allowed) else allowed)


class Hits(NamedTuple):
    spans: Array
    values: Array
    """A row a hit and a column a range; NaN where a hit's term has fewer ranges."""

    @property
    def starts(self) -> Array:
        return self.spans >> LENGTH_BITS

    @property
    def ends(self) -> Array:
        ends: Array = self.starts + (self.spans & (1 << LENGTH_BITS) - 1)
        return ends

    def take(self, which: Array | slice) -> "Hits":
        return Hits(self.spans[which], self.values[which])


class Index:
    whole_words = False
    """Whether its phrases match whole words only."""

    def __init__(self, segments: Sequence[Arrays]) -> None:
        self.segments = segments
        self.table = address_table(segments)
        self.articles = sum(len(segment["keys"]) for segment in segments)
        self.everything = Scope(0, self.articles)
        symbols = sum(int(segment["field_starts"][-1]) for segment in segments)
        lost_in_folding = sum(int(segment["drift"][-1]) for segment in segments)
        separators = len(segments) + len(FIELDS) * self.articles
        self.characters = symbols + lost_in_folding - separators
        self._last_estimate: tuple[object, tuple[int, int]] = None, (0, 0)

    @staticmethod
    def load(snapshot: Snapshot) -> "Index":
        segments = list(ordered_segments(snapshot).values())
        paging.expect_random_reads(segments)
        return Index(segments)

    def load_pages(self) -> None:
        paging.load_pages(self.segments)

    @property
    def keys(self) -> Array:
        """Each article's key in the store. Made anew each time: `keys_of` reads only some."""
        return self._keys.whole()

    def keys_of(self, articles: Array) -> Array:
        return self._keys[articles]

    @cached_property
    def days(self) -> RunColumn:
        """Each article's day as `date.toordinal`, or `UNDATED`."""
        return RunColumn(segment["days"] for segment in self.segments)

    @cached_property
    def minutes(self) -> Scattered:
        """Each article's time of day in minutes, or `UNTIMED`."""
        return self._column("minutes")

    @cached_property
    def starts(self) -> Scattered:
        """The position of each article's first symbol."""
        fields, bases = self._arrays("field_starts"), self.table[:, FIRST_POSITION]
        return self._scattered(lambda segment, rows: fields[segment][2 * rows] + bases[segment])

    @cached_property
    def article_starts(self) -> Array:
        """`starts` as one array, for a kernel."""
        return self.starts.whole()

    @cached_property
    def lengths(self) -> Scattered:
        """Each article's length in symbols."""
        fields = self._arrays("field_starts")
        return self._scattered(
            lambda segment, rows: fields[segment][2 * rows + 2] - fields[segment][2 * rows]
        )

    @cached_property
    def source_names(self) -> list[str]:
        return sorted({name for names in self._segment_sources for name in names})

    @cached_property
    def sources(self) -> Array:
        """Each article's place in `source_names`."""
        place = {name: number for number, name in enumerate(self.source_names)}
        places = ([place[name] for name in names] for names in self._segment_sources)
        return recoded(zip(places, self._arrays("sources"), strict=True))

    def newer_than(self, day: int) -> int:
        """How many articles are dated later than a day."""
        return int(self.newer_than_each(np.array(day)))

    def newer_than_each(self, days: Array) -> Array:
        newer: Array = self.days.edges[self._negated_days.searchsorted(-days)]
        return newer

    def estimate(self, phrase: Phrase, scope: Scope) -> tuple[int, int]:
        """Upper bounds by binary search alone: of the hits, and of the candidates to check."""
        # A query asks twice: for its cost, and for the size of its first window.
        asked = phrase, scope.first, scope.last
        if asked != self._last_estimate[0]:
            self._last_estimate = asked, self._scan(compile_phrase(phrase), scope, kernel.ESTIMATE)
        return self._last_estimate[1]

    def count_hits(self, phrase: Phrase, scope: Scope) -> int:
        return self._scan(compile_phrase(phrase), scope, kernel.COUNT_HITS)[0]

    def count(self, phrase: Phrase, scope: Scope) -> tuple[int, int]:
        """Hits and articles."""
        return self._scan(compile_phrase(phrase), scope, kernel.COUNT_ARTICLES)

    def mark(self, phrase: Phrase, scope: Scope) -> Array:
        """Whether each article of the scope has a hit."""
        return self._by_article(phrase, scope, kernel.MARK, bool)

    def tally(self, phrase: Phrase, scope: Scope) -> Array:
        """The number of hits in each article of the scope."""
        return self._by_article(phrase, scope, kernel.TALLY, np.int32)

    def find(self, phrase: Phrase, scope: Scope, every: int = 1, room: int = 1024) -> Hits:
        """The hits in result order; with `every`, an even sample of about one in so many."""
        program = compile_phrase(phrase)
        spans = np.empty(room, np.int64)
        values = np.empty((room, program.piece_count)) if program.ranges else _NO_VALUES
        hits, _ = self._scan(program, scope, kernel.COLLECT, every, spans, values)
        if hits > room:
            return self.find(phrase, scope, every, hits)
        spans = spans[:hits]
        if not program.ranges:
            spans.sort()
            return Hits(spans, np.empty((hits, 0)))
        order = spans.argsort()
        return Hits(spans[order], values[order[:, None], program.ranges])

    def sample(self, phrase: Phrase, scope: Scope, size: int) -> tuple[Hits, int]:
        """At most about `size` hits, evenly spread, and one in how many they are."""
        every = self.estimate(phrase, scope)[0] // size + 1
        while len((hits := self.find(phrase, scope, every, 2 * size)).spans) < size // 2:
            if every == 1:
                break
            every = every * (len(hits.spans) + 1) // (size + 2) + 1
        return hits, every

    def values(self, phrase: Phrase, scope: Scope, column: int) -> Array:
        """What one of the ranges matches, in no order."""
        program, room = compile_phrase(phrase), self.estimate(phrase, scope)[0] + 1
        spans, values = np.empty(room, np.int64), np.empty((room, program.piece_count))
        hits, _ = self._scan(program, scope, kernel.VALUES, 1, spans, values)
        return values[:hits, program.ranges[column]]

    def symbols_between(self, start: int, end: int) -> Array:
        """The folded symbols of a stretch, less any that lie before the segment of its end."""
        number = bisect_right(self._first_positions, end - 1) - 1
        base = self._first_positions[number]
        return self.segments[number]["text"][max(start - base, 0) : end - base]

    def body_start(self, article: int) -> int:
        number = bisect_right(self._first_articles, article) - 1
        field = 2 * (article - self._first_articles[number]) + 1
        return self._first_positions[number] + int(self.segments[number]["field_starts"][field])

    def articles_at(self, positions: Array) -> Array:
        return self.fields_at(positions) >> 1

    def fields_at(self, positions: Array) -> Array:
        """Field 2n is the title of article n, and field 2n + 1 its body."""
        return by_position.fields_at(self.table, _contiguous(positions))

    def sentences_at(self, positions: Array) -> Array:
        """A number for the sentence at each position, its stop included.

        The numbers ascend with the text, by one from a sentence to the next within an article.
        """
        return by_position.sentences_at(self.table, _contiguous(positions))

    def symbols_at(self, positions: Array, offsets: Array) -> Array:
        """A row for each position: the folded symbols at those offsets from it.

        A reader must stop at the first `FIELD_END`.
        """
        return by_position.symbols_at(self.table, _contiguous(positions), _contiguous(offsets))

    def _by_article(self, phrase: Phrase, scope: Scope, mode: int, dtype: type) -> Array:
        """The kernel takes 64-bit words whatever it writes there, so that it is compiled once."""
        size = scope.last - scope.first
        words = np.zeros(size * np.dtype(dtype).itemsize // 8 + 1, np.int64)
        self._scan(compile_phrase(phrase), scope, mode, found=words)
        return words.view(dtype)[:size]

    def _scan(
        self,
        program: Program,
        scope: Scope,
        mode: int,
        every: int = 1,
        found: Array = _NO_SPANS,
        values: Array = _NO_VALUES,
    ) -> tuple[int, int]:
        symbols, pieces, _piece_count, guards, _ranges = program
        first, last, field, allowed = scope
        return kernel.scan(
            self.table,
            symbols,
            pieces,
            guards,
            first,
            last,
            field,
            allowed,
            mode,
            every,
            found,
            values,
        )

    def _arrays(self, name: str) -> list[Array]:
        return [segment[name] for segment in self.segments]

    def _scattered(self, read: Callable[[int, Any], Any]) -> Scattered:
        return Scattered(map(len, self._arrays("keys")), read)

    def _column(self, name: str) -> Scattered:
        arrays = self._arrays(name)
        return self._scattered(lambda segment, rows: arrays[segment][rows])

    @cached_property
    def _keys(self) -> Scattered:
        return self._column("keys")

    @cached_property
    def _first_positions(self) -> list[int]:
        return list(self.table[:, FIRST_POSITION].tolist())

    @cached_property
    def _first_articles(self) -> list[int]:
        return list(self.table[:, FIRST_ARTICLE].tolist())

    @cached_property
    def _negated_days(self) -> Array:
        """Of the runs of `days`. They ascend, as a binary search needs."""
        return -self.days.values.astype(np.int64)

    @cached_property
    def _segment_sources(self) -> list[list[str]]:
        return [unpack_strings(s["source_names"], s["source_name_starts"]) for s in self.segments]


def _contiguous(numbers: Array) -> Array:
    """A kernel is compiled anew for each type and layout of array."""
    return np.ascontiguousarray(numbers, np.int64)
