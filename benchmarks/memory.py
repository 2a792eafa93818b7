"""Queries while only a quarter of the corpus's files may be in memory. It needs Linux.

A control group would need privileges. So this process answers the queries itself, and after each
one drops files from the page cache, in turn, until no more than the cap is left there. That is
harsher than the kernel, which would keep the pages that are used most.
"""

import ctypes
import mmap
import os
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import Corpus
from benchmarks.forms import Draws
from benchmarks.measure import Latency, latency, megabytes, table
from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

SHARE = 0.25
SECONDS_A_FORM = 4
FORMS = (
    "count TEXT",
    "search TEXT",
    "search RANGE",
    "count NOUN by:month",
    "articles NOUN",
    "search NOUN sort:right",
    "usage NOUN",
    "topic track LABEL",
    "graph NAME",
)

_LIBC = ctypes.CDLL(None)


def under_a_cap(corpus: Corpus) -> None:
    store = Store(corpus.index("whole"))
    snapshot, cache = Snapshot.open(store), _PageCache(store.array_paths())

    def answer(query: str) -> list[Any]:
        return list(islice(execute(parse(query), Context(snapshot, {})).rows, 20))

    def rows() -> Iterator[tuple[str, ...]]:
        draws, count = Draws(corpus, answer), corpus.settings.queries
        for form in FORMS:
            cache.fill()
            queries = draws.queries(form, count)
            free = latency(answer, queries, draws.queries(form, 20), SECONDS_A_FORM)
            cache.shrink_to(0)
            times, end = [], time.perf_counter() + SECONDS_A_FORM
            for query in draws.queries(form, 2 * count):
                times.append(latency(answer, [query]).median)
                cache.shrink_to(SHARE * cache.size)
                if time.perf_counter() > end:
                    break
            capped = Latency.of(times[len(times) // 2 :])  # the first half fills the cache
            yield f"`{form}`", ", ".join(free.cells()), ", ".join(capped.cells())

    cap = f"With {megabytes(SHARE * cache.size)} of {megabytes(cache.size)}"
    table("Median and 95th percentile in process", ("Query", "All in memory", cap), rows())


class _PageCache:
    def __init__(self, paths: list[Path]) -> None:
        self._maps = {path: np.memmap(path, mode="r") for path in paths}
        self._next_to_drop = cycle(paths)
        self.size = sum(map(len, self._maps.values()))

    def fill(self) -> None:
        for content in self._maps.values():
            content[:: mmap.PAGESIZE].sum()

    def shrink_to(self, most: float) -> None:
        held = {path: _bytes_in_memory(content) for path, content in self._maps.items()}
        while sum(held.values()) > most:
            path = next(self._next_to_drop)
            _drop_from_memory(path)
            held[path] = 0


def _drop_from_memory(path: Path) -> None:
    """The kernel keeps a page for as long as a process has it mapped."""
    name = str(path.resolve())
    for mapping in Path("/proc/self/maps").read_text().splitlines():
        if mapping.endswith(name):
            start, end = (int(address, 16) for address in mapping.split()[0].split("-"))
            _LIBC.madvise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED)
    with path.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def _bytes_in_memory(content: np.memmap[Any, Any]) -> int:
    flags = np.zeros(len(content) // mmap.PAGESIZE + 1, np.uint8)
    address, length = ctypes.c_void_p(content.ctypes.data), ctypes.c_size_t(len(content))
    _LIBC.mincore(address, length, ctypes.c_void_p(flags.ctypes.data))
    return int(np.count_nonzero(flags & 1)) * mmap.PAGESIZE
