"""The text beside many positions at once, with each number as one token."""

from typing import NamedTuple

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.compiled import f64, u16
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import BLOCK
from kazoe_server.search.index.positions import number_at
from kazoe_server.store.arrays import Array
from kazoe_server.text.sentences import SENTENCE_ENDS

END, NUMBER = 0, 1
"""Tokens that no symbol can be, since a control character ends a context."""
RIGHT, LEFT = 1, -1

_READ_AHEAD = 8
_HALF_A_CACHE_LINE = 32
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_IS_STOP = np.arange(1 << 16) < ord(" ")
_IS_STOP[list(map(ord, SENTENCE_ENDS))] = True


class Contexts(NamedTuple):
    """A row a position, and a column a token, the nearest first."""

    tokens: Array
    """`END` from the end of the sentence on."""
    values: Array
    """Meaningful where the token is `NUMBER`."""
    reach: Array
    """How many symbols the first so many tokens cover; it has one column more."""

    def take(self, rows: Array | slice) -> "Contexts":
        numbers = np.arange(len(self.tokens))[rows]  # `take` is far quicker than indexing a table
        return Contexts(*(table.take(numbers, axis=0) for table in self))


def read_contexts(index: Index, edges: Array, side: int, width: int) -> Contexts:
    """An edge lies before the symbol of that position: a hit's end, or for `LEFT` its start."""
    contexts = Contexts(
        np.zeros((len(edges), width), np.uint16),
        np.empty((len(edges), width)),
        np.zeros((len(edges), width + 1), np.int32),
    )
    _read(index.table, np.ascontiguousarray(edges), side, _IS_STOP, *contexts)
    return contexts


def prefix_hashes(tokens: Array, side: int) -> Array:
    """A hash of each row's first 1, 2, 3... tokens: of their text, whichever way it was read."""
    columns = tokens.T.astype(np.uint64, order="C")
    if side == LEFT:
        columns *= np.cumprod(np.full((len(columns), 1), _MULTIPLIER), axis=0)
    for depth, column in enumerate(columns):
        if depth:
            column += columns[depth - 1]
        if side == RIGHT:
            column *= _MULTIPLIER
    return columns.T


@c.subroutine
def row_at(table: Array, position: int) -> c.SegmentRow:
    return c.row_near(c.row_of(table, c.word(0)), position)


@c.subroutine
def _prefetch_text(table: Array, position: int, side: int) -> None:
    row = row_at(table, position)
    position -= row[c.FIRST_POSITION]
    c.prefetch(row[c.TEXT] + 2 * position)
    c.prefetch(row[c.TEXT] + 2 * position + _HALF_A_CACHE_LINE * side)
    c.prefetch(packed.address_of(row[c.NUMBER_BLOCKS], position // BLOCK))


@c.subroutine
def _prefetch_number(table: Array, position: int) -> None:
    """This reads what `_prefetch_text` has loaded."""
    row = row_at(table, position)
    number = packed.at(row[c.NUMBER_BLOCKS], (position - row[c.FIRST_POSITION]) // BLOCK)
    c.prefetch(packed.address_of(row[c.NUMBER_STARTS], number))
    c.prefetch(packed.address_of(row[c.NUMBER_ENDS], number))


@c.kernel
def _read(
    table: Array,
    edges: Array,
    side: int,
    is_stop: Array,
    tokens: Array,
    values: Array,
    reach: Array,
) -> None:
    behind = 0 if side == RIGHT else 1
    for hit in range(len(edges)):
        _prefetch_text(table, edges[min(hit + 2 * _READ_AHEAD, len(edges) - 1)], side)
        _prefetch_number(table, edges[min(hit + _READ_AHEAD, len(edges) - 1)])
        row = row_at(table, edges[hit])
        text, starts, ends = u16(row[c.TEXT]), row[c.NUMBER_STARTS], row[c.NUMBER_ENDS]
        near, far = (starts, ends) if side == RIGHT else (ends, starts)
        origin = edge = edges[hit] - row[c.FIRST_POSITION]
        number = number_at(row, edge)
        if side == LEFT or packed.at(starts, number) < edge:
            number += side
        number_edge = packed.at(near, number) if number >= 0 else -1
        for column in range(tokens.shape[1]):
            if edge == number_edge:
                tokens[hit, column], values[hit, column] = NUMBER, f64(row[c.NUMBER_VALUES])[number]
                edge, number = packed.at(far, number), number + side
                number_edge = packed.at(near, number) if number >= 0 else -1
            elif not is_stop[text[edge - behind]]:
                tokens[hit, column] = text[edge - behind]
                edge += side
            reach[hit, column + 1] = (edge - origin) * side
