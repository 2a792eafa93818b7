"""The processes that run what is too slow for the socket loop.

The server starts this module once, as a nursery. It loads the code and the compiled kernels, and
then forks a worker for each socket that it is sent, so a new worker is warm within milliseconds.
When the server goes, however it goes, the nursery kills its whole process group.
"""

import gc
import importlib
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgpack

from kazoe_server import commands
from kazoe_server.commands.analyze import analyze
from kazoe_server.service.reader import Fetch, Page, Reader
from kazoe_server.service.requests import explain

_OPEN_RESULTS = 8


def run_nursery(control: socket.socket, folder: Path) -> None:
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # leave no zombies
        _warm(Reader(folder, 0))
        gc.collect()  # an SQLite connection must not cross a fork
        gc.freeze()
        while descriptors := socket.recv_fds(control, 1, 1)[1]:
            with socket.socket(fileno=descriptors[0]) as channel:
                if os.fork() == 0:
                    control.close()
                    _be_worker(channel, folder)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _be_worker(channel: socket.socket, folder: Path) -> None:
    """Say the process id, then answer each task with `[error, page]`."""
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        reader, tasks = Reader(folder, _OPEN_RESULTS), msgpack.Unpacker(use_list=False)
        channel.sendall(msgpack.packb(os.getpid()))
        while data := channel.recv(1 << 18):
            tasks.feed(data)
            for closed, method, arguments in tasks:
                for cursor in closed:
                    reader.close(cursor)
                channel.sendall(_answer(reader, method, arguments))
    finally:
        os._exit(0)


def _answer(reader: Reader, method: str, arguments: tuple[Any, ...]) -> bytes:
    try:
        answer: object = None, _perform(reader, method, arguments)
    except Exception as error:
        answer = explain(error), None
    packed: bytes = msgpack.packb(answer, unicode_errors="replace")
    return packed


def _perform(reader: Reader, method: str, arguments: tuple[Any, ...]) -> Page:
    if method == "fetch":
        return reader.fetch(Fetch(*arguments))
    if method == "complete":
        complete = importlib.import_module("kazoe_server.commands.complete").complete
        return Page(msgpack.packb({"candidates": complete(*arguments, reader.latest()[1])}))
    if method == "analyze":
        return Page(msgpack.packb({"words": analyze(arguments[0], reader.latest()[1])}))
    if method == "warm":
        _warm(reader)
    return Page(b"")


def _warm(reader: Reader) -> None:
    with suppress(Exception):  # the query that meets the fault reports it
        commands.warm(reader.latest()[1])


if __name__ == "__main__":
    run_nursery(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
