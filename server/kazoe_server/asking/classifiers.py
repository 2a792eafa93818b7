"""The choices that are learned: each a logistic regression over named features.

`python -m training.asking` fits them, and writes `classifiers.npz`.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array

WEIGHTS_FILE = Path(__file__).with_name("classifiers.npz")


class Classifier:
    def __init__(self, labels: Array, features: Array, weights: Array) -> None:
        """`weights` has a row for each feature and a column for each label."""
        self._labels: list[str] = labels.tolist()
        self._rows = {feature: row for row, feature in enumerate(features.tolist())}
        self._weights = weights.astype(np.float32)

    def chances(self, features: Iterable[str]) -> dict[str, float]:
        """Of each label, the likeliest first."""
        rows = sorted({self._rows[each] for each in features if each in self._rows})
        scores = self._weights[rows].sum(axis=0)
        odds = np.exp(scores - scores.max())
        order = np.argsort(-odds, kind="stable").tolist()
        return {self._labels[column]: float(odds[column] / odds.sum()) for column in order}

    def leaning(self, feature: str, label: str, other: str) -> float:
        """How much one feature favours a label over another, in log odds."""
        if feature not in self._rows:
            return 0.0
        weights = self._weights[self._rows[feature]]
        return float(weights[self._labels.index(label)] - weights[self._labels.index(other)])

    def best(self, features: Iterable[str]) -> str:
        return next(iter(self.chances(features)))


class Classifiers(NamedTuple):
    role: Classifier
    """Of a noun: whether it is wanted, unwanted, or only words the question."""
    link: Classifier
    """Between two subjects: AND, OR, NEAR or a list."""
    wish: Classifier
    """What a question wants: mostly the name of a command."""
    order: Classifier
    turn: Classifier
    """How a line goes on from the last query."""


@cache
def shipped_classifiers() -> Classifiers:
    with np.load(WEIGHTS_FILE) as arrays:
        parts = ("labels", "features", "weights")
        stored = ([arrays[f"{name} {part}"] for part in parts] for name in Classifiers._fields)
        return Classifiers(*(Classifier(*each) for each in stored))
