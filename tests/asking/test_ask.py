"""`ask` through a server: the rows, notes and offers that a line gets."""

import random
from pathlib import Path

import pytest

import kazoe
from asking.archive import ARTICLES, TODAY, TRAINING
from kazoe_query.asking import ask_query
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
from kazoe_server.store.article import Article


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    from kazoe.server_lock import ServerLock
    from kazoe_server.indexing.build import index_articles

    folder = tmp_path_factory.mktemp("corpus")
    index_articles(folder, [Article(str(n), url="", **each) for n, each in enumerate(ARTICLES)])
    with kazoe.connect(folder) as corpus:
        for alias in ("人気", "事故件数"):
            corpus.query(f"graph alias {alias} = 内閣支持率")
        yield corpus
    ServerLock.of(folder).stop()


def asked(corpus, line, last=None):
    return corpus.query(f"{ask_query(line, last)} {TODAY}")


def cases(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split(" => ") for line in lines[1:]]


@pytest.mark.parametrize(("line", "meant"), cases("questions.txt"))
def test_a_question_gives_the_rows_of_its_query(corpus, line, meant):
    rows = asked(corpus, line)
    assert rows.meta["query"] == meant
    assert list(rows) == list(corpus.query(meant))


@pytest.mark.parametrize(
    "line",
    [
        *(
            "地震",
            "地震 津波",
            "歴史",
            "2005年",
            "倒産件数",
            "検索エンジン",
            "最後の別れ",
            "が話題",
        ),
        *(
            "[20..40]歳の",
            "推移 OR 変化",
            '"地震の件数"',
            "地震*津波",
            "this or that",
            "地震の*記録",
            "地震 OR 津波 のこと",
            "地震の記事は何件" * 30,
        ),
    ],
)
def test_a_plain_word_or_pattern_is_searched_for(corpus, line):
    assert asked(corpus, line).meta["query"] == f"search {line}"


@pytest.mark.parametrize(("last", "line", "meant"), cases("follow_ups.txt"))
def test_a_line_refines_the_last_query_unless_it_is_whole(corpus, last, line, meant):
    assert asked(corpus, line, last).meta["query"] == meant


def test_close_readings_are_offered(corpus):
    def offered(line, last=None):
        return [each["query"] for each in asked(corpus, line, last).meta["alternatives"]]

    assert offered("地震と台風の件数") == ["count 地震 台風"]
    assert offered("沖縄の地震の記事") == ["articles 沖縄 地震"]
    assert offered("津波はいくら？") == ["search 津波 NEAR [..]円"]
    assert offered("内閣支持率") == ["graph 内閣支持率"]
    assert offered("地震が出たら知らせて") == ["watch 地震", "unwatch 地震"]
    assert offered("事故は何件？") == ["graph 事故件数"]
    assert offered("事故の記事は何件？") == []
    assert offered("事故と地震の件数を比べて") == []
    assert offered("内閣支持率のランキング") == ["graph 内閣支持率 sort:largest"]
    assert offered("地震の記事数の推移を四半期ごとに") == []
    assert offered("地震") == []
    assert offered("新着") == ["brief"]
    assert offered("見出しと本文に地震がある記事") == ["articles 見出し 地震 in:body"]
    assert offered("地震の話") == ["search 地震の話"]
    assert offered("地震 件数") == ["search 地震 件数"]
    assert offered("地震 の件数") == offered("地震件数") == offered("地震 80歳以上") == []
    assert offered("台風は？", "count 地震") == ["articles 台風"]
    assert offered("記事を見せて", "count 地震") == []
    assert offered("去年は？", "count 地震") == []
    assert offered("去年の記事は？", "count 地震") == ["articles since:2005 until:2005"]


def test_an_offer_says_what_sets_it_apart(corpus):
    labels = [asked(corpus, line).meta["alternatives"][0]["label"] for line in ("地震の話", "人気")]
    assert labels == ["The words as typed", "The statistic's graph"]


def test_in_doubt_a_reading_with_more_of_the_words_is_offered(corpus):
    lines = [
        f"{noun}で地震の記事" for noun in ("卒論", "会議", "取材", "番組", "裁判", "調査", "研究")
    ]
    offers = [each for line in lines for each in asked(corpus, line).meta["alternatives"]]
    assert any(each["label"] == "With more of its words" for each in offers)


def test_an_empty_reading_gives_way_to_the_next_and_says_so(corpus):
    rows = asked(corpus, "津波と台風の記事")
    assert rows.meta["query"] == "articles 津波 OR 台風"
    assert "No article has all" in rows.notes[0]


@pytest.mark.parametrize(
    ("last", "line", "word"),
    [
        (None, "卒論で使うので、地震の記事を見せて", "卒論"),
        (None, "去年急に増えた言葉は？", "急に"),
        ("count 地震", "台風で壊れた家の記事", "壊れた"),
    ],
)
def test_a_word_that_the_query_lacks_is_named(corpus, last, line, word):
    rows = asked(corpus, line, last)
    assert word not in rows.meta["query"]
    assert word in rows.notes[0]


@pytest.mark.parametrize("last", [None, "count 地震 by:year", "graph 内閣支持率"])
@pytest.mark.parametrize("name", ["MERS", "SARS", "TBS", "ハイチ"])
@pytest.mark.parametrize("wording", ["{}で何人死んだ？", "{}で何人倒れた？", "{}だけ"])
def test_the_only_name_of_a_line_is_in_its_query(corpus, last, name, wording):
    assert name in asked(corpus, wording.format(name), last).meta["query"]


@pytest.mark.xfail(strict=True, reason="安全 is taken for wording, which a note says")
def test_a_noun_that_could_be_an_adverb_is_a_subject(corpus):
    assert asked(corpus, "安全に配慮した記事").meta["query"] == "articles 安全 配慮"


def test_what_cannot_be_done_is_said(corpus):
    assert "by:month" in asked(corpus, "月別に", "graph 内閣支持率").notes[0]
    assert "includes its ends" in asked(corpus, "100億円未満").notes[0]
    assert "nothing to ask about" in asked(corpus, "何ができる？").notes[0]
    assert "sort:oldest" in asked(corpus, "古い順に", "topic list").notes[0]


@pytest.mark.parametrize(
    ("last", "line"),
    [
        (None, "100億円以上"),
        ("usage 地震", "多い順に"),
        ("count 地震 by:year", "新しい順に"),
        ("articles 地震", "去年は？"),
    ],
)
def test_what_can_be_done_needs_no_note(corpus, last, line):
    rows = asked(corpus, line, last)
    assert rows.notes == corpus.query(rows.meta["query"]).notes


def test_this_morning_is_the_newest_day_unless_articles_are_later(corpus):
    assert asked(corpus, "今日の新着").meta["query"] == "brief"
    dated = corpus.query("ask 今日の新着 today:2006-01-10").meta["query"]
    assert dated == "brief since:2006-01-10 until:2006-01-10"


def test_relative_dates_last_through_a_conversation(corpus):
    first = asked(corpus, "先月の地震は何件？").meta["lasting"]
    assert first == f"count 地震 since:先月 until:先月 {TODAY}"
    meta = corpus.query(ask_query("週別に", first)).meta
    assert meta["query"] == "count 地震 since:2006-01 until:2006-01 by:week"
    assert meta["lasting"] == f"count 地震 since:先月 until:先月 by:week {TODAY}"
    for line, dates in (
        ("去年から先月までの記事", "since:去年 until:先月"),
        ("去年から2006年1月までの記事", "since:2005-01 until:2006-01"),
        ("2005年から先月までの記事", "since:2005-01 until:2006-01"),
        ("平成17年の記事", "since:2005 until:2005"),
    ):
        assert asked(corpus, line).meta["lasting"] == f"articles {dates} {TODAY}"
    assert "since:2005 " in corpus.query(ask_query("去年は？", first)).meta["query"]


def test_typed_options_outrank_the_question(corpus):
    assert asked(corpus, "地震 by:year").meta["query"] == "count 地震 by:year"
    assert asked(corpus, "去年の記事 since:2006").meta["query"] == "articles since:2006"
    assert asked(corpus, "内閣支持率の推移 by:year").meta["query"] == "graph 内閣支持率 by:year"
    assert asked(corpus, "今年のキーワード vs:2005").meta["query"].endswith("vs:2005")


def test_today_is_kept_only_where_it_was_said_and_can_stand(corpus):
    assert corpus.query(ask_query("地震の件数", "count 台風")).meta["lasting"] == "count 地震"
    assert asked(corpus, "記事は全部で何件？").meta["lasting"] == "status"
    assert asked(corpus, "去年は？", "count 地震").meta["lasting"].endswith(TODAY)
    later = asked(corpus, "去年は？", "count 地震 today:2001-01-01")
    assert later.meta["query"] == "count 地震 since:2005 until:2005"


def test_errors_point_into_the_line(corpus):
    with pytest.raises(kazoe.QueryError) as caught:
        corpus.query(text := ask_query("地震 [40..20]歳", "count 地震"))
    assert text[slice(*caught.value.span)] == "[40..20]"
    for line in ("地震の[40..20]歳の記事は何件？", "地震 [40..20]歳 の件数"):
        with pytest.raises(kazoe.QueryError) as caught:
            corpus.query(text := ask_query(line))
        assert text[slice(*caught.value.span)] == line
    with pytest.raises(kazoe.QueryError, match="calendar"):
        corpus.query("ask 2006年2月30日の記事")


def test_any_line_gives_a_query_that_only_reads_or_a_refusal(corpus):
    """Pieces of real questions and of syntax, in any order."""
    written = (TRAINING / "questions.txt").read_text("utf-8")
    lines = [line.split(" => ")[0].split(" >> ")[-1] for line in written.splitlines()[2:]]
    signs = [*'"「」()*[]、 ', " OR ", " NOT ", "..", "ｶﾞ", "\u200b", "😀"]
    lasts = [
        None,
        None,
        *(case[0] for case in cases("follow_ups.txt")),
        "topic list",
        "usage *地震",
    ]
    rng = random.Random(0)
    for _ in range(600):
        parts = [rng.choice(lines)[rng.randrange(8) :][: rng.randrange(1, 12)] for _ in range(3)]
        parts[rng.randrange(3)] += rng.choice(signs) * rng.randrange(2)
        text = ask_query("".join(parts), rng.choice(lasts))
        try:
            meta = corpus.query(text).meta
        except kazoe.QueryError as error:
            assert 0 <= error.span[0] <= error.span[1] <= len(text), text
        else:
            assert not COMMANDS[parse(meta["query"]).command].writes, text
            assert parse(meta["lasting"]).options.since == parse(meta["query"]).options.since, text


def test_a_breakdown_that_only_a_statistic_can_have_is_not_silently_dropped(corpus):
    assert "男女別" in asked(corpus, "地震の記事の件数を男女別に").notes[0]
