"""`count`: in all or in the cells of `by:`, for one pattern or for several side by side."""

from collections.abc import Iterator
from math import prod

import numpy as np

from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.errors import QueryError
from kazoe_query.language import _, ngettext
from kazoe_query.syntax import Query
from kazoe_server.commands.advice import advised
from kazoe_server.commands.hints import unknown_key
from kazoe_server.commands.overlays import unused_name, with_series
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import Selection, select
from kazoe_server.search.fields import Fields
from kazoe_server.search.filters import size_of
from kazoe_server.search.grouping import Axis, Sums, add_up, field_axis, period_axis, periods_of
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Scope
from kazoe_server.search.index.ordering import split_at_undated
from kazoe_server.store.arrays import Array

MAX_CELLS = 5_000_000
_BATCH = 128
_BY_SIZE = ("largest", "share", "value")


def count(query: Query, context: Context) -> Result:
    options = query.options
    if options.series and not _period_key(query):
        message = _("A series is laid over counts by period. Add by:month or the like.")
        raise QueryError(message, query.argument_span, f"{query.text} by:month")
    selection = select(context.snapshot, options)
    if options.keys:
        return _by_keys(query, context, selection)
    if not query.patterns:
        result = Result("count", [{"articles": size_of(selection.scope)}])
        return advised(result, query, selection, [])
    if len(query.patterns) > 1:
        return _by_term(query, selection)

    index, scope, pattern = selection.index, selection.scope, query.patterns[0].pattern
    if options.only:
        rows = [{"hits": matching.count_hits(index, pattern, scope)}]
        return Result("count", rows, selection.notes)
    hits, articles = matching.count(index, pattern, scope)
    result = Result("count", [{"hits": hits, "articles": articles}])
    return advised(result, query, selection, [hits])


def _by_term(query: Query, selection: Selection) -> Result:
    size = size_of(selection.scope)
    rows = [
        {"term": name, **_figures(*matching.count(selection.index, pattern, selection.scope), size)}
        for name, pattern in query.patterns
    ]
    totals = [row["hits"] for row in rows]
    if query.options.sort in _BY_SIZE:
        rows.sort(key=lambda row: row["articles"], reverse=query.options.sort != "value")
    return advised(Result("counts", rows, meta=_meta(query, keys=[])), query, selection, totals)


def _by_keys(query: Query, context: Context, selection: Selection) -> Result:
    index, scope = selection.index, selection.scope
    grouped = split_at_undated(index, scope)[0] if _period_key(query) else scope
    axes = _axes(query, selection, grouped)
    tables, totals, undated = [], [], 0
    for tally in _tallies(query, selection):
        tables.append(add_up(tally, grouped, list(axes.values())))
        own_undated = int(tally[grouped.last - grouped.first :].sum())
        totals.append(int(tables[-1].hits.sum()) + own_undated)
        undated += own_undated
        del tally  # so that the next one takes over its memory

    notes = _undated_notes(query, undated)
    result = Result("counts", _cells(query, axes, tables), notes, _meta(query, list(axes)))
    if query.options.series:
        result = with_series(
            result, query, context, *periods_of(index, grouped, _period_key(query))
        )
    return advised(result, query, selection, totals if query.patterns else [])


def _period_key(query: Query) -> str:
    return next((key for key in query.options.keys if key in PERIOD_KEYS), "")


def _axes(query: Query, selection: Selection, scope: Scope) -> dict[str, Axis]:
    """By the name that each has in a row."""
    fields, axes = selection.snapshot.cached(Fields.load), {}
    for key in query.options.keys:
        if key in PERIOD_KEYS:
            axes["period"] = period_axis(selection.index, scope, key)
        elif column := fields.column(key):
            axes[unused_name(column.name, axes)] = field_axis(column, scope)
        else:
            raise unknown_key(query, fields, key)
    if prod(len(axis.labels) for axis in axes.values()) * len(query.patterns or [0]) > MAX_CELLS:
        message = _("A count may have at most {most:,} cells. Group by something coarser.")
        raise QueryError(message.format(most=MAX_CELLS), query.argument_span, code="limit")
    return axes


def _tallies(query: Query, selection: Selection) -> Iterator[Array]:
    """Each pattern's hits in each article. Without a pattern, every article counts once."""
    scope = selection.scope
    if not query.patterns:
        yield (scope.allowed if len(scope.allowed) else np.ones(size_of(scope))).astype(np.int32)
    for named in query.patterns:
        yield matching.tally(selection.index, named.pattern, scope)


def _undated_notes(query: Query, count: int) -> list[str]:
    if query.patterns:
        message = ngettext(
            "{count:,} more hit is in an article without a date.",
            "{count:,} more hits are in articles without a date.",
            count,
        )
    else:
        message = ngettext(
            "{count:,} more article has no date.", "{count:,} more articles have no date.", count
        )
    return [message.format(count=count)] if count else []


def _cells(query: Query, axes: dict[str, Axis], tables: list[Sums]) -> Iterator[Row]:
    """Periods oldest first, and other labels by their hits; within a cell, the terms as typed.

    A cell without articles is left out, unless periods are the only key.
    """
    hits, articles, sizes = sums = np.stack(tables, axis=-1)  # by row, column and term
    rows, columns = (_order(hits, axis, list(axes)) for axis in range(2))
    cells = np.arange(hits.size).reshape(hits.shape)[rows][:, columns].ravel()
    if list(axes) != ["period"]:
        cells = cells[sizes.take(cells) > 0]
    if query.options.sort in _BY_SIZE:
        by_share = len(tables) > 1 or (query.options.sort == "share" and query.patterns)
        measure = articles / sizes.clip(1) if by_share else hits
        sign = 1 if query.options.sort == "value" else -1
        cells = cells[np.argsort(sign * measure.take(cells), kind="stable")]

    all_articles = max(int(sizes.sum()), 1)
    for start in range(0, len(cells), _BATCH):
        batch = cells[start : start + _BATCH]
        places = np.transpose(np.unravel_index(batch, hits.shape)).tolist()
        for place, figures in zip(places, sums.reshape(3, -1).T[batch].tolist(), strict=True):
            row: Row = {name: axes[name].labels[at] for name, at in zip(axes, place, strict=False)}
            if len(tables) > 1:
                row["term"] = query.patterns[place[-1]].name
            if query.patterns:
                yield row | _figures(*figures)
            else:
                yield row | {"articles": figures[-1], "share": figures[-1] / all_articles}


def _order(hits: Array, axis: int, names: list[str]) -> Array | slice:
    """Of the rows (0) or the columns (1)."""
    if axis >= len(names) or names[axis] == "period":
        return slice(None)
    return np.argsort(-hits.sum(axis=(1 - axis, 2)), kind="stable")


def _figures(hits: int, articles: int, size: int) -> Row:
    return {"hits": hits, "articles": articles, "share": articles / size if size else 0.0}


def _meta(query: Query, keys: list[str]) -> Row:
    """`measure` is what a chart shows. Terms are compared as shares, since corpora grow."""
    terms = [named.name for named in query.patterns]
    by_share = len(terms) > 1 or query.options.sort == "share"
    measure = "share" if by_share else "hits" if terms else "articles"
    return {"keys": keys, "terms": terms, "measure": measure}
