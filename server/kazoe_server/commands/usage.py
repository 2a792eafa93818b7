"""`usage`: the usual phrases after a pattern, before it or in its gap."""

from kazoe_query.errors import QueryError
from kazoe_query.syntax import Query, Term
from kazoe_server.commands.hints import filter_notes, why_no_hits
from kazoe_server.commands.result import Context, Result
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Index
from kazoe_server.search.usage.phrases import MOST_ROWS, usual_phrases
from kazoe_server.text.morphology import morphology


def usage(query: Query, context: Context) -> Result:
    index, term, options = context.snapshot.cached(Index.load), query.pattern, query.options
    assert isinstance(term, Term)
    if len(term.phrases) > 2:
        message = "usage fills one * at a time, as in *処理, 処理* or 景気*回復."
        raise QueryError(message, query.argument_span)
    scope, notes = scope_of(context.snapshot, options), filter_notes(context.snapshot, options)
    usages, every = usual_phrases(
        index, morphology(context.snapshot.words), term, scope, options.limit
    )
    if every > 1:
        notes.append(f"Phrases were chosen from a sample of 1 hit in {every:,}. Counts are exact.")
    if len(usages) == MOST_ROWS != options.limit:
        notes.append(f"usage lists at most {MOST_ROWS:,} phrases.")
    if not usages and not notes:
        if matching.count_hits(index, term, scope):
            notes = ["The pattern occurs, but with no short phrase there. search shows its hits."]
        else:
            notes = why_no_hits(index, term, options)
    rows = [
        {
            "text": text,
            "count": hits,
            "score": round(score, 2),
            "example": example,
            "continuation": continuation,
        }
        for text, hits, score, example, continuation in usages
    ]
    return Result("usage", rows, notes)
