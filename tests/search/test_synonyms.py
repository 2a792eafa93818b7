import random

import numpy as np
import pytest

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.parser import parse
from kazoe_query.syntax import Text
from kazoe_server.search.filters import scope_of
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.strings import locate
from kazoe_server.search.synonyms.thesaurus import THESAURUS_FILE, Thesaurus
from kazoe_server.search.synonyms.vectors import DIMENSIONS, SPACES, WordVectors
from search.engine import Engine, article

FRAMES = {
    ("首相", "総理"): [
        "今朝、{}が官邸で会見した。",
        "野党は{}の退陣を求めた。",
        "次期{}候補が決まる。",
    ],
    ("大雨", "豪雨"): ["昨夜の{}で川があふれた。", "記録的な{}に見舞われた。"],
    ("ZQX", "ヴォルパ"): ["新型{}を搭載する。", "各社の{}が値下がりした。"],
    ("増えた", "伸びた"): ["輸出が大きく{}ことが分かった。", "売上も{}という。"],
    ("リング", "指輪"): ["金の{}をはめた。", "婚約{}を贈る。"],
}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    bodies = [
        frame.format(term)
        for terms, frames in FRAMES.items()
        for frame in frames
        for term in terms * 2
    ]
    bodies += ["昨夜のスプリングで川があふれた。"] * 20
    bodies += [
        "引っ越しを終えた。",
        "急な引越の準備。",
        "ワイヤレスで動く。",
        "規格はWireless対応。",
    ]
    articles = [article(str(n), body, source="甲") for n, body in enumerate(bodies)]
    articles += [
        article(f"x{n}", frame.format(term), source="乙")
        for n, (frame, term) in enumerate(
            (frame, term) for frame in FRAMES["首相", "総理"] for term in ("首相", "宰相")
        )
    ]
    return Engine(tmp_path_factory.mktemp("synonyms"), articles)


@pytest.mark.parametrize("pair", FRAMES)
def test_terms_in_the_same_contexts_find_each_other(engine, pair):
    for term, other in (pair, pair[::-1]):
        assert engine.column(f"synonyms {term} source:甲", "term")[0] == other


def test_rows_are_best_first_and_their_contexts_hold_both_terms(engine):
    rows = engine.rows("synonyms 首相")
    assert not any(row["opposite"] for row in rows)
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), reverse=True)
    assert "*の退陣を" in rows[0]["contexts"]
    for row in rows:
        assert row["term"] != "首相" and 0 <= row["score"] <= 1
        for context in row["contexts"]:
            for term in ("首相", row["term"]):
                assert engine.rows(f"search {context.replace('*', term)}")


def test_filters_choose_the_text_that_is_compared(engine):
    terms = engine.column("synonyms 首相 source:乙", "term")
    assert terms[0] == "宰相" and "総理" not in terms


def test_other_spellings_are_found_where_the_corpus_has_them(engine):
    assert engine.column("synonyms 引越", "term")[0] == "引っ越し"
    assert engine.column("synonyms ワイヤレス", "term")[0] == "Wireless"
    assert "ring" not in engine.column("synonyms リング", "term")


def test_opposites_come_last_and_say_so(tmp_path):
    frames = ["株価が大きく{}した。", "物価の{}が続く。", "金利は{}傾向にある。"]
    bodies = [frame.format(term) for frame in frames for term in ("上昇", "下落") * 2]
    bodies += [frames[0].format("高騰"), frames[1].format("高騰")]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    rows = [(row["term"], row["opposite"]) for row in engine.rows("synonyms 上昇")]
    assert rows[0] == ("高騰", False) and rows[-1] == ("下落", True)


def test_a_shared_kanji_counts_only_with_shared_use(tmp_path):
    firms = ["負債を抱えた企業の{}が相次いだ。", "取引銀行は建設会社が{}したと発表した。"]
    births = ["妊娠した女性の{}が近い。", "女優が長男を{}した。", "育児休業は{}のあとだ。"]
    bodies = [frame.format(term) for frame in firms for term in ("倒産", "破綻") * 3]
    bodies += [frame.format("出産") for frame in births * 3]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    scores = {row["term"]: row["score"] for row in engine.rows("synonyms 倒産")}
    assert next(iter(scores)) == "破綻" and scores.get("出産", 0) < scores["破綻"] / 2


def test_a_known_synonym_is_found_without_a_shared_context(tmp_path):
    bodies = ["店の倒産を伝える。", "「破産」と記す。", "「出産」と記す。"]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    terms = engine.column("synonyms 倒産", "term")
    assert terms[0] == "破産" and "出産" not in terms


def test_the_thesaurus_finds_words_and_rewordings_that_share_no_context(tmp_path):
    bodies = ["店の「キャンセル」だ。", "解約、と記す。", "「発表した」", "社が公表した。"]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    assert engine.column("synonyms キャンセル", "term") == ["解約"]
    assert engine.column("synonyms 発表した", "term") == ["公表した"]


def test_words_are_closer_early_in_a_group_and_in_several_groups():
    thesaurus = Thesaurus([["a", "b", "c", "d"], ["a", "d"]])
    assert list(thesaurus.synonyms("a")) == ["d", "b", "c"]
    assert not thesaurus.synonyms("e")


def test_the_thesaurus_is_folded_and_has_no_word_twice_in_a_group():
    for line in THESAURUS_FILE.read_text("utf-8").splitlines():
        if not line.startswith("#"):
            group = line.split()
            assert len(set(group)) == len(group) > 1 and list(map(fold, group)) == group


def test_nearest_words_are_those_of_the_highest_cosines():
    spaces = np.random.default_rng(0).normal(size=(len(SPACES), 60, DIMENSIONS))
    words = list(map(str, range(60)))
    vectors = WordVectors.rounded(words, list(spaces))
    units = spaces / np.linalg.norm(spaces, axis=2, keepdims=True)
    cosines = vectors.cosines("7", words)
    assert cosines == pytest.approx(np.einsum("swd,sd->ws", units, units[:, 7]), abs=0.06)
    totals = cosines @ [1, 1, 2]
    nearest = list(map(int, vectors.nearest("7", 5)))
    assert totals[nearest] == pytest.approx(np.sort(totals)[::-1][:5])
    assert not vectors.nearest("unknown", 5) and not vectors.cosines("7", ["unknown"]).any()


def test_close_numbers_are_one_context(tmp_path):
    prices = {"コーヒー": 200, "紅茶": 180, "定食": 1000}
    bodies = [f"店の{name}は{price}円だ。" for name, price in prices.items()]
    engine = Engine(tmp_path, [article(str(n), body) for n, body in enumerate(bodies)])
    result = engine.result("synonyms コーヒー")
    tea, lunch = list(result.rows)[:2]
    assert (tea["term"], lunch["term"]) == ("紅茶", "定食") and tea["score"] > lunch["score"]
    assert "*は[180..200]円" in tea["contexts"]
    assert "only 1 hit" in result.notes[0]


def test_a_term_without_contexts_or_hits_gets_a_note(tmp_path):
    engine = Engine(tmp_path, [article("a", "鯨")])
    assert not engine.rows("synonyms 鯨") and engine.result("synonyms 鯨").notes
    assert "does not occur" in engine.result("synonyms 猫").notes[0]


@pytest.mark.parametrize(
    ("term", "reason"), [("首*相", r"without \*"), ("あ" * 101, "at most 100")]
)
def test_gaps_and_long_terms_are_refused(engine, term, reason):
    with pytest.raises(QueryError, match=reason):
        engine.rows(f"synonyms {term}")


def test_located_strings_are_hits_in_scope_and_all_of_them_if_there_is_room(tmp_path, monkeypatch):
    monkeypatch.setattr("kazoe_server.search.build.segment_size", lambda characters: 500)
    generator = random.Random(1)
    articles = [
        article(
            str(n),
            "".join(generator.choices("あいう", k=30)),
            f"200{n % 5}-01-01",
            "あい",
            "甲乙"[n % 2],
        )
        for n in range(60)
    ]
    snapshot = Engine(tmp_path, articles).snapshot
    index = snapshot.cached(Index.load)
    strings = ["あ", "あい", "ういあい", "あいうあいう", "え"]
    for filters in ("", "source:甲", "since:2002 until:2003", "in:title"):
        scope = scope_of(snapshot, parse(f"count あ {filters}").options)
        everything, counts = locate(index, strings, scope, 1000)
        few, _ = locate(index, strings, scope, 7)
        for number, string in enumerate(strings):
            starts = index.find((Text(string),), scope).starts.tolist()
            assert sorted(everything.starts[everything.owners == number]) == starts
            assert counts[number] == pytest.approx(len(starts))
            sampled = few.starts[few.owners == number].tolist()
            assert len(set(sampled)) == len(sampled) <= 7 and set(sampled) <= set(starts)
            assert filters or len(sampled) == min(7, len(starts))
