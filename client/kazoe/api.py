"""`connect`, and the corpus that it returns."""

import weakref
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self, TypedDict

from kazoe.connection import Connection
from kazoe.launch import connect_to_server
from kazoe.location import Folder, corpus_to_read, is_demo
from kazoe.rows import Rows
from kazoe.series import series_files
from kazoe_query.errors import KazoeError
from kazoe_query.language import _, translatable
from kazoe_query.messages import DEFAULT_PAGE, PROTOCOL, Message

DEFAULT_TIMEOUT = 300.0
_STREAMING_PAGE = 2000
_CLOSED = translatable("The corpus has been closed. Read all rows before its `with` block ends.")


class Candidate(TypedDict):
    text: str
    """Replaces the query from `start` up to the offset that was asked about."""
    start: int
    kind: str
    detail: str


def connect(
    where: Folder | None = None,
    *,
    timeout: float | None = DEFAULT_TIMEOUT,
    key: Folder | None = None,
    on_wait: Callable[[str], None] | None = None,
) -> "Corpus":
    """Connect to a corpus folder, starting its server if need be, or to an endpoint.

    `timeout` is the seconds to wait for each page. `key` is the file of your secret key, for a
    server that asks for one. `on_wait` is told, in words, what a starting server is doing.
    """
    return Corpus(where, timeout, key, on_wait or (lambda activity: None))


class Corpus:
    """Threads may share one. It reconnects by itself after the server has restarted."""

    def __init__(
        self,
        where: Folder | None,
        timeout: float | None,
        key: Folder | None,
        on_wait: Callable[[str], None],
    ) -> None:
        self.timeout = timeout
        self.endpoint = where if isinstance(where, str) and "://" in where else None
        """None when the corpus was named by its folder."""
        self.folder = None if self.endpoint else corpus_to_read(where)
        self._on_demo = not where and self.folder is not None and is_demo(self.folder)
        self._key_file = Path(key).expanduser() if key else None
        self._on_wait = on_wait
        self._idle: list[Connection] = []
        self._all: weakref.WeakSet[Connection] = weakref.WeakSet()
        self._closed = False
        with self._connection():
            pass

    @property
    def info(self) -> dict[str, Any]:
        """The server's `protocol` and `version`, and the present figures of its `corpus`."""
        with self._connection() as connection:
            return connection.call("initialize", {}, self.timeout)

    def query(
        self, text: str, page: int | None = None, *, files: Mapping[str, bytes] | None = None
    ) -> Rows:
        """Run a query and wait for its first page.

        The series files that it names are read and sent along, unless `files` is given.
        """
        params: Message = {
            "text": text,
            "page": DEFAULT_PAGE if page is None else page,
            "files": series_files(text) if files is None else dict(files),
        }
        with self._connection() as connection:
            first = connection.call("query", params, self.timeout)
        return Rows(self, text, connection, first, page or _STREAMING_PAGE)

    def complete(self, text: str, offset: int | None = None) -> list[Candidate]:
        """What could be typed at `offset` (by default the end) of a query, best first."""
        with self._connection() as connection:
            result = connection.call("complete", {"text": text, "offset": offset}, self.timeout)
        candidates: list[Candidate] = result["candidates"]
        return candidates

    def analyze(self, text: str) -> list[dict[str, Any]]:
        """The words of prose, each with its `start`, `end` and `kind`, and a number's `value`."""
        with self._connection() as connection:
            result = connection.call("analyze", {"text": text}, self.timeout)
        words: list[dict[str, Any]] = result["words"]
        return words

    def close(self) -> None:
        """The server keeps running."""
        self._closed = True
        for connection in list(self._all):
            connection.close(_(_CLOSED))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<kazoe.Corpus {self.endpoint or self.folder}>"

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """One that no other thread is waiting on."""
        if self._closed:
            raise KazoeError(_(_CLOSED))
        if self._on_demo and (folder := corpus_to_read()) != self.folder:
            self.folder, self._on_demo, self._idle = folder, False, []
        idle = self._idle
        connection = _take_open(idle) or self._open()
        try:
            yield connection
        finally:
            idle.append(connection)

    def _open(self) -> Connection:
        if self.folder:
            return connect_to_server(self.folder, self._open_endpoint, self._on_wait)
        return self._open_endpoint(str(self.endpoint))

    def _open_endpoint(self, endpoint: str) -> Connection:
        connection = Connection(endpoint, self._key_file)
        self._all.add(connection)
        info = connection.call("initialize", {}, self.timeout)
        if info["protocol"] != PROTOCOL:
            connection.close()
            message = _(
                "The server is kazoe {version}, which speaks protocol {protocol}; "
                "this client speaks {own}. Upgrade the older one, and restart the server."
            )
            raise KazoeError(
                message.format(version=info["version"], protocol=info["protocol"], own=PROTOCOL)
            )
        return connection


def _take_open(idle: list[Connection]) -> Connection | None:
    try:
        while not (connection := idle.pop()).is_open():
            connection.close()
    except IndexError:
        return None
    return connection
