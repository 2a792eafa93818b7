"""`search`: hits in context."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.numerals import plain_number
from kazoe_query.syntax import Query, ranges_of, wanted_terms
from kazoe_server.commands.advice import advised
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import select
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Hits, Index
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.index.matching import has_near
from kazoe_server.search.index.ordering import order_of, ordered_hits

FIRST_BATCH = 21  # a screenful, and one to tell whether there is more
MAX_BATCH = 2000
MAX_SENTENCE_VALUES = 20


def search(query: Query, context: Context) -> Result:
    selection, pattern = select(context.snapshot, query.options), query.pattern
    assert pattern is not None
    order = order_of(pattern, query.options.sort)
    has_ranges = any(map(ranges_of, wanted_terms(pattern)))
    if order in ("value", "largest") and not has_ranges:
        message = _("sort:{order} needs a number range in the pattern, as in [..]円.")
        raise QueryError(message.format(order=order), query.argument_span)
    index, scope = selection.index, selection.scope
    found = (hits for hits in ordered_hits(index, pattern, scope, order) if len(hits.spans))
    if (first := next(found, None)) is None:
        return advised(Result("hits", ()), query, selection, [0])
    windows = chain([first], found)
    rows: Iterator[Row]
    if has_ranges and has_near(pattern):
        rows = chain.from_iterable(_rows_with_sentence_values(index, hits) for hits in windows)
    else:
        rows = _all_rows(index, windows)
    return advised(Result("hits", rows), query, selection, [len(first.spans)])


def _rows_with_sentence_values(index: Index, hits: Hits) -> Iterator[Row]:
    """So that in `[80..]歳 NEAR 死亡` the rows of 死亡 have their ages too."""
    own_sentences, ascending = index.sentences_at(hits.starts), hits.spans.argsort()
    sentences, values = own_sentences[ascending], hits.values[ascending]
    is_value = ~np.isnan(values)
    value_sentences, values = sentences.repeat(is_value.sum(axis=1)), values[is_value]
    firsts = value_sentences.searchsorted(own_sentences)
    lasts = value_sentences.searchsorted(own_sentences, "right")
    for row, first, last in zip(_all_rows(index, [hits]), firsts, lasts, strict=True):
        shown = values[first:last][:MAX_SENTENCE_VALUES].tolist()
        yield row | {"sentence_values": list(map(plain_number, shown))}


def _all_rows(index: Index, found: Iterable[Hits]) -> Iterator[Row]:
    """Keeps no row that it has given, so that the next page reuses memory that is still warm."""
    for hits in _batches(found):
        rows = deque(_rows(index, hits))
        while rows:
            yield rows.popleft()


def _batches(found: Iterable[Hits]) -> Iterator[Hits]:
    size = FIRST_BATCH
    for hits in found:
        at = 0
        while at < len(hits.spans):
            yield hits.take(slice(at, at + size))
            at, size = at + size, min(size * 4, MAX_BATCH)


def _rows(index: Index, hits: Hits) -> list[Row]:
    found, names = excerpts(index, hits.spans), index.source_names
    days, sources = index.days[found.articles].tolist(), index.sources[found.articles].tolist()
    columns: list[Any] = [days, sources, hits.values.tolist(), *found[1:]]
    return [
        {
            "article": article,
            "date": iso_day(day),
            "source": names[source],
            "title": title,
            "field": FIELDS[field],
            "offset": offset,
            "left": left,
            "match": match,
            "right": right,
            # NaN, which stands for no value, is not equal to itself.
            "values": values and [plain_number(value) for value in values if value == value],
        }
        for day, source, values, field, offset, article, title, left, match, right in zip(
            *columns, strict=True
        )
    ]
