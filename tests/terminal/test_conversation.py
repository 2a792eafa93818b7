"""Talking to the REPL: questions, follow-ups, opening sentences and next steps."""

import re

import pytest

from kazoe.conversation.openings import opened
from kazoe.conversation.requests import understood
from kazoe.conversation.rewriting import query_for
from kazoe.conversation.saved import saved_queries
from kazoe.conversation.steps import next_steps
from kazoe.render.answer import Answer
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse

EXAMPLES = [it for command in COMMANDS.values() if not command.writes for it in command.examples]


def answer_to(corpus, text):
    return Answer.of(parse(text), corpus.query(text), corpus)


def steps_in(shown):
    """Each number with its query."""
    return dict(re.findall(r"^ *(\d+) » .*  (\S.*)$", shown, re.MULTILINE))


@pytest.mark.parametrize(
    ("lines", "meant"),
    [
        ("ヘルプ へるぷ 使い方を教えてください。 何ができますか？ ﾍﾙﾌﾟ", ("help", "")),
        ("countの使い方 ヘルプ　count", ("help", "count")),
        ("戻る もどって 一つ前に戻る 戻ります 前の結果を見せて", ("back", "")),
        ("次 次へ 続きをお願いします もっと見せて next", ("more", "")),
        ("終了 終了します おわり。 bye", ("quit", "")),
        ("3番 ３番を詳しく 三つ目 3件目の記事を開いてください 3を詳しく", ("open", "3")),
    ],
)
def test_the_repls_words_in_japanese(lines, meant):
    for text in lines.split(" "):
        assert understood(text, None)[:2] == meant, text


@pytest.mark.parametrize(
    "text", ["一番多い月", "次の選挙", "上がるの使い方", "3件", "終了した記事"]
)
def test_what_only_begins_like_them_is_asked(text):
    assert understood(text, None)[:2] == ("query", f"ask {text}")


def test_a_question_shows_its_query_and_follow_ups_refine_it(say, demo):
    (total,) = demo.query("count ライブドア")
    found = f"Found {total['hits']} hits"
    assert say("ライブドアの記事は何件？").startswith(f"→ count ライブドア\n{found} in ")
    assert say("月別に").startswith(
        f"→ count ライブドア by:month\n{found}; the most are in 2006-01"
    )
    say("多い順に")
    assert say("1番を詳しく").startswith("→ search ライブドア since:2006-01 until:2006-01\n")
    say("戻る")
    assert say("台風は？").startswith("→ count 台風 by:month sort:largest\n")


def test_another_reading_is_offered_by_number(say, demo):
    (other, *_) = demo.query("ask 内閣支持率").meta["alternatives"]
    shown = say("内閣支持率")
    number, query = next(iter(steps_in(shown).items()))
    assert f"{number} » Or: {other['label']}" in shown and query == other["query"]
    assert say(number).startswith(f"→ {query}\n")


def test_next_steps_take_the_numbers_after_the_rows_on_the_screen(say):
    for shown in (say("search 円"), say("次")):
        last_row = int(re.findall(r"^ *(\d+) \d{4}-", shown, re.MULTILINE)[-1])
        assert list(steps_in(shown)) == [str(last_row + step) for step in (1, 2, 3)]
    say(str(last_row))
    assert say(str(last_row + 1)).startswith("→ count 円 by:")


@pytest.mark.parametrize("query", [*EXAMPLES, "search 存在しない since:2006", "graph 存在しない率"])
def test_every_answer_has_next_steps_that_run(demo, query):
    first_row, answer = answer_to(demo, query).peeked()
    steps = next_steps(answer, first_row, demo.info["corpus"])
    assert len(steps) in (2, 3)
    for step in steps:
        demo.query(step.query).close()


@pytest.mark.parametrize(
    ("values", "unit", "ending"),
    [
        ([41.2, 45.3], "%", "45.3% in 2006-02, up 4.1 points from 41.2% in 2006-01."),
        ([3e8, 1e8], "円", "1億円 in 2006-02, down 2億円 from 3億円 in 2006-01."),
        ([7, 7], "人", "7人 in 2006-02, unchanged."),
    ],
)
def test_a_graph_opens_with_its_latest_value_and_its_change(values, unit, ending):
    months = [("2006-01-01", "2006-01-31"), ("2006-02-01", "2006-02-28")]
    rows = [
        {"name": "甲", "series": "甲", "start": start, "end": end, "value": value, "unit": unit}
        for value, (start, end) in zip(values, months, strict=False)
    ]
    another_line = rows[0] | {
        "series": "乙",
        "value": 0,
        "start": "2001-01-01",
        "end": "2001-01-31",
    }
    sentence, answer = opened(Answer(parse("graph 甲"), "points", [*rows[::-1], another_line]))
    assert sentence == f"甲 was {ending}" and len(list(answer.rows)) == len(rows) + 1


def test_a_graph_of_single_points_opens_with_the_only_or_the_largest():
    point = {"name": "甲", "start": "2006-01-01", "end": "2006-01-31", "unit": "人"}
    rows = [point | {"series": "甲", "value": 7}, point | {"series": "乙", "value": 9}]
    one, two = (opened(Answer(parse("graph 甲"), "points", it))[0] for it in (rows[:1], rows))
    assert one == "甲 was 7人 in 2006-01."
    assert two == "Of these 2 values, the largest is 9人 (乙, 2006-01)."


def test_the_steps_after_a_story_are_about_the_whole_story(demo):
    first_row, answer = answer_to(
        demo, f"topic show {next(demo.query('topic list'))['topic']}"
    ).peeked()
    step, *_ = next_steps(answer, first_row | {"labels": ["発端"]}, demo.info["corpus"])
    assert step.query == f"articles {answer.meta['labels'][0]}"


def test_a_count_by_field_names_the_highest_share_too():
    rows = [
        {"地域": "関東", "hits": 9, "articles": 9, "share": 0.1},
        {"地域": "沖縄", "hits": 3, "articles": 3, "share": 0.5},
    ]
    meta = {"keys": ["地域"], "terms": ["円"], "measure": "hits"}
    sentence, _answer = opened(Answer(parse("count 円 by:地域"), "counts", rows, meta=meta))
    assert sentence.endswith("in 関東, with 9 hits, and the highest share is in 沖縄, at 50.0%.")


def test_figures_from_the_smallest_up_open_with_the_smallest(demo):
    least = min(row["value"] for row in demo.query("figures 内閣支持率"))
    sentence, _answer = opened(answer_to(demo, "figures 内閣支持率 sort:value"))
    assert f"the smallest is {least:g}%" in sentence


def test_a_brief_opens_with_the_story_that_grew_most(demo):
    stories = [row for row in demo.query("brief until:2006-01-17") if "added" in row]
    top = max(stories, key=lambda row: row["added"])
    sentence, _answer = opened(answer_to(demo, "brief until:2006-01-17"))
    assert sentence.endswith(f"“{top['headline']}”, with {top['added']} articles.")


def test_openings_tell_what_the_rows_hold(demo):
    phases = list(demo.query(query := "topic track ライブドア"))
    days = sorted(article["date"] for phase in phases for article in phase["articles"])
    expected = f"The story ran from {days[0]} to {days[-1]}, in {len(days)} articles."
    assert opened(answer_to(demo, query))[0] == expected
    assert opened(answer_to(demo, f"{query} limit:1"))[0] == ""  # the rest of the story is unknown
    rows = list(demo.query(query := "articles 円 in:title sort:oldest"))
    expected = f"Found {len(rows)} articles; the first is from {rows[0]['date']}."
    assert opened(answer_to(demo, query))[0] == expected


@pytest.mark.parametrize(
    "query",
    [
        "count 値上げ by:地域 where:地域=沖縄 where:地域=北海道",
        'count 値上げ, 人手不足 by:"業種 =1",fiscal since:2019-06',
        "count 値上げ NOT 天候, 客 by:year",
        "count by:source,地域",
    ],
)
def test_a_heat_map_opens_line_by_line_down_to_exactly_a_cells_hits(survey, query):
    answer = answer_to(survey, query)
    measure, first_key = "hits" if answer.meta["terms"] else "articles", answer.meta["keys"][0]
    rows = list(answer.rows)
    for row in rows:
        assert len(list(survey.query(query_for("count", row, answer)))) == row[measure]
    if len(answer.meta["keys"]) + len(answer.meta["terms"][1:]) > 1:
        for label in {row[first_key] for row in rows}:
            line = survey.query(query_for("count", {first_key: label}, answer))
            expected = sum(row[measure] for row in rows if row[first_key] == label)
            assert line.kind == "counts" and sum(row[measure] for row in line) == expected


def test_a_saved_question_keeps_its_dates_relative_through_follow_ups(say):
    say("先月の円の記事は何件？\n日別に\nin:title\nsave 朝")
    assert saved_queries() == {"朝": "count 円 since:先月 until:先月 by:day in:title"}


def test_asking_for_a_file_offers_the_command(say):
    assert "Did you mean: export kazoe.xlsx" in say("エクセルで保存して")
