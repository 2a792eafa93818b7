"""The two linear stages: the screening of quantities, and the paper's SVM for names."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_matrix, hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC
from training.figures.examples import Example
from training.figures.labels import Labelled

from kazoe_server.figures.reading.inputs import svm_features, word_traits
from kazoe_server.figures.reading.names import FEATURES
from kazoe_server.figures.reading.passages import read_sentences
from kazoe_server.figures.reading.screening import screening_features
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology

_NEGLIGIBLE = 0.02


def fit_screening(articles: Iterable[Labelled]) -> dict[str, float]:
    rows, answers = [], []
    for labelled in articles:
        for sentence in read_sentences(labelled.article, morphology(), lambda *_: 1.0):
            for quantity in sentence.quantities:
                if label := labelled.label_at(
                    *sentence.original_span(quantity.start, quantity.end)
                ):
                    rows.append(dict.fromkeys(screening_features(sentence.text, quantity), 1))
                    answers.append(label.kind == "level")
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=0.15, fit_intercept=False, max_iter=300)
    model.fit(vectorizer.fit_transform(rows), answers)
    weights = zip(vectorizer.feature_names_, model.coef_[0].tolist(), strict=True)
    return {feature: weight for feature, weight in weights if abs(weight) > _NEGLIGIBLE}


def name_labels(example: Example) -> Array:
    """Whether each word is in the measure of some level."""
    return example.parts[..., 0].any(axis=0)


def fit_names(examples: Sequence[Example], vocabulary: TermVocabulary) -> Array:
    features = np.vstack(
        [svm_features(one.tokens, word_traits(one.tokens, vocabulary)) for one in examples]
    )
    answers = np.concatenate([name_labels(one) for one in examples])
    rows, columns = features.shape
    entries = np.ones(features.size), features.ravel(), np.arange(rows + 1) * columns
    next_is_name = np.roll(answers, -1)[:, None].astype(float)
    table = hstack([csr_matrix(entries, (rows, FEATURES - 1)), next_is_name], "csr")
    model = LinearSVC(
        C=0.005, fit_intercept=False, class_weight={True: 2, False: 1}, random_state=0
    )
    return model.fit(table, answers).coef_[0].astype(np.float32)
