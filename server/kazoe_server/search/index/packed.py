"""Columns of integers that take only as many bits each as the largest of them needs.

A column is an array of 64-bit words: its length, its bits a value, and the values one after
another from the lowest bit. Kernels reach it by its address.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.store.arrays import Array

_LENGTH, _BITS, _HEADER = range(3)


def pack(values: Array) -> Array:
    """Of values from 0 up to 2 ** 32."""
    bits = max(int(values.max(initial=0)).bit_length(), 1)
    # A reader takes 64 bits from where a value begins, so a spare word follows the last.
    column = np.zeros(_HEADER + len(values) * bits // 64 + 2, np.uint64)
    column[_LENGTH], column[_BITS] = len(values), bits
    _fill(column[_HEADER:].view(np.uint32), np.require(values, np.uint32, ["C", "W"]), bits)
    return column


@c.kernel
def _fill(words: Array, values: Array, bits: int) -> None:
    waiting = waiting_bits = written = 0
    for value in values:
        waiting |= c.word(value) << waiting_bits
        waiting_bits += bits
        words[written] = waiting
        if waiting_bits >= 32:
            waiting, waiting_bits, written = waiting >> 32, waiting_bits - 32, written + 1
    words[written] = waiting


@c.subroutine
def length(column: int) -> int:
    return int(c.i64(column)[_LENGTH])


@c.subroutine
def address_of(column: int, index: int) -> int:
    """Of the byte in which a value begins."""
    return column + 8 * _HEADER + (index * int(c.i64(column)[_BITS]) >> 3)


@c.subroutine
def at(column: int, index: int) -> int:
    bits = int(c.i64(column)[_BITS])
    return c.load_word(address_of(column, index)) >> (index * bits & 7) & (1 << bits) - 1


@c.subroutine
def lower_bound(column: int, value: int) -> int:
    """How many values of an ascending column are less than `value`."""
    low, left = c.word(0), length(column)
    while left:
        stride = (left + 1) >> 1
        left -= stride
        low += stride * (at(column, low + stride - 1) < value)
    return low
