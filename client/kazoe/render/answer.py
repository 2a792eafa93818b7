"""A query with its result: what views and exports are given."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

from kazoe import Corpus, QueryError, Row, Rows
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.parser import parse
from kazoe_query.rewriting import options_as_typed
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
        """The answer to a question is that of the query that it meant."""
        if query.command == "ask":
            query = parse(rows.meta["query"], query.today)
        return cls(query, rows.kind, rows, rows.notes, rows.meta, corpus)

    @property
    def lasting_query(self) -> str:
        """The query to keep or to refine, in which the 先月 of a question is still relative."""
        text: str = self.meta.get("lasting", self.query.text)
        return text

    def shortened(self, most: int) -> "Answer":
        """At most so many of the rows that may run to millions, unless `limit:` asks for more."""
        has_limit = bool(options_as_typed(self.query, "limit"))
        if has_limit or self.kind not in ("hits", "articles", "assignments"):
            return self
        rows = list(islice(self.rows, most + 1))
        note = _("These are the first {rows} rows. Add limit:all for the rest.").format(rows=most)
        notes = [note, *self.notes] if len(rows) > most else self.notes
        return self._replace(rows=rows[:most], notes=notes)

    def peeked(self) -> tuple[Row | None, "Answer"]:
        """The first row, and the answer with all its rows still to be read."""
        rows = iter(self.rows)
        first = next(rows, None)
        return first, self._replace(rows=() if first is None else chain([first], rows))

    def article(self, name: str) -> Row:
        """Only its id, if it has been removed since or there is no corpus to ask."""
        if self.corpus:
            with suppress(QueryError, StopIteration):
                return next(self.corpus.query(f"show {quote_if_needed(name)}"))
        return {"id": name, "date": None, "time": "", "title": "", "source": "", "url": ""}


def grouped(rows: Iterable[Row], field: str) -> dict[Any, list[Row]]:
    """The rows by the value of a field, in order of first appearance."""
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[field], []).append(row)
    return groups
