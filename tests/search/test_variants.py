import pytest

from search.engine import Engine, article

BODIES = [
    "高橋町長は3カ月で辞めた。",
    "髙橋町長は2か月で辞めた。",
    "\u200b⾼橋町長は四ヶ月で辞めた。",
    "町の予算は総額2億4\n000万円、基金は 1,500 億円だ。",
    "𠮷田の漁師《りょうし》が令和元年に来た。",
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    articles = [article(str(number), body) for number, body in enumerate(BODIES)]
    return Engine(tmp_path_factory.mktemp("variants"), articles)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("髙橋", ["高橋", "髙橋", "⾼橋"]),
        ('"髙橋"', ["髙橋"]),
        ('"高橋"', ["高橋", "⾼橋"]),
        ('"吉田"', []),
        ('"𠮷田"', ["𠮷田"]),
        ("[1..6]ヵ月", ["3カ月", "2か月", "四ヶ月"]),
        ("か月", ["カ月", "か月", "ヶ月"]),
        ('[..]"か月"', ["2か月"]),
        ("[2億..]円", ["2億4\n000万円", "1,500 億円"]),
        ("基金は[..]円", ["基金は 1,500 億円"]),
        ("漁師が", ["漁師《りょうし》が"]),
        ("吉田の漁師", ["𠮷田の漁師"]),
        ("令和1年", ["令和元年"]),
    ],
)
def test_rows_show_the_articles_own_form(engine, pattern, matches):
    rows = engine.rows(f"search {pattern}")
    assert [row["match"] for row in rows] == matches
    assert all(BODIES[int(r["article"])].startswith(r["match"], r["offset"]) for r in rows)
    assert engine.rows(f"count {pattern}")[0]["hits"] == len(matches)


def test_a_space_in_a_query_parts_terms(engine):
    assert engine.column("search 3 年") == []
    assert engine.column("search 1 年") == ["元", "年"]
