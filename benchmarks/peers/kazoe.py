"""kazoe itself: the engine in this process, and its server through a bare REQ socket."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgpack
import zmq

from benchmarks import measure
from benchmarks.workload import RangeQuery
from kazoe_query.syntax import Phrase, Range
from kazoe_query.terms import literal_pieces
from kazoe_server.search.index.index import Index
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

KAZOE = [sys.executable, "-m", "kazoe"]


def build(files: Sequence[Path], folder: Path, *options: str) -> measure.Build:
    return measure.build([*KAZOE, "index", *files, "--corpus", folder, *options], folder)


class Engine:
    def __init__(self, folder: Path) -> None:
        self.snapshot = Snapshot.open(Store(folder))
        self.index = Index.load(self.snapshot)
        self.index.load_pages()  # as the server does

    def hits(self, literal: str) -> int:
        return self.index.count_hits(literal_pieces(literal), self.index.everything)

    def articles(self, literal: str) -> int:
        return self.index.count(literal_pieces(literal), self.index.everything)[1]

    def range(self, query: RangeQuery) -> int:
        phrase: Phrase = (Range(query.low, query.high), *literal_pieces(query.unit))
        return self.index.count(phrase, self.index.everything)[0]


class Client:
    def __init__(self, endpoint: str) -> None:
        self.socket = zmq.Context.instance().socket(zmq.REQ)
        self.socket.setsockopt(zmq.RCVTIMEO, 300_000)
        self.socket.setsockopt(zmq.RECONNECT_IVL, 5)
        self.socket.setsockopt(zmq.LINGER, 0)
        self.socket.connect(endpoint)

    def call(self, method: str, **params: Any) -> Any:
        self.socket.send(msgpack.packb({"id": 1, "method": method, "params": params}))
        reply = msgpack.unpackb(self.socket.recv())
        if "error" in reply:
            raise RuntimeError(f"{params}: {reply['error']}")
        return reply["result"]

    def query(self, text: str) -> Any:
        return self.call("query", text=text, page=20)["rows"]

    def articles(self, literal: str) -> Any:
        return self.query(f"count {literal}")[0]["articles"]

    def first_page(self, literal: str) -> Any:
        return self.query(f"search {literal}")


@contextmanager
def serving(folder: Path) -> Iterator[tuple[str, float]]:
    """The endpoint, and the seconds from starting the server to its first answer."""
    endpoint, start = f"ipc://{folder.absolute()}.socket", time.perf_counter()
    command = [*KAZOE, "serve", "--corpus", str(folder), "--bind", endpoint]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            Client(endpoint).articles("景気")
            seconds = time.perf_counter() - start
            time.sleep(5)  # its workers are still starting, and would take a core
            yield endpoint, seconds
        finally:
            server.terminate()
