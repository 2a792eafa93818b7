"""Runs queries and cuts their rows into packed pages, in the socket loop and in workers alike.

A reader keeps its latest results open, but only as a cache: the same query on the same snapshot
gives the same rows, so any reader can make any page by running the query again and skipping rows.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import msgpack

from kazoe_query.messages import MAX_PAGE_BYTES
from kazoe_query.parser import parse
from kazoe_query.syntax import Query
from kazoe_server import commands
from kazoe_server.commands.result import Context, Row
from kazoe_server.service.snapshots import Head, Snapshots
from kazoe_server.store.snapshot import Snapshot


class Fetch(NamedTuple):
    """All that it takes to make one page."""

    cursor: str
    text: str
    files: dict[str, bytes]
    head: Head
    today: str
    """The day that the query's relative dates count from, also after midnight."""
    position: int
    size: int


class Page(NamedTuple):
    packed: bytes
    """The `result` of the reply."""
    rows: int = 0
    more: bool = False


@dataclass(slots=True)
class _OpenResult:
    kind: str
    rows: Iterator[Row]
    position: int
    snapshot: Snapshot
    packed: list[bytes] = field(default_factory=list)
    """The rows from `position` on that have been made already."""

    def fill(self, count: int, packer: msgpack.Packer) -> None:
        """Make rows until there is one more than a page can take, or none are left."""
        packed = self.packed
        size = sum(map(len, packed))
        for row in map(packer.pack, islice(self.rows, max(0, count + 1 - len(packed)))):
            packed.append(row)
            if size >= MAX_PAGE_BYTES:
                break
            size += len(row)

    def take(self, count: int) -> list[bytes]:
        rows = self.packed[:count]
        if sum(map(len, rows)) > MAX_PAGE_BYTES:
            del rows[bisect_left(list(accumulate(map(len, rows))), MAX_PAGE_BYTES) + 1 :]
        del self.packed[: len(rows)]
        self.position += len(rows)
        return rows


class Reader:
    def __init__(self, folder: Path, capacity: int) -> None:
        self.snapshots = Snapshots(folder)
        self._capacity = capacity
        self._open: dict[str, _OpenResult] = {}
        self._packer = msgpack.Packer()

    def close_old_snapshots(self, needed: Collection[str] = ()) -> None:
        """All but those of the open results, and those with the needed stamps."""
        self.snapshots.close_all_but(
            {*needed, *(each.snapshot.stamp for each in self._open.values())}
        )

    def holds(self, cursor: str) -> bool:
        return cursor in self._open

    def close(self, cursor: str) -> None:
        self._open.pop(cursor, None)

    def fetch(self, fetch: Fetch) -> Page:
        result = self._open.pop(fetch.cursor, None)
        self.snapshots.require(fetch.head)
        if result is None or result.position != fetch.position or result.snapshot.is_closed:
            query = parse(fetch.text, today=date.fromisoformat(fetch.today))
            return self.start(fetch, query, self.snapshots.at(fetch.head))
        return self._page(fetch, result, {})

    def start(self, fetch: Fetch, query: Query, snapshot: Snapshot) -> Page:
        result = commands.execute(query, Context(snapshot, fetch.files))
        rows = iter(result.rows)
        fields: dict[str, object] = {}
        if fetch.position:
            next(islice(rows, fetch.position, fetch.position), None)
        else:
            fields = {"notes": list(result.notes), "meta": dict(result.meta)}
        return self._page(fetch, _OpenResult(result.kind, rows, fetch.position, snapshot), fields)

    def read_ahead(self, cursor: str, size: int) -> None:
        """Make the next page now. If that fails, so will the fetch, which starts over."""
        if result := self._open.pop(cursor, None):
            result.fill(size, self._packer)
            self._open[cursor] = result

    def _page(self, fetch: Fetch, result: _OpenResult, fields: dict[str, object]) -> Page:
        result.fill(fetch.size, self._packer)
        rows = result.take(fetch.size)
        if more := bool(result.packed):
            self._open[fetch.cursor] = result
            if len(self._open) > self._capacity:
                del self._open[next(iter(self._open))]
        # The rows are packed already, and take the place of a last value of one byte.
        fields.update(kind=result.kind, cursor=fetch.cursor if more else None, rows=None)
        head = self._packer.pack(fields)[:-1] + self._packer.pack_array_header(len(rows))
        return Page(b"".join([head, *rows]), len(rows), more)
