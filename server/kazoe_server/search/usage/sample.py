"""The hits that usage phrases are drawn from, each with the text that it adds and a weight."""

from typing import NamedTuple

import numpy as np

from kazoe_query.syntax import Phrase
from kazoe_server.search.index.contexts import (
    END,
    LEFT,
    RIGHT,
    Contexts,
    prefix_hashes,
    read_contexts,
)
from kazoe_server.search.index.index import Hits, Index, Scope
from kazoe_server.search.usage.boundaries import LOOKAHEAD
from kazoe_server.search.usage.trie import LONGEST, sorted_order
from kazoe_server.store.arrays import Array

WIDTH = LONGEST + LOOKAHEAD
COPIED = 12
"""Hits of one outlet with this many tokens alike around them are copies of one text."""
GAP_CANDIDATES = 4
"""Only some hits have the other phrase nearby, so a gap looks at this many times the sample."""


class Sample(NamedTuple):
    """A row a hit, in the order of the contexts."""

    side: int
    starts: Array
    ends: Array
    """Of the pattern's match; with a gap, of both phrases and what is between them."""
    edges: Array
    """Where the added text begins, reading away from the pattern."""
    values: Array
    """Of the pattern's own ranges."""
    contexts: Contexts
    sources: Array
    weights: Array
    every: int


def sample_beside(index: Index, phrase: Phrase, side: int, scope: Scope, size: int) -> Sample:
    hits, every = index.sample(phrase, scope, size)
    edges = hits.ends if side == RIGHT else hits.starts
    contexts = read_contexts(index, edges, side, WIDTH)
    return _weighed(index, side, hits, edges, contexts, every)


def sample_between(index: Index, before: Phrase, after: Phrase, scope: Scope, size: int) -> Sample:
    """The short gaps. Each context stops where `after` begins."""
    before_is_rarer = index.estimate(before, scope)[0] <= index.estimate(after, scope)[0]
    rarer, other = (before, after) if before_is_rarer else (after, before)
    few, every = index.sample(rarer, scope, size * GAP_CANDIDATES)
    allowed = np.zeros(scope.last - scope.first, bool)
    allowed[index.articles_at(few.starts) - scope.first] = True
    many = index.find(other, scope._replace(allowed=allowed))
    lefts, rights = (few, many) if before_is_rarer else (many, few)

    nearest = rights.starts.searchsorted(lefts.ends)
    gaps = np.append(rights.starts, np.iinfo(np.int64).max)[nearest] - lefts.ends
    near = np.flatnonzero(gaps <= 2 * LONGEST)
    contexts = read_contexts(index, lefts.ends[near], RIGHT, WIDTH)
    contexts.tokens[contexts.reach[:, 1:] > gaps[near, None]] = END
    lengths = np.count_nonzero(contexts.tokens[:, :LONGEST], axis=1)
    filled = contexts.reach[np.arange(len(near)), lengths] == gaps[near]
    lefts, rights = lefts.take(near[filled]), rights.take(nearest[near[filled]])
    hits = Hits(lefts.spans + rights.ends - lefts.ends, np.hstack([lefts.values, rights.values]))
    return _weighed(index, RIGHT, hits, lefts.ends, contexts.take(filled), every)


def _weighed(
    index: Index, side: int, hits: Hits, edges: Array, contexts: Contexts, every: int
) -> Sample:
    """Copies of one text share a weight that grows as the logarithm of their number."""
    starts, ends = hits.starts, hits.ends
    sources = index.sources[index.articles_at(starts)]
    added = contexts.tokens[:, :COPIED]
    behind = read_contexts(index, ends if side == LEFT else starts, -side, COPIED).tokens
    surroundings = np.where(added == END, behind[:, ::-1], added)
    texts = prefix_hashes(surroundings, RIGHT)[:, -1] + sources.astype(np.uint64)
    _, text_of, copies = np.unique(texts, return_inverse=True, return_counts=True)
    weights = ((1 + np.log(copies) / 2) / copies)[text_of]
    order = sorted_order(contexts.tokens)
    return Sample(
        side=side,
        starts=starts[order],
        ends=ends[order],
        edges=edges[order],
        values=hits.values[order],
        contexts=contexts.take(order),
        sources=sources[order],
        weights=weights[order],
        every=every,
    )
