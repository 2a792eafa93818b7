"""The suffix array of 16-bit symbols, by divsufsort, which sorts bytes.

Two bytes a symbol would double its work. So the commonest symbols get a one-byte code and the rest
two, in a way that keeps their order.
"""

from bisect import bisect_right

import numpy as np
from pydivsufsort import divsufsort

from kazoe_server.store.arrays import Array


def sort_suffixes(text: Array) -> Array:
    lead, trail, is_long = _order_keeping_code(np.bincount(text, minlength=1 << 16))
    used = np.ones((len(text), 2), bool)
    used[:, 1] = is_long.take(text)
    # Each symbol's two bytes, of which the second is dropped where the code is short.
    kept = np.flatnonzero(used).astype(np.int32)
    encoded = (lead | trail << 8).astype("<u2").take(text).view(np.uint8).take(kept)
    byte_suffixes = kept.take(divsufsort(encoded))
    suffixes: Array = byte_suffixes.compress(byte_suffixes & 1 == 0) >> 1
    return suffixes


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
