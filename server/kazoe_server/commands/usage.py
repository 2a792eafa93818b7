"""`usage`: the usual phrases after a pattern, before it or in its gap."""

from kazoe_query.commands.entry import TEXT_OPTIONS
from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.rewriting import argument_as_typed, joined, options_as_typed
from kazoe_query.syntax import Query, Term
from kazoe_server.commands.hints import why_no_hits
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.selection import select
from kazoe_server.search.index import matching
from kazoe_server.search.usage.phrases import MOST_ROWS, usual_phrases
from kazoe_server.text.morphology import morphology


def usage(query: Query, context: Context) -> Result:
    term, limit = query.pattern, query.options.limit
    assert isinstance(term, Term)
    if len(term.phrases) > 2:
        message = _("usage fills one * at a time, as in *処理, 処理* or 景気*回復.")
        raise QueryError(message, query.argument_span)
    selection = select(context.snapshot, query.options)
    index, scope, notes = selection.index, selection.scope, selection.notes
    tagger = morphology(context.snapshot.words)
    usages, every, begin_inside_words = usual_phrases(index, tagger, term, scope, limit)
    if every > 1:
        note = _("Phrases were chosen from a sample of 1 hit in {every:,}. Counts are exact.")
        notes.append(note.format(every=every))
    if len(usages) == MOST_ROWS != limit:
        notes.append(_("usage lists at most {most:,} phrases.").format(most=MOST_ROWS))
    if not usages and not notes:
        if matching.count_hits(index, term, scope):
            note = _("The pattern occurs, but with no short phrase there. search shows its hits.")
            notes = [note]
        else:
            notes = why_no_hits(index, term, query.options)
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
    if not begin_inside_words:
        return Result("usage", rows, notes)
    offer = joined(
        "usage",
        f"*{argument_as_typed(query).rstrip('*＊')}",
        options_as_typed(query, *TEXT_OPTIONS),
    )
    note = _("These phrases begin inside a longer word. To see it: {query}")
    return Result("usage", rows, [*notes, note.format(query=offer)], {"offers": [offer]})
