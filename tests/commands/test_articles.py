import pytest

from kazoe_query.errors import QueryError
from kazoe_server.commands import articles
from search.engine import Engine, article

ARTICLES = [
    article("a", "朝の記事。続き。", "2006-01-16", "朝", time="06:00", 地域="沖縄"),
    article(
        "b",
        "85歳の人がいる。火事で死亡。\n９２歳の男性が死亡した。",
        "2006-01-16",
        "死亡",
        time="18:30",
    ),
    article("c", "時刻のない記事。", "2006-01-16"),
    article("d", "あ" * 500 + "81歳と88歳が死亡" + "い" * 500, "2006-01-15"),
    article("e", "日付のない記事。", None),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return Engine(tmp_path_factory.mktemp("corpus"), ARTICLES)


def marked(row):
    return [row[mark["field"]][mark["offset"] :][: mark["length"]] for mark in row["marks"]]


def test_without_a_pattern_every_article_comes_with_its_lead(engine, monkeypatch):
    monkeypatch.setattr(articles, "BATCH", 2)
    monkeypatch.setattr(articles, "_WINDOW", 1)
    assert engine.column("articles", "article") == list("bacde")
    assert engine.column("articles sort:oldest", "article") == list("dcabe")
    assert engine.rows("articles where:地域=沖縄") == [
        {
            "article": "a",
            "date": "2006-01-16",
            "time": "06:00",
            "title": "朝",
            "source": "",
            "url": "",
            "fields": {"地域": "沖縄"},
            "hits": 0,
            "passage": "朝の記事。",
            "marks": [],
        }
    ]
    with pytest.raises(QueryError, match="needs a pattern"):
        engine.rows("articles sort:relevance")


def test_oldest_first_goes_by_time_within_a_day(engine):
    assert engine.column("articles 記事 OR 火事 sort:oldest", "article") == list("cabe")


def test_the_passage_is_the_sentence_with_the_most_terms(engine):
    first, second = engine.rows("articles [80..]歳 死亡")
    assert (first["hits"], first["passage"]) == (5, "９２歳の男性が死亡した。")
    assert marked(first) == ["死亡", "９２歳", "死亡"]
    assert second["passage"] == "…" + "あ" * 60 + "81歳と88歳が死亡" + "い" * 90 + "…"
    assert marked(second) == ["81歳", "88歳", "死亡"]


def test_an_article_has_one_row_in_any_order(engine):
    assert engine.column("articles 死亡 sort:relevance", "article") == ["b", "d"]
    assert engine.column("articles [~85]歳", "article") == ["b", "d"]


def test_near_with_a_range_reads_as_a_table(engine):
    rows = engine.rows("search [80..]歳 NEAR 死亡")
    assert [(row["match"], row["values"], row["sentence_values"]) for row in rows] == [
        ("９２歳", [92], [92]),
        ("死亡", [], [92]),
        ("81歳", [81], [81, 88]),
        ("88歳", [88], [81, 88]),
        ("死亡", [], [81, 88]),
    ]
    by_value = engine.rows("search [80..]歳 NEAR 死亡 sort:value")
    assert [row["sentence_values"] for row in by_value[:3]] == [[81, 88], [81, 88], [92]]


def test_deep_nesting_and_many_gaps_are_answered(engine):
    nested = "死亡"
    for _ in range(30):
        nested = f"({nested} NEAR 歳 NOT 朝)"
    assert engine.rows(f"count {nested}")[0]["articles"] == 2
    assert engine.rows(f"count {'*'.join('あ' * 100)}") == [{"hits": 401, "articles": 1}]
    assert engine.rows(f"numbers {'*'.join(['[..]'] * 100)}") == []
