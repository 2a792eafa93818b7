"""The text beside many positions at once, with each number as one token."""

from typing import NamedTuple

import numpy as np

from kazoe_server.corpus.arrays import Array
from kazoe_server.search import compiled as c
from kazoe_server.search.compiled import f64, i32, u16
from kazoe_server.search.index import Index
from kazoe_server.search.scan import number_at
from kazoe_server.text.sentences import SENTENCE_ENDS

END, NUMBER = 0, 1
"""Tokens that no symbol can be, since a control character ends a context."""
RIGHT, LEFT = 1, -1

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
        return Contexts(self.tokens[rows], self.values[rows], self.reach[rows])


def read_contexts(index: Index, edges: Array, side: int, width: int) -> Contexts:
    """An edge lies before the symbol of that position: a hit's end, or for `LEFT` its start."""
    contexts = Contexts(
        np.zeros((len(edges), width), np.uint16),
        np.empty((len(edges), width)),
        np.zeros((len(edges), width + 1), np.int32),
    )
    _read(index.table, np.ascontiguousarray(edges), side, _IS_STOP, *contexts)
    return contexts


def row_hashes(tokens: Array) -> Array:
    """A number for each row, the same for equal rows whatever `END`s they are padded with."""
    return np.asarray(tokens @ _MULTIPLIERS[: tokens.shape[1]])


_MULTIPLIERS = np.cumprod(np.full(64, 0x9E3779B97F4A7C15, np.uint64))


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
        segment = len(table) - 1
        while table[segment, c.FIRST_POSITION] > edges[hit]:
            segment -= 1
        row = c.row_of(table, segment)
        text, starts, ends = u16(row[c.TEXT]), i32(row[c.NUMBER_STARTS]), i32(row[c.NUMBER_ENDS])
        near, far = (starts, ends) if side == RIGHT else (ends, starts)
        origin = edge = edges[hit] - row[c.FIRST_POSITION]
        number = number_at(row, edge)
        if side == LEFT or starts[number] < edge:
            number += side
        for column in range(tokens.shape[1]):
            if number >= 0 and near[number] == edge:
                tokens[hit, column], values[hit, column] = NUMBER, f64(row[c.NUMBER_VALUES])[number]
                edge, number = far[number], number + side
            elif not is_stop[text[edge - behind]]:
                tokens[hit, column] = text[edge - behind]
                edge += side
            reach[hit, column + 1] = (edge - origin) * side
