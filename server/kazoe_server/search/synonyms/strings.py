"""Hundreds of plain strings looked up in one call, each with a sample of its hits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.bisection import SUFFIX_BOUNDS, compare, suffix_ranges
from kazoe_server.search.index.compiled import i64, u16
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.index.layout import SORTED_DEPTH
from kazoe_server.search.index.positions import field_at, suffix_position
from kazoe_server.store.arrays import Array
from kazoe_server.text.symbols import to_symbols

_READ_AHEAD = 6


class Places(NamedTuple):
    """A row a sampled hit, grouped by string."""

    owners: Array
    starts: Array
    ends: Array
    articles: Array

    def take(self, rows: Array) -> "Places":
        return Places(*(column[rows] for column in self))


def locate(index: Index, strings: Sequence[str], scope: Scope, size: int) -> tuple[Places, Array]:
    """Up to `size` hits of each folded string, and how many it has: an estimate under filters."""
    cuts = np.cumsum([0, *(len(string.encode("utf-16-le")) // 2 for string in strings)])
    found, counts = np.full((2, len(strings), size), -1), np.zeros(len(strings))
    scratch = np.empty(len(index.table) * SUFFIX_BOUNDS, np.int64)
    _locate(index.table, to_symbols("".join(strings)), cuts, *scope, scratch, found, counts)
    filled = np.flatnonzero(found[0] >= 0)
    owners, (starts, articles) = filled // size, found.reshape(2, -1)[:, filled]
    return Places(owners, starts, starts + np.diff(cuts)[owners], articles), counts


@c.kernel
def _locate(
    table: Array,
    symbols: Array,
    cuts: Array,
    first_article: int,
    last_article: int,
    only_field: int,
    allowed: Array,
    scratch: Array,
    found: Array,
    counts: Array,
) -> None:
    """The suffixes of all segments are cut into equal strata, and each gives its first in scope."""
    pattern, bounds = u16(symbols.ctypes.data), i64(scratch.ctypes.data)
    for string in range(len(counts)):
        rows = c.row_of(table, c.word(0))
        start, end = cuts[string], cuts[string + 1]
        total = suffix_ranges(rows, len(table), pattern, start, end, bounds)
        step = max(total / found.shape[2], 1.0)
        stratum = passed = tried = hits = 0
        for segment in range(len(table)):
            row, low, high = c.row_of(table, segment), bounds[2 * segment], bounds[2 * segment + 1]
            base = row[c.FIRST_ARTICLE]
            wanted = first_article < base + row[c.ARTICLES] and base < last_article
            while stratum < found.shape[2] and int(stratum * step) - passed < high - low:
                first = low + int(stratum * step) - passed
                last = min(low + int((stratum + 1) * step) - passed, high)
                c.prefetch(packed.address_of(row[c.SUFFIXES], first + int(_READ_AHEAD * step)))
                for suffix in range(first, last if wanted else first):
                    position = suffix_position(row, suffix)
                    field = field_at(row, position)
                    article = base + (field >> 1)
                    tried += 1
                    if (
                        first_article <= article < last_article
                        and (field & 1) != 1 - only_field
                        and (len(allowed) == 0 or allowed[article - first_article])
                        and (
                            end - start <= SORTED_DEPTH
                            or not compare(u16(row[c.TEXT]), position, pattern, start, end)
                        )
                    ):
                        found[0, string, hits] = row[c.FIRST_POSITION] + position
                        found[1, string, hits] = article
                        hits += 1
                        break
                stratum += 1
            passed += high - low
            counts[string] += high - low if wanted else 0
        counts[string] *= hits / max(tried, 1)
