"""The matching kernel: every hit of one phrase, in every segment, in one call.

It goes through the candidates of the phrase's anchor, and checks the other pieces by position.
"""

import numpy as np

from kazoe_query.variants import RADICALS
from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.anchor import (
    FIRST,
    HIGH,
    LAST,
    LOW,
    PIECE,
    PLAN,
    choose_anchor,
    lead_of,
    literal_length,
)
from kazoe_server.search.index.bisection import compare
from kazoe_server.search.index.compiled import (
    Pointer,
    Row,
    f64,
    i64,
    subroutine,
    u16,
    u32,
    word,
)
from kazoe_server.search.index.layout import KEY_SYMBOLS, SORTED_DEPTH
from kazoe_server.search.index.positions import field_at, number_at, suffix_position
from kazoe_server.store.arrays import Array

GUARD_START, GUARD_END = 1, 2
"""Flags: this end of a hit must not cut a number."""
GUARD_FORMS = 4
"""A flag: after the phrase's symbols come as many forms that they must be written in, or 0."""
ESTIMATE, COUNT_HITS, COUNT_ARTICLES, MARK, TALLY, COLLECT, VALUES = range(7)
ANY_FIELD = -1
LENGTH_BITS = 24
"""A span is one integer, its position above its length, so that spans sort in result order."""
_FIRST_RADICAL, _LAST_RADICAL, _WIDTH_FORMS = RADICALS[0], RADICALS[-1], 0xFF


@subroutine
def original_character(row: Row, original: int) -> int:
    """The code point of one of the characters that folding changed or took out."""
    return word(u32(row[c.ORIGINAL_CHARACTERS])[packed.at(row[c.ORIGINAL_CODES], original)])


@subroutine
def _has_form(row: Row, position: int, form: int) -> bool:
    """Whether a symbol is written in a form, of which only the low 16 bits are given."""
    written, slots = word(u16(row[c.TEXT])[position]), row[c.ORIGINAL_SLOTS]
    original = packed.lower_bound(slots, 2 * position + 1)
    if original < packed.length(slots) and packed.at(slots, original) == 2 * position + 1:
        character = original_character(row, original)
        is_radical = _FIRST_RADICAL <= character <= _LAST_RADICAL
        if not is_radical and character >> 8 != _WIDTH_FORMS:
            written = character & 0xFFFF
    return written == form


@subroutine
def _extend(
    row: Row,
    symbols: Pointer,
    forms: int,
    pieces: Pointer,
    piece: int,
    stop: int,
    edge: int,
    values: Pointer,
) -> int:
    """Match from `piece` up to `stop`, rightwards or leftwards from `edge`. The far edge, or -1."""
    rightwards = stop >= 0
    near = row[c.NUMBER_STARTS if rightwards else c.NUMBER_ENDS]
    far = row[c.NUMBER_ENDS if rightwards else c.NUMBER_STARTS]
    while piece != stop:
        at, next_piece = piece * PIECE, piece + 1 if rightwards else piece - 1
        if pieces[at + LOW] <= pieces[at + HIGH]:
            number = number_at(row, edge if rightwards else edge - 1)
            if packed.at(near, number) == edge:
                values[piece] = f64(row[c.NUMBER_VALUES])[number]
                if pieces[at + LOW] <= values[piece] <= pieces[at + HIGH]:
                    piece, edge = next_piece, packed.at(far, number)
                    continue
        first, last = int(pieces[at + FIRST]), int(pieces[at + LAST])
        start = edge if rightwards else edge - (last - first)
        if first == last or start < 0 or compare(u16(row[c.TEXT]), start, symbols, first, last):
            return -1
        for index in range(first, last if forms else first):
            form = word(symbols[forms + index])
            if form and not _has_form(row, start + index - first, form):
                return -1
        piece, edge = next_piece, start + last - first if rightwards else start
    return edge


@subroutine
def _cuts_number(row: Row, edge: int) -> bool:
    return packed.at(row[c.NUMBER_STARTS], number_at(row, edge)) < edge


@subroutine
def _span(
    row: Row,
    symbols: Pointer,
    pieces: Pointer,
    count: int,
    anchor: int,
    at: int,
    guards: int,
    values: Pointer,
) -> int:
    """The hit whose anchor starts `at` a position, or -1."""
    forms = int(pieces[(count - 1) * PIECE + LAST]) if guards & GUARD_FORMS else 0
    end = _extend(row, symbols, forms, pieces, anchor, count, at, values)
    if end < 0:
        return -1
    start = _extend(row, symbols, forms, pieces, anchor - 1, word(-1), at, values)
    if start < 0 or (guards & GUARD_START and _cuts_number(row, start)):
        return -1
    if guards & GUARD_END and _cuts_number(row, end):
        return -1
    return word(row[c.FIRST_POSITION] + start) << LENGTH_BITS | (end - start)


@subroutine
def _is_new(seen: Pointer, article: int) -> int:
    """Set an article's bit; 1 if it was clear."""
    bits = word(seen[article >> 6])
    seen[article >> 6] = bits | 1 << (article & 63)
    return ~bits >> (article & 63) & 1


@subroutine
def _count_articles(row: Row, low: int, high: int, seen: Pointer) -> int:
    """How many articles a run of suffixes adds to those that are seen."""
    articles = 0
    for rank in range(low, high):
        articles += _is_new(seen, field_at(row, suffix_position(row, rank)) >> 1)
    return articles


@c.kernel
def scan(
    table: Array,
    phrase_symbols: Array,
    phrase_pieces: Array,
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
    MARK sets a byte of `found` for each article with a hit, and TALLY adds its hits to an element.
    COLLECT writes the spans there, unordered, and a value a piece to `found_values` unless that is
    empty. VALUES may leave the spans out. `every` looks at each nth candidate only.
    """
    symbols, pieces = u16(phrase_symbols.ctypes.data), f64(phrase_pieces.ctypes.data)
    count, first_segment, segments, largest = len(phrase_pieces), word(0), word(0), 0
    for segment in range(len(table)):
        base, size = table[segment, c.FIRST_ARTICLE], table[segment, c.ARTICLES]
        first_segment += base + size <= first_article
        segments += first_article < base + size and base < last_article
        largest = max(largest, size)
    scratch = np.empty(PLAN * segments + count + largest // 64 + 1, np.int64)
    plan_at = word(scratch.ctypes.data)
    values, seen = f64(plan_at + 8 * PLAN * segments), i64(plan_at + 8 * (PLAN * segments + count))
    rows = c.row_of(table, first_segment)
    anchor, side, candidates = choose_anchor(rows, segments, symbols, pieces, count, plan_at)

    least, most = pieces[anchor * PIECE + LOW], pieces[anchor * PIECE + HIGH]
    lead = lead_of(pieces, count, anchor)
    # Where the binary search has seen the whole phrase, a candidate needs no further check.
    exact = count == 1 and least > most and guards == 0 and len(phrase_symbols) <= SORTED_DEPTH
    keyed = literal_length(pieces, count, anchor - 1 if side == c.BEFORE_KEYS else anchor + 1)
    exact_by_value = count == 1 + (0 < keyed <= KEY_SYMBOLS) and mode != COLLECT
    outer_guard = GUARD_START if side == c.BEFORE_KEYS else GUARD_END
    exact_by_value &= not (keyed and guards & (outer_guard | GUARD_FORMS))
    if mode == ESTIMATE:
        return candidates, 0 if exact else candidates

    hits = articles = 0
    for segment in range(segments):
        low, high = scratch[4 * segment], scratch[4 * segment + 1]
        side_low, side_high = scratch[4 * segment + 2], scratch[4 * segment + 3]
        row = c.row_of(table, first_segment + segment)
        base, size = row[c.FIRST_ARTICLE] - first_article, row[c.ARTICLES]
        if mode == COUNT_ARTICLES and high + side_high > low + side_low:
            for block in range(size // 64 + 1):
                seen[block] = 0
        whole = base >= 0 and base + size <= last_article - first_article and len(allowed) == 0
        if exact and whole and only_field == ANY_FIELD and mode <= COUNT_ARTICLES:
            hits += high - low
            if mode == COUNT_ARTICLES:
                articles += _count_articles(row, low, high, seen)
            continue

        number_values, side_numbers = f64(row[c.NUMBER_VALUES]), row[side + 1]
        for index in range(low, high + side_high - side_low, every):
            number, span = -1, 0
            if index < high:
                position = suffix_position(row, index) + lead
            else:
                number = packed.at(side_numbers, index - high + side_low)
                if not least <= number_values[number] <= most:
                    continue
                position = packed.at(row[c.NUMBER_STARTS], number)
            field = field_at(row, position)
            article = base + (field >> 1)
            if not 0 <= article < last_article - first_article or field & 1 == 1 - only_field:
                continue
            if len(allowed) and not allowed[article]:
                continue

            if exact and mode == COLLECT:
                span = row[c.FIRST_POSITION] + position << LENGTH_BITS | len(phrase_symbols)
            elif not (exact or (number >= 0 and exact_by_value)):
                if number < 0 and least <= most:
                    twin = number_at(row, position)
                    is_here = packed.at(row[c.NUMBER_STARTS], twin) == position
                    if is_here and number_values[twin] == least:
                        continue  # it is among the candidates by value too
                span = _span(row, symbols, pieces, count, anchor, position, guards, values)
                if span < 0:
                    continue

            if mode == COUNT_ARTICLES:
                articles += _is_new(seen, field >> 1)
            elif mode == MARK:
                c.u8(found.ctypes.data)[article] = 1
            elif mode == TALLY:
                found[article] += 1
            elif mode == VALUES and not span:
                found_values[hits, anchor] = number_values[number]
            elif mode >= COLLECT and hits < len(found):
                found[hits] = span
                for piece in range(count if len(found_values) else 0):
                    found_values[hits, piece] = values[piece]
            hits += 1
    return hits, articles
