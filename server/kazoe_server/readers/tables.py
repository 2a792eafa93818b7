"""Articles a row each: CSV, TSV, workbooks and Parquet."""

import re
from collections import Counter
from itertools import chain, islice
from statistics import mode

from kazoe_server.readers.fields import Fields
from kazoe_server.readers.names import date_part_columns, plain_name
from kazoe_server.readers.records import Irrelevant, Record, Records, Unreadable
from kazoe_server.readers.rows import SEPARATORS, TOP_ROWS, Cells, Rows, sheets, top_rows
from kazoe_server.readers.source import Source

_PARQUET_BATCH = 256
# A cell holds 32,767 characters, so exports go on in further columns.
_CONTINUED = re.compile(r"(本文|body|text)\d+")


def read_table(source: Source, fields: Fields) -> Records:
    def merit(top: list[Cells]) -> tuple[int, int]:
        return max((_header_merit(row, fields) for row in top), default=0), _regular_rows(top)

    headless, any_read = [], False
    for sheet, rows in sheets(source, merit):
        top = list(islice(rows, TOP_ROWS))
        cells = [row if isinstance(row, list) else [] for _, row in top]
        if (at := _header_row(cells, fields)) is not None:
            any_read = True
            yield from _records(cells[at], chain(top[at + 1 :], rows), fields)
        elif top:
            headless.append((sheet, _why_headless([row for _, row in top], fields)))
    for sheet, cause in headless:
        yield sheet, Irrelevant(cause) if any_read else Unreadable(cause)


def looks_like_table(source: Source, fields: Fields) -> bool:
    """For a file whose name does not tell, such as Excel's "Unicode text"."""
    for separator in SEPARATORS:
        top = top_rows(source, separator)
        if any(_header_merit(row, fields) > 1 for row in top):
            return True
        if len(top) > 2 and _regular_rows(top) == len(top) and "。" not in "".join(top[0]):
            return True
    return False


def read_parquet(source: Source, fields: Fields) -> Records:
    try:
        import pyarrow.parquet
    except ImportError:
        raise Unreadable("Parquet needs pyarrow: install kazoe with its parquet extra") from None
    try:
        file = pyarrow.parquet.ParquetFile(source.whole(), buffer_size=1 << 20, pre_buffer=False)
        names = file.schema_arrow.names
        columns = fields.columns(names)
        wanted = list(chain.from_iterable(columns.values())) if "body" in columns else names
        batches = file.iter_batches(_PARQUET_BATCH, columns=wanted, use_threads=False)
        for number, record in enumerate(chain.from_iterable(b.to_pylist() for b in batches), 1):
            yield f"row {number}", record
    except (pyarrow.ArrowException, ValueError, OverflowError) as error:
        raise Unreadable(f"it cannot be read as Parquet: {error}") from error


def _records(header: Cells, rows: Rows, fields: Fields) -> Records:
    names = _names(header, fields)
    columns = fields.columns(names)
    needed = 1 + max(names.index(each) for each in columns.get("body") or columns["title"])
    date_parts = date_part_columns(names)
    for place, row in rows:
        if isinstance(row, Unreadable):
            yield place, row
        elif row == header:  # exports repeat it on each page
            continue
        elif len(names) > 2 and needed > 1 and not any(cell != "" for cell in row[1:]):
            yield place, Irrelevant(f"a note: {str(row[0])[:40]}")
        elif len(row) < needed or any(cell != "" for cell in row[len(names) :]):
            advice = "Text with a separator or a line break in it needs quotes around it"
            yield place, Unreadable(f"it has {len(row)} cells under {len(names)} names. {advice}")
        else:
            yield place, _record(names, row + [""] * (len(names) - len(row)), date_parts)


def _record(names: list[str], row: Cells, date_parts: list[int]) -> Record:
    record = dict(zip(names, row, strict=False))
    if len(record) < len(names):
        for name in record:
            if plain_name(name) in ("本文", "body", "text"):
                cells = (cell for each, cell in zip(names, row, strict=False) if each == name)
                record[name] = "\n".join(str(cell) for cell in cells if cell != "")
            else:
                record[name] = row[names.index(name)]
    if len(date_parts) == 3:
        parts = (str(row[at]).removesuffix(".0").rstrip("年月日") for at in date_parts)
        record["date"] = "/".join(filter(None, parts))
    return record


def _names(header: Cells, fields: Fields) -> list[str]:
    names = [str(cell) for cell in header]
    while names and not names[-1]:
        names.pop()
    if "body" in fields.options.names:
        return names
    continued = [_CONTINUED.fullmatch(plain_name(name)) for name in names]
    return [found[1] if found else name for name, found in zip(names, continued, strict=True)]


def _header_row(top: list[Cells], fields: Fields) -> int | None:
    merits = [_header_merit(row, fields) for row in top]
    if max(merits, default=0) != 1:
        return merits.index(max(merits)) if any(merits) else None
    # One known name may also be a title above the header, or a value below it.
    widths = [sum(cell != "" for cell in row) for row in top]
    first_full = next(at for at, width in enumerate(widths) if width >= mode(widths))
    return first_full if merits[first_full] else None


def _header_merit(row: Cells, fields: Fields) -> int:
    names = _names(row, fields)
    return len(fields.columns(names)) if fields.has_text(names) else 0


def _regular_rows(top: list[Cells]) -> int:
    """How many rows share the most usual number of cells, if that is more than one."""
    return max(Counter(len(row) for row in top if len(row) > 1).values(), default=0)


def _why_headless(top: list[Cells | Unreadable], fields: Fields) -> str:
    rows = [row for row in top if isinstance(row, list)]
    if len(rows) * 2 <= len(top):
        return str(next(row for row in top if isinstance(row, Unreadable)))
    fullest = max(rows, key=lambda row: sum(map(bool, row)))
    return str(fields.no_text(_names(fullest, fields)))
