"""Rows as JSON Lines and as CSV, written as they arrive."""

import codecs
import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, BinaryIO, TextIO, cast

from kazoe import Row
from kazoe.export import Document, Exported
from kazoe.render.answer import Answer
from kazoe.render.crosstab import Counts
from kazoe.render.text import ACTING, printable
from kazoe_query.commands import COMMANDS

# Japanese Excel also takes the full-width signs for the start of a formula.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")

_encode = json.JSONEncoder(ensure_ascii=False).encode


def as_json(value: Any) -> str:
    """Exact, with every character that a terminal acts on escaped."""
    return ACTING.sub(lambda found: f"\\u{ord(found[0]):04x}", _encode(value))


def write_jsonl(answers: Iterable[Answer], stream: TextIO) -> int:
    written = 0
    for answer in answers:
        for row in answer.rows:
            stream.write(as_json(row) + "\n")
            written += 1
    return written


class CsvWriter:
    """Writes a header before the first result, and again whenever the fields change."""

    def __init__(self, stream: TextIO, line_end: str) -> None:
        self._writer = csv.writer(stream, lineterminator=line_end)
        self._fields: list[str] = []

    def write(self, answer: Answer) -> int:
        fields, rows = fields_and_rows(answer)
        if fields and fields != self._fields:
            self._writer.writerow(map(_inert, map(cell, fields)))  # a field's name is users' text
            self._fields = fields
        written = 0
        for row in rows:
            self._writer.writerow([_inert(cell(row.get(field))) for field in fields])
            written += 1
        return written


def write_jsonl_file(document: Document, file: BinaryIO) -> Exported:
    return Exported(write_jsonl(document.answers(), cast(TextIO, codecs.getwriter("utf-8")(file))))


def write_csv_file(document: Document, file: BinaryIO) -> Exported:
    # Without the byte order mark, Excel reads the file in the system's old encoding.
    writer = CsvWriter(cast(TextIO, codecs.getwriter("utf-8-sig")(file)), "\r\n")
    return Exported(sum(map(writer.write, document.answers())))


def fields_and_rows(answer: Answer) -> tuple[list[str], Iterator[Row]]:
    """The rows of a brief differ by section. Those of any other result have the same fields."""
    rows = iter(answer.rows)
    first = list(islice(rows, None if answer.kind == "brief" else 1))
    fields = list(dict.fromkeys(field for row in first for field in row))
    return fields or _fields_without_rows(answer), chain(first, rows)


def _fields_without_rows(answer: Answer) -> list[str]:
    if answer.kind == "counts":
        counts = Counts.of(answer._replace(rows=()))
        hits = [] if counts.measure == "articles" else ["hits"]
        return [*counts.keys, *hits, "articles", "share", *counts.overlays]
    if answer.kind == "statistics":
        return ["name", "unit", "articles", "start", "end"]
    return COMMANDS[answer.query.command].fields.split()


def cell(value: Any) -> str | float | None:
    """A field as one cell of a spreadsheet."""
    if isinstance(value, list) and not any(isinstance(each, dict | list) for each in value):
        value = value[0] if len(value) == 1 else "; ".join(map(str, value))
    if isinstance(value, dict | list):
        return as_json(value)
    return printable(value, keep_lines=True) if isinstance(value, str) else value


def _inert(value: str | float | None) -> str | float | None:
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
