"""The chance that two articles are one story. `python -m training.topics` fits its weights.

A view weighs each word of an article by its traits. Two articles are compared under each view, and
the results and the pair's measures go through a logistic model with one hidden layer beside it.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.topics.clustering.evidence import FAINT, FLAG_TRAITS, Evidence
from kazoe_server.topics.features.vectors import as_columns, membership, row_of_entries, unsigned

PATH = Path(__file__).with_name("judge.json")

COSINES = 3
"""The first views give a cosine each. The others are these:"""
ANCHOR, GIST, IDENTITY, PRESENCE = range(COSINES, COSINES + 4)
"""How much a word proves if both have it, whatever else they say; how much of what an article
says it is; how much it matters if the other lacks it, as a typhoon's number does; and, from 0 to 1,
how far the article counts as having it for the last two."""
VIEWS = PRESENCE + 1
DECAY = 0.998
"""The paper's λ, by the day. The labels hold few pairs that are years apart."""
HEAVIEST = 6
"""The logarithm of a weight."""


class Judge(NamedTuple):
    word_exponents: Array
    """A row for each of `WORD_TRAITS`, and a column for each view."""
    flag_exponents: Array
    use_exponents: Array
    view_biases: Array
    lowest: Array
    """Of each input that the fitting saw. Beyond that, the model knows nothing."""
    highest: Array
    direct_weights: Array
    hidden_weights: Array
    hidden_biases: Array
    output_weights: Array
    bias: Array

    def ties(self, evidence: Evidence) -> Array:
        """What each of its pairs adds to the bond between their groups.

        Without the square, the many faint chances between two large stories would add up to a
        bond. The cosine, which owes nothing to the labels, checks the judge on unfamiliar text.
        """
        return np.asarray(self.chances(evidence) ** 2 * evidence.cosines)

    def chances(self, evidence: Evidence) -> Array:
        """For each of its pairs."""
        inputs = np.hstack([_compare(evidence, self._views(evidence)), evidence.measures])
        inputs.clip(self.lowest, self.highest, out=inputs)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        odds = inputs @ self.direct_weights + hidden @ self.output_weights + self.bias
        return np.asarray(expit(odds) * evidence.credit * DECAY**evidence.days_apart)

    def _views(self, evidence: Evidence) -> Array:
        """A row for each compared entry, with its weight under each view."""
        entries = evidence.compared
        logs = evidence.use_traits @ self.use_exponents
        logs += (evidence.word_traits @ self.word_exponents).take(entries.indices, axis=0)
        logs += (FLAG_TRAITS @ self.flag_exponents + self.view_biases).take(entries.data, axis=0)
        views = np.exp(np.minimum(logs, HEAVIEST))
        views[:, PRESENCE] /= 1 + views[:, PRESENCE]
        return np.asarray(views)


def _compare(evidence: Evidence, views: Array) -> Array:
    """A row for each pair: its cosines, its anchors, the lesser and the greater share of a gist
    that the other has, and the lesser and the greater identity that the other lacks."""
    entries, (one, other) = evidence.compared, evidence.pairs
    shared = np.zeros((len(one), ANCHOR + 5), np.float32)
    slots = np.full(entries.shape[1], -1, np.int32)
    _shared(unsigned(entries.indptr), unsigned(entries.indices), views, one, other, slots, shared)
    summing = membership(row_of_entries(entries), entries.shape[0])
    lengths = np.sqrt(summing @ views[:, :COSINES] ** 2 + 1e-4)
    gist, identity = (summing @ views[:, [GIST, IDENTITY]] + 1e-4).T

    cosines = shared[:, :COSINES] / lengths[one] / lengths[other]
    anchors, gist_of_one, gist_of_other, identity_of_one, identity_of_other = shared.T[ANCHOR:]
    told = gist_of_one / gist[one], gist_of_other / gist[other]
    lacked = identity[one] - identity_of_one, identity[other] - identity_of_other
    sums = np.column_stack([anchors, np.minimum(*lacked), np.maximum(*lacked)]).clip(0)
    logs = *np.log(cosines + FAINT).T, *np.log(sums + 0.1).T
    return as_columns([*logs, np.minimum(*told), np.maximum(*told)])


@compiled()
def _shared(
    starts: Array, words: Array, views: Array, one: Array, other: Array, slots: Array, sums: Array
) -> None:
    """Sums over the words that the articles of each pair share. `one` is sorted."""
    for pair in range(len(one)):
        row = one[pair]
        if pair == 0 or row != one[pair - 1]:
            for entry in range(starts[row], starts[row + 1]):
                slots[words[entry]] = entry
        for second in range(starts[other[pair]], starts[other[pair] + 1]):
            first = slots[words[second]]
            if first >= starts[row]:
                for view in range(ANCHOR + 1):
                    sums[pair, view] += views[first, view] * views[second, view]
                sums[pair, ANCHOR + 1] += views[first, GIST] * views[second, PRESENCE]
                sums[pair, ANCHOR + 2] += views[second, GIST] * views[first, PRESENCE]
                sums[pair, ANCHOR + 3] += views[first, IDENTITY] * views[second, PRESENCE]
                sums[pair, ANCHOR + 4] += views[second, IDENTITY] * views[first, PRESENCE]


@cache
def shipped_judge() -> Judge:
    weights = json.loads(PATH.read_text("utf-8"))
    return Judge(**{name: np.array(values, np.float32) for name, values in weights.items()})
