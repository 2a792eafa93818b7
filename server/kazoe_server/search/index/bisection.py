"""Binary searches in many segments at once.

Nearly every step of a search misses the cache. So all segments take each step together, for both
ends of their ranges, and the processor waits for their memory once instead of once for each.
Results go to `bounds`: the start and the end of each segment's range.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.compiled import ROW, Pointer, SegmentRow, subroutine, u16, u64, word
from kazoe_server.search.index.layout import KEY_SYMBOLS, SIGNPOST_STEP, SORTED_DEPTH
from kazoe_server.search.index.positions import suffix_position

SUFFIX_BOUNDS = 6
"""What `suffix_ranges` needs of `bounds` for each segment, its scratch space included."""
_SUFFIXES_A_LINE = 20  # of the processor's cache


@subroutine
def compare(text: Pointer, position: int, symbols: Pointer, first: int, last: int) -> int:
    """No symbol of a pattern is a field's end, so this never runs off the text."""
    for index in range(first, last):
        difference = word(text[position + index - first]) - word(symbols[index])
        if difference:
            return difference
    return 0


@subroutine
def key_ranges(
    rows: Pointer,
    segments: int,
    column: int,
    symbols: Pointer,
    at: int,
    count: int,
    step: int,
    bounds: Pointer,
) -> int:
    """The keys that begin with `count` symbols, read from `at` in steps of `step`; how many."""
    least = most = np.uint64(0)
    for index in range(KEY_SYMBOLS):
        symbol = np.uint64(symbols[at + step * index] if index < count else 0)
        least = least << np.uint64(16) | symbol
        most = most << np.uint64(16) | (symbol if index < count else np.uint64(0xFFFF))
    left = 0
    for segment in range(segments):
        bounds[2 * segment] = bounds[2 * segment + 1] = 0
        left = max(left, rows[segment * ROW + c.LENGTH + column])
    while left:
        stride = (left + 1) >> 1
        left -= stride
        for segment in range(segments):
            keys, length = (
                u64(rows[segment * ROW + column]),
                rows[segment * ROW + c.LENGTH + column],
            )
            low, high = bounds[2 * segment] + stride, bounds[2 * segment + 1] + stride
            if low <= length:
                bounds[2 * segment] += stride * (keys[low - 1] < least)
            if high <= length:
                bounds[2 * segment + 1] += stride * (keys[high - 1] <= most)
    return _total(segments, bounds)


@subroutine
def suffix_ranges(
    rows: Pointer, segments: int, symbols: Pointer, first: int, last: int, bounds: Pointer
) -> int:
    """The suffixes that begin with `symbols[first:last]`, up to `SORTED_DEPTH`; how many."""
    last = min(last, first + SORTED_DEPTH)
    key_ranges(rows, segments, word(c.SIGNPOSTS), symbols, first, last - first, word(1), bounds)
    ends = 2 * segments
    left = 0
    for segment in range(segments):
        low, high = bounds[2 * segment] * SIGNPOST_STEP, bounds[2 * segment + 1] * SIGNPOST_STEP
        for is_upper in range(2):
            # Where the signposts hold the whole pattern, each end lies within one step of them.
            start, stop = (high, high) if is_upper else (low, low)
            if last - first > KEY_SYMBOLS:
                start, stop = low, high
            end = 2 * segment + is_upper
            bounds[end] = max(start - SIGNPOST_STEP, 0)
            bounds[ends + end] = min(stop, packed.length(rows[segment * ROW + c.SUFFIXES]))
            left = max(left, bounds[ends + end] - bounds[end])
            for rank in range(bounds[end], bounds[end] + SIGNPOST_STEP, _SUFFIXES_A_LINE):
                c.prefetch(packed.address_of(rows[segment * ROW + c.SUFFIXES], rank))
    for end in range(ends):
        _aim(c.later_row(rows, end >> 1), bounds, ends, end, left)
    while left:
        stride = (left + 1) >> 1
        left -= stride
        for end in range(ends):
            probe, row = bounds[end] + stride, c.later_row(rows, end >> 1)
            if probe <= bounds[ends + end]:
                position = bounds[2 * ends + end]
                if compare(u16(row[c.TEXT]), position, symbols, first, last) < end & 1:
                    bounds[end] = probe
                else:
                    bounds[ends + end] = probe - 1
            _aim(row, bounds, ends, end, left)
    return _total(segments, bounds)


@subroutine
def _aim(row: SegmentRow, bounds: Pointer, ends: int, end: int, left: int) -> None:
    """Note where the suffix that one search compares next begins, and start loading its text."""
    probe = min(bounds[end] + ((left + 1) >> 1), bounds[ends + end])
    position = bounds[2 * ends + end] = suffix_position(row, max(probe - 1, 0))
    c.prefetch(row[c.TEXT] + 2 * position)


@subroutine
def _total(segments: int, bounds: Pointer) -> int:
    total = 0
    for segment in range(segments):
        total += bounds[2 * segment + 1] - bounds[2 * segment]
    return total
