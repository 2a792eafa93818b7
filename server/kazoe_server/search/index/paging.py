"""What the system is told about the pages of the segments, which may not all fit in memory."""

import ctypes
import mmap
from collections.abc import Iterator, Sequence

import numpy as np

from kazoe_server.store.arrays import Array, Arrays

_READ_AT_RANDOM = "signposts suffixes text field_blocks original_slots id_characters".split()
_PRELOADED_BYTES = 2 << 30  # a larger index may not fit in memory, and is left to the system
_LIBC = ctypes.CDLL(None)


def expect_random_reads(segments: Sequence[Arrays]) -> None:
    """Or a search that misses the page cache reads 50 times what it needs, and evicts as much."""
    for array in _arrays(segments):
        _advise(array, mmap.MADV_RANDOM)


def load_pages(segments: Sequence[Arrays]) -> None:
    """Touch each page that a search reads, newest first, so that no query waits for a fault."""
    room = _PRELOADED_BYTES
    for array in _arrays(segments):
        if (room := room - array.nbytes) < 0:
            return
        _advise(array, mmap.MADV_NORMAL)
        array.view(np.uint8)[:: mmap.PAGESIZE].sum()
        _advise(array, mmap.MADV_RANDOM)


def _arrays(segments: Sequence[Arrays]) -> Iterator[Array]:
    return (segment[name] for segment in segments for name in _READ_AT_RANDOM)


def _advise(array: Array, advice: int) -> None:
    page, offset = divmod(array.ctypes.data, mmap.PAGESIZE)
    start, length = ctypes.c_void_p(page * mmap.PAGESIZE), ctypes.c_size_t(offset + array.nbytes)
    _LIBC.madvise(start, length, advice)
