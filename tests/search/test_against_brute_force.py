import random
from collections import Counter

import numba
import numpy as np
import pytest

from kazoe_query.errors import QueryError
from kazoe_query.lexer import quote
from kazoe_query.parser import parse
from kazoe_server.indexing.build import build
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.search import build as segments
from kazoe_server.search.index import matching, packed
from kazoe_server.search.index.layout import SORTED_DEPTH
from kazoe_server.search.index.ordering import SORTED_CONTEXT
from kazoe_server.search.index.suffixes import sort_suffixes
from kazoe_server.store.update import updating
from kazoe_server.text.symbols import to_symbols
from search.engine import Engine, article
from search.reference import Reference

WORDS = (
    "歳の|歳|円|の|の|は|景気|回復|景気の回復が遅れている|三菱|十分な|分|条|"
    "ガス|ｶﾞｽ|カ\u3099ス|NHK|ｎｈｋ|〜|～|は𠮷野家で|は😀です|"
    "高|髙|⾼|葛\U000e0100|\u200b|漁《りょう》|か月|ヶ月|は\n|吉|"
    '。|。|、|,|.|-|▲|マイナス|万| |\n|\0|"|*|'
    "1|2|9|20|25|２５|120|二十五|九|十九|十|1.5|1,200|1万2500|12500|①"
).split("|")
RANGES = ["[..]", "[20..40]", "[1..2]", "[1万..]", "[..0]", "[~100]", "[9..9]"]
DATES = [None, "2005-12-31", "2006-01-01", "2006-01-16", "2006-01-16", "2006-03-02", "2007-05-05"]
FILTERS = [
    "",
    "",
    "",
    "in:title",
    "in:body",
    "since:2006-01-16",
    "until:2006",
    "source:a",
    "source:b since:2006 until:2006-01",
    "where:地域=北",
    "where:地域=北 where:地域=南 where:面=1 since:2006",
]


def random_articles(rng, count, prefix=""):
    def text(most):
        return "".join(rng.choices(WORDS, k=rng.randrange(most)))

    def fields():
        chosen = {"地域": rng.choice("北南西"), "面": rng.choice("12")}
        return dict(rng.sample(sorted(chosen.items()), rng.choice([0, 1, 2, 2])))

    return [
        article(
            f"{prefix}{rng.random()}",
            text(40),
            rng.choice(DATES),
            text(6),
            rng.choice("abc"),
            **fields(),
        )
        for _ in range(count)
    ]


def random_term(rng, articles):
    if rng.random() < 0.25:
        body = rng.choice(articles).body
        start = rng.randrange(len(body) + 1)
        return quote(body[start : start + rng.choice([1, 2, 4, 5, 12, 60])] or "の")
    plain = [word for word in WORDS if word.strip(' \n\0"')]
    return "".join(
        rng.choice(rng.choice([plain, plain, RANGES])) for _ in range(rng.choice([1, 1, 2, 2, 3]))
    )


def random_query(rng, articles):
    shape = rng.choice(
        ["{}"] * 6
        + [
            "{}*{}",
            "{}*{}*{}",
            "{} {}",
            "{} OR {}",
            "{} NOT {}",
            "{} NEAR {}",
            "({} OR {}) NEAR {}",
            "{} NOT ({} {}) OR {}",
            "{} NEAR {} OR {}",
            "{} NEAR {} {} NOT {}",
            "({} NEAR {}) NEAR ({} NOT {})",
        ]
    )
    pattern = shape.format(*(random_term(rng, articles) for _ in range(4)))
    return f"( {pattern} ) {rng.choice(FILTERS)}"  # outside parentheses, a comma would part it


def check(engine, articles, rng, queries):
    reference, answered = Reference(articles), 0
    for _ in range(queries):
        pattern = random_query(rng, articles)
        try:
            expected = reference.search(parse(f"search {pattern}"))
        except QueryError:
            continue
        rows = engine.rows(f"search {pattern} sort:date")
        got = [(r["article"], r["field"], r["offset"], r["match"], r["values"]) for r in rows]
        assert got == expected, pattern
        total = {"hits": len(expected), "articles": len({hit[0] for hit in expected})}
        assert engine.rows(f"count {pattern}") == [total], pattern
        assert engine.rows(f"count {pattern} only:hits") == [{"hits": len(expected)}], pattern
        months = {
            row["period"]: row["hits"]
            for row in engine.rows(f"count {pattern} by:month")
            if row["hits"]
        }
        assert months == Counter(row["date"][:7] for row in rows if row["date"]), pattern
        listed = [
            (row["article"], row["hits"]) for row in engine.rows(f"articles {pattern} sort:date")
        ]
        assert listed == list(Counter(hit[0] for hit in expected).items()), pattern
        oldest = sorted(rows, key=lambda row: row["date"] or "9")
        assert engine.rows(f"search {pattern} sort:oldest") == oldest, pattern
        answered += bool(expected)
    assert answered > queries // 4


@pytest.fixture
def small_segments(monkeypatch):
    monkeypatch.setattr(segments, "MAX_SEGMENT", 900)
    monkeypatch.setattr(matching, "MAX_WINDOW_HITS", 40)


@pytest.mark.parametrize("seed", range(3))
def test_patterns_match_what_brute_force_finds(tmp_path, small_segments, seed):
    rng = random.Random(seed)
    articles = random_articles(rng, 70)
    engine = Engine(tmp_path, articles)
    assert engine.rows("status")[0]["segments"] > 2
    check(engine, articles, rng, 250)


def test_additions_and_removals_give_the_results_of_a_fresh_build(tmp_path, small_segments):
    rng, articles = random.Random(7), []
    with jobs_for() as jobs:
        for step in range(12):
            added = random_articles(rng, rng.randrange(12), f"{step}-")
            removed = rng.sample(articles, min(len(articles), rng.randrange(4)))
            with updating(tmp_path) as update:
                update.remove_articles([update.key_of(gone.id) for gone in removed])
                update.add_articles(added)
                build(update, jobs, only_search=True)
            articles = [kept for kept in articles if kept not in removed] + added
    check(Engine(tmp_path), articles, rng, 120)


def test_rows_give_back_the_articles_own_characters(tmp_path):
    articles = random_articles(random.Random(3), 40)
    by_id = {one.id: one for one in articles}
    rows = Engine(tmp_path, articles).rows("search ガス OR の OR 𠮷 OR 漁 OR 葛 OR 😀 OR [..]")
    assert len(rows) > 100
    for row in rows:
        text = getattr(by_id[row["article"]], row["field"])
        assert text[: row["offset"]].endswith(row["left"])
        assert text[row["offset"] :].startswith(row["match"] + row["right"])
        assert row["title"] == by_id[row["article"]].title


@pytest.mark.parametrize("alphabet", [2, 300, 5000, 50_000])
def test_suffixes_are_sorted_whatever_the_alphabet(alphabet):
    rng = random.Random(alphabet)
    symbols = (rng.randrange(rng.choice([2, alphabet])) for _ in range(max(3 * alphabet, 5000)))
    text = f"\0{''.join(map(chr, symbols))}\0"
    starts = sort_suffixes(to_symbols(text)).tolist()
    assert sorted(starts) == [start for start, symbol in enumerate(text) if symbol != "\0"]
    prefixes = [text[start : start + SORTED_DEPTH].partition("\0")[0] for start in starts]
    assert prefixes == sorted(prefixes)


@pytest.mark.parametrize("seed", range(2))
def test_frequent_strings_have_their_articles_counted(tmp_path, seed):
    rng = random.Random(seed)
    words = ["あ", "い", "う", "あい", "えおかきくけこさしすせそた", "ち" * 20]
    bodies = ["".join(rng.choices(words, k=rng.randrange(16))) for _ in range(3000)]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    whole = "".join(bodies)
    for _ in range(150):
        start = rng.randrange(len(whole))
        text = whole[start : start + rng.choice([1, 2, 3, 5, SORTED_DEPTH, SORTED_DEPTH + 1])]
        assert engine.column(f"count {text}", "articles") == [sum(text in each for each in bodies)]


@pytest.mark.parametrize("side", ["left", "right"])
def test_many_hits_are_sorted_by_the_text_beside_them(tmp_path, side):
    rng = random.Random(0)
    words = ["あ", "い", "の", "の", "ううううの", "え" * 9 + "の" + "え" * 9]
    bodies = ["".join(rng.choices(words, k=rng.randrange(12))) for _ in range(1500)]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    step = 1 if side == "right" else -1
    by_date = engine.rows("search の")
    expected = sorted(by_date, key=lambda row: row[side][::step][:SORTED_CONTEXT])
    assert engine.rows(f"search の sort:{side}") == expected


def test_patterns_that_differ_only_beyond_the_sorted_depth(tmp_path):
    opening = "あ" * SORTED_DEPTH
    bodies = [f"{opening}{ending}" for ending in ("う", "い5円", "", "い", "5円", "い6円")]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    assert engine.column(f"search {opening}い", "article") == ["1", "3", "5"]
    assert engine.column(f"search {opening}い5円", "article") == ["1"]
    assert engine.rows(f"count {opening}う only:hits") == [{"hits": 1}]
    assert f"its beginning {opening} does" in engine.result(f"count {opening}え").notes[0]


@pytest.mark.parametrize("bits", [1, 7, 23, 31, 32])
def test_a_packed_column_gives_back_its_values(bits):
    values = np.sort(np.random.default_rng(bits).integers(0, 1 << bits, 100))
    column = packed.pack(values)

    @numba.njit
    def read(address, index):
        value = packed.at(address, index)
        return value, packed.lower_bound(address, value), packed.lower_bound(address, value + 1)

    expected = zip(
        values, *(values.searchsorted(values, side) for side in ("left", "right")), strict=True
    )
    assert [read(column.ctypes.data, index) for index in range(100)] == list(expected)


def test_a_long_article_among_many_short_ones(tmp_path):
    short = [article(f"s{number}", "晴れ") for number in range(20_000)]
    engine = Engine(tmp_path, [*short, article("long", "雨のち晴れ。" * 30_000, title="晴れ")])
    assert engine.rows("count 晴れ") == [{"hits": 50_001, "articles": 20_001}]
    assert engine.rows("count 晴れ in:title") == [{"hits": 1, "articles": 1}]
    assert engine.column("search 雨のち晴れ", "offset") == list(range(0, 180_000, 6))
