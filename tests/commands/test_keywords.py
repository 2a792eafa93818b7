import math
import random
import re
from collections import Counter
from itertools import product

import pytest
from scipy.stats import chi2_contingency

from kazoe_query.errors import QueryError
from kazoe_server.commands import keywords
from kazoe_server.search import build as segments
from kazoe_server.search.words import build as shards
from search.engine import Engine, article

PARTS = ("search", "words")
NOUNS = (
    "人手不足 時給 外国人観光客 消費税 台風 野菜 半導体 内閣支持率 ホテル 求人 客単価 円安".split()
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each sentence has three nouns and is unlike any other; each year favours other nouns."""
    rng, sentences = random.Random(5), set()

    def body(year):
        own = []
        while len(own) < 3:
            nouns = rng.choices(NOUNS, [4 if at % 2 == year % 2 else 1 for at in range(12)], k=3)
            if tuple(sorted(nouns)) not in sentences:
                own.append(nouns)
                sentences.add(tuple(sorted(nouns)))
        return "".join("{}と{}や{}がある。".format(*nouns) for nouns in own)

    years = [2018, 2019, 2020] * 25
    articles = [article(str(n), body(year), f"{year}-05-01") for n, year in enumerate(years)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(shards, "SHARD_CHARACTERS", 1500)
        patch.setattr(segments, "MAX_SEGMENT", 900)
        return Engine(tmp_path_factory.mktemp("corpus"), articles, PARTS), articles


def frequencies(texts):
    return Counter(noun for text in texts for noun in NOUNS if noun in text)


@pytest.mark.parametrize(("versus", "years"), [("", "2018|2020"), ("vs:2018", "2018")])
def test_keywords_are_ranked_by_log_likelihood(corpus, versus, years):
    engine, articles = corpus
    inside = frequencies(one.body for one in articles if one.date.startswith("2019"))
    outside = frequencies(one.body for one in articles if re.match(years, one.date))
    expected = {}
    for noun in NOUNS:
        table = [[counts[noun], counts.total() - counts[noun]] for counts in (inside, outside)]
        if inside[noun] / inside.total() > outside[noun] / outside.total():
            expected[noun] = chi2_contingency(table, False, "log-likelihood")[0]
    rows = engine.rows(f"keywords since:2019 until:2019 {versus}")
    assert [row["term"] for row in rows] == sorted(expected, key=expected.get, reverse=True)
    for row in rows:
        assert row["score"] == pytest.approx(expected[row["term"]], abs=0.01)
        assert row["articles"] == inside[row["term"]]


@pytest.mark.parametrize("since", ["", "2019"])
def test_related_words_are_ranked_by_log_dice(corpus, since):
    engine, articles = corpus
    bodies = [one.body for one in articles if one.date >= since]
    sentences = [[each for each in body.split("。") if "台風" in each] for body in bodies]
    shared, alone = frequencies(map("".join, sentences)), frequencies(bodies)
    result = engine.result(f"related 台風 {since and f'since:{since}'}")
    rows = list(result.rows)
    assert {row["term"] for row in rows} == {noun for noun in shared if shared[noun] > 1} - {"台風"}
    for row in rows:
        dice = 2 * shared[row["term"]] / (alone[row["term"]] + alone["台風"])
        assert row["score"] == pytest.approx(14 + math.log2(dice), abs=0.01)
        assert row["articles"] == shared[row["term"]]
    assert result.meta["links"]
    for link in result.meta["links"]:
        found = [sum(term in each for term in link["terms"]) for own in sentences for each in own]
        assert link["sentences"] == found.count(2)
        assert link["jaccard"] == round(found.count(2) / (found.count(1) + found.count(2)), 3)


@pytest.mark.parametrize(
    "query",
    ["keywords 台風 OR 円安 since:2019", "related 台風 NOT 円安 until:2019", "keywords until:2018"],
)
def test_each_row_opens_exactly_its_articles(corpus, query):
    engine, _ = corpus
    rows = engine.rows(query)
    assert rows
    for row in rows:
        assert len(set(engine.column(row["query"], "article"))) == row["articles"]


def test_terms_are_whole_compounds_as_written_and_outside_boilerplate(tmp_path):
    footer = "お問い合わせは編集部まで（第{}版）。https://example.com/news"
    articles = [
        article(str(n), f"{noun}は{place}でM7.6。{footer.format(n)}", "2020-01-01")
        for n, (noun, place) in enumerate(
            [
                ("ＮＨＫ交響楽団", "長澤と東京"),
                ("ＮＨＫ交響楽団", "長澤と大阪"),
                ("売上高", "Go To Travel"),
                ("売上高", "Go To Travel"),
                ("売り上げ高", "仙台"),
            ]
        )
    ]
    articles += [article(f"old{n}", "天気の話。", "2019-01-01") for n in range(5)]
    rows = Engine(tmp_path, articles, PARTS).rows("keywords since:2020")
    assert {(row["term"], row["articles"]) for row in rows} == {
        ("売上高", 3),
        ("NHK交響楽団", 2),
        ("長澤", 2),
        ("Go To Travel", 2),
    }


def test_a_large_vocabulary_is_read_back(tmp_path):
    names = ["".join(letters) for letters in product("bcdfghjk", repeat=3)]
    articles = [article(f"{n}", f"台風と{names[n % 512]}。") for n in range(512 + 400)]
    engine = Engine(tmp_path, articles, PARTS)
    assert sorted(engine.column("related 台風 limit:all", "term")) == names[:400]


def test_a_sampled_network_says_so_and_leaves_the_rows_exact(corpus, monkeypatch):
    engine, _ = corpus
    rows = engine.rows("related 台風")
    monkeypatch.setattr(keywords, "NETWORK_SENTENCES", 20)
    result = engine.result("related 台風")
    assert list(result.rows) == rows
    assert "from a sample" in result.notes[0]


def test_copies_of_one_story_are_not_boilerplate(tmp_path):
    articles = [article(str(n), "台風で停電が起きた。", title=f"速報{'!' * n}") for n in range(8)]
    assert Engine(tmp_path, articles, PARTS).column("related 台風", "term") == ["停電"]


def test_keywords_need_something_to_compare(corpus):
    engine, _ = corpus
    with pytest.raises(QueryError) as raised:
        engine.rows("keywords")
    assert raised.value.fix == "keywords since:2020-05"
    assert "no other articles" in engine.result("keywords since:2000").notes[-1]
    assert "No article passes" in engine.result("keywords since:2019-06 until:2019-07").notes[0]
