"""A series file or a statistic, laid over counts by period."""

from collections.abc import Container

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result
from kazoe_server.store.arrays import Array

MAX_SERIES = 4
_COUNT_FIELDS = ("period", "term", "hits", "articles", "share")


def with_series(
    result: Result, query: Query, context: Context, periods: list[str], edges: Array
) -> Result:
    """Each row gains a field a series: the mean of the figures whose middle is in its period."""
    # Readers and figures are slow to import, and a plain count runs in the socket loop.
    from kazoe_server.commands.series import named_series

    names, span = dict.fromkeys(query.options.series), query.argument_span
    if len(names) > MAX_SERIES:
        message = _("At most {most} series can be laid over a count.")
        raise QueryError(message.format(most=MAX_SERIES), span, code="limit")
    means: dict[str, dict[str, float]] = {}
    notes = list(result.notes)
    for name in names:
        column = query.options.column if name in context.files else None
        series = named_series(context, name, column, span)
        field = unused_name(series.name, [*result.meta["keys"], *means])
        means[field] = _means((series.start + series.end) // 2, series.value, periods, edges)
        if not means[field]:
            first, last = np.array([series.start.min(), series.end.max()], "datetime64[D]")
            message = _("{name} has no figure in these periods. It runs from {first} to {last}.")
            notes.append(message.format(name=name, first=first, last=last))
    rows = (
        row | {field: means[field].get(row["period"]) for field in means} for row in result.rows
    )
    return Result(result.kind, rows, notes, {**result.meta, "series": list(means)})


def unused_name(name: str, taken: Container[str]) -> str:
    """A name for a field or a series in a row. One that is called `hits` must not replace those."""
    while name in taken or name in _COUNT_FIELDS:
        name += "_"
    return name


def _means(days: Array, values: Array, periods: list[str], edges: Array) -> dict[str, float]:
    period = edges.astype(int).searchsorted(days, "right") - 1
    inside = (period >= 0) & (period < len(periods))
    sums, counts = np.bincount(period[inside], values[inside]), np.bincount(period[inside])
    # Twelve digits hide the noise that summing adds to figures such as 4.1.
    return {periods[at]: float(f"{sums[at] / counts[at]:.12g}") for at in np.flatnonzero(counts)}
