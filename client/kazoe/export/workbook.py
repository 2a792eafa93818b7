"""Rows as an Excel workbook, a sheet a result. Text is stored as text, never as a formula."""

import re
from collections.abc import Iterable
from datetime import date
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import xlsxwriter
from rich.cells import cell_len
from xlsxwriter.exceptions import FileCreateError

from kazoe.export.records import cell, fields_and_rows
from kazoe.render.answer import Answer
from kazoe_query.errors import KazoeError

MAX_ROWS = 1_048_575
MAX_CELL_CHARACTERS = 32_767

_DATE_FIELDS = ("date", "start", "end", "period", "first", "last")
_EXCEL_DAY = re.compile(r"(?!1900)(?:19|[2-9]\d)\d\d-\d\d-\d\d")
_MEASURED_ROWS = 100
_WIDEST_COLUMN = 80


def write_workbook(answers: Iterable[Answer], file: BinaryIO) -> int:
    with TemporaryDirectory() as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "default_date_format": "yyyy-mm-dd"}
        try:
            with xlsxwriter.Workbook(file, options) as workbook:
                return sum(_write_sheet(workbook, answer) for answer in answers)
        except FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps


def _write_sheet(workbook: Any, answer: Answer) -> int:
    place = len(workbook.worksheets()) + 1
    sheet = workbook.add_worksheet(answer.kind if place == 1 else f"{answer.kind} {place}")
    fields, rows = fields_and_rows(answer)
    sheet.write_row(0, 0, fields, workbook.add_format({"bold": True, "bottom": 1}))
    widths, written = [len(field) + 2 for field in fields], 0
    for written, row in enumerate(rows, start=1):
        if written > MAX_ROWS:
            raise KazoeError(f"A sheet holds {MAX_ROWS:,} rows. Narrow the query, or use .jsonl.")
        for column, field in enumerate(fields):
            value = cell(row.get(field))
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
        raise KazoeError(
            f"A cell holds {MAX_CELL_CHARACTERS:,} characters, and the {field} of row {row:,} has "
            f"{len(value):,}. Use .jsonl."
        )
    elif value.startswith("<r>") and value.endswith("</r>"):
        # XlsxWriter would copy such a string into the sheet as XML.
        sheet.write_rich_string(row, column, value[0], value[1], value[2:])
    elif value:
        sheet.write_string(row, column, value)
