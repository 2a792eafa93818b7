"""A query with its result: what views and exports are given."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from kazoe import Corpus, QueryError, Row, Rows
from kazoe_query.lexer import quote_if_needed
from kazoe_query.syntax import Query


class Answer(NamedTuple):
    query: Query
    kind: str
    rows: Iterable[Row]
    """To be read once."""
    notes: Sequence[str] = ()
    meta: Mapping[str, Any] = {}
    corpus: Corpus | None = None
    """Where to look up the articles that rows name."""

    @classmethod
    def of(cls, query: Query, rows: Rows, corpus: Corpus | None = None) -> "Answer":
        return cls(query, rows.kind, rows, rows.notes, rows.meta, corpus)

    def article(self, name: str) -> Row:
        """Only its id, if it has been removed since or there is no corpus to ask."""
        if self.corpus:
            with suppress(QueryError):
                return next(self.corpus.query(f"show {quote_if_needed(name)}"))
        return {"id": name, "date": None, "title": "", "source": "", "url": ""}


def grouped(rows: Iterable[Row], field: str) -> dict[Any, list[Row]]:
    """The rows by the value of a field, in order of first appearance."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[field], []).append(row)
    return groups
