"""The learned weights: a linear scorer for each stage of extraction, and trees for queries."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array

WEIGHTS = Path(__file__).with_name("weights.npz")
TREE_DEPTH = 5


class Scorer(dict[str, float]):
    """The weight of each feature."""

    def score(self, features: Iterable[str]) -> float:
        return sum(map(self.get, features, repeat(0.0)))

    def probability(self, features: Iterable[str]) -> float:
        return 0.5 + 0.5 * math.tanh(self.score(features) / 2)

    def shares(self, candidates: Iterable[Iterable[str]]) -> list[float]:
        """The probability of each candidate, where one of them is right."""
        scores = list(map(self.score, candidates))
        best = max(scores)
        odds = [math.exp(score - best) for score in scores]
        total = sum(odds)
        return [one / total for one in odds]


class Forest(NamedTuple):
    """Boosted trees as arrays over all their nodes. A leaf leads to itself."""

    roots: Array
    columns: Array
    thresholds: Array
    children: Array
    values: Array

    def probabilities(self, table: Array) -> Array:
        rows = np.arange(len(table))[:, None]
        nodes = np.tile(self.roots, (len(table), 1))
        for _ in range(TREE_DEPTH):
            higher = table[rows, self.columns[nodes]] > self.thresholds[nodes]
            nodes = self.children[nodes, higher.astype(np.intp)]
        probabilities: Array = 0.5 + 0.5 * np.tanh(self.values[nodes].sum(axis=1) / 2)
        return probabilities


def save_model(scorers: Mapping[str, Scorer], forest: Forest, path: Path) -> None:
    arrays = forest._asdict()
    for stage, scorer in scorers.items():
        arrays[f"{stage}.features"] = np.frombuffer("\0".join(scorer).encode(), np.uint8)
        arrays[f"{stage}.weights"] = np.array(list(scorer.values()), np.float16)
    np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def shipped(stage: str) -> Scorer:
    with np.load(WEIGHTS) as arrays:
        features = arrays[f"{stage}.features"].tobytes().decode().split("\0")
        return Scorer(zip(features, arrays[f"{stage}.weights"].tolist(), strict=True))


@cache
def shipped_forest() -> Forest:
    with np.load(WEIGHTS) as arrays:
        return Forest._make(arrays[field] for field in Forest._fields)


def band(value: float, edges: Sequence[float]) -> int:
    """Which of the ranges between `edges` a value falls into, to make a feature of it."""
    return bisect_right(edges, value)
