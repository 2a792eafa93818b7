"""`show`: one article, with a pattern's hits marked."""

import numpy as np

from kazoe_query.language import _
from kazoe_query.syntax import Query, wanted_terms
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.selection import select
from kazoe_server.search.filters import numbers_of
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS
from kazoe_server.search.index.matching import find_any

MAX_MARKS = 10_000


def show(query: Query, context: Context) -> Result:
    snapshot, marks, notes = context.snapshot, [], []
    key = snapshot.key_of(query.argument)
    if key is None:
        return Result("article", (), [_("No article has the id {id}.").format(id=query.argument)])
    if query.pattern:
        selection = select(snapshot, query.options)
        index, notes = selection.index, selection.notes
        [number] = numbers_of(snapshot, np.array([key])).tolist()
        scope = index.everything.between(number, number + 1)
        hits = find_any(index, wanted_terms(query.pattern), scope)
        found = excerpts(index, hits.spans[:MAX_MARKS])
        marks = [
            {"field": FIELDS[field], "offset": offset, "length": len(match)}
            for field, offset, match in zip(found.fields, found.offsets, found.matches, strict=True)
        ]
        if len(hits.spans) > MAX_MARKS:
            message = _("Only the first {most:,} of {count:,} hits are marked.")
            notes.append(message.format(most=MAX_MARKS, count=len(hits.spans)))
    return Result("article", [{**snapshot.articles([key])[0]._asdict(), "marks": marks}], notes)
