"""The suffix array of 16-bit symbols, by divsufsort, which sorts bytes.

Two bytes a symbol would double its work. So the commonest symbols get a one-byte code and the rest
two, in a way that keeps their order.
"""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np
from pydivsufsort import divsufsort

from kazoe_server.store.arrays import Array

_BLOCK = 1 << 16
"""Long arrays are worked on in blocks, whose temporary copies stay in the processor's cache."""
_SECOND_BYTE = np.iinfo(np.uint32).max


def sort_suffixes(text: Array, entries: Array) -> Array:
    """The entries, one of 32 bits for each position, in the order of the suffixes there."""
    encoded, entry_of_byte = _encode(text, entries)
    del entries
    order = divsufsort(encoded)
    suffixes, count = order.view(np.uint32), 0
    for block in _blocks(len(order)):
        found = entry_of_byte.take(order[block])
        found = found.compress(found != _SECOND_BYTE)
        suffixes[count : count + len(found)] = found  # over what has been read
        count += len(found)
    return np.asarray(suffixes[:count])


def _encode(text: Array, entries: Array) -> tuple[Array, Array]:
    """The text's bytes, and for each the entry of its symbol, or `_SECOND_BYTE`."""
    frequencies = np.zeros(1 << 16, np.int64)
    for block in _blocks(len(text)):
        frequencies += np.bincount(text[block], minlength=1 << 16)
    lead, trail, is_long = _order_keeping_code(frequencies)
    both_bytes, widths = (lead | trail << 8).astype("<u2"), 1 + is_long.astype(np.intp)
    size = frequencies @ widths
    encoded, entry_of_byte = np.empty(size + 1, np.uint8), np.full(size, _SECOND_BYTE, np.uint32)
    written = 0
    for block in _blocks(len(text)):
        symbols = text[block].astype(np.intp)
        codes, lengths = both_bytes.take(symbols), widths.take(symbols)
        starts = written + lengths.cumsum() - lengths
        # Where a code is short, the next one's first byte overwrites its second.
        encoded[starts + 1] = codes >> 8
        encoded[starts] = codes
        entry_of_byte[starts] = entries[block]
        written = starts[-1] + lengths[-1]
    return encoded[:size], entry_of_byte


def _blocks(length: int) -> Iterator[slice]:
    return (slice(start, start + _BLOCK) for start in range(0, length, _BLOCK))


def _order_keeping_code(frequencies: Array) -> tuple[Array, Array, Array]:
    """By symbol: its first byte, its second byte, and whether it has a second."""
    present = np.flatnonzero(frequencies)
    commonest = np.argsort(-frequencies[present], kind="stable")
    places = np.arange(len(present))

    def code(short_count: int) -> tuple[Array, Array, Array]:
        short = np.isin(places, commonest[:short_count])
        opens_run = short | np.roll(short, 1) | (places == 0)
        trail = (places - np.maximum.accumulate(places * opens_run)) % 256
        return np.cumsum(trail == 0) - 1, trail, ~short

    fitting = bisect_right(range(257), 255, key=lambda count: int(code(count)[0][-1])) - 1
    lead, trail, is_long = np.zeros((3, 1 << 16), np.uint16)
    lead[present], trail[present], is_long[present] = code(fitting)
    return lead, trail, is_long.astype(bool)
