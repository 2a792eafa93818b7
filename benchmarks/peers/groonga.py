"""Groonga: bigrams with positions, built offline, queried through its library or over GQTP.

Run as a module, it builds the database: `python -m benchmarks.peers.groonga FOLDER FILE...`.
"""

import ctypes
import socket
import struct
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from benchmarks.workload import RangeQuery, records

SCHEMA = """
table_create Articles TABLE_NO_KEY
column_create Articles id COLUMN_SCALAR ShortText
column_create Articles day COLUMN_SCALAR UInt32
column_create Articles source COLUMN_SCALAR ShortText
column_create Articles title COLUMN_SCALAR Text
column_create Articles body COLUMN_SCALAR LongText
"""
# An index that is created after the load is built offline, which is many times as fast.
INDEX = """
table_create Terms TABLE_PAT_KEY ShortText "" TokenBigram NormalizerAuto
column_create Terms text COLUMN_INDEX|WITH_POSITION|WITH_SECTION Articles title,body
"""
_SELECT = "select Articles --match_columns title||body --cache no --match_escalation_threshold -1"
_GQTP_HEADER = struct.Struct("!BBHBBHIIQ")
_GQTP, _MORE, _TAIL = 0xC7, 1, 2


class Commands:
    def send(self, command: str) -> Any:
        raise NotImplementedError

    def articles(self, query: str) -> Any:
        return self.send(f"{_SELECT} --query '{query}' --limit 0 --output_columns _id")[0][0][0]

    def range(self, query: RangeQuery) -> Any:
        return self.articles(" OR ".join(query.spellings()))

    def first_page(self, literal: str) -> Any:
        columns = "id,day,source,title,snippet_html(body)"
        options = f"--sort_keys -day,id --limit 20 --output_columns '{columns}' --command_version 2"
        return self.send(f"{_SELECT} --query {literal} {options}")[0][2:]


class Engine(Commands):
    def __init__(self, folder: Path) -> None:
        self.library = ctypes.CDLL("libgroonga.so.0")
        self.library.grn_init()
        self.library.grn_ctx_open.restype = ctypes.c_void_p
        self.context = ctypes.c_void_p(self.library.grn_ctx_open(0))
        self.library.grn_db_open(self.context, bytes(folder / "db"))

    def send(self, command: str) -> Any:
        request, reply, size = command.encode(), ctypes.c_void_p(), ctypes.c_uint()
        self.library.grn_ctx_send(self.context, request, len(request), 0)
        outputs = map(ctypes.byref, (reply, size, ctypes.c_int()))
        self.library.grn_ctx_recv(self.context, *outputs)
        return orjson.loads(ctypes.string_at(reply, size.value))


class Client(Commands):
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port))
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.replies = self.socket.makefile("rb")

    def send(self, command: str) -> Any:
        request, reply, flags = command.encode(), b"", _MORE
        self.socket.sendall(
            _GQTP_HEADER.pack(_GQTP, 0, 0, 0, _TAIL, 0, len(request), 0, 0) + request
        )
        while flags & _MORE:
            *_, flags, _, size, _, _ = _GQTP_HEADER.unpack(self.replies.read(_GQTP_HEADER.size))
            reply += self.replies.read(size)
        return orjson.loads(reply)


@contextmanager
def serving(folder: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--protocol", "gqtp", "--bind-address", "127.0.0.1", "--port", str(port)]
    command = ["groonga", "--log-level", "none", *options, "-s", str(folder / "db")]
    with subprocess.Popen(command) as server:
        try:
            for _ in range(100):
                with (
                    suppress(ConnectionRefusedError),
                    socket.create_connection(("127.0.0.1", port)),
                ):
                    break
                time.sleep(0.05)
            yield port
        finally:
            server.kill()


def _build(folder: Path, files: list[Path]) -> None:
    command = ["groonga", "--log-level", "none", "-n", str(folder / "db")]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as groonga:
        assert groonga.stdin is not None
        groonga.stdin.write(SCHEMA.encode())
        rows = (
            (r["id"], int(r["date"][:10].replace("-", "")), r["source"], r["title"], r["body"])
            for r in records(files)
        )
        while batch := list(islice(rows, 200)):
            groonga.stdin.write(b"load --table Articles --columns id,day,source,title,body\n")
            groonga.stdin.write(orjson.dumps(batch) + b"\n")
        groonga.stdin.write(f"{INDEX}io_flush\n".encode())


if __name__ == "__main__":
    _build(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
