"""Puts damaged articles right from the search index, which has a checksum and all but the URL."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.index.scan import LENGTH_BITS
from kazoe_server.store.arrays import Arrays
from kazoe_server.store.update import Update

_COLUMNS = ("id", "date", "source", "title", "body")
_BATCH_SYMBOLS = 1 << 20

Values = tuple[str | None, ...]


def restore_articles(update: Update, segment: Arrays) -> Iterator[str]:
    """Give the id of each article that differed from its copy in a sound segment."""
    # As bytes, since damaged text may be no UTF-8.
    as_bytes = ", ".join(f"CAST({column} AS BLOB)" for column in _COLUMNS)
    read = f"SELECT {as_bytes} FROM articles WHERE key = ?"
    write = f"UPDATE articles SET {', '.join(f'{each} = ?' for each in _COLUMNS)} WHERE key = ?"
    for key, values in _copies(segment):
        encoded = tuple(None if value is None else value.encode() for value in values)
        if update.db.execute(read, (key,)).fetchall() not in ([encoded], []):
            update.db.execute(write, (*values, key))
            yield str(values[0])


def _copies(segment: Arrays) -> Iterator[tuple[int, Values]]:
    index, edges = Index([segment]), segment["field_starts"].astype(np.int64)
    starts, lengths = edges[:-1].reshape(-1, 2), np.diff(edges).reshape(-1, 2) - 1
    # Only millions of emoji make a field too long for a span.
    articles = np.flatnonzero(lengths.max(axis=1) < 1 << LENGTH_BITS)
    cuts = np.unique(starts[articles, 0] // _BATCH_SYMBOLS, return_index=True)[1]
    for first, last in pairwise([*cuts, len(articles)]):
        batch = articles[first:last]
        found = excerpts(index, (starts[batch] << LENGTH_BITS | lengths[batch]).ravel())
        columns = (
            found.ids[::2],
            map(iso_day, index.days[batch].tolist()),
            (index.source_names[source] for source in index.sources[batch]),
            found.matches[::2],
            found.matches[1::2],
        )
        yield from zip(index.keys[batch].tolist(), zip(*columns, strict=True), strict=True)
