"""`count`: in all, or by period or outlet."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from kazoe_query.syntax import Options, Query
from kazoe_server.commands.hints import source_notes, why_no_hits
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.index.layout import UNDATED
from kazoe_server.store.arrays import Array

_UNITS = {"day": "D", "week": "D", "month": "M", "year": "Y"}
_EPOCH = date(1970, 1, 1).toordinal()


def count(query: Query, context: Context) -> Result:
    index, pattern, options = context.snapshot.cached(Index.load), query.pattern, query.options
    assert pattern is not None
    scope, notes = index.scope(options), source_notes(index, options)
    if options.by:
        hits = matching.tally(index, pattern, scope)
        rows = list(
            (_by_source if options.by == "source" else _by_period)(index, scope, hits, options)
        )
        total = int(hits.sum())
        if undated := total - sum(row["hits"] for row in rows):
            notes.append(f"{undated:,} more hits are in articles without a date.")
    elif options.only:
        total = matching.count_hits(index, pattern, scope)
        rows = [{"hits": total}]
    else:
        total, articles = matching.count(index, pattern, scope)
        rows = [{"hits": total, "articles": articles}]
    if not total and not notes and not options.only:
        notes = why_no_hits(index, pattern, options)
    return Result("counts" if options.by else "count", rows, notes)


def _by_source(index: Index, scope: Scope, hits: Array, options: Options) -> list[Row]:
    """Most hits first."""
    sources, names = index.sources[scope.first : scope.last], index.source_names
    having = np.flatnonzero(hits > 0)
    columns = zip(
        names,
        np.bincount(sources[having], hits[having], len(names)).astype(int).tolist(),
        np.bincount(sources[having], minlength=len(names)).tolist(),
        np.bincount(
            sources[scope.allowed] if len(scope.allowed) else sources, minlength=len(names)
        ).tolist(),
        strict=True,
    )
    rows = [_row("source", *column) for column in columns if column[-1]]
    return sorted(rows, key=lambda row: -row["hits"])


def _by_period(index: Index, scope: Scope, hits: Array, options: Options) -> Iterator[Row]:
    """Oldest first: every period from that of the scope's oldest article to that of its newest."""
    last = min(index.newer_than(UNDATED), scope.last)
    if last <= scope.first:
        return
    oldest, newest = int(index.days[last - 1]), int(index.days[scope.first])
    step, unit = 7 if options.by == "week" else 1, f"datetime64[{_UNITS[str(options.by)]}]"
    oldest -= date.fromordinal(oldest).weekday() if options.by == "week" else 0
    first_period, last_period = (
        (np.array([oldest, newest]) - _EPOCH).astype("datetime64[D]").astype(unit)
    )
    periods = np.arange(first_period, last_period + 1 + step, step)
    # Articles run from new to old, so a period is a range of them and the edges descend.
    edges = index.newer_than_each(periods.astype("datetime64[D]").astype(np.int64) + _EPOCH - 1)
    edges = edges.clip(scope.first, last) - scope.first
    having = np.flatnonzero(hits > 0)
    reached = having.searchsorted(edges)
    running_hits = np.concatenate([[0], hits[having].cumsum()])[reached]
    running_all = np.flatnonzero(scope.allowed).searchsorted(edges) if len(scope.allowed) else edges
    columns = ((-np.diff(running)).tolist() for running in (running_hits, reached, running_all))
    for column in zip(periods[:-1].astype(str).tolist(), *columns, strict=True):
        yield _row("period", *column)


def _row(name: str, group: str, hits: int, articles: int, all_articles: int) -> Row:
    share = articles / all_articles if all_articles else 0.0
    return {name: group, "hits": hits, "articles": articles, "share": share}
