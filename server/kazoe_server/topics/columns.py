"""The arrays of one name in all shards, read as one array.

They stay in their mapped files, which all of a server's processes share. A kernel reaches them by
their addresses, since a numpy call for each shard would take longer than the reading.
"""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.kernels import compiled

Part = tuple[int, int, int]
"""A shard's array, as its address, its length and the width of a number."""


class Column:
    """Of whole numbers. Shards may differ in how wide their unsigned numbers are."""

    def __init__(self, shards: Sequence[Arrays], name: str) -> None:
        self._parts = [shard[name].ravel() for shard in shards]
        self._starts = [0, *accumulate(map(len, self._parts))]
        self.starts = np.array(self._starts)
        """The first place of each shard, and the end."""
        self._dtype = np.result_type(np.uint8, *{part.dtype for part in self._parts})
        layouts = [(part.ctypes.data, len(part), part.itemsize) for part in self._parts]
        self.table = np.array(layouts, int).reshape(-1, 3)
        """A `Part` for each shard. Whoever holds it must hold the column."""

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, places: Array) -> Array:
        """Quickest if they are ascending."""
        return _gather(self.table, self.starts, np.asarray(places, int)).astype(self._dtype)

    def take(self, shard: Array, place: Array) -> Array:
        """By places within shards, as 64-bit numbers."""
        return _take(self.table, shard, np.asarray(place, int))

    def item(self, place: int) -> int:
        shard = bisect_right(self._starts, place) - 1
        return int(self._parts[shard].item(place - self._starts[shard]))

    def copy(self) -> Array:
        return np.concatenate([np.empty(0, self._dtype), *self._parts])


def _reader(bits: int) -> Callable[[int], int]:
    """For kernels: a function that reads an unsigned number of so many bits at an address."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        pointer = builder.inttoptr(arguments[0], ir.IntType(bits).as_pointer())
        return builder.zext(builder.load(pointer), ir.IntType(64))

    def read(_: Any, address: Any) -> Any:
        return numba.int64(numba.int64), generate

    return cast(Callable[[int], int], intrinsic(read))


_read_8, _read_16, _read_32, _read_64 = map(_reader, (8, 16, 32, 64))


@compiled()
def part_of(table: Array, shard: int) -> Part:
    return table[shard, 0], table[shard, 1], table[shard, 2]


@compiled()
def read(part: Part, place: int) -> int:
    """For kernels: a number of a column, taken as unsigned."""
    start, length, width = part
    if not 0 <= place < length:  # it may come from a damaged file
        raise IndexError("no such place in a shard")
    address = start + place * width
    if width == 1:
        return _read_8(address)
    if width == 2:
        return _read_16(address)
    return _read_32(address) if width == 4 else _read_64(address)


@compiled()
def _take(table: Array, shards: Array, places: Array) -> Array:
    values = np.empty(len(places), np.int64)
    for at, place in enumerate(places):
        values[at] = read(part_of(table, shards[at]), place)
    return values


@compiled()
def _gather(table: Array, starts: Array, places: Array) -> Array:
    values, shard = np.empty(len(places), np.int64), 0
    for at, place in enumerate(places):
        while shard + 1 < len(table) and place >= starts[shard + 1]:
            shard += 1
        while shard > 0 and place < starts[shard]:
            shard -= 1
        values[at] = read(part_of(table, shard), place - starts[shard])
    return values
