"""Each rule of `synonyms` by itself, where the ranker would hide its absence."""

import numpy as np
import pytest

from kazoe_query.syntax import Range, Text
from kazoe_server.search.index.contexts import LEFT, RIGHT
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms import candidates, evidence
from kazoe_server.search.synonyms.contexts import TermContexts
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.synonyms.reasons import SHOWN, Reasons
from kazoe_server.search.synonyms.tagging import TaggedHits
from kazoe_server.search.synonyms.thesaurus import Thesaurus
from kazoe_server.search.synonyms.vectors import shipped_vectors
from kazoe_server.search.synonyms.words import NOUN_FOLLOWER, is_part, look_up
from kazoe_server.text.morphology import morphology
from kazoe_server.text.symbols import to_symbols
from search.engine import Engine, article

BODIES = [
    *("金のリングだ。", "スプリングだ。", "東京都に住む。", "米国から来た。", "日本人は来た。"),
    *("紅茶は180円", "珈琲は170円", "緑茶は200円", "紅茶は220円", "雨*風の日。"),
    *(f"{place}の知事が{act}した。" for place in "東西南北" for act in ("辞任", "会見", "視察")),
    *["首相が来た。"] * 100,
    "総理が来た。",
    "定食は9000円",
    *("店で売る米5キロ", "店で売る米は高い", "粟5キロ", "〓"),
]


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    articles = [article(str(number), body) for number, body in enumerate(BODIES)]
    return Engine(tmp_path_factory.mktemp("rules"), articles)


@pytest.fixture
def index(engine):
    return engine.snapshot.cached(Index.load)


def word(text, follower=NOUN_FOLLOWER):
    return look_up(text, follower, morphology())


def contexts_of(index, term):
    return TermContexts(index, morphology(), (Text(term),), index.everything)


def tokens(*texts, width=15):
    return np.array([to_symbols(text.ljust(width, "\0")) for text in texts])


def tagged(left, term, right):
    return TaggedHits(tokens(left[::-1]), term, tokens(right), morphology())


def lengths(marks):
    return (np.flatnonzero(marks[0]) + 1).tolist()


@pytest.mark.parametrize(
    ("term", "other", "follower", "could"),
    [
        ("首相", "総理大臣", "を", True),
        ("首相", "内閣総理大臣", "を", False),
        ("電話", "スマートフォンアプリ", "を", True),
        ("首相", "総理がく", "る", False),
        ("増え", "増", "えた", False),
        ("首相", "の総理", "を", False),
        ("増えた", "が増えた", "。", False),
        ("について", "によって", "。", True),
        ("増える", "高い", "。", False),
        ("増える", "伸びろ", "。", False),
        ("増える", "伸びる", "。", True),
        ("首相", "三人", "を", False),
        ("首相", "新", "製品", False),
        ("総理大臣", "国の長", "を", False),
    ],
)
def test_what_could_stand_in_a_terms_place(term, other, follower, could):
    assert word(other, follower).could_replace(word(term, follower)) == could


def test_a_longer_word_is_no_synonym_unless_it_adds_only_an_ending():
    assert is_part("テレビ", "テレビ局") and is_part("テレビ局", "テレビ")
    assert is_part("ねこ", "こねこ")
    assert not is_part("売上", "売上げ")


def test_what_the_dictionary_says_of_a_word():
    origins = [word(text).origin for text in ("ワイヤレス", "ワイヤレス通信", "私")]
    assert origins == ["wireless", "", ""]
    assert word("首相").reading == "シュショウ"


def test_either_spelling_of_a_loanword_is_evidence_for_the_other():
    use = dict.fromkeys(("rank by contexts", "rank by subjects"), np.zeros(1))
    pair = word("ワイヤレス"), word("wireless")
    for term, other in (pair, pair[::-1]):
        assert evidence.from_spelling(term, [other], use)["original spelling"].all()


def test_vectors_count_only_if_both_words_have_them():
    pair = word("首相"), word("zqx")
    for term, other in (pair, pair[::-1]):
        assert not evidence.from_vectors(shipped_vectors(), term, [other])["has vectors"].any()


def test_a_listed_term_is_not_reworded():
    thesaurus = Thesaurus([["総理大臣", "首相"], ["大臣", "閣僚"]])
    assert list(thesaurus.rewordings(word("総理大臣"))) == ["首相"]


@pytest.mark.parametrize(
    ("term", "text", "longest"),
    [
        ("首相", "経済産業大臣官房", "経済産業大"),
        ("国土交通大臣", "経済産業大臣官房", "経済産業大臣官房"),
        ("ありがとう", "経済産業大臣官房", "経済産業大臣官"),
        ("コンピューター", "経済産業大臣官房", "経済産業大"),
        ("首相", "の総理", ""),
        ("おわび", "お礼", "お礼"),
    ],
)
def test_a_candidate_is_about_as_long_as_the_term_and_begins_as_it_does(term, text, longest):
    strings = candidates._strings(tokens(text), np.array([RIGHT]), word(term))
    assert text[: strings.lengths.max(initial=0)] == longest


def test_contexts_end_between_words_and_phrases_where_they_read_well():
    hit = tagged("来日した", "首相", "が会見した日")
    assert lengths(hit.word_ends(LEFT)) == [1, 2, 4]
    assert lengths(hit.phrase_ends(LEFT)) == [2, 4]
    assert {4, 5} & set(lengths(hit.phrase_ends(RIGHT))) == {5}
    assert lengths(tagged("", "首相", "すると").phrase_ends(RIGHT))[0] == 2
    assert lengths(tagged("", "首相", "いわゆる").phrase_ends(RIGHT)) == []


def test_no_context_ends_inside_an_emoji():
    left, right = to_symbols("の😀")[None, ::-1], to_symbols("😀の")[None, :]
    hit = TaggedHits(left, "首相", right, morphology())
    assert lengths(hit.word_ends(LEFT)) == lengths(hit.word_ends(RIGHT)) == [2, 3]


def test_a_term_is_read_as_it_is_in_its_hits():
    assert tagged("", "首相", "が来た").usual_follower() == NOUN_FOLLOWER
    assert tagged("客が", "増え", "た").usual_follower() == "た"
    assert tagged("", "首", "相").usual_follower() == NOUN_FOLLOWER


def test_hits_inside_a_longer_word_give_no_contexts(index):
    assert contexts_of(index, "リング").hits == 1


def test_contexts_with_a_range_are_followed(index):
    contexts = contexts_of(index, "紅茶")
    phrases = map(contexts.phrase, range(len(contexts.counts)))
    assert any(isinstance(piece, Range) for phrase in phrases for piece in phrase)
    found = list(candidates._in_same_contexts(index, index.everything, word("紅茶"), contexts, 1))
    assert {"珈琲", "緑茶"} <= set(found)
    rice = contexts_of(index, "売る米")
    assert "粟" in candidates._in_same_contexts(index, index.everything, word("米"), rice, 100)


@pytest.mark.parametrize(
    ("text", "spelling"), [("総理", "総理"), ("京都", ""), ("国", ""), ("から", "")]
)
def test_a_candidate_must_be_a_word_somewhere(index, text, spelling):
    hits = CandidateHits(index, index.everything, [word(text)], contexts_of(index, "首相"))
    assert hits.spelling_as_word(0, morphology()) == spelling


def test_a_candidate_that_the_text_cuts_into_more_words_is_none(index):
    as_one_word = word("東京都")._replace(words=word("東京").words)
    hits = CandidateHits(index, index.everything, [as_one_word], contexts_of(index, "首相"))
    assert hits.spelling_as_word(0, morphology()) == ""


def test_only_a_context_without_a_range_is_looked_up_as_text(index, monkeypatch):
    looked_up, locate = [], candidates.locate

    def noting(index, strings, *others):
        looked_up.extend(strings)
        return locate(index, strings, *others)

    monkeypatch.setattr(candidates, "locate", noting)
    contexts = contexts_of(index, "紅茶")
    candidates._in_same_contexts(index, index.everything, word("紅茶"), contexts, 100)
    assert looked_up == ["は"]


def test_a_far_number_is_another_context(index):
    others = [word("緑茶"), word("定食")]
    hits = CandidateHits(index, index.everything, others, contexts_of(index, "紅茶"))
    near, far = hits.times_in_contexts().sum(axis=1)
    assert near > far


def test_a_few_contexts_are_shown_and_they_read_well(index):
    contexts = contexts_of(index, "知事")
    reasons = Reasons(index, contexts)
    assert len(reasons.most_telling(np.ones(len(contexts.counts)))) == SHOWN
    badly = (~contexts.is_phrase).astype(float)
    assert len(reasons.most_telling(badly)) == 1


def test_a_context_is_quoted_where_it_could_be_read_as_syntax(index):
    contexts = contexts_of(index, "雨")
    reasons = Reasons(index, contexts)
    assert '*"*風"' in [reasons.spell(n, None, 0) for n in range(len(contexts.counts))]


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("首相", "by a sample"),
        ("知事", "by a sample"),
        ("首相 source:なし", "なし"),
        ("総理 limit:0", "weak guesses"),
        ("スプリングだ。", "No other term"),
        ("〓", "No other term"),
    ],
)
def test_notes(engine, query, note):
    assert note in engine.result(f"synonyms {query}").notes[-1]
