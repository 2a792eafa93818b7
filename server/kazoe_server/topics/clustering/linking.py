"""Clusters into topics (section 3.3): the two groups likeliest to be one story merge, repeatedly.

The paper links every two clusters that are similar enough, so one stray link joins two stories for
good. Here a merged group is compared anew as a whole. Merges that do not depend on each other are
made at the same time, a round at a time.
"""

from collections.abc import Callable

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.judge import Judge
from kazoe_server.topics.features.vectors import best_of, distinct, number_by_first

Odds = Callable[[Array, Array, Array], Array]
"""From each article's group and pairs of groups, the log-odds that a pair is one story."""

ROUNDS = 50
HOPELESS = -1.5
"""Log-odds at which a pair is not looked at again in this pass."""
SHARED_NAME_ODDS = 2
"""Set, since the labels hold too few large affairs to fit it."""
DWARFED = 4
"""A group this many times smaller than another hardly changes it, so several may join at once."""


def link_stories(
    odds_of: Odds, evidence: Evidence, group: Array, open_articles: Array | None = None
) -> Array:
    """Link groups first by their articles' neighbours, and then by their own.

    With `open_articles`, only the groups that hold one of them look for others.
    """
    is_open = np.ones(len(group), bool) if open_articles is None else open_articles
    group = link(odds_of, group, touching(evidence.pairs, is_open))
    open_groups = np.bincount(group, is_open, len(group)) > 0
    return link(odds_of, group, touching(evidence.pairs_of_groups(group), open_groups))


def judging(judge: Judge, evidence: Evidence) -> Odds:
    word_factors = judge.word_factors(evidence.word_traits)

    def odds_of(group: Array, larger: Array, smaller: Array) -> Array:
        comparison = evidence.compare(group, larger, smaller)
        odds = judge.log_odds(judge.inputs(comparison, word_factors))
        odds += SHARED_NAME_ODDS * comparison.shares_name
        return np.where(comparison.is_barred, np.minimum(odds, -1), odds)

    return odds_of


def touching(pairs: tuple[Array, Array], wanted: Array) -> tuple[Array, Array]:
    kept = wanted[pairs[0]] | wanted[pairs[1]]
    return pairs[0][kept], pairs[1][kept]


def link(odds_of: Odds, group: Array, pairs: tuple[Array, Array]) -> Array:
    """Each article's group after merging, numbered as its first article.

    Only groups that hold the two ends of one of `pairs` are compared.
    """
    total = len(group)
    group = number_by_first(group)
    left = right = np.empty(0, int)
    odds = np.empty(0)
    stale = group[pairs[0]], group[pairs[1]]
    for _ in range(ROUNDS):
        size = np.bincount(group, minlength=total)
        larger, smaller = _distinct_pairs(*stale, size)
        if len(larger):
            left, right = np.r_[left, larger], np.r_[right, smaller]
            odds = np.r_[odds, odds_of(group, larger, smaller)]
        good = odds > 0
        if not good.any():
            break
        into = _merges(left[good], right[good], odds[good], size)
        group = into[group]
        changed = np.bincount(into, minlength=total)[into] > 1
        touched, hopeful = changed[left] | changed[right], odds > HOPELESS
        stale = into[left[touched & hopeful]], into[right[touched & hopeful]]
        left, right, odds = (column[~touched & hopeful] for column in (left, right, odds))
    return number_by_first(group)


def _distinct_pairs(one: Array, other: Array, size: Array) -> tuple[Array, Array]:
    """Sorted, with the larger group first."""
    total = len(size)
    rank = size * total + np.arange(total)
    codes = np.where(rank[one] > rank[other], one * total + other, other * total + one)
    return np.divmod(distinct(codes[one != other]), total)


def _merges(larger: Array, smaller: Array, odds: Array, size: Array) -> Array:
    """The group that each group becomes: pairs that are each other's best, and dwarfs."""
    ends = np.column_stack([larger, smaller]).ravel()
    # Copies of one text tie. Broken in order, the ties would let only one pair merge a round.
    jitter = (larger * 7919 + smaller * 104729) % 1009 * 1e-9
    best = best_of(ends, np.repeat(odds + jitter, 2))
    choice = np.full(len(size), -1)
    choice[ends[best]] = best // 2
    pair = np.arange(len(odds))
    chosen, mutual = choice[smaller] == pair, choice[larger] == pair
    dwarf = size[smaller] * DWARFED <= size[larger]
    joins = chosen & (mutual | dwarf)
    joins &= ~np.isin(larger, smaller[joins])
    into = np.arange(len(size))
    into[smaller[joins]] = larger[joins]
    return into
