"""The terms that the networks know, each with its number."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

WEIGHTS = Path(__file__).with_name("weights")
"""The folder of all that was learned. `python -m training.figures` writes it."""

VOCABULARY_FILE = "vocabulary.npz"


class TermVocabulary:
    """Number 0 stands for every unknown term."""

    def __init__(self, terms: Sequence[str]) -> None:
        self.terms = terms
        self.numbers = {term: number for number, term in enumerate(terms)}

    def number_of(self, term: str) -> int:
        return self.numbers.get(term, 0)

    @staticmethod
    def load(folder: Path) -> "TermVocabulary":
        with np.load(folder / VOCABULARY_FILE) as arrays:
            return TermVocabulary(arrays["terms"].tolist())
