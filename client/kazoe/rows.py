"""The rows of one query, fetched a page at a time."""

from collections.abc import Iterator
from typing import Any, Self

from kazoe.connection import Connection
from kazoe_query.errors import KazoeError
from kazoe_query.messages import Message

Row = dict[str, Any]


class Rows:
    """An iterator of dicts, all from one state of the corpus, whatever is indexed meanwhile."""

    def __init__(
        self, connection: Connection, first: Message, page: int, timeout: float | None
    ) -> None:
        self.kind: str = first["kind"]
        self.notes: list[str] = first.get("notes", [])
        """Hints and caveats, in words."""
        self.meta: dict[str, Any] = first.get("meta", {})
        """Figures about the whole result."""
        self._connection, self._page, self._timeout = connection, page, timeout
        self._rows: Iterator[Row] = iter(first["rows"])
        self._cursor: str | None = first["cursor"]
        self._failure: KazoeError | None = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        while (row := next(self._rows, None)) is None:
            if self._failure:  # never let a result that broke off pass for a whole one
                raise self._failure
            if self._cursor is None:
                raise StopIteration
            self._turn_page()
        return row

    def close(self) -> None:
        """Give up the remaining rows, and free them on the server."""
        self._abandon()
        self._connection.cancel_abandoned()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        self._abandon()

    def __repr__(self) -> str:
        return f"<kazoe.Rows of kind {self.kind}>"

    def _turn_page(self) -> None:
        try:
            params = {"cursor": self._cursor, "page": self._page}
            page = self._connection.call("next", params, self._timeout)
            self._rows, self._cursor = iter(page["rows"]), page["cursor"]
        except BaseException as error:
            interrupted = KazoeError("The query was interrupted. Run it again.")
            self._failure = error if isinstance(error, KazoeError) else interrupted
            self.close()
            raise

    def _abandon(self) -> None:
        if self._cursor is not None:
            self._connection.abandoned.append(self._cursor)
        self._rows, self._cursor = iter(()), None
