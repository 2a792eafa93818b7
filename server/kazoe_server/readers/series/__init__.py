"""A table of dated figures, such as share prices or poll results."""

import re
from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.time.period import Period
from kazoe_server.readers.inputs import damaged
from kazoe_server.readers.names import plain_name, usual_role
from kazoe_server.readers.records import Problem, Unreadable
from kazoe_server.readers.series.dates import periods_of
from kazoe_server.readers.series.numbers import has_decimal_commas, is_missing, read_value
from kazoe_server.readers.series.table import SeriesColumn, Table, first_table
from kazoe_server.readers.source import STREAM_ERRORS
from kazoe_server.readers.values import as_text

_CODE_NAME = re.compile(r"|index|ticker|unnamed0|.*(code|コード)")
_MONTH_NAME = re.compile(r"\d\d?月")
_SHORTEST_MONTH = 28
_MOST_LISTED = 12


class DatedValue(NamedTuple):
    start: date
    end: date
    """Inclusive: a figure for a month spans it."""
    value: float


class SeriesFile(NamedTuple):
    name: str
    """Of the column. It also says which rows were chosen, or that some are to be averaged."""
    values: list[DatedValue]
    """In time order. A few may share a date, as the polls of several pollsters do."""


def read_series(name: str, data: bytes, column: str | None = None) -> SeriesFile:
    """The series that `column` names in a CSV, TSV or workbook, or its first. Raises KazoeError.

    `column` is a column's name, a value such as 東京都 that picks rows, or several joined by /.
    """
    try:
        return _series(first_table(name, data), column)
    except STREAM_ERRORS as error:
        raise KazoeError(f"{name}: {damaged(error)}.") from error
    except Unreadable as error:
        raise KazoeError(f"{Problem(name, error.place, str(error), True)}.") from error


def _series(table: Table, wanted: str | None) -> SeriesFile:
    numeric = [column for column in table.columns if column.is_numeric()]
    # Words say more than their codes, so they are offered first.
    labels = [column for column in table.columns if column not in numeric]
    labels += filter(_is_code, numeric)
    chosen, rows, picked = _choice(table, wanted, numeric, labels)
    figures = _figures(table, chosen, rows)
    if not figures:
        raise Unreadable(_("no figure in {column} has a date").format(column=chosen.name))
    if (
        not wanted
        and sum(bool(_MONTH_NAME.fullmatch(plain_name(each.name))) for each in numeric) > 1
    ):
        raise Unreadable(_("it has a column for each month. Give each month a row of its own"))
    name = "/".join([chosen.name, *picked])
    if shared := _shared_periods(figures):
        periods = {figure[:2] for figure in figures.values()}
        are_polls = all(Period(*period).length < _SHORTEST_MONTH for period in periods)
        if not are_polls or len(shared) * 2 >= len(periods):
            raise _which_rows(table, shared, labels, wanted)
        name = _("{name} (the mean where rows share a date)").format(name=name)
    return SeriesFile(name, sorted(figures.values()))


def _is_code(column: SeriesColumn) -> bool:
    return bool(_CODE_NAME.fullmatch(plain_name(column.name))) or usual_role(column.name) == "id"


def _choice(
    table: Table, wanted: str | None, numeric: list[SeriesColumn], labels: list[SeriesColumn]
) -> tuple[SeriesColumn, list[int], list[str]]:
    """The column of figures, the rows, and the values by which those were picked."""
    chosen = min(numeric, key=lambda each: (_is_code(each), plain_name(each.name) != "value"))
    rows = list(range(len(table.places)))
    picked: list[str] = []
    if wanted is None:
        return chosen, rows, picked
    is_whole = _named(wanted, numeric) or _rows_with(wanted, labels, rows)
    for part in [wanted] if is_whole else re.split("[/／]", wanted):
        if column := _named(part, numeric):
            chosen = column
        elif matching := _rows_with(part, labels, rows):
            rows = matching
            picked.append(part)
        else:
            cause = _("it has no column of numbers named {name}. It has: {names}")
            names = _listed([each.name for each in numeric if not _is_code(each)])
            raise Unreadable(cause.format(name=part, names=names))
    return chosen, rows, picked


def _named(wanted: str, columns: list[SeriesColumn]) -> SeriesColumn | None:
    """The name as it was typed, before one that differs in case, and that before a second name."""
    plain = plain_name(wanted)
    found = [each for each in columns if plain in map(plain_name, [each.name, *each.other_names])]
    return min(
        found, key=lambda each: (each.name != wanted, plain_name(each.name) != plain), default=None
    )


def _rows_with(value: str, labels: list[SeriesColumn], rows: list[int]) -> list[int]:
    for spell in (str, plain_name):
        for label in labels:
            if found := [at for at in rows if spell(as_text(label.cells[at])) == spell(value)]:
                return found
    return []


def _figures(table: Table, column: SeriesColumn, rows: list[int]) -> dict[int, DatedValue]:
    """By row."""
    decimal_commas, values = has_decimal_commas(column.cells), {}
    for at in rows:
        cell = column.cells[at]
        if is_missing(cell) or cell == column.name:  # exports repeat the names on each page
            continue
        if (value := read_value(cell, decimal_commas)) is None:
            cause = _('"{cell}" in {column} is not a number')
            raise Unreadable(
                cause.format(cell=str(cell)[:40], column=column.name), table.places[at]
            )
        values[at] = value
    starts, ends, places = (
        [each[at] for at in values] for each in (table.starts, table.ends, table.places)
    )
    periods = dict(zip(values, periods_of(starts, ends, places), strict=True))
    if not any(ends):
        periods = _without_totals(periods)
    return {at: DatedValue(*period, values[at]) for at, period in periods.items()}


def _without_totals(periods: dict[int, Period]) -> dict[int, Period]:
    """Official tables list years and quarters among the months that make them up."""
    kinds = Counter(map(_kind, periods.values()))
    if len(kinds) < 2:
        return periods
    [(usual, _count)] = kinds.most_common(1)
    fine = [period for period in periods.values() if _kind(period) == usual]
    covered = Period(min(fine).start, max(fine).end)
    return {
        at: each
        for at, each in periods.items()
        if _kind(each) == usual or not each.overlap(covered)
    }


def _kind(period: Period) -> tuple[int, int]:
    """Its length in months, and for a year whether it is fiscal."""
    length = period.length // _SHORTEST_MONTH
    return length, period.start.month if length >= 12 else 0


def _shared_periods(figures: dict[int, DatedValue]) -> list[list[int]]:
    """The rows of each period that has different figures."""
    rows = defaultdict(list)
    for at, figure in figures.items():
        rows[figure.start, figure.end].append(at)
    return [same for same in rows.values() if len({figures[at].value for at in same}) > 1]


def _which_rows(
    table: Table, shared: list[list[int]], labels: list[SeriesColumn], wanted: str | None
) -> Unreadable:
    """The question, with an answer that would leave one row for each date."""
    rows, parts, differing = max(shared, key=len), [wanted] if wanted else [], []
    for label in labels:
        values = list(dict.fromkeys(as_text(label.cells[at]) for at in rows))
        if len(values) > 1 and all(values):
            differing.append(f"{label.name}: {_listed(values)}")
            parts.append(values[0])
            rows = [at for at in rows if as_text(label.cells[at]) == values[0]]
    if not differing:
        cause = _('an earlier row has another figure for "{date}". A series has one for each date')
        return Unreadable(cause.format(date=table.starts[rows[1]]), table.places[rows[1]])
    answer = "/".join(parts)
    cause = _("it has several figures for each date ({choices}). Say which, as in column:{answer}")
    answer = f'"{answer}"' if re.search(r"[^\w/]", answer) else answer
    return Unreadable(cause.format(choices="; ".join(differing), answer=answer))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + (", …" if len(names) > _MOST_LISTED else "")
