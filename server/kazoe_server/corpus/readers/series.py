"""A table of dated figures, such as share prices or poll results."""

import io
import math
import re
import unicodedata
from datetime import date
from typing import Any, NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.numerals import read_number
from kazoe_server.corpus.readers.inputs import Unpacker, damaged
from kazoe_server.corpus.readers.names import plain_name
from kazoe_server.corpus.readers.records import Place, Problem, Unreadable
from kazoe_server.corpus.readers.rows import TOP_ROWS, Cells, sheets
from kazoe_server.corpus.readers.source import STREAM_ERRORS
from kazoe_server.text.dates import DateError, Period, read_period


class DatedValue(NamedTuple):
    start: date
    end: date
    """Inclusive: a figure for a month spans it."""
    value: float


class Series(NamedTuple):
    name: str
    """Of the column."""
    values: list[DatedValue]
    """In time order. Several may share a date, as the polls of several pollsters do."""


_END_NAMES = {"end", "enddate", "until", "to", "終了", "終了日"}


def read_series(name: str, data: bytes, column: str | None = None) -> Series:
    """The named column of a file, or its first numeric one. Raises KazoeError."""
    try:
        try:
            for _, source in Unpacker(None).unpack(name, io.BytesIO(data)):
                if isinstance(source, Unreadable):
                    continue
                for _, rows in sheets(source, lambda top: sum(map(_is_data, top))):
                    table = [(place, row) for place, row in rows if isinstance(row, list)]
                    if any(_is_data(row) for _, row in table[:TOP_ROWS]):
                        return _series(table, column)
        except STREAM_ERRORS as error:
            raise damaged(error) from error
        raise Unreadable("no row has a date and a number")
    except Unreadable as error:
        raise KazoeError(f"{Problem(name, error.place, str(error), True)}.") from error


def _series(table: list[tuple[Place, Cells]], column: str | None) -> Series:
    first = next(at for at, (_, row) in enumerate(table) if _is_data(row))
    header = [str(cell) for cell in table[first - 1][1]]
    body = table[first:]
    dates = next(at for at, cell in enumerate(body[0][1]) if _period(cell))
    ends = next((at for at, name in enumerate(header) if plain_name(name) in _END_NAMES), None)
    numeric = {
        name: at
        for at, name in enumerate(header)
        if at not in (dates, ends)
        and any(_number(row[at]) is not None for _, row in body if at < len(row))
    }
    chosen = next((n for n in numeric if not column or plain_name(n) == plain_name(column)), None)
    if chosen is None:
        raise Unreadable(f"it has no column {column}. Its figures are: {', '.join(numeric)}")
    values = []
    for place, row in body:
        if numeric[chosen] < len(row) and (value := _number(row[numeric[chosen]])) is not None:
            try:
                start, end = read_period(row[dates])
                end = read_period(row[ends]).end if ends is not None and row[ends] else end
            except DateError as error:
                raise Unreadable(f"the date {error}", place) from error
            values.append(DatedValue(start, end, value))
    return Series(chosen, sorted(values))


def _is_data(row: Cells) -> bool:
    dates = next((at for at, cell in enumerate(row) if _period(cell)), len(row))
    return any(_number(cell) is not None for cell in row[dates + 1 :])


def _period(cell: Any) -> Period | None:
    try:
        return read_period(cell)
    except DateError:
        return None


def _number(cell: Any) -> float | None:
    if isinstance(cell, int | float):
        return float(cell) if math.isfinite(cell) else None
    return read_number(re.sub("[%円]", "", unicodedata.normalize("NFKC", str(cell))))
