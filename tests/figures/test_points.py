"""From scored figures to points and lines, on records that are made by hand."""

import random
from datetime import date, timedelta

import pytest

from figures.drawn import JULY, JUNE, MAY, drawing, lines, match
from figures.records import figure, random_figures
from kazoe_query.time.period import days, months
from kazoe_server.figures.graphs.drawing import draw
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.graphs.rejections import Rejection
from kazoe_server.text.morphology import morphology


def test_a_rounded_repeat_is_the_same_point():
    [point] = drawing([figure(1, 52000, MAY), figure(2, 52317, MAY)]).points
    assert (point.value, [one.article for one in point.figures]) == (52317, ["a2", "a1"])


def test_equal_values_of_other_times_or_places_are_other_points():
    assert lines([figure(1, 52317, MAY), figure(2, 52317, JUNE)]) == {"来場者数": [52317, 52317]}
    beside = [figure(1, 35, MAY, place="青森"), figure(1, 35, MAY, place="秋田", at=200)]
    assert lines(beside) == {"青森": [35], "秋田": [35]}


def test_a_toll_that_is_retold_later_is_one_point():
    retold = figure(2, 57, days(date(2020, 5, 20)), basis=("total",), is_dated=False)
    first = figure(1, 57, days(date(2020, 5, 2)), basis=("total",))
    assert [point.period for point in drawing([first, retold]).points] == [first.period]


def test_owners_and_places_have_one_identity():
    owners = [figure(1, 10, MAY, owner="東京電力"), figure(2, 90, JUNE, owner="東電")]
    places = [figure(3, 20, MAY, place="中国"), figure(4, 80, JUNE, place="中国本土")]
    assert lines(owners + places) == {"東京電力": [10, 90], "中国": [20, 80]}


def test_what_the_name_says_is_not_said_again():
    figures = [figure(1, 10, MAY, owner="トヨタ自動車", place="全国")]
    assert lines(figures, "トヨタの従業員数") == {"トヨタの従業員数": [10]}


def test_bases_never_share_a_line():
    figures = [figure(1, 500, MAY, basis=("total",)), figure(1, 480, MAY, basis=("new",), at=200)]
    assert lines(figures, "感染者数") == {"感染者数 累計": [500], "感染者数 新規": [480]}


def test_months_years_and_the_year_so_far_are_apart():
    figures = [
        figure(1, 110, MAY),
        figure(2, 120, JUNE),
        figure(2, 650, months(2020, 1, 6), at=200),
        figure(3, 1300, months(2019, 1, 12)),
    ]
    wanted = {"来場者数 年間": [1300], "来場者数 年初来累計": [650], "来場者数 月間": [110, 120]}
    assert lines(figures) == wanted


def test_a_line_goes_on_where_an_article_leaves_its_place_unsaid():
    said = [figure(1, 100, MAY, place="韓国"), figure(2, 110, JUNE, place="韓国")]
    assert lines([*said, figure(3, 121, JULY)]) == {"韓国": [100, 110, 121]}
    assert lines([*said, figure(3, 900, JULY)]) == {"韓国": [100, 110], "来場者数": [900]}


def test_a_place_joins_the_line_that_names_none_only_if_it_goes_without_saying():
    unsaid = [figure(1, 35, MAY), figure(2, 36, JUNE)]
    said = figure(3, 37, JULY, place="インド")
    assert lines([*unsaid, said], "気温") == {"気温": [35, 36], "インド": [37]}
    assert lines([*unsaid, match(said, telling=("気温",))], "気温") == {"気温": [35, 36, 37]}


def test_scattered_events_do_not_join_the_line_that_names_none():
    events = ["植樹祭", "音楽祭", "盆踊り"]
    figures = [
        match(figure(month, 100 + month, months(2020, month), measure=one), telling=(one[:2],))
        for month, one in enumerate(["", *events], 1)
    ]
    assert set(lines(figures)) == {"来場者数", *events}


def test_a_line_goes_on_in_other_words_though_its_values_have_moved():
    reworded = match(figure(3, 300, JULY, measure="入場"), telling=("入場",))
    figures = [figure(1, 100, MAY), figure(2, 110, JUNE), reworded]
    assert lines(figures) == {"来場者数": [100, 110, 300]}


def test_a_graph_has_one_unit():
    depths = [figure(1, 2.5, MAY, unit="m"), figure(2, 80, JUNE, unit="cm")]
    found = drawing([*depths, figure(3, 70, JULY, unit="cm"), figure(4, 3, JULY, unit="%")])
    assert [(point.value, point.unit) for point in found.points] == [
        (250, "cm"),
        (80, "cm"),
        (70, "cm"),
    ]
    assert [one.figure.unit for one in found.other_units] == ["%"]


def test_of_two_values_for_one_thing_the_likelier_stands():
    rivals = [match(figure(1, 71, MAY), 0.6), match(figure(1, 35, MAY, at=200), 0.9)]
    found = drawing([*rivals, match(figure(2, 40, JUNE), 0.2)])
    assert [point.value for point in found.points] == [35]
    assert [one.figure.value for one in found.uncertain] == [71, 40]


@pytest.mark.parametrize(
    ("confidences", "exists"), [([0.6], True), ([0.55, 0.55, 0.4], False), ([0.45] * 3, True)]
)
def test_a_statistic_needs_one_sure_figure_or_three_fair_ones(confidences, exists):
    figures = [
        match(figure(month, 500 + month, months(2020, month)), confidence)
        for month, confidence in enumerate(confidences, 1)
    ]
    assert bool(drawing(figures).points) == exists


def test_one_point_does_not_lend_its_owner_to_another():
    figures = [figure(1, 100, MAY, owner="北山動物園"), figure(2, 110, JUNE)]
    assert lines(figures) == {"北山動物園": [100], "来場者数": [110]}


def test_a_longer_wording_of_a_place_goes_on_its_line():
    places = ["北山動物園", "北山動物園", "青森・北山動物園"]
    figures = [
        figure(at, 100 + at, months(2020, at), place=one) for at, one in enumerate(places, 1)
    ]
    assert lines(figures) == {"北山動物園": [101, 102, 103]}


def monthly(values, confidences):
    return [
        match(figure(month, value, months(2020, month)), confidence)
        for month, (value, confidence) in enumerate(zip(values, confidences, strict=True), 1)
    ]


@pytest.mark.parametrize(
    ("values", "confidences", "drawn"),
    [
        pytest.param([10, 11], [0.55, 0.4], [], id="no figure is sure"),
        pytest.param([10, 11], [0.65, 0.4], [10, 11], id="one sure figure brings the others"),
        pytest.param([10, 11], [0.98, 0.4], [10], id="weak beside a very sure one"),
        pytest.param([900, 910, 7, 920], [0.8] * 4, [900, 910, 920], id="another size"),
        pytest.param([900, 910, 7, 920], [0.95] * 4, [900, 910, 7, 920], id="but beyond doubt"),
        pytest.param([900, 910, -7, 920], [0.8] * 4, [900, 910, -7, 920], id="or through zero"),
    ],
)
def test_a_point_is_judged_beside_the_others(values, confidences, drawn):
    found = drawing(monthly(values, confidences))
    assert [point.value for point in found.points] == drawn
    assert len(found.uncertain) == len(values) - len(drawn)


def test_a_line_has_one_value_a_period_unless_it_is_a_toll():
    def reports(**parts):
        return [figure(1, 31, MAY, **parts), match(figure(2, 47, MAY, **parts), 0.6)]

    assert lines(reports()) == {"来場者数": [31]}
    assert lines(reports(basis=("total",)), "死者数") == {"死者数": [31, 47]}


def test_a_month_s_figure_may_be_revised_but_a_day_has_several_events():
    assert lines([figure(1, 3100, MAY), figure(2, 3300, MAY)]) == {"来場者数": [3100, 3300]}
    assert lines([figure(1, 3100, MAY), match(figure(2, 700, MAY), 0.85)]) == {"来場者数": [3100]}
    day = days(MAY.start)
    assert lines([figure(1, 3100, day), figure(2, 700, day)]) == {"来場者数": [3100, 700]}


def test_a_toll_never_falls_into_another_line():
    said = [
        figure(key, 7 * key, days(JULY.start + timedelta(key)), place="韓国", basis=("total",))
        for key in (1, 2)
    ]
    earlier = figure(3, 42, days(MAY.start), basis=("total",))
    assert lines([earlier, *said], "死者数") == {"死者数": [42], "韓国": [7, 14]}


def test_a_toll_is_one_line_where_a_report_does_not_call_it_a_total():
    day = days(date(2020, 5, 2))
    figures = [figure(1, 31, day, basis=("total",)), figure(2, 47, day)]
    assert lines(figures, "死者数") == {"死者数": [31, 47]}


def test_only_telling_words_name_a_line():
    figures = [
        match(figure(1, 52, MAY, measure="参院選 速報"), telling=("参院",)),
        match(figure(2, 54, JUNE, measure="知事選 雨天", place="庁舎"), telling=("知事",)),
    ]
    assert lines(figures, "投票率") == {"参院選": [52], "知事選": [54]}


def test_the_source_does_not_name_a_line_of_the_owner_that_was_asked_for():
    figures = [figure(1, 10, MAY, owner="帝国調査 トヨタ自動車")]
    assert lines(figures, "トヨタの従業員数") == {"トヨタの従業員数": [10]}


def test_less_is_asked_of_the_parts_of_a_breakdown():
    figures = [match(figure(1, 60, MAY, place="中国"), 0.32)]
    assert lines(figures, "国別の来場者数") == {"中国": [60]}
    assert lines(figures) == {}


def test_a_breakdown_asks_for_the_parts():
    figures = [figure(1, 500, MAY), figure(1, 60, MAY, place="中国", at=200)]
    figures += [figure(1, 70, MAY, place="日本", at=300), figure(1, 9, MAY, place="京都府", at=400)]
    assert lines(figures, "国別の来場者数") == {"中国": [60], "日本": [70]}
    assert lines(figures, "都道府県別の来場者数") == {"京都府": [9]}


def test_a_rejection_follows_its_fact():
    before = [figure(1, 35, MAY, place="青森"), figure(1, 35, MAY, place="秋田", at=200)]
    akita = next(point for point in drawing(before).points if point.series == "秋田")
    rejection = Rejection.decode(Rejection.of(akita, "来場者数").encode())
    moved = [one._replace(span=(one.span[0] + 7, one.span[1] + 7), key=9) for one in before]
    renamed = [one._replace(article="corrected") for one in moved]
    for figures in (moved, renamed):
        left = drawing(figures, rejections=[rejection]).points
        assert [point.series for point in left] == ["青森"]
    for another in (figure(2, 35, JUNE, place="秋田"), figure(1, 35, JULY, place="岩手")):
        assert len(drawing([another], rejections=[rejection]).points) == 1


def test_a_rejection_uncovers_the_rival():
    rivals = [match(figure(1, 71, MAY), 0.6), match(figure(1, 35, MAY, at=200), 0.9)]
    [point] = drawing(rivals).points
    [other] = drawing(rivals, rejections=[Rejection.of(point, "来場者数")]).points
    assert other.value == 71


def test_rejecting_the_surest_point_leaves_the_others():
    figures = monthly([10, 11], [0.65, 0.4])
    rejection = Rejection.of(drawing(figures).points[0], "来場者数")
    assert [point.value for point in drawing(figures, rejections=[rejection]).points] == [11]


def test_two_exchange_rates_are_two_units():
    rates = [figure(1, 110.5, MAY, unit="円/ドル"), figure(2, 109.1, JUNE, unit="円/ドル")]
    found = drawing(
        [*rates, figure(3, 108, JULY, unit="円"), figure(4, 124, JULY, unit="円/ユーロ")]
    )
    assert [point.value for point in found.points] == [110.5, 109.1, 108]


def test_names_that_only_look_alike_stay_apart():
    places = ["大阪府", "大阪市", "インド", "インドネシア"]
    assert set(
        lines([figure(1, 7, MAY, place=one, at=100 * len(one) + ord(one[-1])) for one in places])
    ) == set(places)
    owners = [
        figure(at, 12, MAY, owner=one, place="東京")
        for at, one in enumerate(["東京電力", "東京ガス"])
    ]
    assert set(lines(owners)) == {"東京電力 東京", "東京ガス 東京"}


@pytest.mark.parametrize(
    ("name", "text", "breakdown"),
    [
        ("国別の失業率", "失業率", "国"),
        ("新型コロナ都道府県別の感染者数", "新型コロナ感染者数", "都道府県"),
        ("業種ごとの求人倍率の推移", "求人倍率", "業種"),
        ("各党の支持率", "支持率", "党"),
        ("月別の来場者数", "来場者数", ""),
        ("大分県別府市の人口", "大分県別府市の人口", ""),
        ("登別の観光客数", "登別の観光客数", ""),
        ("東京別の人口", "東京別の人口", ""),
        ("売るごとの利益", "売るごとの利益", ""),
        ("ごみの分別率", "ごみの分別率", ""),
    ],
)
def test_breakdowns_are_read_from_a_name(name, text, breakdown):
    question = parse_question(name, morphology())
    assert (question.text, question.breakdown) == (text, breakdown)


@pytest.mark.parametrize("seed", range(30))
def test_every_figure_is_accounted_for_once(seed):
    figures = list(random_figures(random.Random(seed)))
    found = drawing(figures)
    placed = [one for point in found.points for one in point.figures]
    placed += [one.figure for one in found.uncertain]
    assert sorted(one.span for one in placed) == [one.span for one in figures]
    assert [point.period for point in found.points] == sorted(
        point.period for point in found.points
    )
    for point in found.points:
        assert all(abs(one.value - point.value) <= abs(point.value) / 10 for one in point.figures)


def drawing_down_to(least, matches, name="来場者数"):
    return draw(parse_question(name, morphology()), matches, least)


def test_a_lower_confidence_needs_no_sure_figure():
    assert len(drawing_down_to(0.2, [match(figure(1, 10, MAY), 0.3)]).points) == 1


def test_a_confidence_that_is_asked_for_is_not_halved_for_a_breakdown():
    parts = [
        match(figure(1, 60, MAY, place="中国"), 0.7),
        match(figure(2, 50, JUNE, place="韓国"), 0.45),
    ]
    assert len(drawing_down_to(0.5, parts, "国別の来場者数").points) == 1


def test_doubtful_figures_are_no_points_and_choose_no_unit():
    doubtful = [match(figure(key, key, JUNE, unit="%"), 0.34) for key in range(2, 12)]
    found = drawing([match(figure(1, 10, MAY), 0.6), match(figure(20, 11, JULY), 0.34), *doubtful])
    assert ([point.value for point in found.points], found.other_units) == ([10], [])


def test_the_unit_is_the_best_supported_and_not_the_commonest():
    shares = [match(figure(key, key, JUNE, unit="%"), 0.4) for key in (2, 3)]
    assert [point.unit for point in drawing([figure(1, 10, MAY), *shares]).points] == ["人"]


@pytest.mark.parametrize(("confidence", "sources"), [(0.3, 2), (0.1, 1)])
def test_a_faint_figure_is_no_source_of_a_point(confidence, sources):
    found = drawing([figure(1, 52317, MAY), match(figure(2, 52317, MAY), confidence)])
    assert len(found.points[0].figures) == sources


def test_the_whole_is_no_uncertain_figure_of_a_breakdown():
    figures = [figure(1, 500, MAY), figure(1, 60, MAY, place="中国", at=200)]
    assert drawing(figures, "国別の来場者数").uncertain == []


def test_three_points_are_too_few_to_call_one_an_outlier():
    assert len(drawing(monthly([900, 910, 7], [0.8] * 3)).points) == 3


def test_a_rejection_is_of_one_amount():
    [point] = drawing([figure(1, 35, MAY)]).points
    rejection = Rejection.of(point, "来場者数")
    for another in (figure(1, 36, MAY), figure(1, 35, MAY, unit="%")):
        assert len(drawing([another], rejections=[rejection]).points) == 1


def test_a_rejection_without_a_period_fits_any():
    rejection = Rejection("a1", 35, "人", name="", series="", start="", end="")
    assert drawing([figure(1, 35, MAY)], rejections=[rejection]).points == []
