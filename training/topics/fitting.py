"""Fits a `Judge`: first its views, with a logistic model, and then the model on their cosines."""

import json
import warnings

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from training.topics.examples import Examples

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering import judge
from kazoe_server.topics.clustering.evidence import FAINT, MEASURES, Evidence
from kazoe_server.topics.clustering.judge import Judge, model_inputs
from kazoe_server.topics.clustering.linking import Odds
from kazoe_server.topics.clustering.tallies import USE_TRAITS
from kazoe_server.topics.features.weights import WORD_TRAITS

FIRST_VIEWS = (
    {"share": 1, "in_leads": 1.5, "mentions": 0.7, "title_share": 1, "place": 1, "person": 1},
    {"share": 0.2, "background_rarity": 0.5, "rarity": 0.5, "in_one_article": -1},
    {"share": 1, "background_rarity": 1, "rarity": 0.5, "mentions": 0.5},
)
"""Where the search for the views starts."""
VIEW_STEPS = 40
VIEW_PENALTY = 1e-4
NETWORKS, HIDDEN_UNITS = 4, 16
NETWORK_SHARE = 0.6
"""The rest of the log-odds is the logistic model's, which is the safer far from the examples."""
LEANING = 0.3
"""Added to the log-odds: a missed link costs a story more than a wrong one."""


def first_views() -> Array:
    traits = (*USE_TRAITS, *WORD_TRAITS)
    return np.array([[view.get(trait, 0) for trait in traits] for view in FIRST_VIEWS], np.float32)


def by_context(evidence: Evidence) -> Odds:
    """A judge to start from, which knows one cosine."""
    column = MEASURES.index("context")
    return lambda *pairs: 4 * evidence.compare(*pairs).measures[:, column] + 3.5


def fit_views(examples: Examples, start: Array) -> Array:
    """The exponents under which a logistic model of cosines and measures is likeliest."""
    measures = StandardScaler().fit_transform(examples.measures)
    measures = np.column_stack([measures, np.full(len(measures), 3)])  # for the bias
    weight, views = examples.weight / examples.weight.sum(), len(start)

    def loss_and_slope(parameters: Array) -> tuple[float, Array]:
        exponents, model = parameters[: start.size].reshape(start.shape), parameters[start.size :]
        viewed = [_View(examples, each) for each in exponents]
        inputs = model_inputs([view.cosine for view in viewed], measures)
        odds = inputs @ model
        error = weight * (expit(odds) - examples.is_same)
        slopes = [
            view.slope(error * (of_log / (view.cosine + FAINT) + 2 * of_square * view.cosine))
            for view, of_log, of_square in zip(viewed, model, model[views:], strict=False)
        ]
        loss = weight @ (np.logaddexp(0, odds) - odds * examples.is_same)
        slope = np.concatenate([*slopes, error @ inputs])
        return loss + VIEW_PENALTY * parameters @ parameters, slope + 2 * VIEW_PENALTY * parameters

    guess = np.r_[start.ravel(), np.ones(2 * views), np.zeros(len(MEASURES)), 1]
    options = {"maxfun": VIEW_STEPS, "maxcor": 20}
    best = minimize(loss_and_slope, guess, method="L-BFGS-B", jac=True, options=options).x
    return np.asarray(best[: start.size].reshape(start.shape), np.float32)


def fit_judge(examples: Examples, views: Array) -> Judge:
    inputs = model_inputs([_View(examples, each).cosine for each in views], examples.measures)
    scaler, weight = StandardScaler().fit(inputs), examples.weight / examples.weight.mean()
    lesson = scaler.transform(inputs), examples.is_same, weight
    linear = LogisticRegression(C=0.1, solver="newton-cholesky").fit(*lesson)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [_network(seed).fit(*lesson) for seed in range(NETWORKS)]

    # The networks become one wide layer, and the scaling becomes part of the weights.
    direct = (1 - NETWORK_SHARE) * linear.coef_[0] / scaler.scale_
    hidden = np.hstack([each.coefs_[0] for each in networks]) / scaler.scale_[:, None]
    biases = np.hstack([each.intercepts_[0] for each in networks]) - scaler.mean_ @ hidden
    output = np.vstack([each.coefs_[1] for each in networks])[:, 0] * NETWORK_SHARE / NETWORKS
    bias = (1 - NETWORK_SHARE) * linear.intercept_[0] - scaler.mean_ @ direct + LEANING
    bias += NETWORK_SHARE * np.mean([each.intercepts_[1] for each in networks])
    fitted = Judge(
        use_exponents=views[:, : len(USE_TRAITS)],
        word_exponents=views[:, len(USE_TRAITS) :],
        lowest=inputs.min(axis=0),
        highest=inputs.max(axis=0),
        direct_weights=direct,
        hidden_weights=hidden,
        hidden_biases=biases,
        output_weights=output,
        bias=bias,
    )
    return Judge._make(np.asarray(weights, np.float32) for weights in fitted)


def save(fitted: Judge) -> None:
    lines = (
        f'"{name}": {json.dumps(weights.astype(float).round(4).tolist())}'
        for name, weights in fitted._asdict().items()
    )
    judge.PATH.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _network(seed: int) -> MLPClassifier:
    return MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=0.3,
        batch_size=512,
        learning_rate_init=0.005,
        max_iter=20,
        random_state=seed,
    )


class _View:
    """The cosine of each example under one row of exponents, and its derivative."""

    def __init__(self, examples: Examples, exponents: Array) -> None:
        self.examples = examples
        weights = np.exp(examples.traits @ exponents.astype(np.float32))
        self.groups = max(examples.larger.max(), examples.smaller.max()) + 1
        length = np.sqrt(np.bincount(examples.group, weights**2, self.groups))
        self.unit = weights / length[examples.group]
        self.products = self.unit[examples.in_larger] * self.unit[examples.in_smaller]
        self.cosine = np.bincount(examples.pair, self.products, len(examples.weight))

    def slope(self, by_cosine: Array) -> Array:
        """Of a loss by the exponents, from its slope by each cosine."""
        examples, words = self.examples, len(self.unit)
        shared = by_cosine[examples.pair] * self.products
        by_word = np.bincount(examples.in_larger, shared, words)
        by_word += np.bincount(examples.in_smaller, shared, words)
        by_word -= np.bincount(examples.group, by_word)[examples.group] * self.unit**2
        return np.asarray(by_word.astype(np.float32) @ examples.traits)
