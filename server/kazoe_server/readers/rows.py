"""The rows of cells in CSV, TSV and workbooks, for tables of articles and for series alike."""

import csv
import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from io import BytesIO
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

from lxml import etree

from kazoe_query.language import _
from kazoe_server.readers.records import MAX_RECORD_SIZE, Locator, Unreadable
from kazoe_server.readers.source import Source

Cells = list[Any]
SheetRows = Iterator[tuple[Locator, Cells | Unreadable]]

TOP_ROWS = 50
"""A header stands within this many rows that are not empty."""

SEPARATORS = ",\t;|"
_DITTOS = {"〃", "同上"}
_PADDING = " \t\n\xa0\ufeff\x1a"
_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
# How a spreadsheet is made to keep text as it is: ="007", and '=1+1 in kazoe's own exports.
_PROTECTED = re.compile(r'="(.*)"|\'([-=+@].*)', re.DOTALL)
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ID_OR_DATE = re.compile(r"(?=.*\d)[\da-zA-Z][\d!-~ 年月日]{0,200}")

csv.field_size_limit(MAX_RECORD_SIZE)


def is_workbook(source: Source) -> bool:
    return source.head.startswith(_WORKBOOK)


def sheets(
    source: Source, merit: Callable[[list[Cells]], tuple[int, int]]
) -> Iterator[tuple[str, SheetRows]]:
    """Each sheet's name and its rows that are not empty. Text has one sheet, with no name.

    The separator is the one under which the first rows have the most `merit`.
    """
    if is_workbook(source):
        yield from ((name, _without_dittos(rows)) for name, rows in _workbook_sheets(source))
    else:
        separator = max(SEPARATORS, key=lambda each: merit(top_rows(source, each)))
        yield "", _without_dittos(_text_rows(source, source.lines(), separator))


def top_rows(source: Source, separator: str) -> list[Cells]:
    lines = source.opening.split("\n")
    rows = islice(_text_rows(source, (f"{line}\n" for line in lines), separator), TOP_ROWS)
    return [cells for _place, cells in rows if isinstance(cells, list)]


def _without_dittos(rows: SheetRows) -> SheetRows:
    above: Cells = []
    for place, row in rows:
        if isinstance(row, list):
            if not _DITTOS.isdisjoint(row):
                row[: len(above)] = map(_repeated, row, above)
            above = row
        yield place, row


def _repeated(cell: Any, above: Any) -> Any:
    """In a survey's answer, 同上 points to that person's earlier answer, not to the row above."""
    return above if cell == "〃" or (cell == "同上" and "。" not in str(above)) else cell


def _text_rows(source: Source, lines: Iterable[str], separator: str) -> SheetRows:
    lines = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, ""):
            taken.append(line)
            yield line

    reader, number, width = _split(feed(), separator), 1, 0
    while True:
        taken.clear()
        try:
            cells = next(reader)
            is_odd = len(taken) > 1 or (len(cells) < width and '"' in taken[0])
            if is_odd and _are_rows(taken, separator, width):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            # A stray quote costs one line, not the rows that it swallowed.
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            reader = _split(feed(), separator)
            cells = _loosely_split(taken[0], separator)
        if not cells and taken[0].strip():
            yield number, Unreadable(_('a quote is out of place. Inside quotes, write " as ""'))
        elif fault := source.undecodable("".join(taken)):
            yield number, fault
        elif any(cells := list(map(_tidy, cells))):
            width = len(cells)
            yield number, cells
        number += len(taken)


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether what two stray quotes have made one row is whole rows, taken without the quotes.

    A cell of several lines may hold separators too, so the rows must agree in an id or a date.
    Only TSV may do without: text has few tabs, and most programs that write TSV quote nothing.
    """
    first, *others = (line.split(separator) for line in lines if line.strip())
    if width < 2 or len(first) != width or any('""' in line for line in lines):
        return False
    keys = [at for at, cell in enumerate(first) if _ID_OR_DATE.fullmatch(cell.strip())]
    if not keys or not others:
        whole = [row for row in others if len(row) == width and row[0].strip()]
        return separator == "\t" and (not others or len(whole) * 2 > len(others))
    alike = [
        row
        for row in others
        if len(row) == width and any(_shape(row[at]) == _shape(first[at]) for at in keys)
    ]
    return len(alike) * 2 > len(others)


def _shape(cell: str) -> str:
    return re.sub(r"[\da-zA-Z]+", "0", cell.strip())[:5]


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)


def _loosely_split(line: str, separator: str) -> list[str]:
    """The cells of a line that breaks the rules of quoting, where they are beyond doubt."""
    if separator == "\t":  # most programs that write TSV quote nothing
        return line.split(separator)
    unpadded = re.sub(f'(?<=")[ ]+(?=[{separator}\n]|$)', "", line)
    try:
        return next(_split([unpadded], separator))
    except csv.Error:
        return []


def _workbook_sheets(source: Source) -> Iterator[tuple[str, SheetRows]]:
    from python_calamine import CalamineError, CalamineWorkbook

    file, is_ods = source.whole(), b"opendocument" in source.head[:100]
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        in_ods = _merged_in_ods(file) if is_ods else {}
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=not is_ods)
            if sheet.start is not None:
                merged = in_ods[name] if is_ods else sheet.merged_cell_ranges
                yield name, _sheet_rows(name, sheet, merged)
    except (CalamineError, ValueError) as error:
        cause = _("it cannot be read as a workbook: {error}")
        raise Unreadable(cause.format(error=error)) from error


def _merged_in_ods(file: IO[bytes]) -> dict[str, list[Any]]:
    """By sheet, the first and last cell of each range that spans rows. calamine omits them."""

    def count(element: Any, attribute: str) -> int:
        return int(element.get(f"{_ODS}number-{attribute}", 1))

    merged, tops = defaultdict(list), Counter[str]()
    content = BytesIO(ZipFile(file).read("content.xml"))
    for _event, row in etree.iterparse(content, tag=f"{_ODS}table-row", recover=True):
        sheet = next(row.iterancestors(f"{_ODS}table")).get(f"{_ODS}name")
        top, left = tops[sheet], 0
        for cell in row:
            if (height := count(cell, "rows-spanned")) > 1:
                merged[sheet].append(((top, left), (top + height - 1, left)))
            left += count(cell, "columns-repeated")
        tops[sheet] += count(row, "rows-repeated")
        row.clear()
    return merged


def _sheet_rows(name: str, sheet: Any, merged_ranges: Any) -> SheetRows:
    """A cell that is merged with the one above it has the same value."""
    place, merged = _("{sheet} row {number}"), defaultdict(list)
    for (top, left), (bottom, _right) in merged_ranges or ():
        for below in range(top + 1, min(bottom, sheet.end[0]) + 1):
            merged[below].append(left - sheet.start[1])
    for at, row in enumerate(sheet.iter_rows()):
        cells = [
            _tidy(re.sub("\r\n?", "\n", cell)) if isinstance(cell, str) else cell for cell in row
        ]
        if any(cell != "" for cell in cells):
            cells = ["〃" if column in merged[at] else cell for column, cell in enumerate(cells)]
            yield place.format(sheet=name, number=at + 1), cells


def _tidy(cell: str) -> str:
    if cell[:1].isalnum() and cell[-1] not in _PADDING:  # as most are
        return cell
    # An ideographic space at the start is a paragraph's indent, and stays.
    cell = "" if cell.isspace() else cell.strip(_PADDING)
    protected = cell.startswith(("=", "'")) and _PROTECTED.fullmatch(cell)
    return (protected[1] or protected[2] or "") if protected else cell
