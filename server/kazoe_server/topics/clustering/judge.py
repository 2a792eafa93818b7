"""The odds that two groups of articles are one story. `python -m training.topics` fits them.

A view weighs a group's words by their traits, and gives one cosine. One view has learned to look at
names in titles, another at how much of the whole wording is shared. The cosines and the other
measures go through a logistic model with one hidden layer beside it.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.evidence import FAINT, Comparison
from kazoe_server.topics.features.vectors import dots, lengths, with_values

PATH = Path(__file__).with_name("judge.json")


class Judge(NamedTuple):
    use_exponents: Array
    """A row for each view, and a column for each of `USE_TRAITS`."""
    word_exponents: Array
    """The same for `WORD_TRAITS`."""
    lowest: Array
    """Of each input that the fitting saw. Beyond that, the model knows nothing."""
    highest: Array
    direct_weights: Array
    hidden_weights: Array
    hidden_biases: Array
    output_weights: Array
    bias: Array

    def word_factors(self, word_traits: Array) -> Array:
        """For each view and word, the part of its log weight that no group changes."""
        return np.asarray(self.word_exponents @ word_traits.T)

    def inputs(self, comparison: Comparison, word_factors: Array) -> Array:
        tallies, larger, smaller = comparison.tallies, comparison.larger, comparison.smaller
        cosines = []
        for use, word in zip(self.use_exponents @ tallies.traits(), word_factors, strict=True):
            view = with_values(tallies.articles, np.exp(use + word[tallies.articles.indices]))
            length = lengths(view)
            cosines.append(dots(view, larger, view, smaller) / length[larger] / length[smaller])
        return model_inputs(cosines, comparison.measures)

    def log_odds(self, inputs: Array) -> Array:
        inputs = inputs.clip(self.lowest, self.highest)
        hidden = np.maximum(inputs @ self.hidden_weights + self.hidden_biases, 0)
        return np.asarray(inputs @ self.direct_weights + hidden @ self.output_weights + self.bias)


def model_inputs(cosines: list[Array], measures: Array) -> Array:
    """A row for each pair. A cosine's logarithm tells low ones apart, and its square high ones."""
    table = np.column_stack(cosines)
    return np.hstack([np.log(table + FAINT), table**2, measures], dtype=np.float32)


@cache
def shipped_judge() -> Judge:
    weights = json.loads(PATH.read_text("utf-8"))
    return Judge(**{name: np.array(values, np.float32) for name, values in weights.items()})
