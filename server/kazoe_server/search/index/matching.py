"""Patterns to hits: gaps, AND, OR, NOT and NEAR on top of the index's phrases."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from kazoe_query.syntax import Pattern, Phrase, Term, Text, wanted_terms
from kazoe_server.search.index.index import Hits, Index, Scope
from kazoe_server.search.index.scan import LENGTH_BITS
from kazoe_server.store.arrays import Array

FIRST_WINDOW_HITS = 200
MAX_WINDOW_HITS = 500_000


def single_phrase(pattern: Pattern) -> Phrase | None:
    """The pattern as one phrase, if it has no operator and no gap inside."""
    if isinstance(pattern, Term) and len(phrases := _phrases(pattern)) == 1:
        return phrases[0]
    return None


def estimate(index: Index, pattern: Pattern, scope: Scope) -> int:
    """Roughly how many hits there are, without looking at any."""
    if isinstance(pattern, Term):
        return min(index.estimate(phrase, scope)[0] for phrase in _phrases(pattern))
    if pattern.operator == "NOT":
        return index.characters
    estimates = [estimate(index, operand, scope) for operand in pattern.operands]
    return sum(estimates) if pattern.operator == "OR" else min(estimates) * len(estimates)


def count(index: Index, pattern: Pattern, scope: Scope) -> tuple[int, int]:
    """Hits and articles."""
    if phrase := single_phrase(pattern):
        return index.count(phrase, scope)
    if literals := _distinct_literals(wanted_terms(pattern)):
        scope = scope.only(_qualifying(index, pattern, scope))
        hits = sum(index.count_hits(literal, scope) for literal in literals)
        return hits, int(np.count_nonzero(scope.allowed))
    hits = articles = 0
    for having in _articles_of_hits(index, pattern, scope):
        hits += len(having)
        articles += int(np.count_nonzero(np.diff(having, prepend=-1)))
    return hits, articles


def count_hits(index: Index, pattern: Pattern, scope: Scope) -> int:
    phrase = single_phrase(pattern)
    return index.count_hits(phrase, scope) if phrase else count(index, pattern, scope)[0]


def tally(index: Index, pattern: Pattern, scope: Scope) -> Array:
    """The number of hits in each article of the scope."""
    if phrase := single_phrase(pattern):
        return index.tally(phrase, scope)
    if literals := _distinct_literals(wanted_terms(pattern)):
        scope = scope.only(_qualifying(index, pattern, scope))
        return reduce(np.add, (index.tally(literal, scope) for literal in literals))
    hits = np.zeros(scope.last - scope.first, np.int64)
    for having in _articles_of_hits(index, pattern, scope):
        np.add.at(hits, having - scope.first, 1)
    return hits


def find(index: Index, pattern: Pattern, scope: Scope) -> Hits:
    """The wanted terms' hits in the articles that qualify, in result order, each span once."""
    if isinstance(pattern, Term):
        return _find_term(index, pattern, scope)
    scope = scope.only(_qualifying(index, pattern, scope))
    return find_any(index, wanted_terms(pattern), scope)


def find_any(index: Index, terms: list[Term], scope: Scope) -> Hits:
    united = _find_term(index, terms[0], scope)
    for term in terms[1:]:
        # The term with more ranges goes first, so that a span found by both keeps its values.
        wide, narrow = sorted(
            (united, _find_term(index, term, scope)), key=lambda hits: -hits.values.shape[1]
        )
        values = np.full((len(wide.spans) + len(narrow.spans), wide.values.shape[1]), np.nan)
        values[: len(wide.spans)] = wide.values
        values[len(wide.spans) :, : narrow.values.shape[1]] = narrow.values
        spans, firsts = np.unique(np.concatenate([wide.spans, narrow.spans]), return_index=True)
        united = Hits(spans, values[firsts])
    return united


def windows(
    index: Index, pattern: Pattern, scope: Scope, hits: int = FIRST_WINDOW_HITS
) -> Iterator[Scope]:
    """The scope in stretches that hold about so many hits, then ever more.

    The first page costs little however frequent the pattern is, and memory stays bounded.
    """
    articles_a_hit = (scope.last - scope.first) / max(estimate(index, pattern, scope), 1)
    first = scope.first
    while first < scope.last:
        last = min(first + int(hits * articles_a_hit) + 1, scope.last)
        yield scope.between(first, last)
        first, hits = last, min(hits * 8, MAX_WINDOW_HITS)


def _articles_of_hits(index: Index, pattern: Pattern, scope: Scope) -> Iterator[Array]:
    for window in windows(index, pattern, scope, MAX_WINDOW_HITS):
        yield index.articles_at(find(index, pattern, window).starts)


def _phrases(term: Term) -> list[Phrase]:
    return [phrase for phrase in term.phrases if phrase]


def _distinct_literals(terms: list[Term]) -> list[Phrase]:
    """The terms as phrases if no two of them can match the same span, else none."""
    phrases = list(dict.fromkeys(map(single_phrase, terms)))
    plain: list[Phrase] = [p for p in phrases if p and len(p) == 1 and isinstance(p[0], Text)]
    texts = {piece.text for (piece,) in plain if isinstance(piece, Text)}
    return plain if len(texts) == len(phrases) else []


def _find_term(index: Index, term: Term, scope: Scope) -> Hits:
    """A gap runs to the nearest hit of the next phrase in the same sentence."""
    first, *rest = phrases = _phrases(term)
    if rest:
        rarest = min(phrases, key=lambda phrase: index.estimate(phrase, scope))
        scope = scope.only(index.mark(rarest, scope))
    hits = index.find(first, scope)
    for phrase in rest:
        following = index.find(phrase, scope)
        nearest = following.starts.searchsorted(hits.ends)
        reached = nearest < len(following.spans)
        hits, following = hits.take(reached), following.take(nearest[reached])
        close = index.sentences_at(hits.ends) == index.sentences_at(following.starts)
        spans = hits.starts << LENGTH_BITS | (following.ends - hits.starts)
        hits = Hits(spans, np.hstack([hits.values, following.values])).take(close)
    return hits


def _qualifying(index: Index, pattern: Pattern, scope: Scope) -> Array:
    """A flag for each article of the scope. Those that the scope does not allow may have either."""
    if phrase := single_phrase(pattern):
        return index.mark(phrase, scope)
    if isinstance(pattern, Term) or pattern.operator == "NEAR":
        flags = np.zeros(scope.last - scope.first, bool)
        flags[index.articles_at(_sentences(index, pattern, scope)[1]) - scope.first] = True
        return flags
    if pattern.operator == "NOT":
        return ~_qualifying(index, pattern.operands[0], scope)
    if pattern.operator == "OR":
        return reduce(np.logical_or, (_qualifying(index, part, scope) for part in pattern.operands))
    for operand in sorted(pattern.operands, key=lambda operand: estimate(index, operand, scope)):
        scope = scope.only(_qualifying(index, operand, scope))
    return scope.allowed


def _sentences(index: Index, pattern: Pattern, scope: Scope) -> tuple[Array, Array]:
    """The sentences in which a pattern holds, and a position in each."""
    if isinstance(pattern, Term) or pattern.operator != "NEAR":
        starts = find(index, pattern, scope).starts
        sentences, firsts = np.unique(index.sentences_at(starts), return_index=True)
        return sentences, starts[firsts]
    scope = scope.only(_qualifying(index, pattern._replace(operator="AND"), scope))
    sentences, positions = _sentences(index, pattern.operands[0], scope)
    for operand in pattern.operands[1:]:
        shared = np.isin(sentences, _sentences(index, operand, scope)[0])
        sentences, positions = sentences[shared], positions[shared]
    return sentences, positions
