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


class Column:
    """Of whole numbers. Shards may differ in how wide their unsigned numbers are."""

    def __init__(self, shards: Sequence[Arrays], name: str) -> None:
        self._parts = [shard[name].ravel() for shard in shards]
        self._starts = [0, *accumulate(map(len, self._parts))]
        self.starts = np.array(self._starts)
        """The first place of each shard, and the end."""
        self._dtype = np.result_type(np.uint8, *{part.dtype for part in self._parts})
        self._addresses = np.array([part.ctypes.data for part in self._parts], int)
        self._widths = np.array([part.itemsize for part in self._parts], int)

    def __len__(self) -> int:
        return self._starts[-1]

    def __getitem__(self, places: Array) -> Array:
        """Quickest if they are ascending."""
        places = np.ascontiguousarray(places, int)
        return _gather(self.starts, self._addresses, self._widths, places).astype(self._dtype)

    def take(self, shard: Array, place: Array) -> Array:
        """By places within shards."""
        return self[self.starts[shard] + place]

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
def _gather(starts: Array, addresses: Array, widths: Array, places: Array) -> Array:
    values = np.empty(len(places), np.int64)
    first = end = address = width = 0
    for at, place in enumerate(places):
        if not first <= place < end:
            if not 0 <= place < starts[-1]:
                raise IndexError("no such place in a column")
            shard = np.searchsorted(starts, place, "right") - 1
            first, end = starts[shard], starts[shard + 1]
            address, width = addresses[shard], widths[shard]
        item = address + (place - first) * width
        if width == 1:
            values[at] = _read_8(item)
        elif width == 2:
            values[at] = _read_16(item)
        else:
            values[at] = _read_32(item) if width == 4 else _read_64(item)
    return values
