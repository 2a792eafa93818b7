"""A file's first table of dated numbers, as named columns."""

import io
import re
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from kazoe_query.language import _
from kazoe_server.readers.inputs import Unpacker
from kazoe_server.readers.records import Locator, Unreadable
from kazoe_server.readers.rows import TOP_ROWS, Cells, SheetRows, sheets
from kazoe_server.readers.series.dates import find_dates, is_date, is_date_name, is_plainly_date
from kazoe_server.readers.series.numbers import has_decimal_commas, is_missing, read_value
from kazoe_server.readers.values import as_text

MAX_ROWS = 200_000
MAX_CELLS = 20_000_000


class SeriesColumn(NamedTuple):
    name: str
    other_names: list[str]
    """What else stands above it, such as its name in English or its code."""
    cells: Cells

    def is_numeric(self) -> bool:
        sample = list(islice((cell for cell in self.cells if not is_missing(cell)), 100))
        commas = has_decimal_commas(sample)
        return sum(read_value(cell, commas) is not None for cell in sample) * 2 > len(sample)


class Table(NamedTuple):
    """Its lists have an item for each row, from the first dated one to the last."""

    places: list[Locator]
    starts: Cells
    ends: Cells
    columns: list[SeriesColumn]
    """Those that are no dates."""


def first_table(name: str, data: bytes) -> Table:
    def merit(top: list[Cells]) -> tuple[int, int]:
        dated = (row for row in top if len(row) > 1 and any(map(is_date, row[:20])))
        return sum(any(map(_is_number, row)) for row in dated), max(map(len, top), default=0)

    for _name, source in Unpacker(None).unpack(name, io.BytesIO(data)):
        for _sheet, rows in [] if isinstance(source, Unreadable) else sheets(source, merit):
            if table := _table(*_with_dates_down(*_collected(rows))):
                return table
    raise Unreadable(
        _("no row has both a date and a number. A series is a CSV, TSV or Excel table")
    )


def _collected(rows: SheetRows) -> tuple[list[Locator], list[Cells]]:
    places, cells, width = [], [], 0
    for place, row in rows:
        if isinstance(row, Unreadable):
            raise Unreadable(str(row), place)
        places.append(place)
        cells.append(row)
        width = max(width, len(row))
        if len(cells) > MAX_ROWS or len(cells) * width > MAX_CELLS:
            cause = _("a series may have {rows:,} rows and {cells:,} cells, and this has more")
            raise Unreadable(cause.format(rows=MAX_ROWS, cells=MAX_CELLS))
    return places, cells


def _with_dates_down(places: list[Locator], rows: list[Cells]) -> tuple[list[Locator], list[Cells]]:
    """Statistics offices often run the dates along the top.

    The Bank of Japan has a row of each series' first month, but its dates run down the side.
    """
    dated = [at for at, row in enumerate(rows[: 2 * TOP_ROWS]) if is_plainly_date(row[0])]
    for at, row in enumerate(rows[:TOP_ROWS]):
        if at >= max(dated, default=0) and sum(map(is_plainly_date, row)) > max(3, len(row) / 2):
            columns = _transposed(rows[at:])
            return [_("column {number}").format(number=n + 1) for n in range(len(columns))], columns
    return places, rows


def _table(places: list[Locator], rows: list[Cells]) -> Table | None:
    columns = _transposed(rows)
    if not columns or not (dates := find_dates(columns)):
        return None
    # A title row may have a date too, but the names come between it and the rest.
    dated = [*map(is_date, dates.starts[: 2 * TOP_ROWS]), True]
    first = next((at for at in range(len(dated) - 1) if dated[at] and dated[at + 1]), None)
    if first is None:
        first = dated.index(True)
    # Totals and notes may follow the figures.
    last = len(rows)
    while last > first and not (_begins_as_date(dates.starts[last - 1])):
        last -= 1
    names = _names(rows[:first])
    _refuse_split_numbers(names, places[first:last], rows[first:last])
    named = [
        SeriesColumn(
            name=_name(names, at),
            other_names=[text for cell in cells[:first] if (text := as_text(cell))],
            cells=cells[first:last],
        )
        for at, cells in enumerate(columns)
        if at not in dates.columns
    ]
    if not any(column.is_numeric() for column in named):
        return None
    return Table(places[first:last], dates.starts[first:last], dates.ends[first:last], named)


def _begins_as_date(cell: Any) -> bool:
    return bool(re.match(r"\d+(?![).．）]?\s*[^\d\W年月日])", str(cell))) or is_date(cell)


def _names(above: list[Cells]) -> Cells:
    """Of titles, units, codes and weights, the row that tells most columns apart in words."""

    def merit(row: Cells) -> tuple[bool, int]:
        words = {
            cell for cell in row[1:] if cell != "" and not _is_number(cell) and not is_date(cell)
        }
        is_full = sum(cell != "" for cell in row) > 1
        has_date = any(map(is_plainly_date, row))
        return is_full and not has_date and any(map(is_date_name, row)), len(words)

    candidates = [row for row in above if any(cell != "" for cell in row[1:])]
    return max(candidates, key=merit, default=[])


def _name(names: Cells, at: int) -> str:
    if not names:
        return f"column {at + 1}"
    return " ".join(as_text(names[at]).split()) if at < len(names) else ""


def _refuse_split_numbers(names: Cells, places: list[Locator], rows: list[Cells]) -> None:
    width = max((at + 1 for at, name in enumerate(names) if name != ""), default=0)
    for place, row in zip(places, rows, strict=True):
        if names and any(map(_is_number, row[width : width + 1])):
            cause = _("it has more cells than names. A number with commas needs quotes")
            raise Unreadable(cause, place)


def _is_number(cell: Any) -> bool:
    return read_value(cell) is not None or read_value(cell, decimal_commas=True) is not None


def _transposed(rows: list[Cells]) -> list[Cells]:
    return list(map(list, zip_longest(*rows, fillvalue="")))
