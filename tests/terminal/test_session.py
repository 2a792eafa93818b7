"""The conversation: follow-ups, paging, saved queries and help."""

import io
import re
from pathlib import Path

import pytest

from kazoe import connect
from kazoe.conversation.requests import understood
from kazoe.conversation.rewriting import query_for
from kazoe.render.lines import line
from kazoe.render.screen import Screen
from kazoe.repl.help import HEADLINES, PATTERNS, QUESTIONS, SUBJECTS
from kazoe.repl.pager import Pager
from kazoe.server_lock import ServerLock


def numbers_in(shown):
    return [int(number) for number in re.findall(r"^ *(\d+) \d{4}-", shown, re.MULTILINE)]


def every_screen(say, typed):
    screens = [say(typed)]
    while "Enter shows more" in screens[-1]:
        screens.append(say("more"))
    return screens


@pytest.mark.parametrize(
    ("last", "typed", "query"),
    [
        (None, "円安　ドル高", "ask 円安　ドル高"),
        (None, "counter", "ask counter"),
        (None, "bank of japan", "ask bank of japan"),
        (None, "10:30", "ask 10:30"),
        (None, "show me articles about 地震", "ask show me articles about 地震"),
        ("search 円, ドル", "by:year", "count (円, ドル) by:year"),
        (None, "more than 100億円", "ask more than 100億円"),
        ("count 円", "月別に", 'ask after:"count 円" 月別に'),
        ("count 円", "ask 月別に", 'ask after:"count 円" 月別に'),
        ("articles 円 as:word sort:oldest", "by:year", "count 円 as:word by:year"),
        ("search 円", "since:2006", "search 円 since:2006"),
        (
            "search since:2005 (円 OR ドル) in:title",
            "ｓｉｎｃｅ：２００６",
            "search (円 OR ドル) in:title ｓｉｎｃｅ：２００６",
        ),
        ("search 円 source:a source:b limit:5", "source:c", "search 円 limit:5 source:c"),
        ("search 円 since:2006 limit:5", "since:", "search 円 limit:5"),
        ("search 円 since:2006 sort:left limit:5", "by:year", "count 円 since:2006 by:year"),
        ('search "since:2005"', "since:2006", 'search "since:2005" since:2006'),
    ],
)
def test_what_a_line_asks_for(last, typed, query):
    assert understood(typed, last)[:2] == ("query", query)


@pytest.mark.parametrize(
    ("typed", "culprit", "fix"),
    [
        ("hlep count", "hlep", "help count"),
        ("grpah 内閣支持率", "grpah", "graph 内閣支持率"),
        ("円 [40..20]歳", "[40..20]", "円 [20..40]歳"),
        ("sort:lfet", "sort:lfet", "search 円 sort:left"),
        ("円 sort:lfet", "sort:lfet", "円 sort:left"),
        ("kazoe index a.csv", "kazoe", None),
        ("more money", "money", "search more money"),
    ],
)
def test_a_mistake_is_shown_in_the_line_as_typed(say, typed, culprit, fix):
    say("search 円")
    assert f"  {typed}\n" in (shown := say(typed))
    assert shown.count("^") == len(culprit) and say.session.fix == fix


def test_a_lone_word_like_a_command_is_searched_for_first(converse, make_corpus):
    with connect(make_corpus([{"body": "World Bank"}], only_search=True)) as corpus:
        say = converse(corpus)
        assert "«Bank»" in say("bank") and say.session.fix is None
        assert "Did you mean: help" in say("hlep")
        assert "Did you mean: topic predict 株価" in say("predict 株価")


def test_more_shows_every_hit_once_a_screen_at_a_time(say, demo):
    (total,) = demo.query("count 円")
    screens = every_screen(say, "search 円")
    assert f"{total['hits']} hits in {total['articles']} articles" in screens[0]
    assert numbers_in("".join(screens)) == list(range(1, total["hits"] + 1))
    assert all(each.count("\n") <= 21 for each in screens)
    assert "no more" in say("more") and say("") == ""


def test_a_tall_block_under_a_heading_does_not_leave_the_screen_empty():
    blocks = [[line("heading")], [line(str(number)) for number in range(12)]]
    pager = Pager(Screen(output := io.StringIO()), iter(blocks))
    pager.show(10)
    assert output.getvalue().split() == ["heading", *map(str, range(9))]
    pager.show(10)
    assert output.getvalue().split()[10:] == ["9", "10", "11"] and not pager.has_more


def test_hits_stay_open_while_their_articles_are_read(say, demo):
    hits = list(demo.query("search [20..40]歳の"))
    last = numbers_in(say("search [20..40]歳の"))[-1]
    for typed, hit in (("3", hits[2]), ("１", hits[0])):
        assert hit["article"] in (shown := say(typed)) and f"«{hit['match']}»" in shown
    assert numbers_in(say(""))[0] == last + 1
    assert "Did you mean: search 2006" in say("2006")


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ("usage [20..40]歳の since:2007", "count"),
        ("usage *容疑 in:body", "count"),
        ("numbers [..]歳の until:2006", "count"),
        ("numbers [1..12]月[..]日", "count"),
        ("count 円 by:week since:2006-01-18 until:2006-03-08", "hits"),
        ("count 円 OR ドル by:month since:2006-01-18 in:title", "hits"),
        ("count 円 by:source until:2006", "hits"),
        ("count 上がる by:fiscal as:word since:2006-02", "hits"),
        ("count by:quarter", "articles"),
    ],
)
def test_a_row_opens_exactly_the_hits_that_it_counts(say, demo, query, field):
    every_screen(say, query)
    assert say.session.screen.links
    for link in say.session.screen.links:
        assert (
            len(list(demo.query(query_for(*link, say.session.display.listed)))) == link.row[field]
        )


def test_ids_and_sources_go_into_queries_as_text(converse, unruly):
    say = converse(unruly)
    say("search 目印")
    assert "since:2006" in say("1") and 'a "1" OR *' in say("3")
    say("count 目印 by:source")
    assert len(numbers_in(say("1"))) == 3


def test_a_topic_opens_its_timeline_and_that_its_articles(say, demo):
    topic = next(demo.query("topic list"))
    say("topic list")
    assert f"→ topic show {topic['topic']}" in say("1")
    first = next(demo.query(f"topic show {topic['topic']}"))["articles"][0]
    assert first["title"][:10] in say("1")
    assert "→ topic list" in say("back") and "first result" in say("back")


def test_a_point_opens_its_sentence_and_can_be_rejected_by_number(converse, unruly):
    say = converse(unruly)
    points = list(unruly.query("graph 内閣支持率"))
    say("graph 内閣支持率")
    assert "内閣支持率は«41%»だった。" in (shown := say(str(len(points)))) and "世論調査" in shown
    assert f"«{points[-1]['sentence']}»" in say(str(len(points) + 1))
    assert "The list again  graph 内閣支持率" in say("graph reject 1")
    assert list(unruly.query("graph 内閣支持率")) == points[1:]


def test_export_writes_every_row_of_the_list(say, demo):
    assert "Run a query first" in say("export a.csv")
    say("円\nsince:2007\n2")
    rows = len(list(demo.query("search 円 since:2007")))
    assert f"Wrote 私の 表.jsonl: {rows} rows" in say("export 私の 表.jsonl")
    assert len(Path("私の 表.jsonl").read_bytes().splitlines()) == rows
    assert ".xlsx" in say("export a.pdf") and "no chart" in say("export a.png")
    say("年別に\nexport a.html title:円の 推移")
    assert "<h1>円の 推移</h1>" in Path("a.html").read_text("utf-8")


def test_saved_queries_outlast_the_session(say, converse, demo):
    say("count 円")
    say("save 円の数")
    say("save 事件 ライブドア in:title")
    later = converse(demo)
    assert "→ count 円 since:2007" in later("run 円の数 since:2007")
    assert "ライブドア in:title" in later("saved") and "«ライブドア»" in later("2")
    later("forget 事件")
    assert "No query is saved as 事件" in say("run 事件")


def test_damaged_saved_queries_are_not_overwritten(say):
    (path := Path("config/kazoe/queries.json")).parent.mkdir(parents=True)
    path.write_text("{oops")
    assert "not JSON" in say("save a count 円") and path.read_text() == "{oops"


def test_more_goes_on_after_the_server_has_restarted(make_corpus, converse, monkeypatch):
    monkeypatch.setenv("LINES", "70")
    folder = make_corpus([{"date": "2006-01-01", "body": "円" * 150}], only_search=True)
    with connect(folder) as corpus:
        say = converse(corpus)
        first = say("円")
        ServerLock.of(folder).stop()
        assert numbers_in(first + say("more") + say("more")) == list(range(1, 151))


def test_the_banner_owns_up_to_the_demo_and_its_numbers_run(say):
    say.session.greet()
    banner = " ".join(say.output.getvalue().split())
    assert "model-written sample text" in banner and all(each in banner for each in HEADLINES)
    assert "→ graph 内閣支持率" in say("3")


def test_every_subject_has_help_and_every_pattern_example_finds_something(say, demo):
    for subject in ("", *SUBJECTS):
        assert (shown := say(f"help {subject}")).strip() and "error:" not in shown
    say("help count")
    assert "→ count ライブドア by:month" in say("2")
    assert [query for query in PATTERNS if not list(demo.query(query))] == []
    assert [text for text in QUESTIONS if not list(demo.query(f"ask {text}"))] == []
