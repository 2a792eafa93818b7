import random

import pytest

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold_with_offsets
from kazoe_server.indexing.build import build, index_articles
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.indexing.words import change_words
from kazoe_server.search import build as segments
from kazoe_server.search.index import matching
from kazoe_server.search.words import build as shards
from kazoe_server.search.words.lexemes import form_of
from kazoe_server.store.update import updating
from kazoe_server.text.morphology import morphology
from search.engine import Engine, article, only_parts

PARTS = ("search", "words")
PIECES = (
    "東京都|京都|京都市|子供|子ども|こども|売上|売り上げ|が走った|を走る|走らない|学校へ行った|"
    "調査を行っている|式を行う|写真を撮った|手に取る|高い|高かった|伊藤|伊東|ｶﾞｽ|😀|"
    "の|は|と|、|。|。|\n| |3人"
).split("|")
TYPED = "京都 子供 こども 売上 走る 行く 行う 取る 撮る 高い 伊藤 ガス の".split()


def whole_words(text, typed):
    """The offset of each token that is the typed word, or spelled as it."""
    [wanted] = map(form_of, morphology().lexical_tokens(typed))
    folded, at = fold_with_offsets(text), 0
    for form in map(form_of, morphology().lexical_tokens(folded.text.replace("😀", "〓〓"))):
        if form.surface == typed or (form.lexeme and form.lexeme == wanted.lexeme):
            yield folded.origin(at - folded.text.replace("😀", "〓〓")[:at].count("〓") // 2)
        at += len(form.surface)


def test_hits_are_the_tokens_of_brute_force_through_additions_and_removals(tmp_path, monkeypatch):
    monkeypatch.setattr(segments, "MAX_SEGMENT", 900)
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 1500)
    monkeypatch.setattr(matching, "MAX_WINDOW_HITS", 10)
    rng, articles = random.Random(2), []

    def text(most):
        return "".join(rng.choices(PIECES, k=rng.randrange(most)))

    with only_parts(*PARTS), jobs_for() as jobs:
        for step in range(6):
            day = f"2006-01-1{rng.randrange(9)}"
            added = [article(f"{step}-{n}", text(30), day, text(4)) for n in range(15)]
            removed = rng.sample(articles, min(len(articles), step % 3))
            with updating(tmp_path) as update:
                update.remove_articles([update.key_of(gone.id) for gone in removed])
                update.add_articles(added)
                build(update, jobs)
            articles = [kept for kept in articles if kept not in removed] + added

    engine = Engine(tmp_path)
    assert 1 < len(engine.snapshot.array_names("words-")) < 6
    for typed in TYPED:
        expected = {
            (one.id, field, offset)
            for one in articles
            for field in ("title", "body")
            for offset in whole_words(getattr(one, field), typed)
        }
        rows = engine.rows(f"search {typed} as:word")
        assert sorted((r["article"], r["field"], r["offset"]) for r in rows) == sorted(expected)
        total = {"hits": len(expected), "articles": len({hit[0] for hit in expected})}
        assert expected and engine.rows(f"count {typed} as:word") == [total], typed


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    body = (
        "東京都と京都。子どもが走った。子供服と子ども服。子ども3人と5人の子ども。売り上げ高と売上高。"
        "写真を撮った。手に取った。伊東さんと伊藤さん。調査を行っている。学校へ行った。"
    )
    return Engine(tmp_path_factory.mktemp("corpus"), [article("a", body)], PARTS)


@pytest.mark.parametrize(
    ("pattern", "matches"),
    [
        ("京都", ["京都"]),
        ("走る", ["走っ"]),
        ("子供服", ["子供服", "子ども服"]),
        ("売上高", ["売り上げ高", "売上高"]),
        ('"子供"', ["子供"]),
        ("子供[..]人", ["子ども3人"]),
        ("[..]人の子供", ["5人の子ども"]),
        ("子供*走る", ["子どもが走っ"]),
        ("こども NEAR 走る", ["子ども", "走っ"]),
        ("撮る", ["撮っ"]),
        ("伊藤", ["伊藤"]),
        ("行う NEAR 調査 OR 行う NEAR 学校", ["調査", "行っ"]),
    ],
)
def test_a_word_matches_whole_and_in_any_form(engine, pattern, matches):
    assert engine.column(f"search {pattern} as:word") == matches


def test_a_hit_of_two_spellings_counts_once(engine):
    assert engine.rows("count 子供 OR 子ども as:word") == engine.rows("count 子供 as:word")


def test_show_marks_whole_words(engine):
    assert engine.rows("show a 京都 as:word")[0]["marks"] == [
        {"field": "body", "offset": 4, "length": 2}
    ]


def test_a_dash_after_a_rare_name_ends_the_word(tmp_path):
    body = "ゾルバニア―ギムレチア戦。サ―ビスとモニタ−とゼグナ―ドの話。ｽﾞﾍﾞﾙｶﾞｰの話。"
    engine = Engine(tmp_path, [article("a", body)], PARTS)
    expected = {"ゾルバニア": 1, "ギムレチア": 1, "サービス": 1, "モニター": 1, "ゼグナード": 1}
    expected |= {"ビス": 0, "ズベルガ": 0}
    assert {each: len(engine.rows(f"search {each} as:word")) for each in expected} == expected


def test_the_word_list_decides_what_is_whole(tmp_path):
    Engine(tmp_path, [article("a", "京都大学と京都。")], PARTS)
    assert Engine(tmp_path).rows("count 京都 as:word")[0]["hits"] == 2
    with only_parts(*PARTS), jobs_for() as jobs, updating(tmp_path) as update:
        change_words(update, add=["京都大学"])
        build(update, jobs)
    assert Engine(tmp_path).rows("count 京都 as:word")[0]["hits"] == 1


def test_words_that_are_not_read_are_not_guessed(tmp_path):
    with pytest.raises(KazoeError, match="without --only search"):
        Engine(tmp_path / "none", [article("a", "京都")]).rows("count 京都 as:word")
    Engine(tmp_path, [article("a", "京都")], PARTS)
    with only_parts(*PARTS):
        index_articles(tmp_path, [article("b", "京都")], only_search=True)
    result = Engine(tmp_path).result("count 京都 as:word")
    assert list(result.rows) == [{"hits": 1, "articles": 1}]
    assert "not read yet" in result.notes[0]
