"""Hits to the strings of their rows, in the article's own characters, without the database."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.checking import original_character
from kazoe_server.search.index.compiled import Pointer, SegmentRow, i32, subroutine, u16, u32, word
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import LENGTH_BITS, SLOT_BLOCK
from kazoe_server.search.index.positions import field_at, original_from, slot_of
from kazoe_server.store.arrays import Array

CONTEXT = 40
MAX_TITLE = 500
_STRINGS = 5
_USUAL_LENGTH = 50
_CACHE_LINE = 64
_ANY_LENGTH = 1 << 62
_STRING_END = 0xDC00
"""No text has a lone surrogate."""
_BARE, _WHOLE = True, False


class Excerpts(NamedTuple):
    """Columns, with an entry a hit."""

    articles: Array
    fields: list[int]
    offsets: list[int]
    ids: list[str]
    titles: list[str]
    lefts: list[str]
    matches: list[str]
    rights: list[str]


def excerpts(index: Index, spans: Array, context: int = CONTEXT) -> Excerpts:
    """With so many symbols on either side, as far as the field goes."""
    places = np.empty((3, len(spans)), np.int64)
    write = partial(_write_excerpts, index.table, spans, context, places)
    strings = _written(write, _STRINGS * len(spans), longer=2 * context * len(spans))
    columns = [strings[column::_STRINGS] for column in range(_STRINGS)]
    return Excerpts(places[0], places[1].tolist(), places[2].tolist(), *columns)


def headlines(index: Index, articles: Array) -> tuple[list[str], list[str]]:
    """The ids and the whole titles of some articles."""
    numbers = np.ascontiguousarray(articles, np.int64)
    strings = _written(partial(_write_headlines, index.table, numbers), 2 * len(numbers))
    return strings[::2], strings[1::2]


def spellings(index: Index, starts: Array, ends: Array) -> list[str]:
    """Stretches of text in the article's own characters, less what folding takes out of them."""
    spans = starts << LENGTH_BITS | (ends - starts)
    return _written(partial(_write_spellings, index.table, spans), len(spans))


def _written(write: Callable[[Array], int], count: int, longer: int = 0) -> list[str]:
    """Run a kernel that writes strings into one buffer, as far as it goes, and says what it needs.

    Together they are likely to be so much `longer` than usual.
    """
    if not count:
        return []
    needed, room = _USUAL_LENGTH * count + longer, -1
    while needed > room:
        room = needed
        characters = np.empty(room, np.uint32)
        needed = write(characters)
    text: str = characters[:needed].view((np.str_, needed)).item()
    return text.split(chr(_STRING_END))[:-1]


@subroutine
def _put(character: int, characters: Pointer, at: int, room: int) -> int:
    if at < room:
        characters[at] = character
    return at + 1


@subroutine
def _restore(
    row: SegmentRow, first: int, last: int, is_bare: bool, characters: Pointer, at: int, room: int
) -> int:
    """Write the unfolded string of some slots from `at`, as far as there is room.

    Bare text lacks the characters that folding took out.
    """
    text, original = u16(row[c.TEXT]), original_from(row, first)
    slot = slot_of(row, original)
    for position in range(first >> 1, (last + 1) >> 1):
        is_respelled = False
        while slot < min(2 * position + 2, last):
            is_respelled = slot & 1 == 1
            if is_respelled or not is_bare:
                at = _put(original_character(row, original), characters, at, room)
            original += 1
            slot = slot_of(row, original)
        character = word(text[position])
        # A pair of surrogates goes with its first half.
        if is_respelled or 2 * position + 1 >= last or character & 0xFC00 == 0xDC00:
            continue
        if character & 0xFC00 == 0xD800:
            character = 0x10000 + ((character & 0x3FF) << 10 | text[position + 1] & 0x3FF)
        at = _put(character, characters, at, room)
    return _put(word(_STRING_END), characters, at, room)


@subroutine
def _drift(row: SegmentRow, slot: int) -> int:
    return int(i32(row[c.DRIFT])[packed.lower_bound(row[c.DRIFT_SLOTS], slot)])


@subroutine
def _write_id(row: SegmentRow, article: int, characters: Pointer, at: int, room: int) -> int:
    starts = row[c.ID_STARTS]
    for character in range(packed.at(starts, article), packed.at(starts, article + 1)):
        at = _put(packed.at(row[c.ID_CHARACTERS], character), characters, at, room)
    return _put(word(_STRING_END), characters, at, room)


@subroutine
def _write_title(
    row: SegmentRow, article: int, longest: int, characters: Pointer, at: int, room: int
) -> int:
    fields = i32(row[c.FIELD_STARTS])
    start = word(fields[2 * article])
    end = min(start + longest, fields[2 * article + 1] - 1)
    return _restore(row, 2 * start, 2 * end + 1, _WHOLE, characters, at, room)


@subroutine
def _row_of_article(table: Array, article: int) -> SegmentRow:
    row = c.row_of(table, word(0))
    while article >= row[c.FIRST_ARTICLE] + row[c.ARTICLES]:
        row = c.later_row(row, 1)
    return row


@c.kernel
def _write_headlines(table: Array, articles: Array, characters: Array) -> int:
    at, written, room = word(0), u32(characters.ctypes.data), len(characters)
    for number in articles:  # only reads, so that the misses overlap
        row = _row_of_article(table, number)
        _prefetch_headline(row, number - row[c.FIRST_ARTICLE])
    for number in articles:
        row = _row_of_article(table, number)
        article = number - row[c.FIRST_ARTICLE]
        at = _write_id(row, article, written, at, room)
        at = _write_title(row, article, word(_ANY_LENGTH), written, at, room)
    return at


@subroutine
def _prefetch_text(row: SegmentRow, position: int) -> None:
    """And its original characters."""
    for line in range(-1, 3):
        c.prefetch(row[c.TEXT] + 2 * position + _CACHE_LINE * line)
    original = packed.at(row[c.ORIGINAL_BLOCKS], 2 * position // SLOT_BLOCK)
    c.prefetch(packed.address_of(row[c.ORIGINAL_SLOTS], original))
    c.prefetch(packed.address_of(row[c.ORIGINAL_CODES], original))


@subroutine
def _prefetch_headline(row: SegmentRow, article: int) -> None:
    _prefetch_text(row, word(i32(row[c.FIELD_STARTS])[2 * article]))
    c.prefetch(packed.address_of(row[c.ID_CHARACTERS], packed.at(row[c.ID_STARTS], article)))


@c.kernel
def _write_spellings(table: Array, spans: Array, characters: Array) -> int:
    at, written, room = word(0), u32(characters.ctypes.data), len(characters)
    for span in spans:
        row, start, end = _place_of(table, span)
        at = _restore(row, 2 * start + 1, 2 * end, _BARE, written, at, room)
    return at


@subroutine
def _place_of(table: Array, span: int) -> tuple[SegmentRow, int, int]:
    """A span's segment, and its start and end there."""
    row = c.row_near(c.row_of(table, word(0)), span >> LENGTH_BITS)
    start = (span >> LENGTH_BITS) - row[c.FIRST_POSITION]
    return row, start, start + (span & (1 << LENGTH_BITS) - 1)


@c.kernel
def _write_excerpts(
    table: Array, spans: Array, context: int, places: Array, characters: Array
) -> int:
    at, written, room = word(0), u32(characters.ctypes.data), len(characters)
    for span in spans:  # only reads, so that the misses overlap
        row, start, _end = _place_of(table, span)
        _prefetch_text(row, start)
        _prefetch_headline(row, field_at(row, start) >> 1)
    for hit, span in enumerate(spans):
        row, start, end = _place_of(table, span)
        fields, field = i32(row[c.FIELD_STARTS]), field_at(row, start)
        field_start, article = word(fields[field]), field >> 1
        places[0, hit] = row[c.FIRST_ARTICLE] + article
        places[1, hit] = field & 1
        drift = _drift(row, 2 * start + 1) - _drift(row, 2 * field_start)
        places[2, hit] = start - field_start + drift
        left, right = max(start - context, field_start), min(end + context, fields[field + 1] - 1)
        # In slots. What folding took out on either side of the match goes with its context.
        strings = (
            (2 * left, 2 * start + 1),
            (2 * start + 1, 2 * end),
            (max(2 * end, 2 * start + 1), 2 * right + 1),
        )
        at = _write_id(row, article, written, at, room)
        at = _write_title(row, article, word(MAX_TITLE), written, at, room)
        for first, last in strings:
            at = _restore(row, first, last, _WHOLE, written, at, room)
    return at
