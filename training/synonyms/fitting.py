"""Fits the ranker by a listwise loss: the synonyms' share of a softmax over the candidates."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression
from training.synonyms.examples import Example

from kazoe_server.search.synonyms.ranker import Ranker
from kazoe_server.store.arrays import Array

NETWORKS, HIDDEN_UNITS = 4, 24
EPOCHS, BATCH_NOUNS = 16, 32
LEARNING_RATE, WEIGHT_DECAY = 0.02, 0.003
SHARE_OF_ANY_SYNONYM = 0.2
"""The rest of the loss is for synonyms in the noun's own script, which are harder to find."""
HOPELESS = 0.03
"""Nouns whose synonyms get less of the softmax count for less: the corpus has another sense."""
TOP_ROWS = 10


def fit(examples: Sequence[Example]) -> Ranker:
    """Several small networks from different seeds, side by side as one."""
    examples = [example for example in examples if example.is_listed.any()]
    names = list(examples[0].evidence)
    tables = [np.column_stack(list(example.evidence.values())) for example in examples]
    every_row = np.vstack(tables)
    mean, scale = every_row.mean(axis=0), every_row.std(axis=0) + 0.1
    tables = [(table - mean) / scale for table in tables]
    networks = [_fit_network(tables, examples, seed) for seed in range(NETWORKS)]
    weights, biases, outputs = map(np.hstack, zip(*networks, strict=True))
    weights /= scale[:, None]
    ranker = Ranker(np.array(names), weights, biases - mean @ weights, outputs, np.zeros(1))

    # The loss orders each noun's candidates only. This puts the scores of all nouns on one scale.
    logits = np.concatenate([ranker.logits(example.evidence) for example in examples])
    listed = np.concatenate([example.is_listed for example in examples])
    line = LogisticRegression(class_weight="balanced").fit(logits[:, None], listed)
    return ranker._replace(output_weights=outputs * line.coef_[0], output_bias=line.intercept_)


def reciprocal_ranks(ranker: Ranker, example: Example) -> tuple[float, float]:
    """Of the first synonym among the top rows, and of the first in the noun's own script."""
    if not example.is_listed.any():
        return 0, 0
    top = np.argsort(-ranker.logits(example.evidence))[:TOP_ROWS]
    worth = example.is_listed[top] / np.arange(1, len(top) + 1)
    return worth.max(), (worth * example.is_in_same_script[top]).max()


def _fit_network(tables: list[Array], examples: Sequence[Example], seed: int) -> list[Array]:
    """By Adam, with a learning rate that falls to zero."""
    random = np.random.default_rng(seed)
    parameters = [
        random.normal(0, 0.1, (tables[0].shape[1], HIDDEN_UNITS)).astype(np.float32),
        np.zeros(HIDDEN_UNITS, np.float32),
        random.normal(0, 0.2, HIDDEN_UNITS).astype(np.float32),
    ]
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    for epoch in range(EPOCHS):
        order = random.permutation(len(tables))
        for batch in np.array_split(order, max(len(order) // BATCH_NOUNS, 1)):
            by_noun = [_gradients(parameters, tables[noun], examples[noun]) for noun in batch]
            for at, gradients in enumerate(zip(*by_noun, strict=True)):
                gradient = np.mean(gradients, axis=0) + WEIGHT_DECAY * parameters[at]
                means[at] = 0.9 * means[at] + 0.1 * gradient
                squares[at] = 0.99 * squares[at] + 0.01 * gradient**2
                rate = LEARNING_RATE * (1 - epoch / EPOCHS)
                parameters[at] -= rate * means[at] / (np.sqrt(squares[at]) + 1e-6)
    return parameters


def _gradients(parameters: list[Array], table: Array, example: Example) -> list[Array]:
    weights, biases, outputs = parameters
    hidden = np.maximum(table @ weights + biases, 0)
    logits = hidden @ outputs
    softmax = np.exp(logits - logits.max())
    softmax /= softmax.sum()
    by_logit = np.zeros_like(softmax)
    for share, wanted in (
        (SHARE_OF_ANY_SYNONYM, example.is_listed),
        (1 - SHARE_OF_ANY_SYNONYM, example.is_listed & example.is_in_same_script),
    ):
        found = softmax @ wanted  # the loss is -log(found + HOPELESS)
        by_logit += share * softmax * (found - wanted) / (found + HOPELESS)
    by_hidden = np.outer(by_logit, outputs) * (hidden > 0)
    return [table.T @ by_hidden, by_hidden.sum(axis=0), by_logit @ hidden]
