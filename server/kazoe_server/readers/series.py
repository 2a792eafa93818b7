"""A table of dated figures, such as share prices or poll results."""

import io
import re
from contextlib import suppress
from datetime import date
from itertools import islice, zip_longest
from statistics import mode
from typing import Any, NamedTuple, get_args

from kazoe_query.errors import KazoeError
from kazoe_query.time.period import Period
from kazoe_server.readers.figures import has_decimal_commas, is_missing, read_figure
from kazoe_server.readers.inputs import Unpacker, damaged
from kazoe_server.readers.names import date_part_columns, plain_name, usual_role
from kazoe_server.readers.records import Place, Problem, Unreadable
from kazoe_server.readers.rows import TOP_ROWS, Cells, Rows, sheets
from kazoe_server.readers.source import STREAM_ERRORS
from kazoe_server.text.dates import AmbiguousDate, DateError, Order, read_period

MAX_ROWS = 200_000

_START_NAMES = {"start", "startdate", "from", "開始", "開始日", "調査開始日", "調査日"}
_START_NAMES |= {"period", "month", "year", "年月", "年", "年度", "月", "時点", "期間"}
_END_NAMES = {"end", "enddate", "until", "to", "終了", "終了日", "調査終了日"}
_LABEL_NAMES = {"", "index", "code", "ticker", "コード", "銘柄コード", "証券コード"}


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


Table = list[tuple[Place, Cells]]


def read_series(name: str, data: bytes, column: str | None = None) -> Series:
    """The named column of a CSV, TSV or workbook, or its first numeric one. Raises KazoeError."""
    try:
        return _series(_first_table(name, data), column)
    except STREAM_ERRORS as error:
        raise KazoeError(f"{name}: {damaged(error)}.") from error
    except Unreadable as error:
        raise KazoeError(f"{Problem(name, error.place, str(error), True)}.") from error


def _first_table(name: str, data: bytes) -> Table:
    def merit(top: list[Cells]) -> tuple[int, int]:
        return sum(map(_is_data, top)), max(map(len, top), default=0)

    for _, source in Unpacker(None).unpack(name, io.BytesIO(data)):
        for _, rows in [] if isinstance(source, Unreadable) else sheets(source, merit):
            table = _with_dates_down(_collected(rows))
            if any(_is_data(row) for _, row in table[:TOP_ROWS]):
                return table
    raise Unreadable("no row has both a date and a number. A series is a CSV, TSV or Excel table")


def _collected(rows: Rows) -> Table:
    table = []
    for place, row in islice(rows, MAX_ROWS + 1):
        if isinstance(row, Unreadable):
            raise Unreadable(str(row), place)
        table.append((place, row))
    if len(table) > MAX_ROWS:
        raise Unreadable(f"a series may have {MAX_ROWS:,} rows, and this has more")
    return table


def _with_dates_down(table: Table) -> Table:
    """Statistics offices often run the dates along the top."""
    for at, (_, row) in enumerate(table[:TOP_ROWS]):
        if sum(map(_is_plainly_date, row)) > max(3, len(row) / 2):
            columns = zip_longest(*(row for _, row in table[at:]), fillvalue="")
            return [(f"column {n}", list(cells)) for n, cells in enumerate(columns, 1)]
    return table


def _series(table: Table, column: str | None) -> Series:
    header, body = _split(table)
    cells = [[row[at] if at < len(row) else "" for _, row in body] for at in range(len(header))]
    parts = date_part_columns(header)
    if len(parts) > 1 and not _is_plainly_date(cells[parts[1]][0]):
        starts = _joined([cells[at] for at in parts])
    else:
        parts = [_date_column(header, cells), *parts]
        starts = cells[parts[0]]
        if plain_name(header[parts[0]]) == "年度":
            starts = [re.sub(r"(\d)(\.0|年)?$", r"\1年度", str(cell)) for cell in starts]
    end_at = [at for at, name in enumerate(header) if plain_name(name) in _END_NAMES]
    ends = cells[end_at[0]] if end_at else [""] * len(body)
    chosen = _value_column(header, cells, {*parts, *end_at}, column)

    decimal_commas, order = has_decimal_commas(cells[chosen]), _date_order(starts + ends)
    # Totals and notes may follow the figures.
    dated = (at for at, start in enumerate(starts) if str(start)[:1].isdigit() or _is_date(start))
    last_dated = max(dated, default=len(body))
    values = []
    for (place, _), start, end, cell in zip(
        body[: last_dated + 1], starts, ends, cells[chosen], strict=False
    ):
        if is_missing(cell) or cell == header[chosen]:
            continue
        if (value := read_figure(cell, decimal_commas)) is None:
            raise Unreadable(f'"{str(cell)[:40]}" in {header[chosen]} is not a number', place)
        values.append(DatedValue(*_span(start, end, order, place), value))
    if not values:
        raise Unreadable(f"no figure in {header[chosen]} has a date")
    return Series(header[chosen], sorted(values))


def _split(table: Table) -> tuple[list[str], Table]:
    """The names of the columns, and the rows from the first with figures."""
    top = [row for _, row in table[: 2 * TOP_ROWS]]
    usual = mode(at for row in top if _is_data(row) for at in _date_positions(row))
    in_line = [usual in _date_positions(row) for row in top] + [True]
    # A title row may have a date and a number too, but the header comes between it and the rest.
    starts = (at for at in range(len(top)) if in_line[at] and in_line[at + 1])
    first = next(starts, in_line.index(True))
    width = max(map(_filled_width, top[first:]))
    above = [row for row in top[:first] if sum(cell != "" for cell in row) >= min(2, width - 1)]
    # Of a row of names and a row of units under it, the fuller or else the upper one.
    names = max(above[-2:], key=lambda row: min(width, sum(cell != "" for cell in row)), default=[])
    if not names:
        return [f"column {n + 1}" for n in range(width)], table[first:]
    header = [" ".join(str(name).split()) for name in names[: _filled_width(names)]]
    for place, row in table[first:]:
        extra = row[len(header) :]
        if extra and read_figure(extra[0]) is not None and _is_data(row):
            cause = "it has more cells than names. A number with commas needs quotes"
            raise Unreadable(cause, place)
    return header, table[first:]


def _date_column(header: list[str], cells: list[Cells]) -> int:
    def merit(at: int) -> tuple[bool, bool, bool]:
        name, sample = header[at], [cell for cell in cells[at] if cell != ""][:20]
        is_named = plain_name(name) in _START_NAMES or _means(name, "date")
        are_dates = sum(map(_is_date, sample)) * 2 > len(sample)
        return are_dates, any(map(_is_plainly_date, sample)), is_named

    return max(range(len(header)), key=merit)


def _value_column(
    header: list[str], cells: list[Cells], dates: set[int], wanted: str | None
) -> int:
    def is_numeric(at: int) -> bool:
        sample = list(islice((cell for cell in cells[at] if not is_missing(cell)), 100))
        commas = has_decimal_commas(sample)
        return sum(read_figure(cell, commas) is not None for cell in sample) * 2 > len(sample)

    def is_label(at: int) -> bool:
        return plain_name(header[at]) in _LABEL_NAMES or _means(header[at], "id")

    numeric = [at for at in range(len(header)) if at not in dates and is_numeric(at)]
    if not numeric:
        raise Unreadable("no column holds numbers")
    if wanted is None:
        return min(numeric, key=is_label)
    named = [at for at in numeric if plain_name(header[at]) == plain_name(wanted)]
    if not named:
        listed = ", ".join(header[at] for at in numeric)
        raise Unreadable(f"it has no column of numbers named {wanted}. It has: {listed}")
    return min(named, key=lambda at: header[at] != wanted)


def _joined(parts: list[Cells]) -> Cells:
    """Dates from columns for year, month and day. A year is often written only where it changes."""
    dates, latest = [], [""] * len(parts)
    for row in zip(*parts, strict=True):
        written = [str(cell).removesuffix(".0").rstrip("年月日") for cell in row]
        latest = [new or old for new, old in zip(written, latest, strict=True)]
        dates.append("/".join(latest) if written[-1] else "")
    return dates


def _date_order(cells: Cells) -> Order | None:
    """The one order under which each of the ambiguous dates exists, if there is just one."""
    unsure = [cell for cell in cells if re.match(r"\d\d?[-/.]\d\d?[-/.]\d", str(cell))]
    possible = []
    for order in get_args(Order):
        with suppress(DateError):
            for cell in unsure:
                read_period(cell, order)
            possible.append(order)
    return possible[0] if len(possible) == 1 else None


def _span(start: Any, end: Any, order: Order | None, place: Place) -> Period:
    try:
        first = read_period(start, order)
        span = first if is_missing(end) else Period(first.start, read_period(end, order).end)
    except DateError as error:
        advice = ". Write it as 2006-01-16" if isinstance(error, AmbiguousDate) else ""
        raise Unreadable(f"{error}{advice}", place) from error
    if span.start > span.end:
        raise Unreadable("it ends before it starts", place)
    return span


def _is_data(row: Cells) -> bool:
    dates = [at for at, cell in enumerate(row[:20]) if _is_date(cell)]
    figures = [
        at
        for at, cell in enumerate(row)
        if read_figure(cell) is not None or read_figure(cell, True) is not None
    ]
    return any(at != other for at in dates for other in figures[:2])


def _date_positions(row: Cells) -> list[int]:
    plain = [at for at, cell in enumerate(row[:20]) if _is_plainly_date(cell)]
    return plain or [at for at, cell in enumerate(row[:20]) if _is_date(cell)][:1]


def _is_date(cell: Any) -> bool:
    try:
        read_period(cell)
    except DateError as error:
        return isinstance(error, AmbiguousDate)
    return True


def _is_plainly_date(cell: Any) -> bool:
    """2006 and 38733 may be dates, but also figures."""
    return not re.fullmatch(r"[\d.]{0,9}", str(cell)) and _is_date(cell)


def _means(name: str, field: str) -> bool:
    return usual_role(name) == field


def _filled_width(row: Cells) -> int:
    return max((at + 1 for at, cell in enumerate(row) if cell != ""), default=0)
