"""A value for each article, without an array over the whole corpus.

Every process of a server would hold its own copy of such an array, while mapped files are shared.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from kazoe_server.store.arrays import Array

_NO_VALUES = np.empty(0, np.int32)


class RunColumn:
    """Keeps a value once for each run of neighbours that share it."""

    def __init__(self, parts: Iterable[Array]) -> None:
        """The values are those of the parts, one after another."""
        values, edges, size = [_NO_VALUES], [np.zeros(1, np.int64)], 0
        for part in parts:
            ends = run_ends(part)
            values.append(part[ends - 1])
            edges.append(ends + size)
            size += len(part)
        self.values: Array = np.concatenate(values)
        self.edges: Array = np.concatenate(edges)
        """Where each run starts, and where the last one ends."""
        self._ends = self.edges[1:]

    def __getitem__(self, places: Array | int | slice) -> Any:
        if isinstance(places, slice):
            start, stop, _step = places.indices(self.edges.item(-1))
            return self.values.repeat(np.diff(self.edges.clip(start, stop)))
        return self.values[self._ends.searchsorted(places, "right")]

    def item(self, place: int) -> int:
        return int(self[place])


class Scattered:
    """Reads each value from the file that holds it."""

    def __init__(self, sizes: Iterable[int], read: Callable[[int, Any], Any]) -> None:
        """`read` takes the number of a file and one or more rows of it."""
        self._edges, self._read = list(accumulate(sizes, initial=0)), read

    def __getitem__(self, places: Array) -> Array:
        order = places.argsort(kind="stable")  # one pass, as they mostly ascend already
        ascending, values = places[order], np.empty(len(places), np.int64)
        cuts = ascending.searchsorted(self._edges).tolist()
        if cuts[-1] - cuts[0] != len(places):
            raise IndexError("no such place in any file")
        for file, (start, end) in enumerate(pairwise(cuts)):
            if start < end:
                rows = ascending[start:end] - self._edges[file]
                values[order[start:end]] = self._read(file, rows)
        return values

    def item(self, place: int) -> int:
        file = bisect_right(self._edges, place) - 1
        return int(self._read(file, place - self._edges[file]))

    def whole(self) -> Array:
        values = np.empty(self._edges[-1], np.int64)
        for file, (start, end) in enumerate(pairwise(self._edges)):
            values[start:end] = self._read(file, np.arange(end - start))
        return values


def run_ends(values: Array) -> Array:
    """Where each run of equal values ends."""
    is_last = np.ones(len(values), bool)
    is_last[:-1] = values[:-1] != values[1:]
    return np.flatnonzero(is_last) + 1


def recoded(parts: Iterable[tuple[list[int], Array]]) -> Array:
    """The parts' codes one after another, each replaced from its part's list, in a narrow type."""
    replaced = (np.array(new, np.min_scalar_type(max(new, default=0)))[old] for new, old in parts)
    return np.concatenate([np.empty(0, np.uint8), *replaced])
