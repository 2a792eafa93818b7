"""The stages that make a query of a line: pieces, roles, readings and refinements."""

from datetime import date

import pytest

from asking.archive import ARTICLES, TODAY, TRAINING, article
from kazoe_query.asking import ask_query
from kazoe_query.parser import parse
from kazoe_server.asking import features
from kazoe_server.asking.bounds import keys_of, spanning
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.deciding import FITTED, Chooser, intent_of, question_of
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


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    articles = [Article(str(n), url="", **each) for n, each in enumerate(ARTICLES)]
    return Engine(tmp_path_factory.mktemp("snapshot"), articles).snapshot


def line_in(snapshot, text):
    return Line(text, snapshot.cached(Holdings), date(2006, 2, 15))


def question_in(snapshot, line):
    typed = line_in(snapshot, line)
    return question_of(typed, whole_terms(typed))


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
    typed = line_in(snapshot, line)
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
        typed = line_in(snapshot, line)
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
        line = line_in(snapshot, text)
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
    line, roles = line_in(snapshot, text), iter(roles.split())
    chooser = Chooser(role=lambda *_: next(roles), link=lambda *_: "AND")
    assert [
        each.text for each in question_of(line, whole_terms(line), chooser).subjects
    ] == subjects


def test_questions_that_it_was_not_fitted_to_mostly_get_their_command(snapshot):
    right = []
    for line in (TRAINING / "held_out.txt").read_text("utf-8").splitlines()[1:]:
        question, queries = line.split(" => ")
        meaning = meaning_of(parse(f"{ask_query(question)} {TODAY}"), snapshot)
        commands = {parse(query).command for query in queries.split(" | ")}
        right.append(meaning.drafts[0].command in commands)
    assert sum(right) >= 0.9 * len(right)


def drafts_of(snapshot, line, last=None):
    meaning = meaning_of(parse(f"{ask_query(line, last)} {TODAY}"), snapshot)
    return [draft.text() for draft in meaning.drafts]


@pytest.mark.parametrize(
    ("last", "line", "meant"),
    [
        ("graph コレラの死者数", "感染者は？", "graph コレラの感染者"),
        ("graph コレラの死者数", "感染した人は？", "graph コレラの感染者数"),
        ("graph コレラの死者数", "感染者数も", "graph コレラの死者数, コレラの感染者数"),
        ("graph コレラの死者数", "感染者数の推移", "graph コレラの感染者数"),
        ("graph コレラの死者数", "失業率の推移", "graph 失業率"),
        ("graph コレラの死者数", "はしかは？", "graph はしかの死者数"),
        ("graph コレラの死者数", "インドは？", "graph インドのコレラの死者数"),
        ("graph コレラの死者数", "台風の被害額は？", "graph 台風の被害額"),
        ("graph インドの女性の人口", "男性は？", "graph インドの男性の人口"),
        ("graph インドの女性の人口", "中国は？", "graph 中国の女性の人口"),
        ("graph 失業率", "中国は？", "graph 中国の失業率"),
        ("graph 失業率", "若者は？", "graph 若者の失業率"),
        ("graph 失業率", "死者は何人？", "graph 死者"),
        ("figures トヨタの売上高", "営業利益は？", "figures トヨタの営業利益"),
        ("graph 米国の人口, 中国の人口", "失業率は？", "graph 米国の失業率, 中国の失業率"),
        ("graph 米国の人口, 米国の失業率", "中国は？", "graph 中国の人口, 中国の失業率"),
        ("topic track コレラ", "感染者は？", "graph コレラの感染者"),
        ("articles 地震 since:2005", "死者は何人？", "graph 地震の死者 since:2005"),
        ("articles 地震", "死者の記事", "articles 死者"),
        ("articles 地震 OR 台風", "死者は何人？", "graph 死者"),
        ("count 地震", "死者は？", "count 死者"),
        ("search 中国 人口 NEAR [..]", "インドも", "graph 中国の人口, インドの人口"),
        (
            "search 中国 人口 NEAR [..]",
            "去年は？",
            "search 中国 人口 NEAR [..] since:2005 until:2005",
        ),
        ("graph 失業率", "男女別", "graph 男性の失業率, 女性の失業率"),
        ("figures 国別の人口", "年代別に", "graph 年代別の人口"),
        (None, "失業率を国別に見せて", "graph 国別の失業率"),
    ],
)
def test_a_follow_up_keeps_the_part_of_a_statistic_that_it_does_not_say(
    snapshot, last, line, meant
):
    assert drafts_of(snapshot, line, last)[0] == meant


def test_a_measure_without_a_graph_is_looked_for_in_the_text(snapshot):
    assert drafts_of(snapshot, "出生率の推移")[:2] == ["graph 出生率", "search 出生率 NEAR [..]"]
    assert drafts_of(snapshot, "借金はどのくらい？")[1] == "search 借金 NEAR [..]"
    assert drafts_of(snapshot, "死者は？", "topic track 地震")[1] == "search 地震 死者"


def test_a_noun_that_is_tied_to_a_subject_is_one_unless_it_is_known_as_wording(snapshot):
    def subjects(text):
        line = Line(text, snapshot.cached(Holdings), date(2006, 2, 15))
        first = FITTED._replace(role=lambda _seen, piece: "wording" if piece.start else "wanted")
        return [each.text for each in question_of(line, whole_terms(line), first).subjects]

    assert subjects("クマに襲われた登山者") == ["クマ", "登山者"]
    assert subjects("クマの騒動") == subjects("クマ、登山者") == ["クマ"]


@pytest.mark.parametrize(
    "line",
    [
        "台風被害を除く地震の記事",
        "台風被害か津波被害の記事",
        "地震と台風被害が同じ文にある記事",
        "「地震 台風被害 津波」の記事",
    ],
)
def test_a_compound_stays_whole_beside_an_operator_and_within_quotes(snapshot, line):
    drafts = meaning_of(parse(ask_query(line, None)), snapshot).drafts
    assert all("台風被害" in draft.text() for draft in drafts)


@pytest.mark.parametrize("pattern", ["地震 NOT 津波", "NOT 津波 地震"])
def test_a_pattern_with_an_operator_is_no_subject_of_a_statistic(snapshot, pattern):
    drafts = meaning_of(parse(ask_query("死者は？", f"articles {pattern}")), snapshot).drafts
    assert drafts[0].text() == "articles 死者"
