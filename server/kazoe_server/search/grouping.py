"""Hits added up by period, outlet or field, or by two of them."""

from datetime import date
from typing import NamedTuple

import numpy as np

from kazoe_query.time.japan import FISCAL_FIRST_MONTH
from kazoe_server.search.fields import Column
from kazoe_server.search.index.index import Index, Scope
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
_NO_CODES = np.empty(0, np.int32)


class Axis(NamedTuple):
    """One key of `by:`."""

    labels: list[str]
    codes: Array
    """For each article of the scope, its place in `labels`."""


class Table(NamedTuple):
    """A row for each label of the first axis, and a column for each of the second."""

    hits: Array
    articles: Array
    """Those with a hit."""
    sizes: Array
    """All the articles of a cell."""


def field_axis(column: Column, scope: Scope) -> Axis:
    return Axis(column.values, column.codes[scope.first : scope.last])


def period_edges(index: Index, dated: Scope, key: str) -> Array:
    """The first day of each period from the oldest article to the newest, and the day after."""
    if dated.first == dated.last:
        return np.empty(0, "datetime64[D]")
    unit, length, offset = _CALENDAR[key]
    days = (index.days[[dated.last - 1, dated.first]] - _EPOCH).astype("datetime64[D]")
    oldest, newest = days.astype(f"datetime64[{unit}]").astype(int)
    starts = np.arange(oldest - (oldest - offset) % length, newest + length + 1, length)
    return starts.astype(f"datetime64[{unit}]").astype("datetime64[D]")


def period_axis(index: Index, dated: Scope, key: str) -> Axis:
    edges = period_edges(index, dated, key)
    # Articles run from new to old, so a period is a range of them, and the last one comes first.
    newer = index.newer_than_each(edges.astype(int) + _EPOCH - 1).clip(dated.first, dated.last)
    return Axis(_labels(edges[:-1], key), _periods_of_articles(newer - dated.first))


def add_up(tally: Array, scope: Scope, axes: list[Axis]) -> Table:
    """`tally` has the hits of each article of the scope."""
    rows, columns = axes[0], axes[1] if axes[1:] else Axis([""], _NO_CODES)
    sums = np.zeros((3, len(rows.labels), len(columns.labels)), np.int64)
    _add_up(tally, scope.allowed, rows.codes, columns.codes, sums)
    return Table(*sums)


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
def _periods_of_articles(newer: Array) -> Array:
    """`np.repeat` takes ten times as long."""
    periods = np.empty(newer[0] if len(newer) else 0, np.int32)
    for period in range(len(newer) - 1):
        periods[newer[period + 1] : newer[period]] = period
    return periods


@compiled(nogil=True)
def _add_up(tally: Array, allowed: Array, rows: Array, columns: Array, sums: Array) -> None:
    """Neighbours mostly share a cell, so each run of them is summed before it is stored."""
    article, count = 0, len(rows)
    while article < count:
        row, column = rows[article], columns[article] if len(columns) else 0
        hits = articles = size = 0
        while article < count and rows[article] == row:
            if len(columns) and columns[article] != column:
                break
            hits += tally[article]
            articles += tally[article] > 0
            size += allowed[article] if len(allowed) else True
            article += 1
        sums[0, row, column] += hits
        sums[1, row, column] += articles
        sums[2, row, column] += size
