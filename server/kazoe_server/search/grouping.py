"""Hits added up by period, outlet or field, or by two of them."""

from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_query.time.japan import FISCAL_FIRST_MONTH
from kazoe_server.search.fields import FieldColumn
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.index.layout import UNDATED
from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled

_EPOCH = date(1970, 1, 1).toordinal()
# A period is so many days or months, and one of them begins so many after 1970-01-01, a Thursday.
_CALENDAR = {
    "day": ("D", 1, 0),
    "week": ("D", 7, 4),
    "month": ("M", 1, 0),
    "quarter": ("M", 3, 0),
    "year": ("M", 12, 0),
    "fiscal": ("M", 12, FISCAL_FIRST_MONTH - 1),
}
_LEAST_DAYS = {"D": 1, "M": 28}


class PeriodGrid(NamedTuple):
    labels: list[str]
    edges: Array
    """The first day of each, and the day after the last."""


class Axis(NamedTuple):
    """One key of `by:`."""

    labels: list[str]
    ends: Array
    """Neighbouring articles mostly share a label. Where in the scope each such run ends."""
    codes: Array
    """For each run, its place in `labels`."""


class Sums(NamedTuple):
    """A row for each label of the first axis, and a column for each of the second."""

    hits: Array
    articles: Array
    """Those with a hit."""
    sizes: Array
    """All the articles of a cell."""


def field_axis(column: FieldColumn, scope: Scope) -> Axis:
    first, last = column.run_ends.searchsorted([scope.first + 1, scope.last])
    ends = np.append(column.run_ends[first:last], scope.last)[: scope.last - scope.first]
    return Axis(column.values, ends - scope.first, column.codes[ends - 1].astype(np.int32))


def most_periods(index: Index, key: str) -> int:
    """An upper bound of how many the corpus spans."""
    if not (dated := index.newer_than(UNDATED)):
        return 0
    unit, length, _offset = _CALENDAR[key]
    days = index.days.item(0) - index.days.item(dated - 1)
    return days // (length * _LEAST_DAYS[unit]) + 2


def periods_of(index: Index, dated: Scope, key: str) -> PeriodGrid:
    """From that of the oldest article to that of the newest."""
    if dated.first == dated.last:
        return PeriodGrid([], np.empty(0, "datetime64[D]"))
    return _periods(index.days.item(dated.last - 1), index.days.item(dated.first), key)


def period_axis(index: Index, dated: Scope, key: str) -> Axis:
    labels, edges = periods_of(index, dated, key)
    # Articles run from new to old, so a period is a range of them, and the last one comes first.
    eves = edges[-2::-1].view(int) + (_EPOCH - 1)
    ends = np.minimum(index.newer_than_each(eves), dated.last) - dated.first
    return Axis(labels, ends, np.arange(len(labels) - 1, -1, -1, dtype=np.int32))


def add_up(tally: Array, scope: Scope, axes: list[Axis]) -> Sums:
    """`tally` has the hits of each article of the scope."""
    whole_scope = Axis([""], np.array([scope.last - scope.first]), np.zeros(1, np.int32))
    rows, columns = (*axes, whole_scope)[:2]
    sums = np.zeros((3, len(rows.labels), len(columns.labels)), np.int64)
    _add_up(tally, scope.allowed, rows.ends, rows.codes, columns.ends, columns.codes, sums)
    return Sums(*sums)


@lru_cache(maxsize=16)
def _periods(first_day: int, last_day: int, key: str) -> PeriodGrid:
    unit, length, offset = _CALENDAR[key]
    days = (np.array([first_day, last_day]) - _EPOCH).astype("datetime64[D]")
    oldest, newest = days.astype(f"datetime64[{unit}]").astype(int)
    starts = np.arange(oldest - (oldest - offset) % length, newest + length + 1, length)
    edges = starts.astype(f"datetime64[{unit}]").astype("datetime64[D]")
    return PeriodGrid(_labels(edges[:-1], key), edges)


def _labels(starts: Array, key: str) -> list[str]:
    """Each of them can be given to `since:` and `until:`; a week goes by its Monday."""
    days: list[str] = starts.astype(str).tolist()
    match key:
        case "month":
            return [day[:7] for day in days]
        case "quarter":
            return [f"{day[:4]}-Q{(int(day[5:7]) + 2) // 3}" for day in days]
        case "year":
            return [day[:4] for day in days]
        case "fiscal":
            return [f"FY{day[:4]}" for day in days]
        case _:
            return days


@compiled(nogil=True)
def _add_up(
    tally: Array,
    allowed: Array,
    row_ends: Array,
    rows: Array,
    column_ends: Array,
    columns: Array,
    sums: Array,
) -> None:
    """Goes through the stretches of articles in which neither axis changes."""
    start = row_run = column_run = 0
    while row_run < len(rows) and column_run < len(columns):
        end = min(row_ends[row_run], column_ends[column_run])
        hits = articles = 0
        for article in range(np.uint64(start), np.uint64(end)):  # unsigned, to be vectorised
            hits += tally[article]
            articles += tally[article] > 0
        row, column = rows[row_run], columns[column_run]
        sums[0, row, column] += hits
        sums[1, row, column] += articles
        sums[2, row, column] += allowed[start:end].sum() if len(allowed) else end - start
        row_run += row_ends[row_run] == end
        column_run += column_ends[column_run] == end
        start = end
