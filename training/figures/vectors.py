"""Word vectors, by word2vec on the unlabelled corpora."""

from collections.abc import Iterable

import numpy as np
from gensim.models import Word2Vec

from kazoe_server.figures.terms import Lexeme
from kazoe_server.figures.vocabulary import DIMENSIONS, TermVocabulary

_WORDS = 40_000


def fit_vocabulary(documents: Iterable[list[Lexeme]]) -> TermVocabulary:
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
    return TermVocabulary(["", *model.wv.index_to_key], np.vstack([unknown, vectors]))
