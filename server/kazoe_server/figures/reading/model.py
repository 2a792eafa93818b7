"""The trained stages of reading, loaded from their files."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.networks import open_network
from kazoe_server.figures.reading.inputs import Inputs
from kazoe_server.figures.vocabulary import WEIGHTS, TermVocabulary
from kazoe_server.store.arrays import Array

NETWORK = "reader.onnx"
_LINEAR = "linear.npz"


class Outputs(NamedTuple):
    """A row a figure. training/figures/network.py defines them."""

    parts: Array
    occurrences: Array
    times: Array
    kinds: Array
    flags: Array
    implied: Array
    implied_terms: Array


class ReadingModel:
    def __init__(self, folder: Path) -> None:
        self.vocabulary = TermVocabulary.load(folder)
        with np.load(folder / _LINEAR) as arrays:
            features, weights = arrays["features"].tolist(), arrays["screening"].tolist()
            self.screening: dict[str, float] = dict(zip(features, weights, strict=True))
            self.svm = arrays["svm"].astype(np.float32)
        self._network = open_network(folder / NETWORK)

    def run(self, inputs: Inputs) -> Outputs:
        return Outputs(*self._network.run(None, inputs._asdict()))


@cache
def reading_model(folder: Path = WEIGHTS) -> ReadingModel:
    return ReadingModel(folder)


def save_linear(folder: Path, screening: Mapping[str, float], svm: Array) -> None:
    np.savez_compressed(
        folder / _LINEAR,
        features=list(screening),
        screening=np.array(list(screening.values()), np.float16),
        svm=svm.astype(np.float16),
    )
