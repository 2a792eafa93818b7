"""The rows of one query, fetched a page at a time."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kazoe.connection import Connection
from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.messages import Message

if TYPE_CHECKING:
    import pandas

    from kazoe.api import Corpus
    from kazoe.render.answer import Answer

Row = dict[str, Any]


class Rows:
    """An iterator of dicts, all from one state of the corpus, whatever is indexed meanwhile."""

    def __init__(
        self, corpus: "Corpus", query: str, connection: Connection, first: Message, page: int
    ) -> None:
        self.kind: str = first["kind"]
        self.notes: list[str] = first.get("notes", [])
        """Hints and caveats, in words."""
        self.meta: dict[str, Any] = first.get("meta", {})
        """Figures about the whole result."""
        self._corpus, self._query = corpus, query
        self._connection, self._page, self._timeout = connection, page, corpus.timeout
        self._rows: deque[Row] = deque(first["rows"])
        """Fetched, and not yet read."""
        self._cursor: str | None = first["cursor"]
        self._is_begun = False
        self._failure: KazoeError | None = None

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> Row:
        self._is_begun = True
        if self._rows or self._fetch_beyond(0):
            return self._rows.popleft()
        raise StopIteration

    def to_pandas(self) -> "pandas.DataFrame":
        """The remaining rows, flat as in a workbook."""
        from kazoe.export.frame import data_frame

        return data_frame(self._answer(self))

    def export(self, path: str | os.PathLike[str], title: str = "") -> int:
        """Write the remaining rows to a file, as `kazoe query --out` does, and count them."""
        from kazoe.export import export

        written = export([self._answer(self)], Path(path).expanduser(), title)
        self.notes += written.notes
        return written.rows

    def close(self) -> None:
        """Give up the remaining rows, and free them on the server."""
        self._abandon()
        self._connection.cancel_abandoned()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __del__(self) -> None:
        self._abandon()

    def __repr__(self) -> str:
        return f"<kazoe.Rows of kind {self.kind}>"

    def _repr_html_(self) -> str | None:
        """What a notebook shows. The rows are still there to be read afterwards."""
        from kazoe.export.page import notebook_html

        if self._is_begun:  # a chart of the remaining rows would pass for the whole
            return None
        return notebook_html(self._answer(self._looking_ahead()))

    def _answer(self, rows: Iterable[Row]) -> "Answer":
        from kazoe.render.answer import Answer
        from kazoe_query.parser import parse

        return Answer.of(parse(self._query), self, self._corpus)._replace(rows=rows)

    def _looking_ahead(self) -> Iterator[Row]:
        seen = 0
        while self._fetch_beyond(seen):
            fetched = list(self._rows)[seen:]
            seen += len(fetched)
            yield from fetched

    def _fetch_beyond(self, count: int) -> bool:
        """Turn pages until more than `count` rows are at hand. False if there are no more."""
        while len(self._rows) <= count:
            if self._failure:  # never let a result that broke off pass for a whole one
                raise self._failure
            if self._cursor is None:
                return False
            self._turn_page()
        return True

    def _turn_page(self) -> None:
        try:
            params = {"cursor": self._cursor, "page": self._page}
            page = self._connection.call("next", params, self._timeout)
            self._rows += page["rows"]
            self._cursor = page["cursor"]
        except BaseException as error:
            interrupted = KazoeError(_("The query was interrupted. Run it again."))
            self._failure = error if isinstance(error, KazoeError) else interrupted
            self.close()
            raise

    def _abandon(self) -> None:
        if self._cursor is not None:
            self._connection.abandoned.append(self._cursor)
        self._rows, self._cursor = deque(), None
