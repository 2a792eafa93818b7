"""A network with one hidden layer, from a candidate's evidence to its score.

`python -m training.synonyms` fits it, and writes `ranker.npz`.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.search.synonyms.evidence import Measures
from kazoe_server.store.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("ranker.npz")


class Ranker(NamedTuple):
    names: Array
    """Of the evidence, one for each row of `hidden_weights`."""
    hidden_weights: Array
    hidden_biases: Array
    output_weights: Array
    output_bias: Array

    def logits(self, evidence: Measures) -> Array:
        figures = np.column_stack([evidence[name] for name in self.names])
        hidden = np.maximum(figures @ self.hidden_weights + self.hidden_biases, 0)
        return np.asarray(hidden @ self.output_weights + self.output_bias)


@cache
def shipped_ranker() -> Ranker:
    with np.load(WEIGHTS_FILE) as arrays:
        return Ranker(**arrays)
