"""The stored article counts of frequent strings.

A string's hits are a range of the suffix array, and counting their articles takes a read of memory
for each. So a segment lists every long range with its count.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.layout import SORTED_DEPTH
from kazoe_server.search.index.positions import field_by_blocks
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.text.symbols import FIELD_END

FREQUENT = 512
"""The hits in one segment from which a string's articles are counted beforehand."""


def frequent_columns(text: Array, suffixes: Array, field_blocks: Array, articles: int) -> Arrays:
    """A range is one integer, its start above its end."""
    lows, highs = np.array(_long_ranges(text, suffixes), np.int64).reshape(-1, 2).T
    ranges = np.sort(lows << 32 | highs)
    previous = _previous_of_same_article(suffixes, field_blocks, articles)
    return {"frequent_ranges": ranges, "frequent_articles": _count_articles(ranges, previous)}


@c.subroutine
def stored_articles(row: c.SegmentRow, low: int, high: int) -> int:
    """Of a string with at least `FREQUENT` hits in the segment, given their range."""
    ranges, count = c.i64(row[c.FREQUENT_RANGES]), row[c.LENGTH + c.FREQUENT_RANGES]
    return c.word(c.i32(row[c.FREQUENT_ARTICLES])[c.lower_bound(ranges, count, low << 32 | high)])


@c.kernel
def _long_ranges(text: Array, suffixes: Array) -> list[tuple[int, int]]:
    """Splits each long range by its next symbol. Only every `FREQUENT`th suffix need be read."""
    found, waiting = [], [(0, len(suffixes), 0)]
    while waiting:
        low, high, depth = waiting.pop()
        start = low
        while start + FREQUENT <= high:
            probe = start + FREQUENT - 1
            symbol = c.word(text[suffixes[probe] + depth])
            first = _first_from(text[depth:], suffixes, start, probe, symbol)
            start = _first_from(text[depth:], suffixes, probe, high, symbol + 1)
            if symbol != FIELD_END and start - first >= FREQUENT:
                if depth == 0 or (first, start) != (low, high):
                    found.append((first, start))
                if depth + 1 < SORTED_DEPTH:
                    waiting.append((first, start, depth + 1))
    return found


@c.subroutine
def _first_from(text: Array, suffixes: Array, low: int, high: int, symbol: int) -> int:
    """The first suffix of a range that begins with this symbol or a later one."""
    while low < high:
        middle = (low + high) >> 1
        if text[suffixes[middle]] < symbol:
            low = middle + 1
        else:
            high = middle
    return low


@c.kernel
def _previous_of_same_article(suffixes: Array, field_blocks: Array, articles: int) -> Array:
    """For each suffix, the rank of the last one before it from the same article, or -1."""
    previous, latest = np.empty(len(suffixes), np.int32), np.full(articles, -1, np.int32)
    for rank in range(len(suffixes)):
        previous[rank] = (
            field_by_blocks(c.word(field_blocks.ctypes.data), c.word(suffixes[rank])) >> 1
        )
    for rank in range(len(suffixes)):
        article = previous[rank]
        previous[rank], latest[article] = latest[article], rank
    return previous


@c.kernel
def _count_articles(ranges: Array, previous: Array) -> Array:
    """As Muthukrishnan lists documents: each has one suffix with no previous one in the range."""
    counts = np.empty(len(ranges), np.int32)
    for number, both in enumerate(ranges):
        low, high, count = both >> 32, both & 0xFFFFFFFF, 0
        for rank in range(np.uint64(low), np.uint64(high)):  # unsigned, to be vectorised
            count += previous[rank] < low
        counts[number] = count
    return counts
