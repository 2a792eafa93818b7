"""The pairs of groups that linking meets in a trial, each with whether it is one story."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from training.topics.trials import PUBLISHED, UNKNOWN, Trial

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.linking import Odds, link, link_stories
from kazoe_server.topics.features.vectors import dots, membership, row_of_entries

EXAMPLES_AN_ARTICLE = 1.6
LARGEST_STAKE = 12
SAME_STORY = 0.4
"""Two groups are one story if this share of the pairs of their articles are."""


class Examples(NamedTuple):
    # A row for each pair of groups.
    measures: Array
    is_same: Array
    weight: Array
    larger: Array
    smaller: Array
    # A row for each word of each group.
    group: Array
    traits: Array
    """`USE_TRAITS`, then `WORD_TRAITS`."""
    # A row for each word that a pair shares.
    pair: Array
    in_larger: Array
    """The word's row among those of the groups."""
    in_smaller: Array


class _Round(NamedTuple):
    group: Array
    larger: Array
    smaller: Array
    is_same: Array
    stake: Array
    """About how many articles' scores the decision moves."""
    interest: Array
    """Low for a pair that is plainly two stories."""


def gather_examples(trial: Trial, odds_of: Odds) -> Examples:
    """A sample in which the pairs that matter are likelier, weighted to make up for that."""
    rounds = _link_and_record(trial, odds_of)
    wanted = EXAMPLES_AN_ARTICLE * np.count_nonzero(trial.story >= 0)
    scale = wanted / sum(each.stake @ each.interest for each in rounds)
    importance = 1 if trial.variant == PUBLISHED else 0.5
    random, parts = np.random.default_rng(0), []
    for each in rounds:
        chance = np.minimum(each.stake * each.interest * scale, 1)
        if len(drawn := np.flatnonzero(random.random(len(chance)) < chance)):
            weight = importance * each.stake[drawn] / chance[drawn]
            parts.append(_examples(trial, each, drawn, weight))
    return join_examples(parts)


def join_examples(parts: list[Examples]) -> Examples:
    shifted, pairs, groups, words = [], 0, 0, 0
    for part in parts:
        shifted.append(
            part._replace(
                larger=part.larger + groups,
                smaller=part.smaller + groups,
                group=part.group + groups,
                pair=part.pair + pairs,
                in_larger=part.in_larger + words,
                in_smaller=part.in_smaller + words,
            )
        )
        pairs, words = pairs + len(part.weight), words + len(part.group)
        groups += max(part.larger.max(), part.smaller.max()) + 1
    return Examples._make(map(np.concatenate, zip(*shifted, strict=True)))


def _link_and_record(trial: Trial, odds_of: Odds) -> list[_Round]:
    """Links as the judge would, and then on as the labels say, to meet the merges it missed."""
    total, rounds = len(trial.story), []
    stories = membership(trial.story, trial.story.max() + 1, trial.story >= 0).T
    met: set[tuple[int, ...]] = set()

    def record(group: Array, larger: Array, smaller: Array) -> tuple[Array, Array]:
        odds, size = odds_of(group, larger, smaller), np.bincount(group, minlength=total)
        told = csr_array(membership(group, total) @ stories)
        known = np.bincount(group, trial.story != UNKNOWN, total)
        pairs, labelled = known[larger] * known[smaller], told.sum(axis=1)
        is_same = dots(told, larger, told, smaller) > SAME_STORY * pairs
        # A pair is met again whenever its larger group grows, but is much the same example.
        growth = (2 * np.log(size[larger])).astype(int)
        keys = list(map(tuple, np.column_stack([larger, smaller, growth, size[smaller]]).tolist()))
        is_new = np.array([key not in met for key in keys])
        met.update(keys)
        usable = is_new & (pairs > 0) & (labelled[larger] + labelled[smaller] > 0)
        stake = np.minimum(2 / (1 / size[larger] + 1 / size[smaller]), LARGEST_STAKE)
        interest = np.select([is_same | (odds > -2), odds > -4], [1, 0.3], 0.05)
        columns = larger, smaller, is_same, stake, interest
        rounds.append(_Round(group, *(column[usable] for column in columns)))
        return odds, is_same

    def as_labelled(group: Array, larger: Array, smaller: Array) -> Array:
        odds, is_same = record(group, larger, smaller)
        return np.where(is_same, np.logaddexp(odds, 0), -1)

    evidence = trial.evidence
    group = link_stories(lambda *pairs: record(*pairs)[0], evidence, np.arange(total))
    one, other = np.hstack([evidence.pairs, evidence.pairs_of_groups(group)])
    link(as_labelled, group, (one, other))
    return rounds


def _examples(trial: Trial, met: _Round, drawn: Array, weight: Array) -> Examples:
    compared = trial.evidence.compare(met.group, met.larger[drawn], met.smaller[drawn])
    words = compared.tallies.articles
    layout = words.indices, words.indptr
    numbered = csr_array((np.arange(1, words.nnz + 1), *layout), words.shape, copy=True)
    present = csr_array((np.ones(words.nnz, int), *layout), words.shape, copy=True)
    in_larger = numbered[compared.larger].multiply(present[compared.smaller]).sorted_indices()
    in_smaller = present[compared.larger].multiply(numbered[compared.smaller]).sorted_indices()
    return Examples(
        measures=compared.measures,
        is_same=met.is_same[drawn],
        weight=weight,
        larger=compared.larger,
        smaller=compared.smaller,
        group=row_of_entries(words),
        traits=np.hstack([compared.tallies.traits().T, trial.evidence.word_traits[words.indices]]),
        pair=row_of_entries(in_larger),
        in_larger=in_larger.data - 1,
        in_smaller=in_smaller.data - 1,
    )
