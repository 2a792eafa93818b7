"""Examples to weights."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import diags_array, vstack
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from kazoe_server.figures.model import TREE_DEPTH, Forest, Scorer
from kazoe_server.store.arrays import Array

_SMALLEST_WEIGHT = 0.01
_COMMON = 40  # examples


class Example(NamedTuple):
    features: list[str]
    is_right: bool
    opens_group: bool = True
    """For a ranker: the first of the candidates among which it has to choose."""


class Table:
    """Examples as a sparse matrix, to be fitted on any subset of its rows."""

    def __init__(self, examples: Sequence[Example]) -> None:
        vectorizer = CountVectorizer(analyzer=list, min_df=2, dtype=np.float64)
        self.matrix = vectorizer.fit_transform(example.features for example in examples)
        self.features = vectorizer.get_feature_names_out()
        self._is_common = self.matrix.getnnz(axis=0) >= _COMMON
        self.right = np.array([example.is_right for example in examples])
        self.opens = np.array([example.opens_group for example in examples])

    def part(self, rows: Array) -> tuple[Any, Array, Array]:
        """The rows twice, once without rare features, which a new field will not have."""
        matrix = self.matrix[rows]
        plain = matrix @ diags_array(self._is_common, dtype=float)
        return (
            vstack([matrix, plain], "csr"),
            np.tile(self.right[rows], 2),
            np.tile(self.opens[rows], 2),
        )

    def scorer(self, weights: Array) -> Scorer:
        kept = np.abs(weights) >= _SMALLEST_WEIGHT
        return Scorer(zip(self.features[kept], weights[kept].tolist(), strict=True))


def svm(table: Table, rows: Array, cost: float) -> Scorer:
    learner = LinearSVC(C=cost, fit_intercept=False, class_weight={True: 2}, random_state=0)
    return _fit(learner, table, rows)


def logistic(table: Table, rows: Array, cost: float) -> Scorer:
    return _fit(LogisticRegression(C=cost, fit_intercept=False, solver="liblinear"), table, rows)


def _fit(learner: Any, table: Table, rows: Array) -> Scorer:
    return table.scorer(learner.fit(*table.part(rows)[:2]).coef_[0])


def ranker(table: Table, rows: Array, cost: float) -> Scorer:
    """A conditional logit that moves each group's probability onto any of its right candidates."""
    matrix, right, opens = table.part(rows)
    starts, group = np.flatnonzero(opens), np.cumsum(opens) - 1

    def loss(weights: Array) -> tuple[float, Array]:
        scores = matrix @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[group]) + 1e-300
        total, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        gradient = matrix.T @ (odds / total[group] - odds * right / wanted[group])
        penalty = weights @ weights / (2 * cost)
        return np.log(total / wanted).sum() + penalty, gradient + weights / cost

    start = np.zeros(matrix.shape[1])
    return table.scorer(minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-5).x)


def boosted_trees(table: Array, right: Array, directions: Sequence[int]) -> Forest:
    learner = HistGradientBoostingClassifier(
        max_iter=100,
        learning_rate=0.12,
        max_depth=TREE_DEPTH,
        max_leaf_nodes=16,
        min_samples_leaf=40,
        l2_regularization=5,
        monotonic_cst=directions,
        early_stopping=False,
    ).fit(table, right)
    # scikit-learn has no public way to read these trees, so the copy is checked below.
    trees = [tree.nodes for (tree,) in learner._predictors]
    sizes = [len(tree) for tree in trees]
    roots, nodes = np.cumsum([0, *sizes[:-1]]), np.concatenate(trees)
    children = np.stack([nodes["left"], nodes["right"]], axis=1) + np.repeat(roots, sizes)[:, None]
    leaves = np.flatnonzero(nodes["is_leaf"])
    children[leaves] = leaves[:, None]
    values = nodes["value"] + np.log(right.mean() / (1 - right.mean())) / len(trees)
    forest = Forest(roots, nodes["feature_idx"], nodes["num_threshold"], children, values)
    assert np.allclose(forest.probabilities(table[:99]), learner.predict_proba(table[:99])[:, 1])
    return forest
