from datetime import date, timedelta

import numpy as np
import pytest

from kazoe_query.errors import QueryError
from kazoe_server.search import build
from kazoe_server.search.index.excerpts import headlines
from kazoe_server.search.index.index import Index
from search.engine import Engine, article

ARTICLES = [
    article(
        "a",
        "25歳の男と二十五歳の女、120歳の木、1.25歳の猫。憲法九条と憲法十九条。",
        "2006-01-16",
        "年齢",
        "甲",
    ),
    article(
        "b", "十分な時間。10分で着く。憲法9条を読む。三菱は九州にある。", "2006-03-01", "憲法", "乙"
    ),
    article(
        "c",
        "値段は950円、1000円、1190円、1300円。マイナス3度。商店街（代表者）は10:30に。",
        "2006-03-31",
        "",
        "甲",
    ),
    article("d", "日付のない憲法の話。円安が進み、景気は回復した。3万円の品。", None),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return Engine(tmp_path_factory.mktemp("corpus"), ARTICLES)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("[20..40]歳の", ["25歳の", "二十五歳の"]),
        ("「２０。。４０」歳", ["25歳", "二十五歳"]),
        ("20歳", []),
        ('"20歳"', ["20歳"]),
        ("憲法9条", ["憲法9条", "憲法九条"]),
        ("九条", ["9条", "九条"]),
        ("十分", ["十分", "10分"]),
        ("[3..3]菱 OR [9..9]州", []),
        ("[~1000]円", ["1000円", "950円", "1190円"]),
        ("[1..5]万円", ["3万円"]),
        ("[-3..0]度", ["マイナス3度"]),
        ("マイナス", ["マイナス"]),
        ("商店街(代表者)", ["商店街（代表者）"]),
        ("10:30", ["10:30"]),
        ("円安*回復", ["円安が進み、景気は回復"]),
        ("憲法*円安", []),
        ("年齢25歳", []),
        ("[..]円 sort:largest limit:2", ["3万円", "1300円"]),
        ("[..]円 sort:value limit:1", ["950円"]),
    ],
)
def test_the_patterns_of_the_contract(engine, pattern, matches):
    assert engine.column(f"search {pattern}") == matches


def test_sorting_by_context_and_relevance(engine):
    rights = engine.column("search 憲法 sort:right", "right")
    assert rights == sorted(rights)
    lefts = [left[::-1] for left in engine.column("search 憲法 sort:left", "left")]
    assert lefts == sorted(lefts)
    assert engine.column("search 憲法 sort:relevance", "article") == ["b", "b", "a", "a", "d"]


def test_sorting_by_value_needs_a_range(engine):
    with pytest.raises(QueryError, match="needs a number range"):
        engine.rows("search 憲法 sort:value")


def test_counts_by_period_have_shares_and_empty_periods(engine):
    result = engine.result("count 憲法 by:month")
    assert list(result.rows) == [
        {"period": "2006-01", "hits": 2, "articles": 1, "share": 1.0},
        {"period": "2006-02", "hits": 0, "articles": 0, "share": 0.0},
        {"period": "2006-03", "hits": 2, "articles": 1, "share": 0.5},
    ]
    assert "without a date" in result.notes[0]
    weeks = engine.column("count 憲法 by:week since:2006-03", "period")
    assert weeks == ["2006-02-27", "2006-03-06", "2006-03-13", "2006-03-20", "2006-03-27"]
    assert engine.rows("count 憲法 by:source source:甲") == [
        {"source": "甲", "hits": 2, "articles": 1, "share": 0.5}
    ]


@pytest.mark.parametrize(
    ("pattern", "hint"), [("9億円以上", "search [9億..]円"), ("円安 by month", "by:")]
)
def test_a_range_or_an_option_in_words_is_pointed_out(engine, pattern, hint):
    assert hint in engine.result(f"search {pattern}").notes[-1]


@pytest.mark.parametrize(
    ("pattern", "hint"),
    [
        ("[200..300]歳", "from 1.25 to 120"),
        ("憲法改正", "its beginning 憲法 does"),
        ("万円", 'quote it: "万円"'),
        ("円安 九州", "no article has them"),
        ("円安 since:2006", "without them"),
        ("円安 source:丙", "No outlet is called 丙"),
        ("回復*円安", "never in this order"),
    ],
)
def test_no_hits_come_with_a_hint(engine, pattern, hint):
    result = engine.result(f"search {pattern}")
    assert not list(result.rows)
    assert hint in result.notes[0]


@pytest.mark.parametrize(
    ("pattern", "advice"),
    [
        ("憲法 or 円安", "in capitals"),
        ("憲法 -円安", "NOT"),
        ("20..40歳", "[20..40]"),
        ("憲法 sinse:2006", "since:"),
        ("'憲法 九条'", "double quotes"),
    ],
)
def test_the_syntax_of_other_tools_gets_advice(engine, pattern, advice):
    assert advice in engine.result(f"search {pattern}").notes[-1]


def test_the_ends_of_the_calendar_are_dates_like_any_other(engine):
    everything = "since:0001 until:9999"
    assert engine.rows(f"count 憲法 {everything}") == [{"hits": 4, "articles": 2}]
    assert engine.rows(f"count 憲法 by:week {everything}") == engine.rows("count 憲法 by:week")


def test_show_marks_the_hits(engine):
    [row] = engine.rows("show b 憲法[..]条")
    assert row["body"] == ARTICLES[1].body
    assert row["marks"] == [{"field": "body", "offset": 13, "length": 4}]
    assert engine.result("show z").notes == ["No article has the id z."]


def test_an_empty_corpus_answers(tmp_path):
    engine = Engine(tmp_path, [])
    assert engine.rows("count の OR [..]") == [{"hits": 0, "articles": 0}]
    assert engine.rows("search の sort:left") == engine.rows("count の by:day") == []


def test_daily_additions_merge_into_few_segments(tmp_path):
    for day in range(60):
        published = (date(2006, 1, 1) + timedelta(day)).isoformat()
        engine = Engine(tmp_path, [article(f"n{day}", "景気の話。" * 20, published)])
    assert engine.rows("status")[0]["segments"] <= 4
    assert engine.rows("count 景気") == [{"hits": 1200, "articles": 60}]


def test_a_snapshot_outlives_later_generations(tmp_path):
    old = Engine(tmp_path, [article("a", "景気")])
    for name in "bc":
        new = Engine(tmp_path, [article(name, "景気")])
    assert old.column("search 景気", "article") == ["a"]
    assert new.column("search 景気", "article") == ["a", "b", "c"]


def test_headlines_are_read_from_the_index_as_they_were_written(tmp_path, monkeypatch):
    monkeypatch.setattr(build, "segment_size", lambda characters: 40)
    titles = ["ＮＨＫが報道", "", "😀" * 600, "漁師《りょうし》", "ｶﾞｽ"]
    articles = [article(f"記事{n}", "本文。", title=title) for n, title in enumerate(titles)]
    index = Engine(tmp_path, articles).snapshot.cached(Index.load)
    assert len(index.segments) > 1
    assert headlines(index, np.arange(5)[::-1]) == ([a.id for a in articles[::-1]], titles[::-1])
