"""Rows as an Excel workbook, a sheet a query. Text is stored as text, never as a formula."""

import re
from collections.abc import Container
from datetime import date
from itertools import count
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from rich.cells import cell_len
from xlsxwriter.exceptions import FileCreateError

from kazoe.export import Document, Exported
from kazoe.export.flat import DAY_FIELDS, flat_table
from kazoe.export.records import cell
from kazoe.render.answer import Answer
from kazoe.render.text import printable
from kazoe_query.errors import KazoeError
from kazoe_query.language import _

MAX_ROWS = 1_048_575
MAX_CELL_CHARACTERS = 32_767

_DATE_FIELDS = (*DAY_FIELDS, "period")
_LONGEST_NAME = 31
_NOT_IN_A_NAME = str.maketrans("[]:*?/\\'", "()=＊？／＼’")
_EXCEL_DAY = re.compile(r"(?!1900)(?:19|[2-9]\d)\d\d-\d\d-\d\d")
_MEASURED_ROWS = 100
_WIDEST_COLUMN = 80


def write_workbook(document: Document, file: BinaryIO) -> Exported:
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "default_date_format": "yyyy-mm-dd"}
        try:
            with xlsxwriter.Workbook(file, options) as workbook:
                return Exported(
                    sum(_write_sheet(workbook, answer) for answer in document.answers())
                )
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def sheet_name(query: str, taken: Container[str]) -> str:
    """The query, as far as Excel allows. `taken` is in lower case, since Excel ignores case."""
    name = printable(query).translate(_NOT_IN_A_NAME)
    endings = (f" ({number})" if number > 1 else "" for number in count(1))
    names = (_shortened(name, _LONGEST_NAME - len(ending)) + ending for ending in endings)
    return next(each for each in names if each.lower() not in taken)


def _shortened(name: str, room: int) -> str:
    """Excel counts in UTF-16, in which 𠮷 is two characters."""
    units = name.encode("utf-16-le")
    if len(units) <= 2 * room:
        return name
    return units[: 2 * (room - 1)].decode("utf-16-le", errors="ignore") + "…"


def _write_sheet(workbook: Any, answer: Answer) -> int:
    taken = [sheet.name.lower() for sheet in workbook.worksheets()]
    sheet = workbook.add_worksheet(sheet_name(answer.query.text, taken))
    fields, rows = flat_table(answer)
    sheet.set_row(0, None, workbook.add_format({"bold": True, "bottom": 1}))
    for column, field in enumerate(fields):
        _write_cell(sheet, 0, column, "", cell(field))
    percent = workbook.add_format({"num_format": "0.00%"})
    widths, written = [cell_len(field) + 2 for field in fields], 0
    for written, row in enumerate(rows, start=1):
        if written > MAX_ROWS:
            message = _("A sheet holds {most:,} rows. Narrow the query, or use .jsonl.")
            raise KazoeError(message.format(most=MAX_ROWS))
        for column, field in enumerate(fields):
            value = cell(row.get(field))
            if field == "share" and isinstance(value, float):
                sheet.write_number(written, column, value, percent)
            else:
                _write_cell(sheet, written, column, field, value)
            if written <= _MEASURED_ROWS:
                widths[column] = max(widths[column], cell_len(str(value)[:_WIDEST_COLUMN]))
    for column, width in enumerate(widths):
        sheet.set_column(column, column, min(width, _WIDEST_COLUMN) + 2)
    if fields:
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, written, len(fields) - 1)
    return written


def _write_cell(sheet: Any, row: int, column: int, field: str, value: str | float | None) -> None:
    if not isinstance(value, str):
        sheet.write(row, column, value)
    elif field in _DATE_FIELDS and _EXCEL_DAY.fullmatch(value):
        sheet.write_datetime(row, column, date.fromisoformat(value))
    elif len(value) > MAX_CELL_CHARACTERS:
        message = _(
            "A cell holds {most:,} characters, and the {field} of row {row:,} has {length:,}. "
            "Use .jsonl."
        )
        raise KazoeError(
            message.format(most=MAX_CELL_CHARACTERS, field=field, row=row, length=len(value))
        )
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would copy such a string into the sheet as XML.
        sheet.write_rich_string(row, column, value[0], value[1], value[2:])
    elif value:
        sheet.write_string(row, column, value)
