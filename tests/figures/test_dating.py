"""A figure's period, given the time expressions that the network pointed at."""

from datetime import date

import numpy as np
import pytest

from figures.passages import DAY, tokens_of
from kazoe_server.figures.reading.dating import combine, likeliest_period

TODAY = date.fromisoformat(DAY)


def time(text):
    [found] = tokens_of(f"{text}は100人").times if text else [None]
    return found


@pytest.mark.parametrize(
    ("own", "base", "start", "end"),
    [
        ("1週間", "2月20日", "2021-02-14", "2021-02-20"),
        ("ことし", "", "2021-01-01", DAY),
        ("来年", "", "2022-01-01", "2022-12-31"),
        ("ことし", "先月", "2021-01-01", "2021-02-28"),
        ("去年", "先月", "2020-02-01", "2020-02-29"),
        ("9月", "2008年", "2008-09-01", "2008-09-30"),
        ("2020年9月", "2008年", "2020-09-01", "2020-09-30"),
        ("18日", "2020年9月", "2020-09-18", "2020-09-18"),
        ("27日", "2月26日から3月1日", "2021-02-27", "2021-02-27"),
        ("5月以降", "先月", "2020-05-01", "2021-02-28"),
        ("5月", "先月", "2020-05-01", "2020-05-31"),
        ("2019年5月以降", "先月", "2019-05-01", "2019-05-31"),
        ("前年末", "2020年", "2019-12-31", "2019-12-31"),
        ("前月末", "2月20日", "2021-01-01", "2021-01-31"),
        ("3年前", "", "2018-01-01", "2018-12-31"),
        ("3年前", "先月", "2018-02-01", "2018-02-28"),
        ("3日前", "2月20日", "2021-02-17", "2021-02-17"),
        ("前月", "2月20日", "2021-01-01", "2021-01-31"),
        ("前年同日", "2月20日", "2020-02-20", "2020-02-20"),
    ],
)
def test_an_expression_counts_from_its_base(own, base, start, end):
    assert [str(day) for day in combine(time(own), time(base), TODAY)] == [start, end]


def likeliest(shares):
    """`shares` has the chance of each own expression, and "" stands for none."""
    texts = [text for text in shares if text]
    own = np.array([shares.get("", 0), *map(shares.get, texts)])
    return likeliest_period(list(map(time, texts)), own, np.eye(len(own))[0], TODAY)


def test_no_figure_is_for_a_period_that_has_not_begun():
    period, _is_dated, probability = likeliest({"来年": 0.9, "先月": 0.1})
    assert (str(period.start), probability) == ("2021-02-01", pytest.approx(0.1))


@pytest.mark.parametrize(
    ("best", "other", "probability"),
    [
        ("2月10日", "2月20日", 0.6),
        ("2月10日", "2月9日", 1),
        ("先月", "2月28日", 1),
        ("先月", "2月1日から20日", 1),
    ],
)
def test_readings_that_nearly_agree_add_up(best, other, probability):
    assert likeliest({best: 0.6, other: 0.4})[2] == pytest.approx(probability)


@pytest.mark.parametrize(
    ("shares", "is_dated"),
    [({"": 1}, False), ({"": 0.3, "5日": 0.7}, True), ({"": 0.4, "先月": 0.6}, True)],
)
def test_the_article_s_day_counts_as_stated_only_if_an_expression_gives_it(shares, is_dated):
    assert likeliest(shares)[1] == is_dated
