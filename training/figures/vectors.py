"""Word vectors, by word2vec on the unlabelled corpora."""

from collections.abc import Iterable

import numpy as np
from gensim.models import Word2Vec

from kazoe_query.fold import fold
from kazoe_server.figures.terms import words_of
from kazoe_server.figures.vocabulary import DIMENSIONS, Vocabulary
from kazoe_server.text.morphology import morphology

_WORDS = 40_000


def fit_vocabulary(texts: Iterable[str]) -> Vocabulary:
    documents = [[word.term for word in words_of(fold(text), morphology())] for text in texts]
    model = Word2Vec(
        documents,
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
    return Vocabulary(["", *model.wv.index_to_key], np.vstack([unknown, vectors]))
