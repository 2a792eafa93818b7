"""Whether a phrase stands at a position: its pieces are checked outwards from the anchor."""

from kazoe_query.variants import RADICALS
from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.anchor import FIRST, HIGH, LAST, LOW, PIECE
from kazoe_server.search.index.bisection import compare
from kazoe_server.search.index.compiled import Pointer, SegmentRow, f64, subroutine, u16, u32, word
from kazoe_server.search.index.layout import LENGTH_BITS
from kazoe_server.search.index.positions import number_at, original_from, slot_of

GUARD_START, GUARD_END = 1, 2
"""Flags: this end of a hit must not cut a number."""
GUARD_FORMS = 4
"""A flag: after the phrase's symbols come as many forms that they must be written in, or 0."""

_FIRST_RADICAL, _LAST_RADICAL, _WIDTH_FORMS = RADICALS[0], RADICALS[-1], 0xFF


@subroutine
def original_character(row: SegmentRow, original: int) -> int:
    """The code point of one of the characters that folding changed or took out."""
    return word(u32(row[c.ORIGINAL_CHARACTERS])[packed.at(row[c.ORIGINAL_CODES], original)])


@subroutine
def _has_form(row: SegmentRow, position: int, form: int) -> bool:
    """Whether a symbol is written in a form, of which only the low 16 bits are given."""
    written, original = word(u16(row[c.TEXT])[position]), original_from(row, 2 * position + 1)
    if slot_of(row, original) == 2 * position + 1:
        character = original_character(row, original)
        is_radical = _FIRST_RADICAL <= character <= _LAST_RADICAL
        if not is_radical and character >> 8 != _WIDTH_FORMS:
            written = character & 0xFFFF
    return written == form


@subroutine
def _extend(
    row: SegmentRow,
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
def _cuts_number(row: SegmentRow, edge: int) -> bool:
    return packed.at(row[c.NUMBER_STARTS], number_at(row, edge)) < edge


@subroutine
def span_at(
    row: SegmentRow,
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
    return span_of(row, start, end)


@subroutine
def span_of(row: SegmentRow, start: int, end: int) -> int:
    return word(row[c.FIRST_POSITION] + start) << LENGTH_BITS | (end - start)
