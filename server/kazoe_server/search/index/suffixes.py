"""The suffix array of 16-bit symbols, sorted by the first `SORTED_DEPTH` symbols of each suffix.

It is a radix sort from the least significant symbol. Suffixes that are in order to some depth, each
lengthened by the symbol before it and dealt into that symbol's bucket, are in order one deeper.
That takes a quarter of the time of a full sort by divsufsort, however much the text repeats itself.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.layout import SORTED_DEPTH
from kazoe_server.store.arrays import Array
from kazoe_server.text.symbols import FIELD_END

_READ_AHEAD = 64
_CACHE_LINE = 64


def sort_suffixes(text: Array) -> Array:
    """The positions of all symbols but `FIELD_END`, with which the text begins and ends."""
    frequencies = _frequencies(text)
    bucket_starts = (frequencies.cumsum() - frequencies).astype(np.uint32)
    order, deeper = np.arange(len(text), dtype=np.uint32), np.empty(len(text), np.uint32)
    for _ in range(SORTED_DEPTH):
        _deal(text, order, bucket_starts.copy(), deeper)
        order, deeper = deeper, order
    return order[frequencies[FIELD_END] :]


@c.kernel
def _frequencies(text: Array) -> Array:
    """`np.bincount` would first copy the text to 64 bits a symbol."""
    frequencies = np.zeros(1 << 16, np.int64)
    for symbol in text:
        frequencies[symbol] += 1
    return frequencies


@c.kernel
def _deal(text: Array, order: Array, next_places: Array, deeper: Array) -> None:
    last = len(order) - 1
    for rank in range(len(order)):
        coming = order[np.uint64(min(rank + _READ_AHEAD, last))]
        c.prefetch(c.word(text.ctypes.data) + 2 * c.word(coming))
        # An unsigned index spares numba's test for a negative one.
        position = np.uint64(order[rank] - 1 if order[rank] else last)
        place = next_places[text[position]]
        next_places[text[position]] = place + 1
        deeper[place] = position
        c.prefetch(c.word(deeper.ctypes.data) + 4 * c.word(place) + _CACHE_LINE)
