"""The figures that a brief tells."""

import numpy as np
import pytest

import kazoe
from figures.records import figure, terms_in
from kazoe_query.time.period import months
from kazoe_server.figures.graphs.highlights import new_figures
from kazoe_server.figures.graphs.matching import Match, Matcher, NameMatches
from kazoe_server.figures.naming import with_statistics
from kazoe_server.figures.table import columns_of
from kazoe_server.store.update import updating

MONTHLY = [
    {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の完全失業率は2.{month}%だった。"}
    for month in range(1, 4)
]


def figure_rows(corpus, query):
    return [row for row in corpus.query(query) if row["section"] == "figure"]


def told(make_corpus, *bodies):
    articles = [*MONTHLY, *({"date": "2021-05-28", "body": body} for body in bodies)]
    with kazoe.connect(make_corpus(articles)) as corpus:
        return [(row["name"], row["value"]) for row in figure_rows(corpus, "brief")]


def test_a_statistic_that_recurs_comes_before_one_that_is_reported_once(make_corpus):
    once = "27日の市長選挙の投票率は41.25%だった。"
    recurring = "総務省が28日に発表した労働力調査によると、4月の完全失業率は2.8%だった。"
    assert told(make_corpus, once, recurring) == [("完全失業率", 2.8), ("投票率", 41.25)]


def test_a_figure_recalled_from_years_ago_is_no_news(make_corpus):
    assert told(make_corpus, "2009年7月の完全失業率は5.5%だった。") == []


def test_a_figure_in_another_unit_than_its_graph_is_not_told(make_corpus):
    articles = [
        {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の輸出額は{month}200億円だった。"}
        for month in range(1, 5)
    ]
    articles.append({"date": "2021-06-28", "body": "5月の輸出額は48億ドルだった。"})
    with kazoe.connect(make_corpus(articles)) as corpus:
        assert [row["value"] for row in figure_rows(corpus, "brief until:2021-05")] == [4200e8]
        assert figure_rows(corpus, "brief") == []


def test_a_rejected_figure_leaves_the_brief(make_corpus):
    with kazoe.connect(make_corpus(MONTHLY)) as corpus:
        [row] = figure_rows(corpus, "brief")
        corpus.query(f"graph reject {row['point']}")
        assert figure_rows(corpus, "brief") == []


TODAY = 99
"""The key of the day's article."""


def visitors(key, value, month, **parts):
    terms = terms_in({"入場": "measure", "者": "measure", "数": "measure"})
    return figure(key, value, months(2020, month), measure="入場者数", terms=terms, **parts)


@pytest.fixture
def news_among(folder, monkeypatch):
    """The series, value and previous value of what is told. Values below 100 match doubtfully."""

    def score(_matcher, _question, found):
        figures = [figure for one in found for figure in one.table.figures(one.rows)]
        return NameMatches(
            [Match(one, 0.6 if one.value < 100 else 0.9, 1, ()) for one in figures], []
        )

    def news_among(*figures):
        with updating(folder) as update:
            update.put_arrays("figures-1", with_statistics(columns_of(figures)))
            return [
                (point.series, point.value, previous and previous.value)
                for _name, point, previous in new_figures(update, np.array([TODAY]))
            ]

    monkeypatch.setattr(Matcher, "score", score)
    return news_among


@pytest.mark.parametrize("doubtful", [{"value": 99}, {"value": 101, "level_probability": 0.65}])
def test_a_figure_that_is_doubtfully_read_or_matched_is_not_told(news_among, doubtful):
    assert news_among(visitors(TODAY, month=6, **doubtful)) == []


def test_an_old_figure_is_not_told_in_place_of_one_that_is_no_longer_new(news_among):
    known, retold = visitors(1, 1234, 5), visitors(TODAY, 1234, 5, day=months(2020, 6).end)
    recalled = visitors(TODAY, 1100, 1, day=retold.day, at=200)
    assert news_among(known, retold, recalled) == []


def test_the_value_before_is_sure_and_of_the_same_line(news_among):
    others = [visitors(2, 99, 4), visitors(3, 105, 5, basis=("new",))]
    found = news_among(visitors(1, 101, 3), *others, visitors(TODAY, 110, 6))
    assert found == [("入場者数", 110, 101)]


def test_the_value_before_is_found_behind_many_figures_of_the_day(news_among):
    crowd = [visitors(10 + at, 200 + at, 6, group=f"第{at}組") for at in range(9)]
    found = news_among(visitors(1, 101, 5), *crowd, visitors(TODAY, 110, 6))
    assert found == [("入場者数", 110, 101)]


@pytest.mark.parametrize(
    ("places", "told"),
    [
        (["青森県", "青森県", ""], ("入場者数", 110, 102)),
        (["", "", "青森県"], ("青森県", 110, 102)),
        (["", "", "秋田県", "青森県"], ("青森県", 110, 102)),
    ],
)
def test_a_line_of_few_points_lends_no_figure_another_s_place(news_among, places, told):
    *earlier, last = places
    figures = [visitors(at, 100 + at, at, place=place) for at, place in enumerate(earlier, 1)]
    assert news_among(*figures, visitors(TODAY, 110, 6, place=last)) == [told]
