"""The processes that run what is too slow for the socket loop.

The server starts this module once, as a fork server. It loads the code and the compiled kernels,
and forks a worker for each socket that it is sent, so a new worker is warm within milliseconds.
When the server goes, however it goes, the fork server kills its whole process group.
"""

import gc
import importlib
import os
import pkgutil
import resource
import signal
import socket
import sys
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgpack

from kazoe_query.language import speaking
from kazoe_query.parser import parse
from kazoe_server import commands
from kazoe_server.commands.analyze import analyze
from kazoe_server.commands.complete import complete
from kazoe_server.commands.result import Context
from kazoe_server.service.heap import release_freed_memory
from kazoe_server.service.reader import Fetch, Page, Reader
from kazoe_server.service.requests import explain
from kazoe_server.service.snapshots import Head, Snapshots

_OPEN_RESULTS = 8
_MEMORY_SHARE, _LEAST_MEMORY = 4, 2 << 30
_LONG_TASK_SECONDS = 0.5
"""After a shorter one a worker keeps its freed memory, which is slow to get again."""
_WARM_UP = (  # what is likeliest to be asked after an update comes first, and the dearest last
    "brief",
    "articles 発表 limit:1",
    "usage 発表",
    "usage *[..]歳",
    "numbers [..]歳",
    "synonyms 発表",
    "topic list",
    "topic track 発表 limit:1",
    "ask 何件",
    "related 日本 limit:1",
    "keywords 発表 limit:1",
    "count 子供 as:word by:month",
    "search 発表 sort:right limit:1",
    "search 発表 NEAR 円 limit:1",
    "graph 支持率",
    "figures 支持率 limit:1",
    "graph",
)


def run_fork_server(control: socket.socket, folder: Path) -> None:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leave no zombies
        _preload(folder)
        gc.collect()
        release_freed_memory()
        gc.freeze()
        gc.set_threshold(50_000)  # rows come by the thousand and hold no cycles
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as channel:
                control.sendall(b"w")
                if os.fork() == 0:
                    control.close()
                    _be_worker(channel, folder)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _be_worker(channel: socket.socket, folder: Path) -> None:
    """Say the process id, then answer each task with `[error, page]`."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        _limit_memory()
        reader, tasks = Reader(folder, _OPEN_RESULTS), msgpack.Unpacker(use_list=False)
        channel.sendall(msgpack.packb(os.getpid()))
        while data := channel.recv(1 << 18):
            tasks.feed(data)
            for closed, language, method, arguments in tasks:
                start = time.monotonic()
                for cursor in closed:
                    reader.close(cursor)
                with speaking(language):
                    channel.sendall(_answer(reader, method, arguments))
                reader.close_old_snapshots()
                if time.monotonic() - start > _LONG_TASK_SECONDS:
                    release_freed_memory()
    finally:
        os._exit(0)


def _limit_memory() -> None:
    """So that a greedy query gets an error, rather than the machine running out.

    The limit leaves out the mapped indexes. Linux enforces it, and macOS may not.
    """
    machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    limit = max(machine // _MEMORY_SHARE, _LEAST_MEMORY)
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if soft == resource.RLIM_INFINITY:  # else the server's owner has chosen one
        with suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _answer(reader: Reader, method: str, arguments: tuple[Any, ...]) -> bytes:
    try:
        answer: object = None, _perform(reader, method, arguments)
    except Exception as error:
        answer = explain(error), None
    packed: bytes = msgpack.packb(answer, unicode_errors="replace")
    return packed


def _perform(reader: Reader, method: str, arguments: tuple[Any, ...]) -> Page:
    if method == "fetch":
        fetch = Fetch(*arguments)
        return reader.fetch(fetch._replace(head=Head(*fetch.head)))
    if method == "complete":
        text, offset = arguments
        return Page(
            msgpack.packb({"candidates": complete(text, offset, reader.snapshots.latest())})
        )
    if method == "analyze":
        return Page(msgpack.packb({"words": analyze(arguments[0], reader.snapshots.latest())}))
    if method == "read ahead":
        reader.read_ahead(*arguments)
    elif method == "warm up":
        _warm_up(reader)
    else:
        reader.snapshots.latest()  # "tidy": the one before is closed after the task
    return Page(b"")


def _preload(folder: Path) -> None:
    """What every worker needs. A fault is left for the query that meets it to report.

    The snapshot is closed again, since an SQLite connection must not cross a fork.
    """
    with suppress(Exception), closing(Snapshots(folder)) as snapshots:
        commands.warm(snapshots.latest())
        for module in pkgutil.iter_modules(commands.__path__):
            importlib.import_module(f"{commands.__name__}.{module.name}")


def _warm_up(reader: Reader) -> None:
    """Load the newest generation's caches, and the kernels that the first answer did not need."""
    with suppress(Exception):  # a process has to map each page itself, though it is in memory
        commands.load_pages(reader.snapshots.latest())
    for text in _WARM_UP:
        with suppress(Exception):
            list(commands.execute(parse(text), Context(reader.snapshots.latest())).rows)
    with suppress(Exception):
        complete("graph 支", len("graph 支"), reader.snapshots.latest())
        analyze("発表した", reader.snapshots.latest())


if __name__ == "__main__":
    run_fork_server(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
