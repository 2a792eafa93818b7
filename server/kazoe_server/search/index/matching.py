"""Patterns to hits: gaps, AND, OR, NOT and NEAR on top of the index's phrases."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise

import numpy as np

from kazoe_query.syntax import Group, Pattern, Phrase, Term, Text, ranges_of, wanted_terms
from kazoe_server.search.index.index import Hits, Index, Scope
from kazoe_server.search.index.layout import LENGTH_BITS
from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled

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
    if literals := _distinct_literals(index, pattern):
        scope = scope.only(qualifying(index, pattern, scope))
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
    if literals := _distinct_literals(index, pattern):
        scope = scope.only(qualifying(index, pattern, scope))
        return reduce(np.add, (index.tally(literal, scope) for literal in literals))
    hits = np.zeros(scope.last - scope.first, np.int32)
    for having in _articles_of_hits(index, pattern, scope):
        np.add.at(hits, having - scope.first, np.int32(1))
    return hits


def find(index: Index, pattern: Pattern, scope: Scope) -> Hits:
    """The wanted terms' hits in the articles that qualify, in result order, each span once.

    A term under NEAR has only its hits in the sentences that qualify.
    """
    if isinstance(pattern, Term):
        return _find_term(index, pattern, scope)
    if pattern.operator == "NEAR":
        return _find_near(index, pattern, scope)
    if not has_near(pattern):
        return find_any(index, wanted_terms(pattern), scope.only(qualifying(index, pattern, scope)))
    flags, found = _flags_and_hits(index, pattern, scope)
    hits = united(found)
    return hits.take(flags[index.articles_at(hits.starts) - scope.first])


def find_any(index: Index, terms: list[Term], scope: Scope) -> Hits:
    return united(_find_term(index, term, scope) for term in terms)


def qualifying(index: Index, pattern: Pattern, scope: Scope) -> Array:
    """A flag for each article of the scope. Those that the scope does not allow may have either."""
    if phrase := single_phrase(pattern):
        return index.mark(phrase, scope)
    if isinstance(pattern, Term) or pattern.operator == "NEAR":
        return _having(index, find(index, pattern, scope), scope)
    if pattern.operator == "NOT":
        return ~qualifying(index, pattern.operands[0], scope)
    if pattern.operator == "OR":
        return reduce(np.logical_or, (qualifying(index, part, scope) for part in pattern.operands))
    for operand in sorted(pattern.operands, key=lambda operand: estimate(index, operand, scope)):
        scope = scope.only(qualifying(index, operand, scope))
    return scope.allowed


def has_near(pattern: Pattern) -> bool:
    """Whether a wanted term stands under NEAR."""
    if isinstance(pattern, Term) or pattern.operator == "NOT":
        return False
    return pattern.operator == "NEAR" or any(map(has_near, pattern.operands))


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


def _distinct_literals(index: Index, pattern: Pattern) -> list[Phrase]:
    """The wanted terms as phrases, if the pattern's hits are theirs and no two share a span."""
    if index.whole_words or has_near(pattern):
        return []
    phrases = list(dict.fromkeys(map(single_phrase, wanted_terms(pattern))))
    plain: list[Phrase] = [p for p in phrases if p and len(p) == 1 and isinstance(p[0], Text)]
    texts = {piece.text for (piece,) in plain if isinstance(piece, Text)}
    return plain if len(texts) == len(phrases) else []


def _find_term(index: Index, term: Term, scope: Scope) -> Hits:
    """A gap runs to the nearest hit of the next phrase in the same sentence."""
    first, *rest = phrases = _phrases(term)
    if not rest:
        return index.find(first, scope)
    rarest = min(phrases, key=lambda phrase: index.estimate(phrase, scope))
    scope = scope.only(index.mark(rarest, scope))
    hits = following = index.find(first, scope)
    for previous, phrase in pairwise(phrases):
        if not len(hits.spans):
            return Hits(hits.spans, np.empty((0, len(ranges_of(term)))))
        if phrase != previous:
            following = index.find(phrase, scope)
        hits = _bridged(index, hits, following)
    return hits


def _bridged(index: Index, hits: Hits, following: Hits) -> Hits:
    nearest = following.starts.searchsorted(hits.ends)
    reached = nearest < len(following.spans)
    hits, following = hits.take(reached), following.take(nearest[reached])
    close = index.sentences_at(hits.ends) == index.sentences_at(following.starts)
    spans = hits.starts << LENGTH_BITS | (following.ends - hits.starts)
    return Hits(spans, np.hstack([hits.values, following.values])).take(close)


def _find_near(index: Index, near: Group, scope: Scope) -> Hits:
    """The operands' hits in the sentences in which each of them has one."""
    for phrase in filter(None, map(single_phrase, near.operands)):
        scope = scope.only(index.mark(phrase, scope))
    found = []
    for operand in sorted(near.operands, key=lambda operand: estimate(index, operand, scope)):
        found.append(find(index, operand, scope))
        scope = scope.only(_having(index, found[-1], scope))
    sentences = [index.sentences_at(hits.starts) for hits in found]
    shared = reduce(lambda some, others: some[places_among(some, others) >= 0], sentences)
    return united(
        hits.take(places_among(own, shared) >= 0)
        for hits, own in zip(found, sentences, strict=True)
    )


def _flags_and_hits(index: Index, pattern: Pattern, scope: Scope) -> tuple[Array, list[Hits]]:
    """`qualifying` and the wanted terms' hits together, so that each NEAR is worked out once."""
    if isinstance(pattern, Term) or not has_near(pattern):
        found = [_find_term(index, term, scope) for term in wanted_terms(pattern)]
        return qualifying(index, pattern, scope), found
    if pattern.operator == "NEAR":
        hits = _find_near(index, pattern, scope)
        return _having(index, hits, scope), [hits]
    parts = [_flags_and_hits(index, operand, scope) for operand in pattern.operands]
    combine = np.logical_or if pattern.operator == "OR" else np.logical_and
    flags = reduce(combine, (own_flags for own_flags, _ in parts))
    return flags, [hits for _, own_hits in parts for hits in own_hits]


def _having(index: Index, hits: Hits, scope: Scope) -> Array:
    flags = np.zeros(scope.last - scope.first, bool)
    flags[index.articles_at(hits.starts) - scope.first] = True
    return flags


@compiled(nogil=True)
def places_among(numbers: Array, others: Array) -> Array:
    """Where each number is among the others, or -1. Both ascend, so one pass finds them all."""
    places, place = np.empty(len(numbers), np.int64), 0
    for at, number in enumerate(numbers):
        while place < len(others) and others[place] < number:
            place += 1
        places[at] = place if place < len(others) and others[place] == number else -1
    return places


def united(found: Iterable[Hits]) -> Hits:
    def unite(one: Hits, other: Hits) -> Hits:
        # The term with more ranges goes first, so that a span found by both keeps its values.
        wide, narrow = sorted((one, other), key=lambda hits: -hits.values.shape[1])
        values = np.full((len(wide.spans) + len(narrow.spans), wide.values.shape[1]), np.nan)
        values[: len(wide.spans)] = wide.values
        values[len(wide.spans) :, : narrow.values.shape[1]] = narrow.values
        spans, firsts = np.unique(np.concatenate([wide.spans, narrow.spans]), return_index=True)
        return Hits(spans, values[firsts])

    return reduce(unite, found)
