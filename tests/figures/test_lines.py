"""Which points share a line, and what the line is called."""

from datetime import timedelta

import pytest

from figures.drawn import JULY, JUNE, MAY, drawing, lines, match
from figures.records import figure
from kazoe_query.time.period import days, months
from kazoe_server.figures.graphs.selection import chosen_lines
from kazoe_server.figures.graphs.spans import span_of

NAME = "来場者数"


def series_of(name=NAME, telling=None, **parts):
    [series] = lines([match(figure(1, 10, MAY, **parts), telling=telling)], name)
    return series


@pytest.mark.parametrize(
    ("parts", "series"),
    [
        ({"place": "青森県", "telling": ("無関係",)}, "青森県"),
        ({"measure": "訪れた", "telling": ("訪",)}, NAME),
        ({"owner": "山田さん"}, "山田"),
        ({"group": "プロ選手"}, "プロ選手"),
        ({"group": "層"}, NAME),
        ({"place": "米"}, "米"),
        ({"name": "東電の従業員数", "owner": "東京電力"}, "東電の従業員数"),
        ({"name": "東京都の人口", "place": "京都"}, "京都"),
        ({"name": "若年女性人口", "group": "女性"}, "若年女性人口"),
        ({"name": "コレラの患者数", "group": "コレラ感染"}, "コレラの患者数"),
        ({"name": "高校の生徒数", "group": "女子生徒"}, "女子生徒"),
    ],
)
def test_a_line_is_named_by_what_the_typed_name_does_not_say(parts, series):
    assert series_of(**parts) == series


@pytest.mark.parametrize(
    ("part", "first", "second", "is_one"),
    [
        ("owner", "北山自動車", "北山", True),
        ("owner", "北山", "北山自動車", True),
        ("owner", "山北", "山北山", False),
        ("group", "北山自動車", "北山", False),
        ("measure", "北山自動車", "株式会社北山自動車", False),
        ("measure", "青森県", "青森", False),
        ("place", "熊谷市", "埼玉県熊谷市", True),
        ("place", "熊谷", "熊谷市", True),
    ],
)
def test_wordings_of_one_owner_or_town_are_one_line_whatever_their_values(
    part, first, second, is_one
):
    figures = [figure(1, 10, MAY, **{part: first}), figure(2, 900, JUNE, **{part: second})]
    assert (len(lines([match(one, telling=(first[0],)) for one in figures])) == 1) == is_one


def goes_on(home, later, value=102, period=JULY, key=3):
    """Whether a point with some parts joins a line of two with others. No part is telling."""
    figures = [figure(1, 100, MAY, **home), figure(2, 101, JUNE, **home)]
    figures.append(figure(key, value, period, at=200, **later))
    return len(lines([match(one, telling=("無関係",)) for one in figures])) == 1


@pytest.mark.parametrize(
    ("home", "later", "is_one"),
    [
        ({}, {"basis": ("close",)}, True),
        ({"basis": ("close",)}, {}, True),
        ({}, {"basis": ("intraday",)}, False),
        ({"basis": ("close",)}, {"basis": ("per",)}, False),
        ({}, {"group": "男性"}, False),
        ({"group": "男性"}, {}, False),
        ({"place": "青森県"}, {"place": "秋田県"}, False),
        ({"owner": "北山動物園"}, {"owner": "市立北山動物園"}, True),
        ({"owner": "市立北山動物園"}, {"owner": "北山動物園"}, True),
    ],
)
def test_a_line_goes_on_if_the_difference_may_go_without_saying(home, later, is_one):
    assert goes_on(home, later) == is_one


def test_a_line_that_leaves_a_place_unsaid_needs_a_near_value_and_a_time_of_its_own():
    assert not goes_on({"place": "青森県"}, {}, value=300)
    assert not goes_on({"place": "青森県"}, {}, period=JUNE)
    assert not goes_on({}, {"basis": ("close",)}, period=JUNE, key=2)


def test_a_toll_may_rise_steeply():
    toll = {"place": "青森県", "basis": ("total",)}
    assert goes_on(toll, {"basis": ("total",)}, value=600)


def test_of_several_lines_that_a_point_could_join_one_of_the_same_owner_wins():
    def line(key, months_, **parts):
        return [figure(key + at, 100 + key + at, months(2020, at), **parts) for at in months_]

    owned, plain = line(0, [1, 2, 3], owner="北山動物園"), line(4, [1, 2])
    reworded = match(figure(9, 109, JULY, measure="入場"), telling=("入場",))
    assert lines([*owned, *plain, reworded])[NAME] == [105, 106, 109]
    rivals = [*owned, *line(4, [1, 2], owner="南川水族館"), figure(9, 109, JULY)]
    assert lines(rivals)[NAME] == [109]


def test_a_price_during_the_day_is_marked_beside_the_closes_of_another_market():
    figures = [figure(1, 100, MAY, place="東京", basis=("close",))]
    figures.append(figure(2, 110, JUNE, place="香港", basis=("intraday",)))
    assert set(lines(figures, "株価")) == {"東京", "香港 途中経過"}


@pytest.mark.parametrize(
    ("period", "basis", "span"),
    [
        (months(2020, 1, 3), (), "四半期"),
        (months(2020, 1, 3), ("total",), "年初来累計"),
        (months(2020, 1), ("total",), "月間"),
        (months(2020, 4, 6), (), "数か月"),
        (months(2018, 1, 24), (), "複数年"),
    ],
)
def test_a_length_of_time_has_a_name(period, basis, span):
    [point] = drawing([figure(1, 10, period, basis=basis)]).points
    assert span_of(point) == span


@pytest.mark.parametrize(
    ("longer", "unit", "count"),
    [
        (figure(3, 1300, months(2019, 1, 12)), "人", 2),
        (figure(3, 1300, months(2019, 1, 12)), "%", 1),
        (figure(3, 115, months(2019, 1, 12)), "人", 1),
        (figure(3, 115, months(2019, 1, 6)), "人", 2),
    ],
)
def test_lengths_of_time_part_a_line_only_if_its_values_are_sums(longer, unit, count):
    figures = [figure(1, 110, MAY), figure(2, 120, JUNE), longer]
    assert len(lines([one._replace(unit=unit) for one in figures])) == count


def test_the_sizes_of_different_owners_say_nothing_of_sums():
    figures = [
        figure(1, 110, MAY, place="青森"),
        figure(2, 1300, months(2019, 1, 12), place="秋田"),
    ]
    assert set(lines(figures)) == {"青森", "秋田"}


def test_a_total_is_a_basis_of_its_own_only_among_days():
    day = days(MAY.start)
    figures = [figure(1, 700, MAY), figure(2, 110, JUNE, basis=("total",))]
    figures += [figure(3, 1300, months(2019, 1, 12)), figure(4, 200, day)]
    figures.append(figure(4, 900, day, basis=("total",), at=200))
    found = lines([match(one, 0.95) for one in figures])
    assert found[f"{NAME} 月間"] == [700, 110] and found[f"{NAME} 累計 日別"] == [900]


@pytest.mark.parametrize(
    ("best_centrality", "value", "period", "is_main"),
    [(0.9, 90, MAY, False), (0.2, 20, MAY, False), (0.9, 20, days(MAY.end + timedelta(9)), True)],
)
def test_a_weaker_point_of_an_article_is_main_only_as_the_whole_or_for_another_time(
    best_centrality, value, period, is_main
):
    best = match(figure(1, 40, MAY, group="小学生"), 0.9, best_centrality)
    points = drawing([best, match(figure(1, value, period, at=200), 0.6)]).points
    assert (NAME in chosen_lines(points, ())) == is_main
