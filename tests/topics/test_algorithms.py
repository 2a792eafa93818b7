"""The vectorised stages against brute force."""

import math
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from scipy.sparse import csr_array

from kazoe_server.topics.clustering import classes, evidence, linking, neighbours
from kazoe_server.topics.clustering.classes import WINDOW_DAYS, ClassModel, exchange
from kazoe_server.topics.features.bags import is_leading
from kazoe_server.topics.features.vectors import best_matches, best_of, dots, number_by_first, ranks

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


def test_an_article_that_shares_no_word_leaves_its_class(seed):
    words = np.zeros((3 + seed, 20), np.float32)
    words[:-1, :10] = words[-1, 10:] = 1
    total = len(words)
    together, pairs = np.zeros(total, int), np.nonzero(~np.eye(total, dtype=bool))
    found = exchange(ClassModel(csr_array(words)), together, together, pairs)
    assert found.tolist() == [0] * (total - 1) + [total - 1]


def test_moves_at_one_time_do_not_get_in_each_others_way(seed):
    random = np.random.default_rng(seed)
    sources, targets = random.integers(12, size=(2, 40))
    sources, targets = sources[sources != targets], targets[sources != targets]
    day = random.integers(20, size=len(sources))
    moving = classes._compatible(sources, targets, random.random(len(day)), day)
    assert moving.any()
    assert not set(sources[moving]) & set(targets[moving])
    assert all(np.ptp(day[moving & (targets == each)]) <= WINDOW_DAYS for each in targets[moving])


def test_the_best_of_each_group_and_the_best_match_of_each_row(seed):
    random = np.random.default_rng(seed)
    group, merit = random.integers(5, size=40), random.integers(-3, 3, 40)
    wanted = [np.where(group == each, merit, -9).argmax() for each in np.unique(group)]
    assert best_of(group, merit).tolist() == wanted
    rows, candidates = matrix(random), matrix(random, rows=7)
    greatest = (rows @ candidates.T).toarray().max(axis=1)
    assert best_matches(rows, candidates)[1] == pytest.approx(greatest, abs=1e-5)


def test_neighbours_are_the_most_similar_rows(seed):
    vectors = matrix(np.random.default_rng(seed))
    products = (vectors @ vectors.T).toarray() * ~np.eye(30, dtype=bool)
    found = neighbours.neighbours(vectors, 8).tocoo()
    one, other = found.coords
    assert found.data == pytest.approx(products[one, other], abs=1e-5)
    assert dots(vectors, one, vectors, other) == pytest.approx(products[one, other], abs=1e-5)
    for row in range(30):
        best = np.sort(products[row])[::-1][:8]
        wanted = best[best > neighbours.LEAST_SIMILARITY]
        assert products[row, other[one == row]] == pytest.approx(wanted, abs=1e-5)


def test_ranks_order_each_row(seed):
    vectors = matrix(np.random.default_rng(seed))
    rows = np.split(vectors.data, vectors.indptr[1:-1])
    assert ranks(vectors).tolist() == [int((row > value).sum()) for row in rows for value in row]


def merged_one_by_one(pairs, ties, group):
    group = group.copy()
    while True:
        bonds = {}
        for one, other in combinations(np.unique(group), 2):
            between = np.isin(group[pairs[0]], [one, other]) & np.isin(
                group[pairs[1]], [one, other]
            )
            between &= group[pairs[0]] != group[pairs[1]]
            if between.any():
                sizes = np.count_nonzero(group == one), np.count_nonzero(group == other)
                bonds[one, other] = linking.bond(ties[between].sum(), *sizes)
        if max(bonds.values(), default=0) < linking.LEAST_BOND:
            return number_by_first(group)
        one, other = max(bonds, key=bonds.get)
        group[group == other] = one


def test_linking_merges_the_strongest_bond_first(seed):
    random = np.random.default_rng(seed)
    pairs = np.nonzero(np.triu(random.random((24, 24)) < 0.2, 1))
    given = pairs, 0.15 * random.random(len(pairs[0])) ** 6, random.integers(40, size=24)
    assert linking.link(*given).tolist() == merged_one_by_one(*given).tolist()


def test_near_uses_are_those_within_some_days_or_articles(seed, monkeypatch):
    monkeypatch.setattr(evidence, "NEAR_ARTICLES", 2)
    random = np.random.default_rng(seed)
    flags = (random.integers(1, 256, (30, 40)) * (random.random((30, 40)) < 0.3)).astype(np.uint8)
    day, place = np.sort(random.integers(90, size=30)), np.arange(30)
    near = (abs(day[:, None] - day) <= evidence.NEAR_DAYS) | (abs(place[:, None] - place) <= 2)
    articles, leads = evidence.near_uses(csr_array(flags), day)
    assert articles.tolist() == (near.astype(int) @ (flags > 0))[flags > 0].tolist()
    others = near - np.eye(30)
    assert leads.tolist() == (others @ is_leading(flags))[flags > 0].tolist()
