"""Other learners on the same labels and inputs.

The others make the network's decisions one at a time: is a quantity a level, and is a word in a
part of it? A row has the traits of the figure, the word and their neighbours, and how far apart
they stand.
"""

from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from training.figures.examples import Example, examples_of
from training.figures.labels import Labelled, is_blind
from training.figures.vectors import WordVectors

from kazoe_server.figures.reading.inputs import Inputs, network_inputs
from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.record import KINDS, PARTS
from kazoe_server.figures.vocabulary import WEIGHTS
from kazoe_server.store.arrays import Array

_NEGATIVES_KEPT = 0.15
_THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_MEANINGS = 16  # components of a word's vector, which trees can split on


class Decisions(NamedTuple):
    rows: Array
    answers: Array
    """A column for each question."""
    groups: Array
    """The rows of one group are the occurrences of one term, seen from one figure."""
    network: Array
    """What the shipped network says of each."""


def compare_learners(articles: list[Labelled], model: ReadingModel) -> None:
    """Each learner's F1 is at its best threshold."""
    training = [one for one in articles if not is_blind(one.article)]
    blind = [one for one in articles if is_blind(one.article)]
    taught, tested = _decisions(training, model, _NEGATIVES_KEPT), _decisions(blind, model, 1.0)
    for names, train, test in zip((["level"], PARTS), taught, tested, strict=True):
        for column, name in enumerate(names):
            scores = {"network": test.network[:, column]}
            for family, (learner, columns) in _learners().items():
                learner.fit(train.rows[:, columns], train.answers[:, column])
                scores[family] = learner.predict_proba(test.rows[:, columns])[:, 1]
            f1s = {family: _best_f1(one, test, column) for family, one in scores.items()}
            print(name, f1s, flush=True)


def _learners() -> dict[str, tuple[Any, slice]]:
    linear = SGDClassifier("log_loss", alpha=2e-5, average=True, random_state=0)
    sparse = make_pipeline(OneHotEncoder(handle_unknown="ignore"), linear)
    trees = HistGradientBoostingClassifier(max_iter=200, max_leaf_nodes=63, random_state=0)
    return {"sparse linear": (sparse, slice(-_MEANINGS)), "boosted trees": (trees, slice(None))}


def _best_f1(scores: Array, test: Decisions, column: int) -> float:
    best, wanted = np.zeros((2, test.groups.max() + 1))
    np.maximum.at(best, test.groups, scores)
    np.maximum.at(wanted, test.groups, test.answers[:, column])
    return round(max(f1_score(wanted, best >= threshold) for threshold in _THRESHOLDS), 3)


def _decisions(articles: list[Labelled], model: ReadingModel, kept: float) -> list[Decisions]:
    """Those about levels, and those about words. `kept` is the share of wrong words to keep."""
    chooser, vectors = np.random.default_rng(0), WordVectors.load(WEIGHTS)
    levels: list[Decisions] = []
    words: list[Decisions] = []
    for example in (one for labelled in articles for one in examples_of(labelled, model.screening)):
        inputs = network_inputs(example.tokens, example.passage.day, model.vocabulary, model.svm)
        said = model.run(inputs)
        rows = _token_rows(inputs, vectors)
        is_level = np.array([[label.kind == "level"] for label in example.labels])
        wide = np.hstack([np.roll(inputs.traits[:, :4], step, 0) for step in (-3, -2, 2, 3, 4)])
        level_rows = np.hstack([wide, rows])[inputs.figures]
        own_groups = np.arange(len(is_level))
        levels.append(
            Decisions(level_rows, is_level, own_groups, said.kinds[:, [KINDS.index("level")]])
        )
        for figure in np.flatnonzero(is_level):
            tokens = _some_words(example, figure, chooser, kept)
            at = inputs.figures[figure]
            apart = np.clip(inputs.counts[tokens, :-1] - inputs.counts[at, :-1], -8, 8)
            own = np.tile(inputs.traits[at], (len(tokens), 1))
            pairs = np.column_stack([apart, np.clip(tokens - at, -30, 30), own, rows[tokens]])
            answers, firsts = example.parts[figure, tokens], inputs.counts[tokens, -1]
            words.append(Decisions(pairs, answers, firsts, said.parts[figure, tokens]))
    return [_joined(levels), _joined(words)]


def _some_words(example: Example, figure: int, chooser: np.random.Generator, kept: float) -> Array:
    is_content = np.array([word.is_content for word in example.tokens.words])
    is_in_a_part = example.parts[figure, :, : len(PARTS)].any(axis=1)
    is_kept = is_in_a_part | (chooser.random(len(is_content)) < kept)
    return np.flatnonzero(is_content & is_kept)


def _token_rows(inputs: Inputs, vocabulary: WordVectors) -> Array:
    neighbours = [np.roll(inputs.traits[:, :4], step, 0) for step in (-1, 1)]
    meanings = np.round(100 * vocabulary.vectors[inputs.traits[:, 0], :_MEANINGS])
    return np.hstack([inputs.traits, *neighbours, meanings]).astype(np.int32)


def _joined(pieces: list[Decisions]) -> Decisions:
    owners = np.repeat(np.arange(len(pieces)), [len(piece.rows) for piece in pieces])
    whole = Decisions(*map(np.concatenate, zip(*pieces, strict=True)))
    groups = np.unique(owners << 20 | whole.groups, return_inverse=True)[1]
    return whole._replace(rows=whole.rows.astype(np.int32), groups=groups)
