"""`search`: hits in context."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from kazoe_query.errors import QueryError
from kazoe_query.numerals import plain_number
from kazoe_query.syntax import Query, ranges_of, wanted_terms
from kazoe_server.commands.hints import source_notes, why_no_hits
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Hits, Index
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.index.ordering import order_of, ordered_hits

FIRST_BATCH = 21  # a screenful, and one to tell whether there is more
MAX_BATCH = 2000


def search(query: Query, context: Context) -> Result:
    index, pattern, options = context.snapshot.cached(Index.load), query.pattern, query.options
    assert pattern is not None
    order = order_of(pattern, options.sort)
    if order in ("value", "largest") and not any(map(ranges_of, wanted_terms(pattern))):
        message = f"sort:{order} needs a number range in the pattern, as in [..]円."
        raise QueryError(message, query.argument_span)
    found = (
        hits
        for hits in ordered_hits(index, pattern, index.scope(options), order)
        if len(hits.spans)
    )
    notes = source_notes(index, options)
    if (first := next(found, None)) is None:
        return Result("hits", (), notes or why_no_hits(index, pattern, options))
    batches = _batches(chain([first], found))
    return Result("hits", chain.from_iterable(_rows(index, hits) for hits in batches), notes)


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
