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
from kazoe_server.search.grouping import Axis, Sums, add_up, field_axis, period_axis, period_edges
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Scope
from kazoe_server.search.index.ordering import split_at_undated
from kazoe_server.store.arrays import Array

MAX_CELLS = 5_000_000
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
    tables, totals = [], []
    for tally in _tallies(query, selection):
        tables.append(add_up(tally, grouped, list(axes.values())))
        totals.append(int(tables[-1].hits.sum() + tally[grouped.last - grouped.first :].sum()))
        del tally  # so that the next one takes over its memory

    notes = _undated_notes(query, sum(totals) - sum(int(table.hits.sum()) for table in tables))
    result = Result("counts", _cells(query, axes, tables), notes, _meta(query, list(axes)))
    if query.options.series:
        edges = period_edges(index, grouped, _period_key(query))
        result = with_series(result, query, context, axes["period"].labels, edges)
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
    hits, articles, sizes = np.stack(tables, axis=-1)  # by row, column and term
    orders = [_order(name, hits.sum(axis=(1 - number, 2))) for number, name in enumerate(axes)]
    rows, columns = orders[0], orders[1] if orders[1:] else np.array([0])
    shown = (sizes[np.ix_(rows, columns)] > 0) | (list(axes) == ["period"])
    row_places, column_places, terms = np.nonzero(shown)
    cells = np.stack([rows[row_places], columns[column_places], terms], axis=1)
    if query.options.sort in _BY_SIZE:
        by_share = len(tables) > 1 or (query.options.sort == "share" and query.patterns)
        measure = articles / sizes.clip(1) if by_share else hits
        sign = 1 if query.options.sort == "value" else -1
        cells = cells[np.argsort(sign * measure[tuple(cells.T)], kind="stable")]

    all_articles = max(int(sizes.sum()), 1)
    for cell in map(tuple, cells):
        row: Row = {name: axes[name].labels[at] for name, at in zip(axes, cell, strict=False)}
        if len(tables) > 1:
            row["term"] = query.patterns[cell[-1]].name
        if query.patterns:
            yield row | _figures(hits.item(cell), articles.item(cell), sizes.item(cell))
        else:
            yield row | {"articles": sizes.item(cell), "share": sizes.item(cell) / all_articles}


def _order(name: str, hits: Array) -> Array:
    return np.arange(len(hits)) if name == "period" else np.argsort(-hits, kind="stable")


def _figures(hits: int, articles: int, size: int) -> Row:
    return {"hits": hits, "articles": articles, "share": articles / size if size else 0.0}


def _meta(query: Query, keys: list[str]) -> Row:
    """`measure` is what a chart shows. Terms are compared as shares, since corpora grow."""
    terms = [named.name for named in query.patterns]
    by_share = len(terms) > 1 or query.options.sort == "share"
    measure = "share" if by_share else "hits" if terms else "articles"
    return {"keys": keys, "terms": terms, "measure": measure}
