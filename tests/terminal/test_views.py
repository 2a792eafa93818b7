"""Every kind of result, as it looks on the screen."""

import io
import re

import pytest
from rich.cells import cell_len

from kazoe import QueryError, connect
from kazoe.render.answer import Answer
from kazoe.render.errors import error_lines
from kazoe.render.screen import Screen
from kazoe.render.series import charts_of
from kazoe.render.text import ACTING
from kazoe.render.views import view
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse

STYLE = re.compile(r"\x1b\[[0-9;]*m")
EXAMPLES = [example for command in COMMANDS.values() for example in command.examples]


class Terminal(io.StringIO):
    def isatty(self):
        return True


def drawn(answer, stream=io.StringIO, links=None):
    screen = Screen(output := stream(), links)
    for block in view(screen, answer):
        screen.write(block)
    return output.getvalue()


def answer_to(corpus, text):
    return Answer.of(parse(text), corpus.query(text))


@pytest.mark.parametrize("width", [40, 80, 200])
def test_every_example_fits_the_screen(demo, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    for query in [*EXAMPLES, "count 円 by:day", "count 円 by:source", "show demo-001 ライブドア"]:
        for stream, links in ((io.StringIO, None), (Terminal, [])):
            lines = STYLE.sub("", drawn(answer_to(demo, query), stream, links)).splitlines()
            assert lines or query == "graph corrections"
            assert all(cell_len(each) <= width for each in lines), query


@pytest.mark.parametrize("width", [80, 200])
def test_hits_line_up_on_the_match_and_keep_the_words_beside_it(demo, monkeypatch, width):
    monkeypatch.setenv("COLUMNS", str(width))
    rows = list(demo.query("search の limit:1200"))
    lines = drawn(Answer(parse("search の"), "hits", rows), links=[]).splitlines()
    assert len({cell_len(each.partition("«")[0]) for each in lines}) == 1
    for row, shown in zip(rows, lines, strict=True):
        assert f"{row['left'][-4:]}«の»{row['right'][:4]}".replace("\n", " ").strip() in shown


def test_a_few_hits_show_their_headlines_and_both_sides_of_a_gap(make_corpus, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    article = {"title": "甲社が倒産", "body": f"負債は{'あ' * 60}148億円だった。"}
    with connect(make_corpus([article], only_search=True)) as corpus:
        hit, headline = drawn(answer_to(corpus, "search 負債*[..]円"), links=[]).splitlines()
    assert "«負債は" in hit and "148億円»" in hit and "甲社が倒産" in headline


def test_no_color_keeps_the_match_apart_without_a_colour(demo, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    shown = drawn(answer_to(demo, "search ライブドア limit:3"), Terminal)
    assert set(STYLE.findall(shown)) == {"\x1b[1;7m", "\x1b[0m"}


def test_article_text_stays_text(unruly, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    article = 'show "a ""1"" OR *" 目印'
    for query in (
        "search 目印",
        article,
        "count 目印 by:source",
        "graph 内閣支持率",
        "topic articles",
    ):
        shown = drawn(answer_to(unruly, query))
        assert shown and not ACTING.search(shown.replace("\n", "")), query
    assert "[bold]太[/写真][/]:smile:の«目印»です" in drawn(answer_to(unruly, article))


def test_overlapping_marks_repeat_no_text():
    marks = [{"field": "body", "offset": at, "length": 2} for at in (0, 1, 4)]
    row = {
        "id": "1",
        "date": None,
        "title": "",
        "body": "あああ\nいい",
        "source": "",
        "url": "",
        "marks": marks,
    }
    lines = drawn(Answer(parse("show 1"), "article", [row])).splitlines()
    assert lines == ["undated · 1", "", "«あああ»", "«いい»"]


def point(series, start, value, unit="%"):
    sentence = f"前回の3{unit}から{value}{unit}になった。"
    fields = {
        "point": f"p{value}",
        "name": series,
        "article": "a",
        "sources": ["a"],
        "sentence": sentence,
    }
    return dict(fields, series=series, start=start, end=start, value=value, unit=unit)


def test_series_differ_without_colour_and_units_get_a_chart_each():
    rows = [
        point(series, f"2006-0{month}-01", value + month, unit)
        for series, value, unit in (("甲", 40, "%"), ("乙", 20, "%"), ("丙", 130, "円"))
        for month in (1, 2, 3)
    ]
    shown = drawn(Answer(parse("graph 甲"), "points", rows))
    assert "● 甲   ▲ 乙   6 points in %" in shown and "■ 丙   3 points in 円" in shown
    assert shown.count("└") == 2
    assert [shown.count(marker) for marker in "●▲■"] == [1 + 3 + 3] * 3
    assert "前回の3円から«131»円になった。  a · point p131" in shown


@pytest.mark.parametrize(
    ("days", "lengths"),
    [
        (["2001-01-01", "2001-06-01", "2006-01-01", "2006-02-01"], [2, 2]),
        (["2001-01-01", "2006-01-01"], [1, 1]),
        (["1970-04-01", "1995-04-01", "1999-04-01", "2003-04-01"], [1, 3]),
    ],
)
def test_no_line_crosses_a_long_silence(days, lengths):
    (series,) = charts_of([point("甲", day, 1) for day in days])["%"]
    assert [len(stretch) for stretch in series.stretches()] == lengths


def test_values_of_many_sizes_get_a_log_axis():
    rows = [point("甲", f"2006-0{n + 1}-01", v, "円") for n, v in enumerate((5e8, 9e9, 2e12))]
    shown = drawn(Answer(parse("graph 甲"), "points", rows))
    assert "log scale" in shown and "1億 ┤" in shown


@pytest.mark.parametrize("days", [("2006-01-01",) * 2, ("0001-01-01", "9999-12-31")])
def test_a_flat_or_extreme_graph_is_drawn(days):
    assert "└" in drawn(Answer(parse("graph 甲"), "points", [point("甲", day, 0) for day in days]))


def test_a_timeline_has_its_chart_its_articles_and_the_other_topics(demo):
    rows = demo.query("topic track ライブドア")
    others = [
        {"topic": "t9", "labels": ["別件"], "start": "2007-01-01", "end": "2007-01-02", "size": 2}
    ]
    phases = list(rows)
    shown = drawn(Answer(parse("topic track x"), "timeline", phases, meta={"others": others}))
    ids = [article["id"] for phase in phases for article in phase["articles"]]
    places = [shown.index(each) for each in ("└", *ids, "別件  t9")]
    assert places == sorted(places)


def test_a_prediction_shows_what_was_learned():
    row = {
        "article": "a",
        "date": "2006-01-01",
        "title": "見出し",
        "topic": "t",
        "probability": 0.61,
    }
    meta = {
        "themes": [{"topic": "t1", "labels": ["増益", "決算"], "effect": 0.2}],
        "polarity": {"増配": 0.3, "減益": -0.1, "赤字": -0.4},
    }
    shown = drawn(Answer(parse("topic predict x"), "predictions", [row], meta=meta))
    for part in (
        "+0.200  増益, 決算",
        "rise: 増配\n",
        "fall: 赤字, 減益",
        "61.0%  2006-01-01  見出し",
    ):
        assert part in shown


@pytest.mark.parametrize("before", ["景気 ", "とても長い言葉 " * 30])
def test_an_error_points_at_the_place(before):
    query = f"search {before}[40..20]歳"
    with pytest.raises(QueryError) as caught:
        parse(query)
    lines = [each.plain for each in error_lines(Screen(io.StringIO()), caught.value, query)]
    assert lines[2] == " " * cell_len(lines[1].partition("[")[0]) + "^" * len("[40..20]")
    assert lines[3].startswith("Did you mean: search") and lines[-1].endswith("[20..40]歳")
