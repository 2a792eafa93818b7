"""The rows and notes of `graph` and `figures`, where the test says which figures match a name."""

import pytest

from figures.records import figure
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.parser import parse
from kazoe_query.time.period import months
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.figures.graphs.matching import Match, Matcher, NameMatches
from kazoe_server.figures.naming import with_statistics
from kazoe_server.figures.table import columns_of
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating

MAY, JUNE = months(2020, 5), months(2020, 6)
NAMES = [f"第{number}館入場者数" for number in range(25)]


def match(key, value, period, confidence=0.9, centrality=0.9, **parts):
    record = figure(key, value, period, **parts)
    return Match(record, confidence, centrality, tuple(record.place.split()))


WHOLE = [match(1, 500, MAY), match(2, 520, JUNE)]
PART = match(2, 60, JUNE, centrality=0.2, place="青森", at=200)
MATCHES = {
    "来場者数": NameMatches(WHOLE, []),
    "入場者数": NameMatches([*WHOLE, PART], []),
    "観客数": NameMatches([match(2, 60, JUNE, centrality=0.2, group="女性")], []),
    "雨の来場者数": NameMatches(WHOLE, ["雨"]),
    "雪の来場者数": NameMatches([], ["雪"]),
    "宿泊者数": NameMatches([*WHOLE, match(1, 3, MAY, unit="%"), match(1, 4, MAY, unit="")], []),
    "利用者数": NameMatches([*WHOLE, match(1, 9, MAY, 0.3), match(1, 8, MAY, 0.1)], []),
    "国別の観客数": NameMatches([match(1, 60, MAY, centrality=0.2, place="中国")], []),
    "2020年の来場者数": NameMatches(WHOLE, []),
    "来店客数": NameMatches(
        [match(1, 5, MAY, 0.3, measure=one) for one in ("", "通行者", "来場者")], []
    ),
    "物価指数": NameMatches([match(1, 101.5, MAY, unit="")], []),
}


@pytest.fixture
def run(folder, monkeypatch):
    def article(number, area):
        fields = {"地域": area}
        return Article(f"a{number}", "2020-07-01", "祭り", "夏の祭り。", "", "", fields=fields)

    def matches(_matcher, question, _tables):
        return MATCHES.get(question.name, NameMatches([], []))

    def run(text):
        result = execute(parse(text), Context(Snapshot.open(Store(folder))))
        return result._replace(rows=list(result.rows))

    index_articles(folder, [article(1, "北"), article(2, "南")])
    with updating(folder) as update:
        named = [figure(1, 5, MAY, measure=name) for name in NAMES]
        update.put_arrays("figures-1", with_statistics(columns_of(named)))
    monkeypatch.setattr(Matcher, "matches", matches)
    return run


@pytest.mark.parametrize(
    ("query", "values"),
    [
        ("graph 入場者数", [500, 520]),
        ("figures 入場者数 sort:value", [60, 500, 520]),
        ("figures 入場者数 series:青森", [60]),
        ("graph 来場者数 where:地域=南", [520]),
        ("graph 来場者数 where:地域=南 topic:祭り", [520]),
        ("figures 降水量 [1..]mm", []),
        ("graph 国別の観客数", [60]),
        ("graph 2020年の来場者数 since:2020-06", [520]),
        ("graph 2020年の来場者数 until:2020-05", [500]),
    ],
)
def test_options_choose_the_points(run, query, values):
    assert [row["value"] for row in run(query).rows] == values


@pytest.mark.parametrize(
    ("query", "notes"),
    [
        ("graph 来場者数 by:month", []),
        ("figures 来場者数 [510..]", []),
        ("graph 来場者数 since:2021", ["leave none"]),
        ("graph 入場者数", ["Other lines of 入場者数: 青森."]),
        ("graph 観客数", ["Other lines"]),
        ("graph 雨の来場者数", ["do not mention 雨"]),
        ("graph 雪の来場者数", ["No statistic matches"]),
        ("graph 宿泊者数", ["other units (%, no unit)"]),
        ("graph 利用者数", ["1 uncertain figure."]),
        ("figures 雨 [1..]", ["The corpus has: 第0館入場者数"]),
        ("graph 来店客数", ["The nearest: 来場者数.", "1 uncertain figure."]),
        ("graph 来場者数と宿泊者数", ["graph 来場者数, 宿泊者数"]),
        ("graph 来場者数 祭り", ["No statistic matches"]),
        ("graph 降水量と積雪量", ["No statistic matches"]),
        ("graph series:all", ["series:all has no effect"]),
        ("graph alias 客 = 来場者数", []),
        ("graph alias 客 = 入場者数", []),
        ("graph alias 客 = 降水量", ["No statistic matches"]),
    ],
)
def test_notes_say_what_was_left_out_and_nothing_else(run, query, notes):
    given = run(query).notes
    assert len(given) == len(notes) and all(map(str.__contains__, given, notes)), given


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("figures 来場者数 [1..]円", "counted in 人, not in 円"),
        ("figures 物価指数 [1..]円", "counted in plain numbers"),
        (f"graph {', '.join(NAMES[:13])}", "up to 12 names"),
        ("graph alias 客 =", "one alias and one name"),
        ("graph alias 客 = 来場者数, 観客数", "one alias and one name"),
    ],
)
def test_a_query_that_cannot_be_answered_is_refused(run, query, message):
    with pytest.raises(QueryError, match=message):
        run(query)


def test_the_list_has_twenty_names_unless_a_limit_is_given(run):
    assert [len(run(query).rows) for query in ("graph", "graph limit:all")] == [20, 25]


def test_among_several_graphs_each_line_says_its_name_once(run):
    rows = run("graph 来場者数, 観客数 series:all").rows
    assert {row["series"] for row in rows} == {"来場者数", "観客数 女性"}


def test_a_point_of_an_alias_is_rejected_from_the_graph_that_it_stands_for(run):
    run("graph alias 客 = 入場者数")
    [row] = run("graph 客 series:青森").rows
    assert row["point"].endswith("@入場者数")
    assert run(f"graph reject {row['point']}").rows[0]["value"] == "青森 60人 (a2)"


def test_a_graph_says_so_if_the_figures_are_behind_the_articles(run, folder):
    index_articles(folder, [Article("a3", None, "", "秋。", "", "")], only_search=True)
    assert "leave out articles" in run("graph 来場者数").notes[0]


def test_a_statistic_still_exists_when_its_last_point_is_rejected(run):
    [row] = run("graph 物価指数").rows
    run(f"graph reject {row['point']}")
    assert "leave none" in run("graph 物価指数").notes[0]


def test_while_the_figures_are_being_read_a_graph_says_how_far_that_is(run, folder, monkeypatch):
    for module in ("commands.graph", "figures.graphs.lookup"):
        monkeypatch.setattr(f"kazoe_server.{module}.progress_note", lambda _store: "Half done.")
    index_articles(folder, [Article("a3", None, "", "秋。", "", "")], only_search=True)
    assert run("graph 来場者数").notes[0] == "Half done."
    with updating(folder) as update:
        update.forget_part("figures")
    with pytest.raises(KazoeError, match="Half done"):
        run("graph 来場者数")
