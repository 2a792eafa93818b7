"""The vectorised stages against brute force."""

import math
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from kazoe_server.topics.clustering import classes, neighbours
from kazoe_server.topics.clustering.classes import WINDOW_DAYS, ClassModel, exchange
from kazoe_server.topics.clustering.linking import link
from kazoe_server.topics.clustering.tallies import MOST_MENTIONS, tally
from kazoe_server.topics.features.bags import COUNT, IN_LEAD, IN_TITLE
from kazoe_server.topics.features.vectors import (
    dots,
    membership,
    number_by_first,
    ranks,
    with_values,
)

pytestmark = pytest.mark.parametrize("seed", range(5))


def matrix(random, rows=30, columns=40):
    """Rows of five kinds, each with its own eight columns."""
    own = np.arange(columns) // 8 == random.integers(5, size=(rows, 1))
    present = random.random((rows, columns)) < np.where(own, 0.7, 0.04)
    return csr_array((present * (0.1 + random.random((rows, columns)))).astype(np.float32))


def likelihood(model, assignment):
    """Each word drawn in turn from its class's urn."""
    total, urns = 0, {}
    for article, number in enumerate(assignment):
        urn = urns.setdefault(number, Counter())
        for word in model.words[[article]].indices:
            total += math.log((urn[word] + model.prior[word]) / (urn.total() + classes.PRIOR_WORDS))
            urn[word] += 1
    return total


def test_a_gain_is_the_change_in_likelihood(seed):
    random = np.random.default_rng(seed)
    model, assignment = ClassModel(matrix(random)), random.integers(6, size=30)
    articles, targets = random.integers(30, size=8), random.choice(assignment, 8)
    for article, target, gain in zip(
        articles, targets, model.gains(assignment, articles, targets), strict=True
    ):
        alone, moved = assignment.copy(), assignment.copy()
        alone[article], moved[article] = -1, target
        assert gain == pytest.approx(likelihood(model, moved) - likelihood(model, alone), abs=1e-3)


def test_moves_raise_the_likelihood_within_the_window(seed):
    random = np.random.default_rng(seed)
    model, day = ClassModel(matrix(random)), np.sort(random.integers(25, size=30))
    pairs = np.nonzero(~np.eye(30, dtype=bool))
    found = exchange(model, day, np.arange(30), pairs)
    assert likelihood(model, found) > likelihood(model, range(30)) + 10
    assert all(np.ptp(day[found == number]) <= WINDOW_DAYS for number in found)


def test_neighbours_are_the_most_similar_rows(seed):
    vectors = matrix(np.random.default_rng(seed))
    products = (vectors @ vectors.T).toarray() * ~np.eye(30, dtype=bool)
    one, other = neighbours.neighbours(vectors, np.arange(30))
    assert dots(vectors, one, vectors, other) == pytest.approx(products[one, other], abs=1e-5)
    for row in range(30):
        best = np.sort(products[row])[::-1][: neighbours.NEIGHBOURS]
        wanted = best[best > neighbours.LEAST_SIMILARITY]
        assert products[row, other[one == row]] == pytest.approx(wanted, abs=1e-5)


def test_ranks_order_each_row(seed):
    vectors = matrix(np.random.default_rng(seed))
    rows = np.split(vectors.data, vectors.indptr[1:-1])
    assert ranks(vectors).tolist() == [int((row > value).sum()) for row in rows for value in row]


def test_linking_finds_the_groups_that_the_judge_knows(seed):
    truth = np.random.default_rng(seed).integers(7, size=200)
    pairs = np.nonzero(~np.eye(200, dtype=bool))

    def judge(group, larger, smaller):
        return np.where(truth[larger] == truth[smaller], 1.0, -1.0)

    assert link(judge, np.arange(200), pairs).tolist() == number_by_first(truth).tolist()


def test_a_tally_counts_each_groups_use_of_each_word(seed):
    random = np.random.default_rng(seed)
    flags = (random.integers(1, 256, (30, 40)) * (random.random((30, 40)) < 0.3)).astype(np.uint8)
    group = random.integers(6, size=30)
    found = tally(csr_array(flags), membership(group, 6))
    in_title = flags & IN_TITLE > 0
    wanted = [
        flags > 0,
        in_title,
        flags & (IN_TITLE | IN_LEAD) > 0,
        np.minimum(flags & COUNT, MOST_MENTIONS) + in_title,
    ]
    counts = found.articles.data, found.titles, found.leads, found.mentions
    for values, by_article in zip(counts, wanted, strict=True):
        sums = [by_article[group == number].sum(axis=0).tolist() for number in range(6)]
        assert with_values(found.articles, values).toarray().tolist() == sums
