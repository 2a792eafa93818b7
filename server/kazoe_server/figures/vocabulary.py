"""The terms that the models know, each with a vector that lies near those of similar terms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from kazoe_server.store.arrays import Array

WEIGHTS = Path(__file__).with_name("weights")
"""The folder of all that was learned. `python -m training.figures` writes it."""

DIMENSIONS = 64
_FILE = "vocabulary.npz"
STEPS = 127  # a vector's components are stored as bytes


class TermVocabulary:
    """Number 0 stands for every unknown term, and its vector is zero."""

    def __init__(self, terms: Sequence[str], vectors: Array) -> None:
        self.numbers = {term: number for number, term in enumerate(terms)}
        self.vectors = vectors

    def number_of(self, term: str) -> int:
        return self.numbers.get(term, 0)

    def save(self, folder: Path) -> None:
        vectors = np.round(self.vectors * STEPS).astype(np.int8)
        np.savez_compressed(folder / _FILE, terms=list(self.numbers), vectors=vectors)

    @staticmethod
    def load(folder: Path) -> "TermVocabulary":
        with np.load(folder / _FILE) as arrays:
            vectors = arrays["vectors"].astype(np.float32) / STEPS
            return TermVocabulary(arrays["terms"].tolist(), vectors)
