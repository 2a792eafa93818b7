"""Which reports tell one fact."""

from datetime import timedelta

import pytest

from figures.drawn import JUNE, MAY, match
from figures.records import figure
from kazoe_query.time.period import days
from kazoe_server.figures.graphs.points import points_of
from kazoe_server.figures.graphs.qualifiers import Qualifiers
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.text.morphology import morphology


def are_one(first, second, confidences=(0.9, 0.9)):
    matches = list(map(match, (first, second), confidences))
    qualifiers = Qualifiers(parse_question("来場者数", morphology()))
    return len(points_of(matches, first.unit, qualifiers)) == 1


def test_a_rounded_value_is_within_a_tenth_and_for_much_the_same_period():
    assert are_one(figure(1, 123456789, MAY), figure(2, 123456789, MAY))
    assert not are_one(figure(1, 149, MAY), figure(2, 100, MAY))
    assert not are_one(figure(1, 52317, MAY), figure(2, 52000, days(MAY.start, 7)))


def test_a_rounded_value_may_be_called_a_total_but_not_a_new_count():
    assert are_one(figure(1, 52317, MAY), figure(2, 52000, MAY, basis=("total",)))
    assert not are_one(figure(1, 52317, MAY), figure(2, 52000, MAY, basis=("new",)))


def test_a_sure_value_is_no_rounding_of_a_doubtful_one():
    assert not are_one(figure(1, 52317, MAY), figure(2, 52000, MAY), confidences=(0.4, 0.9))


@pytest.mark.parametrize(
    ("key", "value", "at", "is_repeat"),
    [(1, 41, 50, True), (2, 41, 50, False), (1, 41, 200, False), (1, 40, 50, False)],
)
def test_a_percentage_is_only_rounded_a_little_and_ahead_of_the_exact_one(
    key, value, at, is_repeat
):
    exact = figure(1, 41.3, MAY, unit="%")
    assert are_one(exact, figure(key, value, MAY, unit="%", at=at)) == is_repeat


@pytest.mark.parametrize(
    ("values", "places", "is_repeat"),
    [
        ((52317, 52317), ("青森", "秋田"), True),
        ((52317, 52310), ("青森", "秋田"), False),
        ((35, 35), ("青森", ""), True),
        ((35, 35), ("", "青森"), True),
        ((35, 35), ("東京", "東京ドーム"), True),
        ((35, 35), ("東京ドーム", "東京"), True),
    ],
)
def test_another_place_makes_another_fact_unless_the_value_is_unmistakable(
    values, places, is_repeat
):
    first, second = (figure(at, values[at], MAY, place=places[at]) for at in (0, 1))
    assert are_one(first, second) == is_repeat


@pytest.mark.parametrize(
    ("parts", "is_repeat"),
    [
        ({"period": MAY}, True),
        ({"period": MAY, "sentence": (95, 105)}, False),
        ({"period": JUNE}, False),
        ({"period": JUNE, "is_dated": False}, True),
        ({"period": JUNE, "period_probability": 0.6}, True),
    ],
)
def test_an_article_repeats_a_value_in_another_sentence_unless_it_dates_both(parts, is_repeat):
    assert are_one(figure(1, 35, MAY), figure(1, 35, at=200, **parts)) == is_repeat


@pytest.mark.parametrize(
    ("value", "later", "is_repeat"),
    [(35, 5, False), (351, 5, True), (351, 20, False), (3517, 20, True)],
)
def test_the_more_digits_a_value_has_the_later_it_may_be_retold(value, later, is_repeat):
    retold = figure(2, value, days(MAY.start + timedelta(later)), is_dated=False)
    assert are_one(figure(1, value, days(MAY.start)), retold) == is_repeat
