"""`show`: one article, with a pattern's hits marked."""

import numpy as np

from kazoe_query.syntax import Query, wanted_terms
from kazoe_server.commands.result import Context, Result
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Index
from kazoe_server.search.index.matching import find_any

MAX_MARKS = 10_000


def show(query: Query, context: Context) -> Result:
    snapshot, marks, notes = context.snapshot, [], []
    key = snapshot.key_of(query.argument)
    if key is None:
        return Result("article", (), [f"No article has the id {query.argument}."])
    if query.pattern:
        index = snapshot.cached(Index.load)
        number = int(np.argmax(index.keys == key))
        hits = find_any(
            index, wanted_terms(query.pattern), index.everything.between(number, number + 1)
        )
        found = excerpts(index, hits.spans[:MAX_MARKS])
        marks = [
            {"field": FIELDS[field], "offset": offset, "length": len(match)}
            for field, offset, match in zip(found.fields, found.offsets, found.matches, strict=True)
        ]
        if len(hits.spans) > MAX_MARKS:
            notes.append(f"Only the first {MAX_MARKS:,} of {len(hits.spans):,} hits are marked.")
    return Result("article", [{**snapshot.articles([key])[0]._asdict(), "marks": marks}], notes)
