"""Which lines and points of a drawn graph a query gets."""

import pytest

from figures.drawn import JULY, JUNE, MAY, drawing, match
from figures.records import figure
from kazoe_query.time.period import months
from kazoe_server.figures.graphs.selection import (
    PointSelection,
    chosen_lines,
    matches_within,
    of_length,
    within,
)


def test_parts_of_a_whole_are_not_main_lines():
    whole = [figure(key, 500 + key, period) for key, period in enumerate((MAY, JUNE, JULY))]
    points = drawing(
        [
            *whole,
            match(figure(2, 60, JULY, place="京都府", at=200), centrality=0.3),
            match(figure(2, 90, JULY, place="東京都", at=300), centrality=0.3),
        ]
    ).points
    assert chosen_lines(points, ()) == {"来場者数"}
    assert chosen_lines(points, ("京都",)) == {"京都府"}
    assert len(chosen_lines(points, ("all",))) == 3


def test_parts_do_not_stand_in_for_a_whole_that_the_corpus_lacks():
    parts = [
        match(figure(1, 81, MAY, group=one, at=ord(one[0])), 0.9, 0.3) for one in ("男性", "女性")
    ]
    assert chosen_lines(drawing(parts).points, ()) == set()
    assert chosen_lines(drawing(parts).points, ("all",)) == {"男性", "女性"}


def test_a_whole_is_main_though_its_parts_are_read_more_surely():
    part = match(figure(1, 30, MAY, group="小学生", at=200), 0.9, 0.2)
    points = drawing([match(figure(1, 81, MAY), 0.65), part]).points
    assert chosen_lines(points, ()) == {"来場者数"}


@pytest.mark.parametrize(
    ("plain", "centrality", "is_main"),
    [(6, 0.7, False), (6, 0.85, True), (2, 0.7, True), (2, 0.2, False), (0, 0.2, True)],
)
def test_a_place_is_a_part_where_the_name_is_a_statistic_by_itself(plain, centrality, is_main):
    figures = [figure(month, 500 + month, months(2020, month)) for month in range(1, plain + 1)]
    region = match(figure(9, 510, months(2020, 9), place="青森"), centrality=centrality)
    assert ("青森" in chosen_lines(drawing([*figures, region]).points, ())) == is_main


def test_a_region_s_subgroup_does_not_stand_in_for_the_whole():
    part = match(figure(1, 510, MAY, place="青森", group="女性"), centrality=0.2)
    assert chosen_lines(drawing([part]).points, ()) == set()


@pytest.mark.parametrize(("sentence", "wanted"), [((0, 50), 2), ((50, 90), 1)])
def test_the_items_of_one_list_do_not_outdo_each_other(sentence, wanted):
    first = figure(1, 57, MAY, owner="北山電機", sentence=(0, 50), at=10)
    second = figure(1, 32, MAY, owner="南部工業", sentence=sentence, at=sentence[0] + 20)
    assert len(chosen_lines(drawing([first, match(second, 0.6)]).points, ())) == wanted


def test_a_line_that_only_stands_beside_a_better_one_is_not_main():
    figures = [figure(1, 40, MAY), match(figure(1, 30, MAY, owner="野党", at=200), 0.6)]
    assert chosen_lines(drawing(figures).points, ()) == {"来場者数"}


def test_by_keeps_the_periods_of_one_length_if_there_are_any():
    points = drawing([figure(1, 110, MAY), figure(2, 1300, months(2019, 1, 12))]).points
    assert [point.value for point in of_length(points, "year")] == [1300]
    assert of_length(points, "week") == points


def test_a_filter_gives_the_value_of_the_report_that_is_left():
    points = drawing([figure(1, 52000, MAY), figure(2, 52317, MAY)]).points
    [point] = within(points, PointSelection(passes=lambda keys: keys == 1))
    assert (point.value, point.figure.article) == (52000, "a1")


def test_filters_apply_to_what_is_left_out_too():
    matches = [match(figure(1, 10, MAY)), match(figure(2, 11, JUNE))]
    for selection in (
        PointSelection(since="2020-06-01"),
        PointSelection(passes=lambda keys: keys > 1),
    ):
        assert matches_within(matches, selection) == matches[1:]
