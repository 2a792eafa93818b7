"""Rows that outlast their cursor."""

from collections.abc import Iterator
from itertools import islice

from kazoe import Corpus, KazoeError, RequestError, Row, Rows, ServerUnavailable
from kazoe_query.language import _


def resuming(corpus: Corpus, query: str, rows: Rows, generation: int) -> Iterator[Row]:
    """A list may wait for `more` while its cursor expires or the server restarts.

    The query then runs again, and goes on from the same row if the corpus has not changed.
    """
    given, resumed_at = 0, -1
    while True:
        try:
            with rows:
                for row in rows:
                    given += 1
                    yield row
            return
        except (ServerUnavailable, RequestError) as error:
            if error.code not in ("cursor", "unavailable") or given == resumed_at:
                raise
        if corpus.info["corpus"]["generation"] != generation:
            raise KazoeError(
                _("The corpus has changed since this list began. Run the query again.")
            )
        rows, resumed_at = corpus.query(query), given
        next(islice(rows, given, given), None)
