"""`keywords` and `related`: the terms that mark some articles, or a pattern's sentences.

Terms are ranked as whole compounds outside boilerplate. A row's `articles` is then counted in the
index, so that it is exactly what the row's `query` finds.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.rewriting import argument_as_typed, joined, options_as_typed
from kazoe_query.syntax import Phrase, Query, Term
from kazoe_server.commands.advice import advised
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import Selection, select
from kazoe_server.search.filters import articles_in, filters_articles, scope_of
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Scope
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.words.association import Sentences, strongest_links
from kazoe_server.search.words.index import WordIndex
from kazoe_server.search.words.keyness import log_dice, log_likelihood
from kazoe_server.search.words.ranking import Ranked, ranked_terms
from kazoe_server.search.words.terms import Terms

NETWORK_TERMS = 40
NETWORK_SENTENCES = 20_000
_FILTERS = ("since", "until", "today", "source", "where", "in")


def keywords(query: Query, context: Context) -> Result:
    query, snapshot = _in_whole_words(query), context.snapshot
    selection = select(snapshot, query.options)
    if not (query.pattern or filters_articles(query.options)):
        message = _("keywords needs a pattern or a filter that sets some articles apart.")
        latest = selection.index.days[:1]
        month = (iso_day(int(latest[0])) or "")[:7] if len(latest) else ""
        fix = f"{query.text.rstrip()} since:{month}" if month else None
        raise QueryError(message, query.argument_span, fix)
    scope = _having_pattern(query, selection, selection.scope)
    if not len(chosen := articles_in(scope)):
        is_unexplained = not query.pattern and not selection.notes
        notes = [_("No article passes these filters.")] if is_unexplained else []
        return advised(Result("keywords", (), notes), query, selection, [0])

    words, terms = snapshot.cached(WordIndex.load), snapshot.cached(Terms.load)
    inside = terms.in_articles(chosen)
    if query.options.versus:
        since, until = query.options.versus
        period = scope_of(snapshot, query.options._replace(since=since, until=until))
        others = articles_in(_having_pattern(query, selection, period))
        others = np.setdiff1d(others, chosen, assume_unique=True)
        outside, compared = terms.in_articles(others), len(others)
    else:
        outside, compared = terms.articles - inside, words.articles - len(chosen)
    meta = {"articles": len(chosen), "compared": compared, "measure": "log-likelihood"}
    if not compared:
        notes = [_("There are no other articles to compare these with.")]
        return advised(Result("keywords", (), notes, meta), query, selection, [1])

    ranked = ranked_terms(words, terms, inside, log_likelihood(inside, outside), query.pattern)
    rows = _rows(query, ranked, lambda phrase: int(np.count_nonzero(words.mark(phrase, scope))), "")
    return _result("keywords", rows, meta, query, selection)


def related(query: Query, context: Context) -> Result:
    query, snapshot = _in_whole_words(query), context.snapshot
    selection, pattern = select(snapshot, query.options), query.pattern
    assert pattern is not None
    words, terms = snapshot.cached(WordIndex.load), snapshot.cached(Terms.load)
    sentences = Sentences(words, pattern, selection.scope)
    if not sentences.article_count:
        return advised(Result("related", ()), query, selection, [0])

    shared = terms.in_sentences(sentences.articles, sentences.places)
    is_filtered = filters_articles(query.options)
    in_scope = terms.in_articles(articles_in(selection.scope)) if is_filtered else terms.articles
    scores = log_dice(shared, in_scope, sentences.article_count)
    ranked = ranked_terms(words, terms, shared, scores, pattern)
    limit = query.options.limit
    nodes = list(islice(ranked, NETWORK_TERMS if limit is None else min(limit, NETWORK_TERMS)))
    every = (len(sentences.articles) - 1) // NETWORK_SENTENCES + 1
    meta = {
        "articles": sentences.article_count,
        "measure": "logDice",
        "links": _links(terms, sentences, nodes, every),
    }
    rows = _rows(query, chain(nodes, ranked), sentences.articles_with, "NEAR")
    if every > 1:
        message = _("The network's links are from a sample of 1 sentence in {every:,}.")
        selection.notes.append(message.format(every=every))
    return _result("related", rows, meta, query, selection)


def _in_whole_words(query: Query) -> Query:
    return query._replace(options=query.options._replace(whole_words=True))


def _having_pattern(query: Query, selection: Selection, scope: Scope) -> Scope:
    if query.pattern is None:
        return scope
    return scope.only(matching.qualifying(selection.index, query.pattern, scope))


def _links(terms: Terms, sentences: Sentences, nodes: Sequence[Ranked], every: int) -> list[Row]:
    numbers = [node.number for node in nodes]
    shared = terms.shared_sentences(sentences.articles[::every], sentences.places[::every], numbers)
    return [
        {
            "terms": [nodes[one].text, nodes[other].text],
            "sentences": shared.item(one, other),
            "jaccard": round(jaccard, 3),
        }
        for one, other, jaccard in strongest_links(shared)
    ]


def _rows(
    query: Query, ranked: Iterable[Ranked], count: Callable[[Phrase], int], operator: str
) -> Iterator[Row]:
    pattern, filters = argument_as_typed(query), options_as_typed(query, *_FILTERS)
    if query.pattern and not isinstance(query.pattern, Term):
        pattern = f"({pattern})"
    for term in ranked:
        # With `in:`, a term of the other field has no hits to open.
        if articles := count(term.phrase):
            yield {
                "term": term.text,
                "articles": articles,
                "score": round(term.score, 2),
                "query": joined("search", term.word, operator, pattern, "as:word", filters),
            }


def _result(
    kind: str, rows: Iterator[Row], meta: Row, query: Query, selection: Selection
) -> Result:
    first = list(islice(rows, 1))
    notes = (
        [] if first or query.options.limit == 0 else [_("No word stands out in so few articles.")]
    )
    return advised(Result(kind, chain(first, rows), notes, meta), query, selection, [1])
