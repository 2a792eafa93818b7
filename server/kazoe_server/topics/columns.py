"""The arrays of one name in all shards, read as one array.

They stay in their mapped files, which all of a server's processes share. A kernel reaches them by
their addresses, since a numpy call for each shard would take longer than the reading.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

import numba
import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.kernels import compiled, pointer_to

ShardArray = tuple[int, int, int]
"""A shard's array, as its address, its length and the width of a number."""

_u8, _u16, _u32, _i64 = map(pointer_to, (numba.uint8, numba.uint16, numba.uint32, numba.int64))


class ShardColumn:
    """Of whole numbers. Shards may differ in how wide their unsigned numbers are."""

    def __init__(self, shards: Sequence[Arrays], name: str) -> None:
        self._parts = [shard[name].ravel() for shard in shards]
        self._starts = [0, *accumulate(map(len, self._parts))]
        self.starts = np.array(self._starts)
        """The first place of each shard, and the end."""
        self._dtype = np.result_type(np.uint8, *{part.dtype for part in self._parts})
        layouts = [(part.ctypes.data, len(part), part.itemsize) for part in self._parts]
        self.table = np.array(layouts, int).reshape(-1, 3)
        """A `ShardArray` for each shard. Whoever holds it must hold the column."""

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


@compiled()
def array_of(table: Array, shard: int) -> ShardArray:
    return table[shard, 0], table[shard, 1], table[shard, 2]


@compiled()
def read(part: ShardArray, place: int) -> int:
    """For kernels: a number of a column, taken as unsigned."""
    start, length, width = part
    if not 0 <= place < length:  # it may come from a damaged file
        raise IndexError("no such place in a shard")
    address = start + place * width
    if width == 1:
        return int(_u8(address)[0])
    if width == 2:
        return int(_u16(address)[0])
    return int(_u32(address)[0]) if width == 4 else int(_i64(address)[0])


@compiled()
def _take(table: Array, shards: Array, places: Array) -> Array:
    values = np.empty(len(places), np.int64)
    for at, place in enumerate(places):
        values[at] = read(array_of(table, shards[at]), place)
    return values


@compiled()
def _gather(table: Array, starts: Array, places: Array) -> Array:
    values, shard = np.empty(len(places), np.int64), 0
    for at, place in enumerate(places):
        while shard + 1 < len(table) and place >= starts[shard + 1]:
            shard += 1
        while shard > 0 and place < starts[shard]:
            shard -= 1
        values[at] = read(array_of(table, shard), place - starts[shard])
    return values
