"""kazoe itself: the engine in this process, and its server through a bare REQ socket."""

import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import msgpack
import psutil
import zmq

from benchmarks import measure
from benchmarks.workload import RangeQuery
from kazoe.series import series_files
from kazoe_query.syntax import Phrase, Range
from kazoe_query.terms import literal_pieces
from kazoe_server.search.index.index import Index
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

KAZOE = [sys.executable, "-m", "kazoe"]


def build(files: Sequence[Path], folder: Path, *options: str) -> measure.Build:
    """Its milestone is that search is committed, and the other parts are being built."""
    command = [*KAZOE, "index", *files, "--corpus", folder, *options]
    return measure.build(command, folder, Store(folder).progress.exists)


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


class Refused(Exception):
    """The server answered with an error."""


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
            raise Refused(f"{params}: {reply['error']}")
        return reply["result"]

    def query(self, text: str) -> Any:
        """Its first 20 rows."""
        files = {"files": series_files(text)} if ".csv" in text else {}
        return self.call("query", text=text, page=20, **files)["rows"]

    def all_rows(self, text: str) -> Any:
        """Of a small result."""
        return self.call("query", text=text, page=1000)["rows"]

    def articles(self, literal: str) -> Any:
        return self.query(f"count {literal}")[0]["articles"]

    def first_page(self, literal: str) -> Any:
        return self.query(f"search {literal}")


class Server(NamedTuple):
    endpoint: str
    process: psutil.Process
    first_answer_seconds: float


@contextmanager
def serving(folder: Path) -> Iterator[Server]:
    endpoint, start = f"ipc://{folder.absolute()}.socket", time.perf_counter()
    command = [*KAZOE, "serve", "--corpus", str(folder), "--bind", endpoint]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            client, process = Client(endpoint), psutil.Process(server.pid)
            client.articles("景気")
            seconds = time.perf_counter() - start
            wait_until_idle(client, process)
            yield Server(endpoint, process, seconds)
        finally:
            server.terminate()


def wait_until_idle(client: Client, server: psutil.Process) -> None:
    """Starting workers and verifying files would take a core from what is measured."""
    before, spent = -1.0, 0.0
    while spent - before > 0.03 or not client.call("initialize")["server"]["warm"]:
        time.sleep(1)
        family = (server, *server.children(recursive=True))
        before, spent = spent, sum(sum(each.cpu_times()[:2]) for each in family)
