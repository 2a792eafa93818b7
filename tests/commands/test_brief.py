from collections import Counter

import pytest

from kazoe_query.errors import QueryError
from search.engine import Engine, article

ARTICLES = [
    article("old", "値上げの話。", "2020-01-01", 地域="沖縄"),
    *(article(f"n{n}", "値上げが続く。", "2020-01-03", 地域="北海道") for n in range(6)),
    article("okinawa", "値上げと人手不足。", "2020-01-03", time="09:00", 地域="沖縄"),
]


def watch_rows(engine, query="brief"):
    return [(row["pattern"], row["article"]) for row in engine.rows(query)]


def test_watches_are_kept_and_listed_in_the_brief(tmp_path):
    Engine(tmp_path, ARTICLES).rows("watch where:地域=沖縄 値上げ")
    Engine(tmp_path).rows("watch NHK")
    assert Engine(tmp_path).result("watch ｎｈｋ").notes == ["This is watched already."]
    engine, pattern = Engine(tmp_path), "値上げ where:地域=沖縄"
    assert engine.column("watch", "pattern") == ["NHK", pattern]
    assert watch_rows(engine) == [(pattern, "okinawa")]
    assert watch_rows(engine, "brief since:2020") == [(pattern, "okinawa"), (pattern, "old")]
    assert watch_rows(engine, "brief today:2020-01-02") == [(pattern, "old")]
    assert watch_rows(engine, "brief where:地域=北海道") == []
    assert engine.result("brief").meta == {
        "since": "2020-01-03",
        "until": "2020-01-03",
        "totals": {},
        "watches": [{"pattern": "NHK", "articles": 0}, {"pattern": pattern, "articles": 1}],
    }

    with pytest.raises(QueryError) as raised:
        engine.rows("unwatch 値上げ")
    engine.rows(raised.value.fix)
    assert Engine(tmp_path).column("watch", "pattern") == ["NHK"]


def test_a_long_section_is_cut_and_offers_the_rest(tmp_path):
    Engine(tmp_path, ARTICLES).rows("watch 値上げ")
    engine = Engine(tmp_path)
    result = engine.result("brief")
    assert [row["articles"] for row in result.rows] == [7] * 5
    assert len(engine.rows(result.meta["offers"][0])) == 7


def test_totals_count_what_a_section_leaves_out(demo):
    cut, whole = (demo.query(f"brief since:2000 {limit}") for limit in ("", "limit:all"))
    sizes = Counter(row["section"] for row in whole)
    assert sizes["new"] > 10 == sum(row["section"] == "new" for row in cut)
    assert cut.meta["totals"] == {
        "new": sizes["new"],
        "continuing": sizes["continuing"],
        "figure": sizes["figure"] if sizes["figure"] <= 5 else None,
    }


def test_a_brief_past_the_last_day_says_so(tmp_path):
    result = Engine(tmp_path, ARTICLES).result("brief since:2021")
    assert not list(result.rows)
    assert "ends on 2020-01-03" in result.notes[0]


def test_a_story_is_new_once_and_then_continues(demo):
    largest = next(demo.query("topic list"))["topic"]
    phases = list(demo.query(f"topic show {largest}"))
    for day, section in ((phases[0]["start"], "new"), (phases[-1]["end"], "continuing")):
        rows = [row for row in demo.query(f"brief until:{day}") if "topic" in row]
        [story] = [row for row in rows if row["topic"] == phases[0]["topic"]]
        [latest] = demo.query(f"show {story['article']}")
        assert story["section"] == section
        assert (story["headline"], day) == (latest["title"], latest["date"])


def test_a_new_figure_comes_with_the_one_before(demo):
    points = list(demo.query("graph 完全失業率"))
    [article] = demo.query(f"show {points[-1]['article']}")
    [row] = [row for row in demo.query(f"brief until:{article['date']}") if "point" in row][:1]
    assert row["section"] == "figure"
    assert (row["value"], row["previous"]) == (points[-1]["value"], points[-2]["value"])
    assert (row["previous_start"], row["previous_end"]) == (points[-2]["start"], points[-2]["end"])
