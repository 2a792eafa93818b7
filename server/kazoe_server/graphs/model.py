"""The learned weights: one linear scorer for each stage of extraction."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import repeat
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("weights.npz")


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


Model = Mapping[str, Scorer]


def save_model(model: Model, path: Path) -> None:
    arrays = {}
    for stage, scorer in model.items():
        arrays[f"{stage}.features"] = np.frombuffer("\0".join(scorer).encode(), np.uint8)
        arrays[f"{stage}.weights"] = np.array(list(scorer.values()), np.float16)
    np.savez_compressed(path, allow_pickle=False, **arrays)


@cache
def shipped(stage: str) -> Scorer:
    with np.load(WEIGHTS) as arrays:
        features = arrays[f"{stage}.features"].tobytes().decode().split("\0")
        return Scorer(zip(features, arrays[f"{stage}.weights"].tolist(), strict=True))


def band(value: float, edges: Sequence[float]) -> int:
    """Which of the ranges between `edges` a value falls into, to make a feature of it."""
    return bisect_right(edges, value)
