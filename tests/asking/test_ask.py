"""`ask` on a small corpus that has outlets, a field, a statistic and a story."""

import random
from pathlib import Path

import pytest

import kazoe
from kazoe_query.asking import ask_query
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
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
        yield corpus
    ServerLock.of(folder).stop()


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    articles = [Article(str(n), url="", **each) for n, each in enumerate(ARTICLES)]
    return Engine(tmp_path_factory.mktemp("snapshot"), articles).snapshot


def asked(corpus, line, last=None):
    return corpus.query(f"{ask_query(line, last)} {TODAY}")


def cases(table):
    return [line.split(" => ") for line in table.strip().splitlines()]


QUESTIONS = """
恐れ入りますが、地震の記事は何件ありますでしょうか => count 地震
地震は何件ですか => count 地震
地震件数 => count 地震
先月の地震は何件？ => count 地震 since:2006-01 until:2006-01
2005年3月から8月までの記事 => articles since:2005-03 until:2005-08
2005年より前の地震の記事 => articles 地震 until:2004
ここ数年の地震のニュース => articles 地震 since:2001-02-16 until:2006-02-15
去年中国は何回出てきた？ => count 中国 since:2005 until:2005
地震の記事数の推移 => count 地震 by:year
2005年の地震の記事数の推移 => count 地震 since:2005 until:2005 by:month
地震の記事は何月が多い？ => count 地震 by:month
去年と今年の地震の件数 => count 地震 since:2005 until:2006 by:year
地震と台風の件数 => count 地震, 台風
地震の件数と台風の件数を比べて => count 地震, 台風
地震と津波の両方を含む記事の数 => count 地震 津波
政治とカネの件数 => count 政治とカネ
津波や台風を除く地震の記事 => articles 地震 NOT 津波 NOT 台風
地震、津波は除く => search 地震 NOT 津波
地震か台風の記事を2件 => articles 地震 OR 台風 limit:2
見出しに地震がある記事 => articles 地震 in:title
難民問題の記事を読みたい => articles 難民問題
地震の記事を一通り見たい => articles 地震
堀江さんの記事 => articles 堀江
検索エンジンの記事 => articles 検索エンジン
気候変動は何件？ => count 気候変動
振り込め詐欺の記事 => articles 振り込め詐欺
歴史の記事 => articles 歴史
地震について => articles 地震
千葉県付近の記事 => articles 千葉県付近
内閣支持率はどうなった？ => graph 内閣支持率
内閣支持率ってどれくらい？ => graph 内閣支持率
地震の推移 => count 地震 by:year
地震はどうなった？ => topic track 地震
地震が初めて出てきたのはいつ？ => articles 地震 sort:oldest
去年の主なニュース => topic list since:2005 until:2005
上がるの類義語 => synonyms 上がる
変化の類義語 => synonyms 変化
を観測の前に来る語 => usage *を観測
「地震で」の後には何が来る？ => usage 地震で
地震と一緒に出てくる言葉 => related 地震
去年と比べた今年のキーワード => keywords since:2006 until:2006 vs:2005
80歳以上の男性 => search [80..]歳の男性
80歳を超える男性 => search [80..]歳の男性
震度5以上 => search 震度[5..]
100億円以上の金額を大きい順に => search [100億..]円 sort:largest
何歳が多い？ => numbers [..]歳
読売の地震の記事 => articles 地震 source:読売新聞
読売新聞についての記事 => articles 読売新聞
沖縄の地震は何件？ => count 地震 where:地域=沖縄
地震の件数を年別、地域別に => count 地震 by:year,地域
地震 NEAR 津波の件数 => count 地震 NEAR 津波
[80..]歳の件数 => count [80..]歳
how many articles mention 地震 from 2001 to 2005 => count 地震 since:2001 until:2005
卒論に使うんですけど、地震の記事は何件？ => count 地震
地震のきじ、けんすう => count 地震
内閣支持率のすいい => graph 内閣支持率
台風じゃなくて地震の記事 => articles 地震
地震vs台風 件数 => count 地震, 台風
去年の、3月から8月の記事 => articles since:2005-03 until:2005-08
前年と比べた2005年のキーワード => keywords since:2005 until:2005 vs:2004
地震という名前の記事 => articles 地震
けさのブリーフィング => brief
何円くらいが普通？ => numbers [..]円
which gets more coverage, 地震 or 台風? => count 地震, 台風
内閣支持率が50%以上だった例 => figures 内閣支持率 [50..]%
内閣支持率のトップ2 => figures 内閣支持率 sort:largest limit:2
半年以内の地震の記事 => articles 地震 since:2005-08-16 until:2006-02-15
そもそもどんな話題があるの => topic list
3分で地震の記事を読みたい => articles 地震
地震の発生から収束までの経緯 => topic track 地震
会議の資料に内閣支持率の経年変化を載せたいんだけど => graph 内閣支持率
沖縄県の基地問題の記事 => articles 沖縄県 基地問題
地震と津波が同じ文に出てくるところ => search 地震 NEAR 津波
地震・台風・津波の登場回数をそれぞれ => count 地震, 台風, 津波
甲社と乙社の営業利益を比べて => graph 甲社の営業利益, 乙社の営業利益
甲社の売上高と営業利益の推移 => graph 甲社の売上高, 甲社の営業利益
千葉県じゃなくて千葉の記事 => articles 千葉 as:word
「何年ぶり」の数字の分布 => numbers [..]年ぶり
去年の今ごろの記事 => articles since:2005-02 until:2005-02
観光客の推移 => count 観光客 by:year
「80。。90」歳の件数 => count 「80。。90」歳
ある地震の記事 => articles 地震
地震の記事を集約してください => articles 地震
地震の件数を精査して => count 地震
最新台風の記事 => articles 台風
上がるは何回出てくる？ => count 上がる
すみません、を観測の前に来る語 => usage *を観測
年齢の分布 => numbers [..]歳
読売新聞の類義語 => synonyms 読売新聞
地震 articles before 2005 => articles 地震 until:2004
地震 articles between 2001 and 2005 => articles 地震 since:2001 until:2005
may 地震 articles be listed => articles 地震
先月と今月の地震の件数 => count 地震 since:2006-01 until:2006-02 by:month
カネ関連の記事 => articles カネ
find amounts over 10 billion yen => search [100億..]円
news about 地震 but not 津波 last year => articles 地震 NOT 津波 since:2005 until:2005
"""


@pytest.mark.parametrize(("line", "meant"), cases(QUESTIONS))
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
            "地" * 300,
        ),
    ],
)
def test_a_plain_word_or_pattern_is_searched_for(corpus, line):
    assert asked(corpus, line).meta["query"] == f"search {line}"


FOLLOW_UPS = """
count 地震 => 去年は？ => count 地震 since:2005 until:2005
count 地震 since:2005 => 月別に => count 地震 since:2005 by:month
count 地震 by:year => 台風は？ => count 台風 by:year
count 地震 by:year => 台風も => count 地震, 台風 by:year
count 地震 by:year => 多い順に => count 地震 by:year sort:largest
count 地震 since:2005 until:2005 => 全期間で => count 地震
count 地震 since:2005-03 until:2005-03 => その前の月は？ => count 地震 since:2005-02 until:2005-02
count 地震 source:朝日新聞 => 読売新聞は？ => count 地震 source:読売新聞
count 地震 by:year => 記事を見せて => articles 地震
count 地震 since:2005 until:2005 => 前年と比べて => count 地震 since:2004 until:2005 by:year
search 地震 => グラフにして => count 地震 by:year
search 内閣支持率 => グラフにして => graph 内閣支持率
search 地震 OR 台風 => 津波は除いて => search (地震 OR 台風) NOT 津波
search 地震 => そのうち津波を含むものは何件？ => count 地震 津波
search [20..]歳の => 80歳以上は？ => search [80..]歳の
graph 内閣支持率 => 50%以上は？ => figures 内閣支持率 [50..]%
graph 内閣支持率 => 台風は？ => count 台風 by:year
search 地震 since:2005 => 台風 => search 台風
search 地震 since:2005 => 台風の件数 => count 台風
search 地震 => 先月の主なニュース => topic list since:2006-01 until:2006-01
topic show 1 => 去年は？ => articles since:2005 until:2005
status => 台風は？ => articles 台風
"""


@pytest.mark.parametrize(("last", "line", "meant"), cases(FOLLOW_UPS))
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
    assert offered("去年は？", "count 地震") == []
    assert offered("去年の記事は？", "count 地震") == ["articles since:2005 until:2005"]


def test_an_empty_reading_gives_way_to_the_next_and_says_so(corpus):
    rows = asked(corpus, "津波と台風の記事")
    assert rows.meta["query"] == "articles 津波 OR 台風"
    assert "No article has all" in rows.notes[0]


def test_what_cannot_be_done_is_said(corpus):
    assert "by:month" in asked(corpus, "月別に", "graph 内閣支持率").notes[0]
    assert "includes its ends" in asked(corpus, "100億円未満").notes[0]
    assert "nothing to ask about" in asked(corpus, "何ができる？").notes[0]


def test_relative_dates_last_through_a_conversation(corpus):
    first = asked(corpus, "先月の地震は何件？").meta["lasting"]
    assert first == f"count 地震 since:先月 until:先月 {TODAY}"
    meta = corpus.query(ask_query("週別に", first)).meta
    assert meta["query"] == "count 地震 since:2006-01 until:2006-01 by:week"
    assert meta["lasting"] == f"count 地震 since:先月 until:先月 by:week {TODAY}"
    assert "since:2005 " in corpus.query(ask_query("去年は？", first)).meta["query"]


def test_typed_options_outrank_the_question(corpus):
    assert asked(corpus, "地震 by:year").meta["query"] == "count 地震 by:year"
    assert asked(corpus, "去年の記事 since:2006").meta["query"] == "articles since:2006"


def test_errors_point_into_the_line(corpus):
    with pytest.raises(kazoe.QueryError) as caught:
        corpus.query(text := ask_query("地震 [40..20]歳", "count 地震"))
    assert text[slice(*caught.value.span)] == "[40..20]"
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
    lasts = [None, None, *(case[0] for case in cases(FOLLOW_UPS)), "topic list", "usage *地震"]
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
