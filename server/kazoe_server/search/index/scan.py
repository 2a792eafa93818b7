"""The matching kernel: every hit of one phrase, in every segment, in one call.

The candidates of the phrase's anchor pass through four steps: list their positions, find their
articles, check the other pieces, and record what is left. Each step takes a batch at a time in a
short loop, which lets the processor wait for many reads of memory at once.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.anchor import (
    HIGH,
    LOW,
    PIECE,
    PLAN,
    choose_anchor,
    lead_of,
    literal_length,
)
from kazoe_server.search.index.checking import (
    GUARD_END,
    GUARD_FORMS,
    GUARD_START,
    span_at,
    span_of,
)
from kazoe_server.search.index.compiled import (
    Pointer,
    SegmentRow,
    f64,
    i32,
    i64,
    subroutine,
    u16,
    word,
)
from kazoe_server.search.index.frequent import FREQUENT, stored_articles
from kazoe_server.search.index.layout import BLOCK, KEY_SYMBOLS, SORTED_DEPTH
from kazoe_server.search.index.positions import field_at, number_at, suffix_position
from kazoe_server.store.arrays import Array

ESTIMATE, COUNT_HITS, COUNT_ARTICLES, MARK, TALLY, COLLECT, VALUES = range(7)
ANY_FIELD = -1

_BATCH = 512


@c.kernel
def scan(
    table: Array,
    packed_symbols: bytes,
    packed_pieces: bytes,
    guards: int,
    first_article: int,
    last_article: int,
    only_field: int,
    allowed: Array,
    mode: int,
    every: int,
    found: Array,
    found_values: Array,
) -> tuple[int, int]:
    """Hits and articles, among articles from `first_article` that `allowed` (if not empty) marks.

    ESTIMATE gives upper bounds of the hits, and of the candidates that need more than counting.
    MARK sets a byte of `found` for each article with a hit, and TALLY adds its hits to 32 bits.
    COLLECT writes the spans there, unordered, and a value a piece to `found_values` unless that is
    empty. VALUES may leave the spans out. `every` looks at each nth candidate only.
    """
    phrase_symbols = np.frombuffer(packed_symbols, np.uint16)
    phrase_pieces = np.frombuffer(packed_pieces, np.float64)
    symbols, pieces = u16(phrase_symbols.ctypes.data), f64(phrase_pieces.ctypes.data)
    count, first_segment, segments, largest = len(phrase_pieces) // PIECE, word(0), word(0), 0
    for segment in range(len(table)):
        base, size = table[segment, c.FIRST_ARTICLE], table[segment, c.ARTICLES]
        first_segment += base + size <= first_article
        segments += first_article < base + size and base < last_article
        largest = max(largest, size)

    # One allocation, since each costs as much as a binary search.
    scratch = np.empty(2 * _BATCH + count + PLAN * segments + largest // 64 + 1, np.int64)
    scratch_at = word(scratch.ctypes.data)
    positions, fields = i64(scratch_at), i64(scratch_at + 8 * _BATCH)
    values, plan_at = f64(scratch_at + 16 * _BATCH), scratch_at + 8 * (2 * _BATCH + count)
    plan, seen = i64(plan_at), i64(plan_at + 8 * PLAN * segments)

    rows = c.row_of(table, first_segment)
    anchor, side, candidates = choose_anchor(rows, segments, symbols, pieces, count, plan_at)
    least, most = pieces[anchor * PIECE + LOW], pieces[anchor * PIECE + HIGH]
    # Where the binary search has seen the whole phrase, a candidate needs no further check.
    exact = count == 1 and least > most and guards == 0 and len(phrase_symbols) <= SORTED_DEPTH
    exact_by_value = mode != COLLECT and _is_all_in_key(pieces, count, anchor, side, guards)
    if mode == ESTIMATE:
        return candidates, 0 if exact else candidates

    numbers = c.BEFORE_NUMBERS if side == c.BEFORE_KEYS else c.AFTER_NUMBERS
    is_filtered = len(allowed) > 0 or only_field != ANY_FIELD
    hits = having = 0
    for run in range(2 * segments):  # a segment's suffixes, then its numbers
        row, by_value = c.later_row(rows, run >> 1), run & 1 == 1
        low, high, base = plan[2 * run], plan[2 * run + 1], row[c.FIRST_ARTICLE] - first_article
        is_whole = base >= 0 and base + row[c.ARTICLES] <= last_article - first_article
        are_all_hits = exact and is_whole and not is_filtered
        if are_all_hits and mode == COUNT_HITS:
            hits += high - low
            continue
        if are_all_hits and mode == COUNT_ARTICLES and high - low >= FREQUENT:
            hits, having = hits + high - low, having + stored_articles(row, low, high)
            continue
        if mode == COUNT_ARTICLES and not by_value and (low < high or least <= most):
            for block in range(row[c.ARTICLES] // 64 + 1):
                seen[block] = 0

        for first in range(low, high, _BATCH * every):
            ranks = (first, min(first + _BATCH * every, high), every)
            if by_value:
                size = _list_numbers(row, row[numbers], ranks, least, most, positions)
            else:
                size = _list_suffixes(row, ranks, lead_of(pieces, count, anchor), positions)
            if not is_whole:
                size = _keep_between(
                    row, -base, last_article - first_article - base, positions, size
                )
            if is_filtered:
                _find_fields(row, positions, size, fields)
                size = _keep_allowed(fields, only_field, allowed, base, positions, size)

            if not (exact_by_value if by_value else exact):
                _prefetch_surroundings(row, positions, size)
                checked, size = size, word(0)
                for candidate in range(checked):
                    position = positions[candidate]
                    if not by_value and least <= most and _is_number(row, position, least):
                        continue  # it is among the candidates by value too
                    span = span_at(row, symbols, pieces, count, anchor, position, guards, values)
                    if span < 0:
                        continue
                    if mode >= COLLECT and hits + size < len(found):
                        found[hits + size] = span
                        for piece in range(count if len(found_values) else 0):
                            found_values[hits + size, piece] = values[piece]
                    positions[size] = position
                    size += 1
            elif mode == COLLECT:
                for hit in range(min(size, len(found) - hits)):
                    end = positions[hit] + len(phrase_symbols)
                    found[hits + hit] = span_of(row, positions[hit], end)
            elif mode == VALUES:
                for hit in range(size):
                    number = number_at(row, positions[hit])
                    found_values[hits + hit, anchor] = f64(row[c.NUMBER_VALUES])[number]

            if COUNT_ARTICLES <= mode <= TALLY:
                _find_fields(row, positions, size, fields)
                having += _record(mode, fields, size, seen, word(found.ctypes.data), base)
            hits += size
    return hits, having


@subroutine
def _is_all_in_key(pieces: Pointer, count: int, anchor: int, side: int, guards: int) -> bool:
    """Whether the phrase is a number and no more text than the keys on that side hold."""
    is_before = side == c.BEFORE_KEYS
    keyed = literal_length(pieces, count, anchor - 1 if is_before else anchor + 1)
    if not keyed:
        return count == 1
    outer_guard = GUARD_START if is_before else GUARD_END
    return count == 2 and keyed <= KEY_SYMBOLS and not guards & (outer_guard | GUARD_FORMS)


@subroutine
def _list_suffixes(
    row: SegmentRow, ranks: tuple[int, int, int], lead: int, positions: Pointer
) -> int:
    size = word(0)
    for rank in range(*ranks):
        positions[size] = suffix_position(row, rank) + lead
        size += 1
    return size


@subroutine
def _list_numbers(
    row: SegmentRow,
    column: int,
    ranks: tuple[int, int, int],
    least: float,
    most: float,
    positions: Pointer,
) -> int:
    size = word(0)
    for rank in range(*ranks):
        number = packed.at(column, rank)
        value = f64(row[c.NUMBER_VALUES])[number]
        positions[size] = number
        size += (least <= value) & (value <= most)
    for candidate in range(size):
        c.prefetch(packed.address_of(row[c.NUMBER_ENDS], positions[candidate]))
        positions[candidate] = packed.at(row[c.NUMBER_STARTS], positions[candidate])
    return size


@subroutine
def _keep_between(row: SegmentRow, first: int, last: int, positions: Pointer, size: int) -> int:
    """Move those in some of the segment's articles to the front; how many."""
    field_starts, kept = i32(row[c.FIELD_STARTS]), word(0)
    start, end = field_starts[2 * max(first, 0)], field_starts[2 * min(last, row[c.ARTICLES])]
    for candidate in range(size):
        position = positions[kept] = positions[candidate]
        kept += (start <= position) & (position < end)
    return kept


@subroutine
def _keep_allowed(
    fields: Pointer, only_field: int, allowed: Array, base: int, positions: Pointer, size: int
) -> int:
    """`base` is the place in `allowed` of the segment's first article. Overwrites `fields`."""
    flags, kept = c.u8(word(allowed.ctypes.data) + base), word(0)
    for candidate in range(size):
        field = fields[candidate]
        fields[candidate] = (len(allowed) == 0 or flags[field >> 1] != 0) & (
            field & 1 != 1 - only_field
        )
    for candidate in range(size):
        positions[kept] = positions[candidate]
        kept += fields[candidate]
    return kept


@subroutine
def _prefetch_surroundings(row: SegmentRow, positions: Pointer, size: int) -> None:
    for candidate in range(size):
        c.prefetch(row[c.TEXT] + 2 * positions[candidate])
        c.prefetch(packed.address_of(row[c.NUMBER_BLOCKS], positions[candidate] // BLOCK))


@subroutine
def _is_number(row: SegmentRow, position: int, value: float) -> bool:
    """Whether a number of this value starts there."""
    number = number_at(row, position)
    is_there = packed.at(row[c.NUMBER_STARTS], number) == position
    return is_there and f64(row[c.NUMBER_VALUES])[number] == value


@subroutine
def _find_fields(row: SegmentRow, positions: Pointer, size: int, fields: Pointer) -> None:
    for hit in range(size):
        fields[hit] = field_at(row, positions[hit])


@subroutine
def _record(mode: int, fields: Pointer, size: int, seen: Pointer, found: int, base: int) -> int:
    """Note the fields' articles as `mode` asks. For COUNT_ARTICLES, how many were not yet seen."""
    new = word(0)
    if mode == COUNT_ARTICLES:
        for hit in range(size):
            article = fields[hit] >> 1
            block, bit = article >> 6, article & 63
            new += ~seen[block] >> bit & 1
            seen[block] |= 1 << bit
    elif mode == MARK:
        for hit in range(size):
            c.u8(found)[base + (fields[hit] >> 1)] = 1
    else:
        for hit in range(size):
            i32(found)[base + (fields[hit] >> 1)] += 1
    return new
