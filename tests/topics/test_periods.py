"""How the dates of a series and of articles are brought together."""

import numpy as np
import pytest
from scipy.sparse import csr_array

from kazoe_server.topics.series import predicting, relating


def periods(figure_days, article_days):
    days = np.array(figure_days)
    return relating.common_periods(days, days.astype(float), np.array(article_days))


@pytest.mark.parametrize(
    ("figure_days", "article_days", "unit"),
    [
        (range(100), range(100), "day"),
        (range(0, 100, 7), range(100), "week"),
        (range(100), range(0, 100, 7), "week"),
        (range(100), [*range(-200, 0), *range(0, 100, 7)], "week"),
        (range(100), [*range(0, 100, 7), *range(100, 300)], "week"),
        (range(2000), range(2000), "week"),
        (range(0, 1000, 90), range(1000), "month"),
        (range(0, 5000, 366), range(5000), "year"),
        ([0, 3000], range(1000), "month"),
    ],
)
def test_the_unit_is_the_finest_that_both_fill(figure_days, article_days, unit):
    assert periods(figure_days, article_days).unit == unit


def test_a_week_begins_on_monday():
    # Day 4 was a Monday.
    assert periods(range(0, 70, 7), range(70)).of_article[:12].tolist() == [0] * 4 + [1] * 7 + [2]


def test_only_the_figures_of_the_articles_time_count():
    assert periods(range(30), range(10, 20)).values.tolist() == list(range(10, 20))


def test_an_article_counts_toward_the_next_figure_if_that_is_near():
    found = periods([*range(10), *range(15, 30)], range(-1, 31)).of_article.tolist()
    assert found == [-1, *range(10), -1, -1, 10, 10, 10, *range(10, 25), -1]


def test_articles_outside_the_periods_are_not_counted():
    random = np.random.default_rng(0)
    period, group = np.arange(20).repeat(5), random.integers(2, size=100)
    inside = relating.CommonPeriods("day", random.random(20), period)
    with_one_more = inside._replace(of_article=np.append(period, -1))
    found = relating.relate(with_one_more, np.append(group, 0), 2)
    assert found.correlation.tolist() == relating.relate(inside, group, 2).correlation.tolist()


@pytest.mark.parametrize(("length", "is_explained"), [(29, False), (30, True)])
def test_a_longer_series_loses_what_its_last_two_values_predict(length, is_explained):
    wave = relating.CommonPeriods("day", np.sin(np.arange(length)), np.arange(length))
    found = relating.relate(wave, np.random.default_rng(0).integers(2, size=length), 2)
    assert (found.correlation == 0).all() == is_explained


def test_an_article_has_no_outcome_outside_the_series_or_in_a_long_gap():
    days, starts = np.array([-1, 0, 2, 50, 102]), np.array([0, 1, 2, 100, 101, 102])
    assert predicting.following_figures(days, starts).tolist() == [-1, 1, -1, -1, -1]
    assert predicting.following_figures(days, starts[:1]).tolist() == [-1] * 5


def test_an_article_without_an_outcome_teaches_nothing():
    def learned(first):
        day = np.arange(first, 40)
        words, rose = csr_array(np.ones((len(day), 1))), np.arange(41) % 3 == 0
        step = np.where(day < 0, -1, day + 1)
        history = predicting.Precedents(day, words, 0 * day, step, rose, np.arange(41))
        return predicting.learn(history, 99).base_rate, predicting.backtest(history, 99)

    assert learned(-5) == learned(0)
