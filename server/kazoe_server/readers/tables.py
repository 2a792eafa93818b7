"""Articles a row each: CSV, TSV and workbooks."""

import ast
import re
from collections import Counter
from contextlib import suppress
from itertools import chain, islice
from statistics import mode
from typing import Any

from kazoe_query.language import _
from kazoe_server.readers.markup import join_paragraphs
from kazoe_server.readers.names import (
    Naming,
    date_part_columns,
    is_publication_date,
    plain_name,
    usual_role,
)
from kazoe_server.readers.records import Irrelevant, Locator, Record, Records, Unreadable, a_note
from kazoe_server.readers.rows import SEPARATORS, TOP_ROWS, Cells, SheetRows, sheets, top_rows
from kazoe_server.readers.source import Source, without_surrogates
from kazoe_server.readers.values import as_text, no_text

# A cell holds 32,767 characters, so exports go on in further columns.
_CONTINUED = re.compile(r"(本文|body|text)\d+")
_SIGN_OF_DATA = re.compile(r"[。\d]")
_NULLS = {"NA", "NaN", "NULL", "\\N", "#N/A"}
"""How R, databases and spreadsheets write an empty cell."""
_PYTHON_LIST = re.compile(r"\[(?:'(?:[^'\\]|\\[nrtux'\\])*+'(?:, )?)++\]")


def read_table(source: Source, naming: Naming) -> Records:
    def merit(top: list[Cells]) -> tuple[int, int]:
        return max((_header_merit(row, naming) for row in top), default=0), _regular_rows(top)

    headless, any_read = [], False
    for sheet, rows in sheets(source, merit):
        top = list(islice(rows, TOP_ROWS))
        cells = [row if isinstance(row, list) else [] for _place, row in top]
        if (at := _header_row(cells, naming)) is not None:
            any_read = True
            yield from _notes(top[:at])
            yield from _records(cells[at], chain(top[at + 1 :], rows), naming)
        elif top:
            headless.append((sheet, _why_headless([row for _place, row in top])))
    for sheet, cause in headless:
        yield sheet, Irrelevant(cause) if any_read else Unreadable(cause)


def looks_like_table(source: Source, naming: Naming) -> bool:
    """For a file whose name does not tell, such as Excel's "Unicode text"."""
    for separator in (each for each in SEPARATORS if each in source.opening):
        top = top_rows(source, separator)
        if any(_header_merit(row, naming) > 1 for row in top):
            return True
        if len(top) > 2 and _regular_rows(top) == len(top) and "。" not in "".join(top[0]):
            return True
    return False


def _notes(above: list[tuple[Locator, Cells | Unreadable]]) -> Records:
    """Of the rows above the header, titles are passed over, but sentences are reported."""
    for place, row in above:
        if isinstance(row, list) and (prose := [cell for cell in row if "。" in str(cell)]):
            yield place, a_note(prose[0])


def _records(header: Cells, rows: SheetRows, naming: Naming) -> Records:
    columns = _Columns(header, naming)
    for place, row in rows:
        if isinstance(row, Unreadable):
            yield place, row
        # Exports repeat it on each page, and joined files may each have their own.
        elif (row[0] in header and Counter(row) == Counter(header)) or _is_header(row, naming):
            header, columns = row, _Columns(row, naming)
        else:
            yield place, columns.record_of(row)


class _Columns:
    """Those that together hold the body or the date become one, under their names joined."""

    def __init__(self, header: Cells, naming: Naming) -> None:
        self.names = _names(header)
        self.continued = _continued_columns(self.names, naming)
        self.date_parts = _date_parts(self.names, naming)
        self.joined_names = _joined_names(self.names, naming)
        roles = naming.roles(self.joined_names)
        text = roles.get("body") or roles.get("title") or roles["lead"]
        self.needed = 1 + max(map(self.joined_names.index, text))
        """A row with fewer cells has lost its text."""

    def record_of(self, row: Cells) -> Record | Unreadable:
        names = self.names
        if len(names) > 2 and self.needed > 1 and row[1:].count("") == len(row) - 1:
            return a_note(str(row[0]))
        if len(row) < self.needed or set(row[len(names) :]) - {""}:
            cause = _(
                "it has {cells} cells under {names} names. "
                "Text with a separator or a line break in it needs quotes around it"
            )
            return Unreadable(cause.format(cells=len(row), names=len(names)))
        row = [*map(_value, row), *[""] * (len(names) - len(row))]
        record = dict(zip(names, row, strict=False))
        for at in (*self.continued, *self.date_parts):
            del record[names[at]]
        if self.continued:
            body = join_paragraphs(as_text(row[at]) for at in self.continued)
            record[self.joined_names[self.continued[0]]] = body
        if self.date_parts:
            parts = [as_text(row[at]).rstrip("年月日") for at in self.date_parts]
            record["年月日" if len(parts) == 3 else "年月"] = "/".join(filter(None, parts))
        return record


def _value(cell: Any) -> Any:
    """pandas writes a list of paragraphs or tags as Python prints it."""
    if isinstance(cell, str) and _PYTHON_LIST.fullmatch(cell):
        with suppress(SyntaxError, ValueError):
            return [without_surrogates(each) for each in ast.literal_eval(cell)]
    return "" if cell in _NULLS else cell


def _names(header: Cells) -> list[str]:
    """Each is made unique. A first column without a name is a data frame's row numbers."""
    names = [as_text(cell) for cell in header]
    while names and not names[-1]:
        names.pop()
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        if at and not name:
            names[at] = f"column{at + 1}"
        elif seen[name] > 1:
            names[at] = f"{name}_{seen[name]}"
    return names


def _continued_columns(names: list[str], naming: Naming) -> list[int]:
    """本文1 and 本文2, or 本文 twice."""
    numbered = [name for name in names if _CONTINUED.fullmatch(plain_name(name))]
    if not numbered or "body" in naming.options.names:
        return []
    stem = plain_name(numbered[0]).rstrip("0123456789")
    return [at for at, name in enumerate(names) if plain_name(name).rstrip("0123456789") == stem]


def _joined_names(names: list[str], naming: Naming) -> list[str]:
    """With the first of the continued columns under the name that they share."""
    names = list(names)
    for at in _continued_columns(names, naming)[:1]:
        names[at] = plain_name(names[at]).rstrip("0123456789")
    return names


def _date_parts(names: list[str], naming: Naming) -> list[int]:
    """The columns of the year, the month and perhaps the day, where no other says the date."""
    parts = date_part_columns(names)
    dates = naming.roles(name for at, name in enumerate(names) if at not in parts).get("date", [])
    has_date = "date" in naming.options.names or any(map(is_publication_date, dates))
    return [] if has_date or len(parts) < (3 if dates else 2) else parts


def _header_row(top: list[Cells], naming: Naming) -> int | None:
    merits = [_header_merit(row, naming) for row in top]
    if (best := max(merits, default=0)) > 1:
        return next(n for n, row in enumerate(top) if merits[n] == best or _is_header(row, naming))
    # One known name may also be a title above the header, or a value below it.
    return _first_full_row(top) if best and merits[_first_full_row(top)] else None


def _is_header(row: Cells, naming: Naming) -> bool:
    """Beyond doubt: it begins with a known name, has another, and has no number or sentence."""
    first = str(row[0]) if row else ""
    if _SIGN_OF_DATA.search(first) or not usual_role(first):  # as nearly every row ends here
        return False
    return _header_merit(row, naming) > 1 and not _SIGN_OF_DATA.search(" ".join(map(str, row)))


def _first_full_row(top: list[Cells]) -> int:
    widths = [sum(cell != "" for cell in row) for row in top]
    return next(at for at, width in enumerate(widths) if width >= mode(widths))


def _header_merit(row: Cells, naming: Naming) -> int:
    names = _joined_names(_names(row), naming)
    return len(naming.roles(names)) if naming.has_text(names) else 0


def _regular_rows(top: list[Cells]) -> int:
    """How many rows share the most usual number of cells, if that is more than one."""
    return max(Counter(len(row) for row in top if len(row) > 1).values(), default=0)


def _why_headless(top: list[Cells | Unreadable]) -> str:
    rows = [row for row in top if isinstance(row, list)]
    if len(rows) * 2 <= len(top):
        return str(next(row for row in top if isinstance(row, Unreadable)))
    header, *below = rows[_first_full_row(rows) :]
    if any("。" in str(cell) for cell in header):
        return _(
            "its first row holds text, not names. Put a row above it, such as: date,title,body"
        )
    names = _names(header)
    columns = [[row[at] for row in below if at < len(row)] for at in range(len(names))]
    return str(no_text(dict(zip(names, columns, strict=True))))
