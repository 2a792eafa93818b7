"""Word vectors, by word2vec on the unlabelled corpora."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec

from kazoe_server.figures.terms import Lexeme
from kazoe_server.figures.vocabulary import VOCABULARY_FILE, TermVocabulary

DIMENSIONS = 64
STEPS = 127  # a vector's components are stored as bytes
_WORDS = 40_000


class WordVectors(TermVocabulary):
    """Each term has a vector that lies near those of similar terms. An unknown one's is zero."""

    def __init__(self, terms: Sequence[str], vectors: np.ndarray) -> None:
        super().__init__(terms)
        self.vectors = vectors

    def save(self, folder: Path) -> None:
        vectors = np.round(self.vectors * STEPS).astype(np.int8)
        np.savez_compressed(folder / VOCABULARY_FILE, terms=self.terms, vectors=vectors)

    @staticmethod
    def load(folder: Path) -> "WordVectors":
        with np.load(folder / VOCABULARY_FILE) as arrays:
            vectors = arrays["vectors"].astype(np.float32) / STEPS
            return WordVectors(arrays["terms"].tolist(), vectors)


def fit_vocabulary(documents: Iterable[list[Lexeme]]) -> WordVectors:
    model = Word2Vec(
        [[word.term for word in words] for words in documents],
        vector_size=DIMENSIONS,
        sg=1,
        window=5,
        sample=1e-4,
        min_count=4,
        max_final_vocab=_WORDS,
        epochs=5,
        workers=1,  # so that a run can be repeated
    )
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    unknown = np.zeros((1, DIMENSIONS), np.float32)
    return WordVectors(["", *model.wv.index_to_key], np.vstack([unknown, vectors]))
