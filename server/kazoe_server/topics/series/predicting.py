"""Which themes and words are followed by a rise in a series (section 4 of Yoshida and others).

An article's outcome is whether the first figure after its day is above the one before that. The
articles between two figures share one outcome, so evidence is counted in those steps of the series,
not in articles. The paper gives no model: here a theme's or word's effect is its rate of rises less
the usual rate, shrunk toward zero by how easily chance could have caused it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.vectors import distinct, membership, with_values

TOP = 10
LEAST_STEPS = 20
LEARNING_SHARE = 0.4
"""The earliest part of the history is only learned from, never scored."""
MOST_FOLDS = 10
FOLD_STEPS = 15
SHUFFLES = 999


class Precedents(NamedTuple):
    """Articles in time order, and what followed them."""

    day: Array
    words: csr_array
    theme: Array
    step: Array
    """The figure that follows each article, or -1."""
    rose: Array
    """For each figure, whether it is above the one before."""
    known: Array
    """For each figure, its last day."""


class Effects(NamedTuple):
    effect: Array
    """On the probability of a rise."""
    z: Array


class Model(NamedTuple):
    base_rate: float
    themes: Effects
    words: Effects
    steps: int


class Backtest(NamedTuple):
    precision: float
    base_rate: float
    p: float
    folds: int
    trust: float
    """The factor by which the scores would have been right on average."""


def following_figures(day: Array, start: Array) -> Array:
    """For each day, the first figure that starts after it, if one precedes it and both are near."""
    step = np.searchsorted(start, day, "right")
    gaps = np.diff(start)
    usual = gaps <= 3 * np.median(gaps) + 4 if len(gaps) else gaps
    return np.where(np.r_[False, usual, False].astype(bool)[step], step, -1)


def learn(history: Precedents, before: int) -> Model:
    """From the outcomes that were known before a day."""
    seen = (history.step >= 0) & (history.known[history.step] < before)
    steps = distinct(history.step[seen])
    rose = history.rose[steps]
    base_rate = (rose.sum() + 1) / (len(rose) + 2)
    by_step = membership(np.searchsorted(steps, history.step), len(steps), seen)
    themes = membership(history.theme, history.theme.max() + 1, history.theme >= 0).T
    effects = (_effects(by_step @ cues, rose, base_rate) for cues in (themes, history.words))
    return Model(base_rate, next(effects), next(effects), len(steps))


def score(model: Model, history: Precedents, rows: Array) -> Array:
    """By how much each article raises the probability: its theme and its telling words, alike."""
    words, telling = history.words[rows], model.words.z**2
    by_words = words @ (telling * model.words.effect) / (words @ telling + 1)
    return np.asarray((np.append(model.themes.effect, 0)[history.theme[rows]] + by_words) / 2)


def backtest(history: Precedents, before: int) -> Backtest:
    """Each stretch of the later history is scored by a model of what was known when it began."""
    rows = np.flatnonzero((history.step >= 0) & (history.known[history.step] < before))
    steps = distinct(history.step[rows])
    tested = steps[int(LEARNING_SHARE * len(steps)) :]
    folds = np.array_split(tested, np.clip(len(tested) // FOLD_STEPS, 1, MOST_FOLDS))
    random = np.random.default_rng(0)
    hits, by_chance, picks, expected, moments = 0, np.zeros(SHUFFLES), 0, 0.0, np.zeros(2)
    for fold in folds:
        scored = rows[(history.step[rows] >= fold[0]) & (history.step[rows] <= fold[-1])]
        scores = score(learn(history, history.day[scored[0]]), history, scored)
        step, rose = np.searchsorted(fold, history.step[scored]), history.rose[fold]
        top = step[np.argsort(-scores, kind="stable")[:TOP]]
        hits, picks = hits + rose[top].sum(), picks + len(top)
        expected += len(top) * rose[step].mean()
        by_chance += random.permuted(np.tile(rose, (SHUFFLES, 1)), axis=1)[:, top].sum(axis=1)
        moments += (scores - scores.mean()) @ np.column_stack([rose[step], scores])
    p = (1 + np.count_nonzero(by_chance >= hits)) / (1 + SHUFFLES)
    trust = np.clip(moments[0] / max(moments[1], 1e-12), 0.05, 2)
    return Backtest(
        float(hits / picks), float(expected / picks), float(p), len(folds), float(trust)
    )


def _effects(counts: csr_array, rose: Array, base_rate: float) -> Effects:
    """From a row for each step: in how many of its articles each theme or word stands."""
    counts = csr_array(counts)
    presence = with_values(counts, np.sqrt(counts.data))
    total, squares = presence.sum(axis=0) + 1e-9, counts.sum(axis=0) + 1e-9
    surplus = (rose - base_rate) @ presence
    z = surplus / np.sqrt(squares * base_rate * (1 - base_rate))
    return Effects(surplus / total * z**2 / (z**2 + 9), z)
