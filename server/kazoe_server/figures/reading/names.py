"""Statistic names: a linear SVM labels a sentence from its end backwards (Yoshida et al., 2.1).

A compound's head comes last, so each decision sees the label of the word after it. The features
are the paper's: characters, words, parts of speech, and nearness to a number. Unlike the paper it
labels words, not characters, and measures nearness along the text instead of in a parse tree. Its
labels are an input of the network, which decides which figure a name belongs to.
"""

import numpy as np

from kazoe_server.store.arrays import Array

FEATURES = 1 << 18
"""Features are hashed to so many weights. The last is that the next word is of a name."""

_NEARNESS = (1, 2, 3, 5, 8, 16)  # words


def name_features(terms: Array, classes: Array, endings: Array, quantities: Array) -> Array:
    """A row of feature numbers a word, from its columns and the places of the quantities."""
    places = np.arange(len(terms))
    following = np.append(quantities, 2 * len(terms) + _NEARNESS[-1])
    nearness = np.digitize(following[np.searchsorted(quantities, places)] - places, _NEARNESS)
    unit = np.append(terms[quantities], 0)[np.searchsorted(quantities, places)]
    next_term, next_class = np.roll(terms, -1), np.roll(classes, -1)
    columns = [
        terms,
        endings,
        next_term,
        np.roll(terms, 1),
        np.roll(terms, -2),
        classes * 8 + nearness,
        classes * 1009 + next_class,
        endings * 1009 + unit,
    ]
    features: Array = np.stack(columns, axis=1) * len(columns) + np.arange(len(columns))
    return features % (FEATURES - 1)


def label_names(features: Array, weights: Array) -> list[bool]:
    after_name = float(weights[-1])
    labels, is_name = [], False
    for margin in reversed(weights[features].sum(axis=1).tolist()):
        is_name = margin + after_name * is_name > 0
        labels.append(is_name)
    return labels[::-1]
