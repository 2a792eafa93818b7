"""The list of statistics, and the names that they are listed under."""

from datetime import date

import pytest

import kazoe
from figures.records import figure
from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.catalogue import statistics
from kazoe_server.figures.graphs.selection import PointSelection
from kazoe_server.figures.naming import statistic_name, with_statistics
from kazoe_server.figures.table import columns_of
from kazoe_server.store.update import updating


@pytest.mark.parametrize(
    ("measure", "name"),
    [
        ("完全失業率", "完全失業率"),
        ("熱中症 搬送者", "搬送者数"),
        ("噴煙 高さ", "噴煙の高さ"),
        ("高齢者 占める割合", "高齢者の割合"),
        ("住宅 持つ割合", "住宅の割合"),
        ("就業者 うち女性 割合", "女性の割合"),
        ("売上 前年同月比", "売上の前年同月比"),
        ("構成比", ""),
        ("マグニチュード", "マグニチュード"),
        ("参加 率", ""),
        ("中央アルプス", ""),
        ("アメリカ", ""),
        ("人 割合", ""),
        ("密猟 殺さ", ""),
        ("平均的 価格", ""),
        ("子ども", ""),
    ],
)
def test_a_measure_is_named_as_one_would_type_it(measure, name):
    assert statistic_name(measure) == name


def test_a_recurring_statistic_is_listed_before_scattered_events(make_corpus):
    events = "花火大会 市民マラソン 植樹祭 盆踊り 防災訓練 音楽祭 駅伝 雪まつり".split()
    articles = [
        {"date": f"2021-{month:02}-10", "body": f"9日の{event}の参加者は{month * 1111}人だった。"}
        for month, event in enumerate(events, 1)
    ]
    articles += [
        {"date": f"2021-{month + 1:02}-28", "body": f"{month}月の完全失業率は2.{month}%だった。"}
        for month in range(1, 6)
    ]
    with kazoe.connect(make_corpus(articles)) as corpus:
        assert [row["name"] for row in corpus.query("graph confidence:all")] == [
            "完全失業率",
            "参加者数",
        ]


def month(number):
    return Period(date(2021, number, 1), date(2021, number, 28))


def listed(folder, tables, least=None, **options):
    with updating(folder) as update:
        for number, figures in enumerate(tables):
            update.put_arrays(f"figures-{number}", with_statistics(columns_of(figures)))
        found = list(statistics(update, PointSelection(**options), least))
    return [(one.name, one.unit, one.articles) for one in found]


def test_a_statistic_is_one_across_tables_and_listed_in_its_best_unit(folder):
    first, second, third = (figure(at, at, month(at), measure="入場者数") for at in (1, 2, 3))
    tables = [[first._replace(unit="%"), second], [third, third._replace(value=9)]]
    assert listed(folder, tables) == [("入場者数", "人", 2)]


@pytest.mark.parametrize(
    "no_step",
    [
        lambda one: one._replace(value=7),
        lambda one: one._replace(period=month(1)),
        lambda one: one._replace(owner=f"第{one.key}会場"),
    ],
)
def test_only_a_new_value_of_one_subject_for_a_new_period_is_a_step(folder, no_step):
    scattered = [no_step(figure(at, at, month(at), measure="参加者数")) for at in (1, 2, 3)]
    line = [figure(at, at, month(at), measure="入場者数") for at in (4, 5)]
    assert listed(folder, [scattered + line]) == [("入場者数", "人", 2), ("参加者数", "人", 3)]


def test_an_unsure_or_nameless_figure_is_not_listed(folder):
    figures = [
        figure(1, 5, month(1), measure="入場者数", level_probability=0.5),
        figure(2, 5, month(2), measure="参加者数", level_probability=0.8),
        figure(3, 5, month(3), measure="子ども"),
    ]
    assert listed(folder, [figures]) == []
    assert listed(folder, [figures], least=0) == [("参加者数", "人", 1)]


@pytest.mark.parametrize(
    ("options", "articles"),
    [
        ({"since": "2021-03-28"}, 2),
        ({"until": "2021-01-01"}, 2),
        ({"passes": lambda keys: keys > 3}, 1),
        ({"by": "month"}, 3),
    ],
)
def test_the_list_is_of_the_figures_that_the_options_keep(folder, options, articles):
    figures = [figure(at, at, month(at), measure="入場者数") for at in (1, 2, 3)]
    figures.append(figure(4, 99, Period(date(2021, 1, 1), date(2021, 12, 31)), measure="入場者数"))
    assert listed(folder, [figures], **options) == [("入場者数", "人", articles)]
