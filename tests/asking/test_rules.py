"""Rules of `ask` by themselves, where a classifier's choice would hide their absence."""

from datetime import date

import pytest

from kazoe_query.parser import parse
from kazoe_server.asking import meaning
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.deciding import Chooser, Intent, features_of, question_of
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.following import refinements
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import Mention
from kazoe_server.asking.readings import readings
from kazoe_server.asking.terms import whole_terms
from kazoe_server.commands import ask
from search.engine import Engine, article

BODY = """あの率。地震で津波。地震、台風。台風と津波。台風だ。台風だ。津波だ。津波だ。
80歳の記事。80歳の一覧。雨の日。雨だ。雨だ。日だ。日だ。地震去年。記事一覧。地震教えて。震度5。"""


@pytest.fixture(scope="module")
def holdings(tmp_path_factory):
    engine = Engine(tmp_path_factory.mktemp("rules"), [article("1", BODY, source="読売新聞")])
    return engine.snapshot.cached(Holdings)


@pytest.fixture
def line(holdings):
    return lambda text: Line(text, holdings, date(2006, 2, 15))


@pytest.fixture
def question(line):
    """Every noun is a subject, and wanted unless it is named."""

    def read(text, link="AND", unwanted=None):
        def role(_features, piece):
            if text[piece.start : piece.end] == unwanted:
                return "unwanted"
            return "wanted" if isinstance(piece.meaning, Mention) else "wording"

        return question_of(line(text), whole_terms(line(text)), Chooser(role, lambda *_: link))

    return read


def wanting(wish, turn="anew"):
    return Intent([wish], [wish], "none", turn)


def texts(drafts):
    return list(dict.fromkeys(draft.text() for draft in drafts))


def test_a_verb_is_split_only_after_a_noun_that_the_corpus_has_with_it(line):
    for text in ("あの率って", "視聴率って"):
        assert "率っ" in [word.surface for word in line(text).words]
    assert not line("地震が").is_nominal(0, 3)


@pytest.mark.parametrize("text", ["2005-01地震", "地震去年", "記事一覧", "地震教えて"])
def test_two_pieces_that_are_no_term(line, text):
    assert len(whole_terms(line(text))) == 2


def test_subjects(question):
    assert question("卒論の「地震」の後").phrase.text == "地震"
    assert question("80歳以上の記事の数").pattern() == "[80..]歳"
    assert question("80歳以上の一覧を見せて").pattern() == "[80..]歳"
    assert question("雨の日").pattern() == "雨の日"


def test_a_vague_period_is_kept_as_its_dates(question):
    assert question("ここ数年の記事").times[0].said_since == ""


def test_the_words_of_a_cue(question):
    assert question("記事は前年と比べて").said(Cue.EARLIER) == "前年"


def test_what_a_line_is_about(question, holdings, monkeypatch):
    assert "about measure" in features_of(question("去年は？"), ("失業率",))
    assert "about nothing" in features_of(question("80歳以上は？"), ("失業率",))
    assert not holdings.holds("地震 津波")
    monkeypatch.setattr(holdings, "lists_statistic", lambda name: True)
    assert holdings.kind_of("人気") == "maybe"


def test_a_held_phrase_is_searched_for_only_if_it_says_all(question):
    more = question("地震、台風を検索、津波も")
    assert texts(readings(more, wanting("search"))) == ["search 地震 台風 津波"]
    either = question("台風と津波を検索", link="OR")
    assert texts(readings(either, wanting("search"))) == ["search 台風 OR 津波"]


def test_a_line_is_plain_unless_words_leave_a_subject_out(question):
    assert meaning._is_plain(question("地震 NOT 津波"))
    assert meaning._is_plain(question("地震 除く"))
    assert not meaning._is_plain(question("地震 津波 除く", unwanted="津波"))


def test_one_term_with_grammar_is_searched_for_as_typed(question):
    assert meaning._is_searched_as_typed(question("津波へと"), wanting("search"), is_held=False)


@pytest.mark.parametrize(
    ("text", "wish", "meant"),
    [
        ("読売新聞の使い方", "articles", "usage 読売新聞"),
        ("読売新聞の記事", "watch", "articles 読売新聞"),
    ],
)
def test_an_outlet_is_the_subject_where_one_is_needed(question, text, wish, meant):
    assert meaning._alone(question(text), wanting(wish))[0].text() == meant


@pytest.mark.parametrize(
    ("last", "text", "intent", "meant"),
    [
        ("count in:title", "検索して", wanting("search", "otherwise"), "articles in:title"),
        ("graph 率 by:year", "報道量は", wanting("coverage", "otherwise"), "count 率 by:day"),
        ("search [1..]歳", "震度5以上は", wanting("search", "again"), "search 震度[5..]"),
    ],
)
def test_follow_ups(question, last, text, intent, meant):
    assert texts(refinements(question(text), intent, Draft.of(parse(last)))) == [meant]


def test_a_reading_that_is_no_query_is_not_offered():
    assert not list(ask._alternatives(Draft("status"), [Draft("search", ("(",))]))


@pytest.mark.parametrize("span", [None, (10, 17)])
def test_an_error_outside_the_typed_words_points_at_the_line(span):
    asked = parse("ask 地震")
    assert ask._span_in(asked, Draft("search", ("地震",)), span) == asked.argument_span
