"""`ask` on a small corpus that has outlets, a field, a statistic and a story."""

import random
from datetime import date
from pathlib import Path

import pytest

import kazoe
from kazoe_query.asking import ask_query
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
from kazoe_server.asking import features
from kazoe_server.asking.bounds import keys_of, spanning
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.deciding import Chooser, intent_of, question_of
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.following import refinements
from kazoe_server.asking.holdings import MOST_VALUES, Holdings
from kazoe_server.asking.line import Line
from kazoe_server.asking.readings import readings
from kazoe_server.asking.terms import whole_terms
from kazoe_server.asking.times import When
from kazoe_server.commands.ask import meaning_of
from kazoe_server.store.article import Article
from search.engine import Engine

TODAY = "today:2006-02-15"
TRAINING = Path(__file__).parents[2] / "training/asking"


def article(date, title, body, source="朝日新聞", area="東京"):
    return {"date": date, "title": title, "body": body, "source": source, "fields": {"地域": area}}


ARTICLES = [
    article("2001-05-01", "沖縄で地震", "沖縄で地震があり、震度5を観測した。", area="沖縄"),
    article("2005-03-02", "地震と津波", "地震で津波が起きた。85歳の男性が死亡した。", "読売新聞"),
    article("2005-08-01", "台風が上陸", "台風で観光客が減った。気候変動の影響とみられる。"),
    article(
        "2006-01-10",
        "検索エンジン",
        "検索エンジンの歴史は長い。地震は何件ですか。振り込め詐欺に注意。",
    ),
    article("2006-01-12", "政治とカネ", "政治とカネが問われる。最後の別れ。千葉県付近で停電。"),
    article("2006-01-20", "倒産件数", "倒産件数が話題だ。負債総額は150億円だった。株価が上がる。"),
    article("2006-01-21", "雑報", "ある地震の話。カネ関連の噂。"),
    article("2006-01-22", "父の日", "Google Newsが伝えた。ミサイル打ち上げは延期。新しい教科書。"),
    article(
        "2006-01-22", "視聴率", "平均視聴率。震度6強。雨と風の被害。85歳で死去。東京タワーへ。"
    ),
    article(
        "2006-01-22", "雨 風", "去年の地震。月別の被害。90歳以上の女性。死者が5人以上。地震あり。"
    ),
    article("2006-01-22", "the News", "今年最初の万博2005年。" * 3 + "地震津波の警報。"),
    article("2006-01-23", "2007年問題", "2007年問題が迫る。2007年問題の影。", area="北"),
    *(
        article(f"2005-{month}-10", "世論調査", f"内閣支持率は{value}%だった。")
        for month, value in (("09", 52), ("10", 55), ("11", 48))
    ),
]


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


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    articles = [Article(str(n), url="", **each) for n, each in enumerate(ARTICLES)]
    return Engine(tmp_path_factory.mktemp("snapshot"), articles).snapshot


def asked(corpus, line, last=None):
    return corpus.query(f"{ask_query(line, last)} {TODAY}")


def cases(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line.split(" => ") for line in lines[1:]]


def question_in(snapshot, line):
    typed = Line(line, snapshot.cached(Holdings), date(2006, 2, 15))
    return question_of(typed, whole_terms(typed))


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


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("交通事故で亡くなった人の数を年ごとに", "graph 交通事故の死者数 by:year"),
        ("MERSで何人死んだ？", "graph MERSの死者数"),
        ("地震で何人が避難しましたか", "graph 地震の避難者数"),
        ("台風でけがをした人の数の推移", "graph 台風の負傷者数"),
        ("インフルエンザに感染した人の数", "graph インフルエンザの感染者数"),
        ("「亡くなった人の数」は何回出てくる？", "count 亡くなった人の数"),
    ],
)
def test_a_described_number_of_people_is_a_statistic(snapshot, line, meant):
    query = parse(ask_query(line, "count 津波"))
    assert meaning_of(query, snapshot).drafts[0].text() == meant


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


def test_a_corpus_without_dates_can_be_asked_about_time(tmp_path):
    engine = Engine(tmp_path, [Article("1", url="", **article(None, "地震", "地震だ。"))])
    for line, meant in (("地震の記事数の推移", "count 地震 by:year"), ("今日の新着", "brief")):
        assert meaning_of(parse(f"ask {line}"), engine.snapshot).drafts[0].text() == meant


def test_codes_and_fields_of_very_many_values_are_no_filters(tmp_path):
    fields = (
        {"記者": f"記者{n}", "面": "12", "版": "朝", "地域": "沖縄"} for n in range(MOST_VALUES + 1)
    )
    articles = [
        Article(str(n), None, "", "地震だ。", "", "", "", each) for n, each in enumerate(fields)
    ]
    holdings = Engine(tmp_path, articles).snapshot.cached(Holdings)
    assert holdings.filters == {"沖縄": "where:地域=沖縄"}


@pytest.mark.parametrize(
    ("turn", "last", "line", "meant"),
    [
        ("again", "count 地震", "台風と津波", ["count 台風, 津波"]),
        ("again", "topic track 地震", "台風と津波", ["topic track 台風"]),
        ("again", "count 地震", "津波は除く", ["count 地震 NOT 津波"]),
        ("otherwise", "count 地震", "台風の記事", []),
        ("otherwise", "count 地震", "台風の記事を月別に", []),
        ("narrowed", "articles 地震", "去年", ["articles 地震 since:2005 until:2005"]),
        ("narrowed", "search [20..]歳の", "80歳以上", ["search [80..]歳の"]),
    ],
)
def test_a_line_is_read_sensibly_whichever_turn_it_is_taken_for(snapshot, turn, last, line, meant):
    question = question_in(snapshot, line)
    intent = intent_of(question)._replace(turn=turn)
    assert [each.text() for each in refinements(question, intent, Draft.of(parse(last)))] == meant


@pytest.mark.parametrize(
    ("wish", "line", "meant"),
    [
        ("count", "全部で何件？", ["status"]),
        ("count", "地震と台風の件数", ["count 地震, 台風", "count 地震 台風"]),
        ("count", "地震と台風の件数を比べて", ["count 地震, 台風"]),
        ("coverage", "地震の推移を四半期ごとに", ["count 地震 by:quarter"]),
        ("graph", "どんな統計がある？", ["graph", "status"]),
        ("graph", "80歳以上のグラフ", []),
        ("figures", "80歳以上の一覧", []),
        ("figures", "内閣支持率の一覧", ["figures 内閣支持率", "graph 内閣支持率"]),
        (
            "articles",
            "朝日新聞のを見せて",
            ["articles source:朝日新聞", "topic list source:朝日新聞"],
        ),
        ("articles", "地震の記事", ["articles 地震"]),
        ("articles", "雨と風の記事", ["articles 雨 風", "articles 雨 OR 風"]),
        ("articles", "80歳以上の男性の記事", ["articles [80..]歳の男性"]),
        ("topic track", "経緯は？", []),
        ("watch", "知らせて", []),
        ("watch", "去年は？", []),
        ("count", "地震の件数", ["count 地震"]),
        ("graph", "津波はいくら？", ["graph 津波", "search 津波 NEAR [..]円"]),
        ("usage", "卒論で使う「地震」の後", ["usage 地震", "usage *地震"]),
        ("synonyms", "地震と台風の類義語", ["synonyms 地震"]),
        ("search", "検索", []),
        ("search", "ありがとう", []),
        ("search", "地震でを検索", ["search 地震"]),
        ("search", "地震や台風が出てくるところ", ["search 地震 OR 台風"]),
        ("graph", "地震の死者は何人？", ["graph 地震の死者", "search 地震 死者 NEAR [..]人"]),
        ("synonyms", "上がるけど類義語", []),
        ("usage", "ある「地震」の後", ["usage 地震", "usage *地震"]),
    ],
)
def test_a_line_is_read_sensibly_whichever_wish_it_is_taken_for(snapshot, wish, line, meant):
    question = question_in(snapshot, line)
    intent = intent_of(question)._replace(wishes=[wish], close=[] if question.subjects else [wish])
    assert list(dict.fromkeys(each.text() for each in readings(question, intent))) == meant
    assert not question.subjects or len(readings(question, intent)) == len(meant)


def test_an_unlikely_wish_is_tried_only_for_a_subject(snapshot):
    for line, meant in (("地震の新着", ["articles 地震"]), ("去年は？", [])):
        question = question_in(snapshot, line)
        wishes = ["brief" if question.subjects else "topic track", "articles"]
        intent = intent_of(question)._replace(wishes=wishes, close=wishes[:1], order="none")
        assert [each.text() for each in readings(question, intent)] == meant


@pytest.mark.parametrize(
    ("line", "pieces"),
    [
        ("平均視聴率って", "平均視聴率"),
        ("地震を精査して", "地震"),
        ("地震を精査している", "地震 精査"),
        ("-地震-", "地震"),
        ("2005年以降の記事", "2005年以降 記事"),
        ("2005年比率", "2005年 比率"),
        ("2006年から2005年", "2006年から 2005年"),
        ("3月から2日前まで", "3月から2日前まで"),
        ("30日以内に死亡", "30日以内 死亡"),
        ("年末年始", "年末年始"),
        ("万博2005年", "万博2005年"),
        ("5件の事故", "5件 事故"),
        ("メディアの責任", "メディア 責任"),
        ("年間予算", "年間予算"),
        ("去年3人", "去年 3人"),
        ("今年最初の万博2005年", "今年 最初 万博2005年"),
        ("最新化", "最新化"),
        ("最新版", "最新 版"),
        ("上がる地震", "上がる 地震"),
        ("dog's cats' 地震", "dog s cats 地震"),
        ("'地震's", "地震 s"),
    ],
)
def test_where_pieces_end(snapshot, line, pieces):
    typed = Line(line, snapshot.cached(Holdings), date(2006, 2, 15))
    assert [typed.typed(start, end) for start, end, _ in whole_terms(typed)] == pieces.split()


def test_only_some_counts_are_limits_and_only_some_lengths_are_periods(snapshot):
    assert [question_in(snapshot, line).limit for line in ("5件の事故", "5 dogs")] == [None, None]
    assert not question_in(snapshot, "30日以内に死亡").times
    assert not question_in(snapshot, "メディアが報じた地震").keys


def test_what_the_classifiers_are_shown(snapshot):
    def of_line(line):
        question = question_in(snapshot, line)
        return set(features.of_line(question.line, question.pieces, "thing"))

    def of_role(line, number):
        typed = Line(line, snapshot.cached(Holdings), date(2006, 2, 15))
        return set(features.of_role(typed, whole_terms(typed), number))

    assert {"word 記事", f"last {Cue.ARTICLES}"} <= of_line("地震の記事をください")
    assert "has D" in of_line("今日の記事") and "has E" in of_line("昨日の記事")
    assert {"terms False True", "before の SpokenRange"} <= of_role("地震の80歳以上の記事", 0)
    assert "terms False False" in of_role("地震が上がる", 0)
    assert "in English True True True" in of_role("news about dogs", 2)
    kinds = map(snapshot.cached(Holdings).kind_of, ("失業率", "死者", "地震"))
    assert list(kinds) == ["measure", "maybe", "thing"]


@pytest.mark.parametrize(
    ("command", "order", "meant"),
    [
        ("related", "newest", []),
        ("related", "oldest", ["sort:oldest"]),
        ("related", "largest", []),
    ],
)
def test_an_order_that_a_command_has_anyway_needs_no_option(command, order, meant):
    assert Draft(command).ordered(order).unusable == meant


def test_periods_with_an_open_end(snapshot):
    year = When(date(2005, 1, 1), date(2005, 12, 31))
    since, until = When(date(2005, 6, 1), None), When(None, date(2005, 6, 30))
    assert spanning([year, since]) == spanning([year, until]) == year
    for line in ("2004年までと2006年の件数", "2004年以降と2006年の件数"):
        assert keys_of(question_in(snapshot, line)) == []


def test_operands_verbs_and_phrases_are_never_put_to_the_classifier(snapshot):
    never = Chooser(role=lambda *_: "unwanted", link=lambda *_: "AND")
    for text in ("地震 OR 津波", "上がる", "教えて", "多い順"):
        line = Line(text, snapshot.cached(Holdings), date(2006, 2, 15))
        pieces = whole_terms(line)
        assert question_of(line, pieces, never).pieces == pieces


@pytest.mark.parametrize(
    ("text", "roles", "subjects"),
    [
        ("政治とカネ", "wanted wanted", ["政治とカネ"]),
        ("政治とカネ", "wanted unwanted", ["政治", "カネ"]),
    ],
)
def test_a_set_phrase_is_wanted_whole_or_not_at_all(snapshot, text, roles, subjects):
    line, roles = Line(text, snapshot.cached(Holdings), date(2006, 2, 15)), iter(roles.split())
    chooser = Chooser(role=lambda *_: next(roles), link=lambda *_: "AND")
    assert [
        each.text for each in question_of(line, whole_terms(line), chooser).subjects
    ] == subjects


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


def test_questions_that_it_was_not_fitted_to_mostly_get_their_command(snapshot):
    right = []
    for line in (TRAINING / "held_out.txt").read_text("utf-8").splitlines()[1:]:
        question, queries = line.split(" => ")
        meaning = meaning_of(parse(f"{ask_query(question)} {TODAY}"), snapshot)
        commands = {parse(query).command for query in queries.split(" | ")}
        right.append(meaning.drafts[0].command in commands)
    assert sum(right) >= 0.9 * len(right)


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
