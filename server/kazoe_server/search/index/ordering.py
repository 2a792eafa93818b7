"""The orders that hits can come in. Ties keep result order."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from kazoe_query.syntax import Pattern, ranges_of, wanted_terms
from kazoe_server.search.index.index import FIELDS, Hits, Index, Scope
from kazoe_server.search.index.layout import KEY_SYMBOLS, UNDATED
from kazoe_server.search.index.matching import FIRST_WINDOW_HITS, count, find, tally, windows
from kazoe_server.search.index.positions import keys_at
from kazoe_server.search.index.scan import ANY_FIELD
from kazoe_server.store.arrays import Array

SORTED_CONTEXT = 16
TITLE_WEIGHT = 3
SATURATION, LENGTH_EFFECT = 1.2, 0.75  # BM25's usual k1 and b
_CONTEXT_STEPS = {"right": 1, "left": -1}


def order_of(pattern: Pattern, sort: str | None) -> str:
    """The order that was asked for, else "closest" for `[~1000]`, else "date"."""
    return sort or ("date" if _target(pattern) is None else "closest")


def ordered_hits(index: Index, pattern: Pattern, scope: Scope, order: str) -> Iterator[Hits]:
    if order == "date":
        yield from (find(index, pattern, window) for window in windows(index, pattern, scope))
    elif order == "oldest":
        yield from _oldest_first(index, pattern, scope)
    elif order in _CONTEXT_STEPS:
        yield from _by_context(index, find(index, pattern, scope), _CONTEXT_STEPS[order])
    else:
        hits = find(index, pattern, scope)
        yield hits.take(_sort_key(index, pattern, scope, hits, order).argsort(kind="stable"))


def _oldest_first(index: Index, pattern: Pattern, scope: Scope) -> Iterator[Hits]:
    sizes = (window.last - window.first for window in windows(index, pattern, scope))
    dated, undated = split_at_undated(index, scope)
    for window in windows_from_oldest(index, dated, sizes):
        hits = find(index, pattern, window)
        yield hits.take(by_time(index, index.articles_at(hits.starts)))
    yield from ordered_hits(index, pattern, undated, "date")


def split_at_undated(index: Index, scope: Scope) -> tuple[Scope, Scope]:
    """The scope's dated articles, and the others."""
    edge = min(max(index.newer_than(UNDATED), scope.first), scope.last)
    return scope.between(scope.first, edge), scope.between(edge, scope.last)


def windows_from_oldest(index: Index, dated: Scope, sizes: Iterable[int]) -> Iterator[Scope]:
    """Stretches of about so many articles from the scope's far end, each widened to whole days."""
    last = dated.last
    for size in sizes:
        if last == dated.first:
            return
        newest_day = index.days[max(last - size, dated.first)]
        first = max(index.newer_than(newest_day), dated.first)
        yield dated.between(first, last)
        last = first


def by_time(index: Index, articles: Array) -> Array:
    """The order that puts articles oldest first: by day, then by time, then as they are."""
    return np.lexsort((index.minutes[articles], index.days[articles]))


def _sort_key(index: Index, pattern: Pattern, scope: Scope, hits: Hits, order: str) -> Array:
    if order == "relevance":
        return -_relevance(index, pattern, scope, index.articles_at(hits.starts))
    if order == "closest" and (near := _target(pattern)):
        return np.abs(hits.values[:, near[0]] - near[1])
    return hits.values[:, 0] * (-1 if order == "largest" else 1)


def _target(pattern: Pattern) -> tuple[int, float] | None:
    """The column and value of the first `[~1000]`."""
    for term in wanted_terms(pattern):
        for column, piece in enumerate(ranges_of(term)):
            if piece.target is not None:
                return column, piece.target
    return None


def _by_context(index: Index, hits: Hits, step: int, skipped: int = 0) -> Iterator[Hits]:
    """By the text after (1) or before (-1) hits that are alike in so many symbols there.

    The hits with the smallest keys are set apart first, so that a first page sorts only those.
    """
    if skipped == SORTED_CONTEXT:
        yield hits
        return
    edges = hits.ends if step == 1 else hits.starts - 1
    keys, wanted = keys_at(index.table, edges, step, skipped), FIRST_WINDOW_HITS
    while len(keys) > wanted:
        pivot = np.partition(keys, wanted)[wanted]
        yield _sorted_by_context(index, hits.take(keys < pivot), step)
        yield from _by_context(index, hits.take(keys == pivot), step, skipped + KEY_SYMBOLS)
        hits, keys, wanted = hits.take(keys > pivot), keys[keys > pivot], wanted * 8
    yield _sorted_by_context(index, hits, step)


def _sorted_by_context(index: Index, hits: Hits, step: int) -> Hits:
    edges = hits.ends if step == 1 else hits.starts - 1
    keys = [keys_at(index.table, edges, step, at) for at in range(0, SORTED_CONTEXT, KEY_SYMBOLS)]
    return hits.take(np.lexsort(keys[::-1]))


def _relevance(index: Index, pattern: Pattern, scope: Scope, articles: Array) -> Array:
    """BM25 of some articles of the scope, with a hit in the title counting as several."""
    relative_lengths = index.lengths[articles] * index.articles / max(index.characters, 1)
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relative_lengths)
    scores, titles = np.zeros(len(articles)), scope._replace(field=FIELDS.index("title"))
    for term in wanted_terms(pattern):
        hits = tally(index, term, scope)[articles - scope.first]
        if scope.field == ANY_FIELD:
            hits += (TITLE_WEIGHT - 1) * tally(index, term, titles)[articles - scope.first]
        having = count(index, term, scope)[1]
        rarity = math.log(1 + (scope.last - scope.first - having + 0.5) / (having + 0.5))
        scores += rarity * hits / (hits + damping)
    return scores
