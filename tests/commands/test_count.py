import random
from collections import Counter
from datetime import date, timedelta

import pytest

from kazoe_query.errors import QueryError
from kazoe_server.commands import count
from kazoe_server.search import build as segments
from search.engine import Engine, article

ARTICLES = [
    article("a", "値上げと人手不足。値上げ。", "2019-03-31", source="甲", 地域="沖縄", hits="多"),
    article("b", "値上げ。", "2019-04-01", source="甲", 地域="北海道"),
    article("c", "晴れ。", "2019-04-30", source="乙", 地域="沖縄", Desk="ＡＢ"),
    article("d", "人手不足。", "2019-10-01", source="乙", desk="ab"),
    article("e", "値上げ。", None, 地域="沖縄"),
]
LABELS = {
    "day": lambda day: str(day),
    "week": lambda day: str(day - timedelta(day.weekday())),
    "month": lambda day: f"{day:%Y-%m}",
    "quarter": lambda day: f"{day.year}-Q{(day.month - 1) // 3 + 1}",
    "year": lambda day: str(day.year),
    "fiscal": lambda day: f"FY{day.year - (day.month < 4)}",
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    return Engine(tmp_path_factory.mktemp("corpus"), ARTICLES)


def values(rows):
    return [tuple(row.values()) for row in rows]


def test_every_grouping_gives_the_cells_of_brute_force(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "MAX_SEGMENT", 300)
    rng = random.Random(1)
    articles = [
        article(
            str(number),
            "".join(rng.choices("雨雪晴。", k=8)),
            str(date(1969, 1, 1) + timedelta(rng.randrange(900))) if number % 9 else None,
            source=rng.choice("甲乙"),
            **({"地域": rng.choice("北南西")} if number % 5 else {}),
        )
        for number in range(150)
    ]
    engine = Engine(tmp_path, articles)

    def label(one, key):
        if key in LABELS:
            return LABELS[key](date.fromisoformat(one.date))
        return one.source if key == "source" else one.fields.get(key, "")

    for _ in range(80):
        keys = rng.sample([rng.choice(list(LABELS)), "source", "地域"], rng.choice([1, 2]))
        filters, passes = rng.choice(
            [
                ("", lambda one: True),
                ("source:甲", lambda one: one.source == "甲"),
                ("since:1970-02-10", lambda one: (one.date or "") >= "1970-02-10"),
                ("where:地域=北 where:地域=西", lambda one: one.fields.get("地域") in ("北", "西")),
            ]
        )
        hits, having, sizes = Counter(), Counter(), Counter()
        for one in filter(passes, articles):
            for term in ("雨", "雪") if one.date or not LABELS.keys() & keys else ():
                cell = (*(label(one, key) for key in keys), term)
                hits[cell] += one.body.count(term)
                having[cell] += term in one.body
                sizes[cell] += 1
        expected = [(*cell, hits[cell], having[cell], having[cell] / sizes[cell]) for cell in sizes]
        query = f"count 雨, 雪 by:{','.join(keys)} {filters}"
        rows = values(engine.rows(query))
        assert sorted(row for row in rows if row[:-3] in sizes) == sorted(expected), query
        assert not any(row[-3] for row in rows if row[:-3] not in sizes), query


def test_terms_are_compared_as_shares(engine):
    result = engine.result("count 値上げ, 人手不足 OR 晴れ by:fiscal")
    assert values(result.rows) == [
        ("FY2018", "値上げ", 2, 1, 1.0),
        ("FY2018", "人手不足 OR 晴れ", 1, 1, 1.0),
        ("FY2019", "値上げ", 1, 1, 1 / 3),
        ("FY2019", "人手不足 OR 晴れ", 2, 2, 2 / 3),
    ]
    assert result.meta["measure"] == "share"
    assert result.notes == ["1 more hit is in an article without a date."]
    assert values(engine.rows("count 晴れ, 値上げ")) == [("晴れ", 1, 1, 0.2), ("値上げ", 4, 3, 0.6)]
    assert engine.column("count 晴れ, 値上げ sort:largest", "term") == ["値上げ", "晴れ"]


def test_a_periods_label_opens_its_hits(engine):
    for key in ("quarter", "fiscal"):
        for row in engine.rows(f"count 値上げ by:{key}"):
            [total] = engine.rows(f"count 値上げ since:{row['period']} until:{row['period']}")
            assert total["hits"] == row["hits"]


def test_rows_can_be_sorted_by_size(engine):
    assert engine.column("count 値上げ by:quarter sort:largest", "hits") == [2, 1, 0, 0]
    assert engine.column("count 値上げ by:quarter sort:value", "hits") == [0, 0, 1, 2]


def test_rows_can_be_sorted_by_share(tmp_path):
    bodies = {"北": ["雪", "雪", "雨"], "南": ["雪"]}
    articles = [
        article(f"{region}{n}", body, 地域=region)
        for region in bodies
        for n, body in enumerate(bodies[region])
    ]
    engine = Engine(tmp_path, articles)
    assert engine.column("count 雪 by:地域", "地域") == ["北", "南"]
    assert engine.column("count 雪 by:地域 sort:share", "地域") == ["南", "北"]


def test_without_a_pattern_the_articles_are_counted(engine):
    assert engine.rows("count where:地域=沖縄") == [{"articles": 3}]
    rows = engine.rows("count by:地域 until:2019-04")
    assert values(rows) == [("沖縄", 2, 2 / 3), ("北海道", 1, 1 / 3)]
    assert engine.result("count by:year").notes == ["1 more article has no date."]


def test_fields_and_their_values_are_folded(engine):
    assert engine.rows("count where:ＤＥＳＫ=Ab") == [{"articles": 2}]
    assert engine.column("count by:desk", "articles") == [3, 2]


def test_a_field_cannot_replace_a_figure(engine):
    result = engine.result("count 値上げ by:hits where:hits=多")
    assert list(result.rows) == [{"hits_": "多", "hits": 2, "articles": 1, "share": 1.0}]
    assert result.meta["keys"] == ["hits_"]


@pytest.mark.parametrize(("keys", "fix"), [("mnth", "month"), ("year,地域別", "year,地域")])
def test_an_unknown_key_is_refused_with_a_fix(engine, keys, fix):
    with pytest.raises(QueryError, match="No field is called") as raised:
        engine.rows(f"count 値上げ by:{keys} source:甲")
    assert raised.value.fix == f"count 値上げ by:{fix} source:甲"


def test_too_many_cells_are_refused(engine, monkeypatch):
    monkeypatch.setattr(count, "MAX_CELLS", 100)
    with pytest.raises(QueryError, match="at most 100 cells"):
        engine.rows("count 値上げ by:day,地域")


def test_a_series_is_averaged_over_each_period(engine):
    files = {"p.csv": "date,価格\n2019-03-01,10\n2019-04-01,4.1\n2019-06-30,4.3\n".encode()}
    result = engine.result("count 値上げ by:quarter series:p.csv", files)
    assert [row["価格"] for row in result.rows] == [10, 4.2, None, None]
    assert result.meta["series"] == ["価格"]
    late = engine.result("count 値上げ by:month series:p.csv since:2019-10", files)
    assert "It runs from 2019-03-01 to 2019-06-30" in late.notes[0]
    with pytest.raises(QueryError) as raised:
        engine.result("count 値上げ series:p.csv", files)
    assert raised.value.fix == "count 値上げ series:p.csv by:month"
