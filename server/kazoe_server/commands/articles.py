"""`articles`: a row an article, with its best passage."""

from collections.abc import Iterable, Iterator
from itertools import chain, count, pairwise

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.syntax import Query
from kazoe_server.commands.advice import advised
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import Selection, select
from kazoe_server.search.filters import articles_in, size_of
from kazoe_server.search.index.excerpts import headlines
from kazoe_server.search.index.index import Hits
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.index.ordering import (
    by_time,
    ordered_hits,
    split_at_undated,
    windows_from_oldest,
)
from kazoe_server.search.passages import best_passages
from kazoe_server.store.arrays import Array

BATCH = 21  # a screenful, and one to tell whether there is more
_WINDOW = 2000
_NO_SPANS = np.empty(0, np.int64)


def articles(query: Query, context: Context) -> Result:
    selection, order = select(context.snapshot, query.options), query.options.sort or "date"
    if query.pattern is None:
        if order == "relevance":
            raise QueryError(_("sort:relevance needs a pattern."), query.argument_span)
        is_unexplained = not size_of(selection.scope) and not selection.notes
        notes = [_("No article passes these filters.")] if is_unexplained else []
        return advised(Result("articles", _all_rows(selection, order), notes), query, selection, [])

    windows = ordered_hits(selection.index, query.pattern, selection.scope, order)
    found = (hits for hits in windows if len(hits.spans))
    if (first := next(found, None)) is None:
        return advised(Result("articles", ()), query, selection, [0])
    rows = matching_rows(selection, chain([first], found))
    return advised(Result("articles", rows), query, selection, [len(first.spans)])


def matching_rows(selection: Selection, found: Iterable[Hits]) -> Iterator[Row]:
    """The hits of an article must stand together."""
    index = selection.index
    for hits in found:
        numbers = index.articles_at(hits.starts)
        padded = np.concatenate([[-1], numbers, [-1]])
        cuts = np.flatnonzero(padded[1:] != padded[:-1])
        for at in range(0, len(cuts) - 1, BATCH):
            batch = cuts[at : at + BATCH + 1]
            groups = [hits.spans[start:end] for start, end in pairwise(batch.tolist())]
            yield from _rows(selection, numbers[batch[:-1]], groups)


def _all_rows(selection: Selection, order: str) -> Iterator[Row]:
    for numbers in _ordered_articles(selection, order):
        for at in range(0, len(numbers), BATCH):
            batch = numbers[at : at + BATCH]
            yield from _rows(selection, batch, [_NO_SPANS] * len(batch))


def _ordered_articles(selection: Selection, order: str) -> Iterator[Array]:
    index, rest = selection.index, selection.scope
    if order == "oldest":
        dated, rest = split_at_undated(index, rest)
        for window in windows_from_oldest(index, dated, count(_WINDOW, _WINDOW)):
            numbers = articles_in(window)
            yield numbers[by_time(index, numbers)]
    for first in range(rest.first, rest.last, _WINDOW):
        yield articles_in(rest.between(first, min(first + _WINDOW, rest.last)))


def _rows(selection: Selection, numbers: Array, spans: list[Array]) -> Iterator[Row]:
    """`spans` has the hits of each article."""
    index = selection.index
    ids, titles = headlines(index, numbers)
    days, sources = index.days[numbers].tolist(), index.sources[numbers].tolist()
    keys = index.keys_of(numbers).tolist()
    urls, times, fields = selection.snapshot.volumes.columns(keys, ("url", "time", "fields"))
    for at, passage in enumerate(best_passages(index, numbers, spans)):
        yield {
            "article": ids[at],
            "date": iso_day(days[at]),
            "time": times[at],
            "title": titles[at],
            "source": index.source_names[sources[at]],
            "url": urls[at],
            "fields": fields[at],
            "hits": len(spans[at]),
            "passage": passage.text,
            "marks": [mark._asdict() for mark in passage.marks],
        }
