"""`synonyms`: terms that stand in the same contexts."""

from itertools import islice

from kazoe_query.errors import QueryError
from kazoe_query.language import _, ngettext
from kazoe_query.syntax import Query, Term
from kazoe_server.commands.hints import why_no_hits
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.selection import select
from kazoe_server.search.synonyms.ranking import SynonymSearch
from kazoe_server.search.synonyms.thesaurus import shipped_thesaurus
from kazoe_server.search.synonyms.vectors import shipped_vectors
from kazoe_server.text.morphology import morphology

LONGEST_TERM = 100
FEW_HITS = 10


def synonyms(query: Query, context: Context) -> Result:
    term, options = query.pattern, query.options
    assert isinstance(term, Term)
    if len(term.phrases) > 1:
        message = _("synonyms takes a term without *. To see what fills a gap, use usage.")
        raise QueryError(message, query.argument_span)
    if len(query.argument) > LONGEST_TERM:
        message = _("synonyms takes a term of at most {most} characters.")
        raise QueryError(message.format(most=LONGEST_TERM), query.argument_span, code="limit")
    selection = select(context.snapshot, options)
    index, scope, notes = selection.index, selection.scope, selection.notes
    hits = index.count_hits(term.phrases[0], scope)
    if not hits:
        return Result("synonyms", (), notes or why_no_hits(index, term, options))

    tagger = morphology(context.snapshot.words)
    vectors, thesaurus = shipped_vectors(), shipped_thesaurus()
    comparison = SynonymSearch(index, tagger, vectors, thesaurus, term.phrases[0], scope)
    best = islice(comparison.synonyms(), options.limit)
    rows = [
        {"term": text, "score": round(score, 3), "contexts": contexts, "opposite": is_opposite}
        for text, score, contexts, is_opposite in sorted(best, key=lambda one: one.is_opposite)
    ]
    if not rows and options.limit != 0:
        notes.append(_("No other term stands in this one's contexts."))
    elif hits < FEW_HITS:
        note = ngettext(
            "The term has only {hits} hit, so these are weak guesses.",
            "The term has only {hits} hits, so these are weak guesses.",
            hits,
        )
        notes.append(note.format(hits=hits))
    elif comparison.sampled:
        notes.append(_("Frequent terms were compared by a sample of their hits."))
    return Result("synonyms", rows, notes)
