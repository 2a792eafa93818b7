"""A query with its result: what views and exports are given."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kazoe import Row, Rows
from kazoe_query.syntax import Query


class Answer(NamedTuple):
    query: Query
    kind: str
    rows: Iterable[Row]
    """To be read once."""
    notes: Sequence[str] = ()
    meta: Mapping[str, Any] = {}

    @classmethod
    def of(cls, query: Query, rows: Rows) -> "Answer":
        return cls(query, rows.kind, rows, rows.notes, rows.meta)


def grouped(rows: Iterable[Row], field: str) -> dict[Any, list[Row]]:
    """The rows by the value of a field, in order of first appearance."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[field], []).append(row)
    return groups
