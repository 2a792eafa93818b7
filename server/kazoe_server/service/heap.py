"""Hands the memory that a process has freed back to the system."""

import ctypes

_LIBC = ctypes.CDLL(None)


def release_freed_memory() -> None:
    """glibc keeps what is freed below its heap's top: on a large corpus, hundreds of megabytes."""
    if hasattr(_LIBC, "malloc_trim"):
        _LIBC.malloc_trim(0)
