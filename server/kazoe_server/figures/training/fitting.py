"""Fit the stages in turn.

Each stage learns from what the earlier ones make of articles that they were not fitted on, so it
meets their mistakes as it will in use. The same held-out results are the cross-validation.
"""

import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.figures import extraction
from kazoe_server.figures.document import Document
from kazoe_server.figures.matching import DIRECTIONS
from kazoe_server.figures.model import Forest, Scorer
from kazoe_server.figures.training import examples
from kazoe_server.figures.training.examples import Lesson
from kazoe_server.figures.training.labelled import Labelled
from kazoe_server.figures.training.learners import (
    Example,
    Table,
    boosted_trees,
    logistic,
    ranker,
    svm,
)
from kazoe_server.figures.training.queries import Pool
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology

FOLDS = 4

_Teach = Callable[[Lesson], Iterable[Example]]
_Learn = Callable[[Table, Array, float], Scorer]
_Apply = Callable[[Document, Scorer], None]


class Fitted(NamedTuple):
    scorers: dict[str, Scorer]
    forest: Forest
    lessons: list[Lesson]
    """Each article as read by scorers that saw nothing from its file."""
    matchers: list[Forest]
    """For each article, the trees that saw none of its file's statistics."""


def fit(articles: Sequence[Labelled]) -> Fitted:
    lessons = [
        Lesson(one, extraction.read_document(one.title, one.body, one.day, morphology()))
        for one in articles
    ]
    folds = [zlib.crc32(one.field.encode()) % FOLDS for one in articles]
    scorers = {}

    def stage(name: str, teach: _Teach, learn: _Learn, cost: float, apply: _Apply) -> None:
        taught = [list(teach(lesson)) for lesson in lessons]
        table = Table([example for some in taught for example in some])
        fold_of = np.repeat(folds, list(map(len, taught)))
        held_out = [learn(table, fold_of != fold, cost) for fold in range(FOLDS)]
        for lesson, fold in zip(lessons, folds, strict=True):
            apply(lesson.document, held_out[fold])
        scorers[name] = learn(table, fold_of >= 0, cost)

    stage("glance", examples.glance_examples, logistic, 0.3, extraction.pick_figures)
    for lesson in lessons:
        extraction.analyse(lesson.document, morphology())
    stage("name", examples.name_examples, svm, 0.018, extraction.find_names)
    stage("level", examples.level_examples, logistic, 0.3, extraction.keep_levels)
    # These look at the answers for earlier figures, which a first round has to supply.
    for _ in range(2):
        stage("head", examples.head_examples, ranker, 0.3, extraction.link_heads)
    stage("antecedent", examples.antecedent_examples, ranker, 0.3, extraction.link_antecedents)
    for _ in range(2):
        stage("term", examples.term_examples, logistic, 0.06, extraction.link_terms)
        stage("time", examples.time_examples, ranker, 0.36, extraction.link_times)
    pool = Pool(lessons)
    tables, answers = zip(*map(pool.match_examples, range(len(lessons))), strict=True)
    table, right = np.vstack(tables), np.concatenate(answers)
    fold_of = np.repeat(folds, list(map(len, tables)))
    forests = [
        boosted_trees(table[fold_of != fold], right[fold_of != fold], DIRECTIONS)
        for fold in range(FOLDS + 1)
    ]
    return Fitted(scorers, forests[FOLDS], lessons, [forests[fold] for fold in folds])
