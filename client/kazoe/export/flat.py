"""Rows without nesting, each citing its article: for workbooks and DataFrames."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from kazoe import Row
from kazoe.export.records import fields_and_rows
from kazoe.render.answer import Answer

CITATION = ("title", "source", "date", "url")
DAY_FIELDS = ("date", "start", "end", "first", "last")

_PLACES_IN_TEXT = ("marks", "mark")
_CITING_ROWS_KEPT = 1024


def flat_table(answer: Answer, cites: bool = True) -> tuple[list[str], Iterator[Row]]:
    """The columns, and rows whose values are text, numbers, None or lists of those."""
    rows = iter(answer.rows)
    if answer.kind == "timeline":
        rows = (row for phase in rows for row in _articles_of(phase))
    look_up = lru_cache(_CITING_ROWS_KEPT)(answer.article)
    has_fields = answer.kind in ("articles", "article", "brief")
    names = answer.corpus.info["corpus"]["fields"] if answer.corpus and has_fields else []
    flat = (_flat(_cited(row, look_up) if cites else row, names) for row in rows)
    columns, flat_rows = fields_and_rows(answer._replace(rows=flat))
    return [name for name in columns if name not in _PLACES_IN_TEXT], flat_rows


def _articles_of(phase: Row) -> Iterator[Row]:
    shared = {name: value for name, value in phase.items() if name not in ("articles", "headline")}
    for article in phase["articles"]:
        own = {name: value for name, value in article.items() if name != "id"}
        yield shared | {"article": article["id"], **own}


def _cited(row: Row, look_up: Callable[[str], Row]) -> Row:
    if "article" not in row or all(field in row for field in CITATION):
        return row
    article = look_up(row["article"])
    return row | {field: article[field] for field in CITATION if field not in row}


def _flat(row: Row, field_names: list[str]) -> Row:
    """An article's fields become columns: all of the corpus's, so that the rows are alike."""
    if not isinstance(fields := row.get("fields"), dict):
        return row
    flat: dict[str, Any] = {name: value for name, value in row.items() if name != "fields"}
    for name in field_names or fields:
        flat[f"fields.{name}" if name in row else name] = fields.get(name, "")
    return flat
