import random
from collections import Counter
from datetime import date

from kazoe_server.figures.matching import Match
from kazoe_server.figures.reports import Qualifier, Report
from kazoe_server.figures.series import points_of
from kazoe_server.text.period import days, months


def match(key, day, value, unit="円", occasion=""):
    when = date(2020, 1, day)
    fields = dict.fromkeys(Report._fields) | {
        "id": str(key),
        "key": key,
        "day": when,
        "offset": 0,
        "value": float(value),
        "unit": unit,
        "period": days(when),
        "is_dated": True,
        "head": Qualifier("価格", ["価格"], "noun", 1, True),
        "terms": {},
        "occasion": occasion,
    }
    return Match(Report(**fields), 1.0, ())


def test_a_rounded_repeat_joins_the_exact_figure():
    [point] = points_of("価格", [match(1, 5, 7162), match(2, 5, 7162.9), match(3, 5, 7200)])
    assert point.value == 7162.9
    assert [report.key for report in point.reports] == [2, 1, 3]


def test_two_pollsters_with_one_result_are_two_points():
    matches = [match(1, 5, 45, "%", "甲新聞"), match(2, 5, 45, "%", "乙通信")]
    assert {point.series for point in points_of("支持率", matches)} == {"甲新聞", "乙通信"}


def test_values_take_the_commonest_unit():
    matches = [match(1, 1, 4.16, "m"), match(2, 2, 380, "cm"), match(3, 3, 391, "cm")]
    assert [point.value for point in points_of("積雪", matches)] == [416, 380, 391]


def test_series_follow_their_values():
    values = [(1, 101), (1, 152), (2, 153), (2, 103), (3, 104)]
    points = points_of("価格", [match(key, *one) for key, one in enumerate(values)])
    assert [point.value for point in points if point.series == "価格"] == [101, 103, 104]


def test_no_report_is_lost_and_no_series_has_two_values_at_once():
    rng = random.Random(4)
    for _ in range(200):
        matches = [match(key, rng.randint(1, 6), rng.randint(-20, 130)) for key in range(30)]
        points = points_of("価格", matches)
        assert sorted(one.key for point in points for one in point.reports) == list(range(30))
        assert max(Counter((point.series, point.period) for point in points).values()) == 1
        assert max(Counter((point.value, point.period) for point in points).values()) == 1
        rng.shuffle(matches)
        assert points_of("価格", matches) == points


def test_values_of_any_size_are_one_series_until_two_share_a_period():
    values = [(1, 5), (2, 90_000), (3, 700), (3, 60_000), (4, 61_000), (5, 3)]
    points = points_of("負債", [match(key, *one) for key, one in enumerate(values)])
    assert [point.value for point in points if point.series != "負債"] == [700]


def test_a_years_sum_is_apart_from_the_months():
    periods = [months(2019, 11), months(2019, 12), months(2019, 1, 12)]
    matches = [match(key, 9, value) for key, value in enumerate([110, 130, 1400])]
    matches = [
        one._replace(report=one.report._replace(period=period))
        for one, period in zip(matches, periods, strict=True)
    ]
    series = {point.value: point.series for point in points_of("売上", matches)}
    assert series == {110: "売上", 130: "売上", 1400: "売上 年間"}
