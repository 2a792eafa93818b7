"""Measures of how typical a term is of some articles, and of how closely it goes with a pattern."""

import numpy as np

from kazoe_server.store.arrays import Array


def log_likelihood(inside: Array, outside: Array) -> Array:
    """Dunning's G² of each term's counts in two sets; negative where it is rarer inside.

    Rayson and Garside's keyness, but on the number of articles that have a term, so that one
    article cannot make a keyword. A set's size is the sum of its counts, which allows for length.
    """
    inside, outside = inside.astype(float), outside.astype(float)
    size, other_size = inside.sum(), outside.sum()
    both, total = inside + outside, size + other_size
    cells = _entropy(inside, outside, size - inside, other_size - outside)
    margins = _entropy(both, total - both) + _entropy(size, other_size)
    squared: Array = 2 * (cells - margins + _entropy(total)).clip(0)
    return np.where(inside * other_size > outside * size, squared, -squared)


def log_dice(shared: Array, term_articles: Array, pattern_articles: int) -> Array:
    """Rychlý's logDice: 14 for two that always go together, and one less for each halving."""
    scores: Array = 14 + np.log2(2 * shared.clip(1e-9) / (term_articles + pattern_articles))
    return scores


def _entropy(*counts: Array) -> Array:
    """The sum of n log n."""
    return np.asarray(sum(each * np.log(np.maximum(each, 1)) for each in counts))
