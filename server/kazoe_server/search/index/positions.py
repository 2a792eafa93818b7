"""From a position in the text to its field, sentence or number, and to the symbols around it.

Each is a table with an entry for every block of symbols, and a short count within the block.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.compiled import SegmentRow, subroutine, u16, word
from kazoe_server.search.index.layout import BLOCK, FIELD_BLOCK, KEY_SYMBOLS, SLOT_BLOCK
from kazoe_server.store.arrays import Array
from kazoe_server.text.sentences import SENTENCE_ENDS
from kazoe_server.text.symbols import FIELD_END

STOPS = (FIELD_END, *map(ord, SENTENCE_ENDS))
"""The symbols that end a sentence."""

_READ_AHEAD = 16
_NO_SLOT = 1 << 62
_FIELD_BLOCK_BYTES = FIELD_BLOCK.itemsize


@subroutine
def suffix_position(row: SegmentRow, rank: int) -> int:
    """Where in its segment the suffix of some rank begins."""
    return packed.at(row[c.SUFFIXES], rank)


@subroutine
def field_at(row: SegmentRow, position: int) -> int:
    """Field 2n is the title of a segment's article n, and field 2n + 1 its body."""
    return field_by_blocks(row[c.FIELD_BLOCKS], position)


@subroutine
def field_by_blocks(blocks: int, position: int) -> int:
    """The same, given the address of the field blocks."""
    block = blocks + (position >> 6) * _FIELD_BLOCK_BYTES
    ends_before = c.load_word(block) & ~(-1 << (position & 63))
    return word(c.i32(block + 8)[0]) + c.count_bits(ends_before)


@subroutine
def number_at(row: SegmentRow, position: int) -> int:
    """The first number that ends after `position`. It may also start after it."""
    number = packed.at(row[c.NUMBER_BLOCKS], position // BLOCK)
    while packed.at(row[c.NUMBER_ENDS], number) <= position:
        number += 1
    return number


@subroutine
def slot_of(row: SegmentRow, original: int) -> int:
    """Of one of the characters that folding changed or took out. Past the last, beyond any slot."""
    slots = row[c.ORIGINAL_SLOTS]
    return packed.at(slots, original) if original < packed.length(slots) else _NO_SLOT


@subroutine
def original_from(row: SegmentRow, slot: int) -> int:
    """The first of those characters in this slot or a later one."""
    original = packed.at(row[c.ORIGINAL_BLOCKS], slot // SLOT_BLOCK)
    while slot_of(row, original) < slot:
        original += 1
    return original


@c.kernel
def fields_at(table: Array, positions: Array) -> Array:
    fields, row = np.empty(len(positions), np.int64), c.row_of(table, word(0))
    for number, position in enumerate(positions):
        row = c.row_near(row, position)
        fields[number] = 2 * row[c.FIRST_ARTICLE] + field_at(row, position - row[c.FIRST_POSITION])
    return fields


@c.kernel
def sentences_at(table: Array, positions: Array) -> Array:
    """The stops before each position in its segment, on top of that segment's first position."""
    sentences = np.empty(len(positions), np.int64)
    row = coming_row = c.row_of(table, word(0))
    for number, position in enumerate(positions):
        coming_row = _prefetch_text(coming_row, positions, number)
        row = c.row_near(row, position)
        block, offset = divmod(position - row[c.FIRST_POSITION], BLOCK)
        stops = _stops_among(u16(row[c.TEXT] + 2 * BLOCK * block), offset)
        sentences[number] = row[c.FIRST_POSITION] + packed.at(row[c.STOP_BLOCKS], block) + stops
    return sentences


@subroutine
def _stops_among(block: c.Pointer, count: int) -> int:
    """Among a block's first symbols. A loop over all of them compiles to a few vector steps."""
    stops = np.uint16(0)
    for offset in range(BLOCK):
        is_stop = False
        for stop in STOPS:
            is_stop |= block[offset] == np.uint16(stop)
        stops = np.uint16(stops + (is_stop & (np.uint16(offset) < np.uint16(count))))
    return word(stops)


@c.kernel
def symbols_at(table: Array, positions: Array, offsets: Array) -> Array:
    symbols, row = np.empty((len(positions), len(offsets)), np.uint16), c.row_of(table, word(0))
    for number, position in enumerate(positions):
        row = c.row_near(row, position)
        text, last = u16(row[c.TEXT]), row[c.LENGTH + c.TEXT] - 1
        for column, offset in enumerate(offsets):
            symbols[number, column] = text[
                min(max(position - row[c.FIRST_POSITION] + offset, 0), last)
            ]
    return symbols


@c.kernel
def keys_at(table: Array, positions: Array, step: int, skipped: int) -> Array:
    """The key of the text from each position, forwards (1) or backwards (-1), after some symbols.

    From the end of the field on, every symbol counts as `FIELD_END`.
    """
    keys = np.empty(len(positions), np.uint64)
    row = coming_row = c.row_of(table, word(0))
    for number, position in enumerate(positions):
        coming_row = _prefetch_text(coming_row, positions, number)
        row = c.row_near(row, position)
        text, at, key = u16(row[c.TEXT]), position - row[c.FIRST_POSITION], np.uint64(0)
        for _ in range(skipped + KEY_SYMBOLS):
            key = key << np.uint64(16) | np.uint64(text[at])
            at += step * (text[at] != FIELD_END)
        keys[number] = key
    return keys


@subroutine
def _prefetch_text(row: SegmentRow, positions: Array, number: int) -> SegmentRow:
    """Start loading the block of a position that is soon to come, and return its row."""
    position = positions[min(number + _READ_AHEAD, len(positions) - 1)]
    row = c.row_near(row, position)
    block = row[c.TEXT] + 2 * ((position - row[c.FIRST_POSITION]) & -BLOCK)
    c.prefetch(block)
    c.prefetch(block + BLOCK)
    return row
