"""What fits at the cursor, without a terminal or a server."""

import random
from pathlib import Path

import pytest

from kazoe.conversation.requests import understood
from kazoe.repl.completer import completions_for
from kazoe.repl.highlighting import highlighted
from kazoe_query.commands import COMMANDS
from kazoe_query.completion import what_fits
from kazoe_query.errors import QueryError


def completed(text, candidates):
    return [text[: each.start] + each.text for each in candidates]


@pytest.mark.parametrize(
    ("typed", "results"),
    [
        ("sea", ["search"]),
        ("ｔｏｐｉｃ　ｔ", ["ｔｏｐｉｃ　track"]),
        ("count 円 b", ["count 円 by:"]),
        ("search 円 b", []),
        ("search 円 since:2006 s", ["search 円 since:2006 source:", "search 円 since:2006 sort:"]),
        ("topic list sort:r", ["topic list sort:rising"]),
        ("search (円 N", ["search (円 NOT", "search (円 NEAR"]),
        ("search N", []),
        ("search 円 n", []),
        ("search 円 OR N", []),
        ("graph 円 N", []),
        ("search 円 source:a so", ["search 円 source:a source:", "search 円 source:a sort:"]),
        ("search sort so", ["search sort source:", "search sort sort:"]),
        ("search so", ["search source:", "search sort:"]),
        ("search ", []),
        ("search limit:1 ", []),
        ("ask 円 ", []),
        ("show 1 ", ["show 1 as:"]),
        ("watch ", [f"watch {name}:" for name in COMMANDS["watch"].options]),
        ("topic list t", ["topic list today:"]),
        ("count by:地域,y", ["count by:地域,year"]),
        ("search by:y", []),
    ],
)
def test_words_of_the_language(typed, results):
    assert completed(typed, what_fits(typed + " rest", len(typed)).candidates) == results


@pytest.mark.parametrize(
    ("typed", "lookup", "begun"),
    [
        ("search (円 OR [1..5]ド", "pattern", "[1..5]ド"),
        ("graph ", "statistic", ""),
        ("graph 内閣支持率、ガソ", "statistic", "ガソ"),
        ("topic track ライ", "topic", "ライ"),
        ("count 円 source:かぞ", "source", "かぞ"),
        ("topic track ライブドア ", None, ""),
        ("topic track ライブドア 逮", "topic", "逮"),
        ("topic track a、b", "topic", "a、b"),
        ("graph a、b c", "statistic", "c"),
        ("search (", None, ""),
        ("", None, ""),
        ("search 円 OR", None, "OR"),
        ("show 1", None, "1"),
        ("show 1 円", "pattern", "円"),
        ("count where:地", "field", "地"),
        ("count where:地域=沖", "field value", "沖"),
        ("count series:p", "series", "p"),
        ("graph series:p", None, "p"),
        ("count by:year,地", "key", "地"),
        ("count in:t", None, "t"),
    ],
)
def test_what_the_corpus_is_asked_for(typed, lookup, begun):
    fit = what_fits(typed, len(typed))
    assert (fit.lookup, typed[fit.start :]) == (lookup, begun)


@pytest.mark.parametrize(
    ("typed", "last", "results"),
    [
        ("exp", None, ["export"]),
        ("help pat", None, ["help patterns"]),
        ("export a.x", None, ["export a.xlsx"]),
        ("unt", "search 円", ["until:"]),
        ("by:m", "search 円", ["by:month"]),
        ("since:2006 sort:r", "topic list", ["since:2006 sort:rising"]),
        ("円 in:t", None, ["円 in:title"]),
        ("topic relate pr", None, ['topic relate "prices 2006.csv"']),
    ],
)
def test_what_the_repl_adds(typed, last, results):
    Path("prices 2006.csv").touch()
    assert completed(typed, completions_for(typed, last).candidates) == results


def test_bare_text_is_completed_as_a_search():
    assert completions_for("景気", None).question == "search 景気"


def test_every_operator_may_follow_a_term():
    offered = what_fits("search 円 ", 9).candidates
    assert [each.text for each in offered if each.kind == "operator"] == "AND OR NOT NEAR".split()


def test_highlighting():
    styled = highlighted('topic list ［２０．．４０］歳 OR "a" since:2006', None)
    assert [(style.removeprefix("class:"), text) for style, text in styled if style] == [
        ("command", "topic"),
        ("command", "list"),
        ("range", "［２０．．４０］"),
        ("operator", "OR"),
        ("quoted", '"a"'),
        ("option", "since:"),
    ]
    assert not any(style for line in ("", "円安") for style, _ in highlighted(line, None))


def test_half_typed_lines_break_nothing():
    generator = random.Random(1)
    words = "search|graph|topic|export|run|help|count|relate|since:|by:|sort:|OR|NOT|ｶﾞ|..|円|20"
    pieces = [*words.split("|"), *'     　"“”()[]*~,/\t\0']
    for _ in range(3000):
        text = "".join(generator.choices(pieces, k=generator.randint(0, 7)))
        last, mistake = generator.choice([None, "search 円", "graph"]), None
        try:
            understood(text, last)
        except QueryError as error:
            mistake = error
        assert sum(len(part) for _, part in highlighted(text, mistake)) == len(text)
        assert all(each.start <= len(text) for each in completions_for(text, last).candidates)
