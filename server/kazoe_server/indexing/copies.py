"""The articles as the search index holds them: whole, but for their URL, time and fields."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import LENGTH_BITS, iso_day
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.article import Article

_BATCH_SYMBOLS = 1 << 20


def copies_in(segment: Arrays, is_wanted: Array) -> Iterator[tuple[int, Article]]:
    """With their keys. `is_wanted` has a flag for each article of the segment."""
    index, edges = Index([segment]), segment["field_starts"].astype(np.int64)
    starts, lengths = edges[:-1].reshape(-1, 2), np.diff(edges).reshape(-1, 2) - 1
    # Only millions of emoji make a field too long for a span.
    articles = np.flatnonzero(is_wanted & (lengths.max(axis=1) < 1 << LENGTH_BITS))
    cuts = np.unique(starts[articles, 0] // _BATCH_SYMBOLS, return_index=True)[1]
    for first, last in pairwise([*cuts, len(articles)]):
        batch = articles[first:last]
        found = excerpts(index, (starts[batch] << LENGTH_BITS | lengths[batch]).ravel())
        # What folding took out at either end of a field lies outside the span.
        texts = list(map("".join, zip(found.lefts, found.matches, found.rights, strict=True)))
        for row, number in enumerate(batch.tolist()):
            article = Article(
                id=found.ids[2 * row],
                date=iso_day(index.days.item(number)),
                title=texts[2 * row],
                body=texts[2 * row + 1],
                source=index.source_names[index.sources[number]],
                url="",
            )
            yield int(segment["keys"][number]), article
