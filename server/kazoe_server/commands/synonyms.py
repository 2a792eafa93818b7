"""`synonyms`: terms that stand in the same contexts."""

from itertools import islice

from kazoe_query.errors import QueryError
from kazoe_query.syntax import Query, Term
from kazoe_server.commands.hints import filter_notes, why_no_hits
from kazoe_server.commands.result import Context, Result
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.ranking import Comparison
from kazoe_server.text.morphology import morphology

LONGEST_TERM = 100
FEW_HITS = 10


def synonyms(query: Query, context: Context) -> Result:
    index, term, options = context.snapshot.cached(Index.load), query.pattern, query.options
    assert isinstance(term, Term)
    if len(term.phrases) > 1:
        message = "synonyms takes a term without *. To see what fills a gap, use usage."
        raise QueryError(message, query.argument_span)
    if len(query.argument) > LONGEST_TERM:
        message = f"synonyms takes a term of at most {LONGEST_TERM} characters."
        raise QueryError(message, query.argument_span, code="limit")
    scope, notes = scope_of(context.snapshot, options), filter_notes(context.snapshot, options)
    hits = index.count_hits(term.phrases[0], scope)
    if not hits:
        return Result("synonyms", (), notes or why_no_hits(index, term, options))

    comparison = Comparison(index, morphology(context.snapshot.words), term.phrases[0], scope)
    rows = [
        {"term": text, "score": round(score, 3), "contexts": contexts}
        for text, score, contexts in islice(comparison.synonyms(), options.limit)
    ]
    if not rows and options.limit != 0:
        notes.append("No other term stands in this one's contexts.")
    elif hits < FEW_HITS:
        notes.append(f"The term has only {hits} hit{'s' * (hits > 1)}, so these are weak guesses.")
    elif comparison.sampled:
        notes.append("Frequent terms were compared by a sample of their hits.")
    return Result("synonyms", rows, notes)
