"""Every kind of result, as it looks on the screen."""

import io
import re
from pathlib import Path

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
EXAMPLES = [it for command in COMMANDS.values() if not command.writes for it in command.examples]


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
            assert lines or query.endswith("corrections")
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


def test_an_article_is_listed_with_its_fields_and_its_passage(survey):
    row = next(survey.query(query := "articles 人手不足 where:地域=沖縄 limit:1"))
    headline, passage = drawn(answer_to(survey, query)).splitlines()
    assert all(part in headline for part in (row["date"], row["title"], "沖縄", row["article"]))
    assert (
        "«人手不足»" in passage
        and passage.strip().replace("«", "").replace("»", "") == row["passage"]
    )
    assert "地域: 沖縄" in drawn(answer_to(survey, f"show {row['article']}"))


def test_under_near_every_hit_shows_its_sentences_number(make_corpus):
    with connect(make_corpus([{"body": "八十五歳の男性が死亡した。"}], only_search=True)) as corpus:
        lines = drawn(answer_to(corpus, "search [80..]歳 NEAR 死亡")).splitlines()
    assert [each.split()[2] for each in lines] == ["85", "85"]


def test_a_heat_map_has_every_cell_and_shades_the_largest_darkest(survey):
    rows = list(survey.query(query := "count 値上げ by:year,地域"))
    _caption, headings, *lines = drawn(answer_to(survey, query)).splitlines()
    assert "沖縄" in headings and "(none)" in headings
    for year, shown in zip(("2019", "2020", "2021"), lines, strict=True):
        cells = [int(cell) for cell in re.findall(r"(\d+)[░▒▓█]", shown)]
        assert shown.startswith(year) and cells == [r["hits"] for r in rows if r["period"] == year]
    assert f" {max(row['hits'] for row in rows)}█" in "".join(lines)


@pytest.mark.parametrize("by", ["", "by:month", "by:地域", "by:地域,month", "by:year sort:largest"])
def test_no_view_cuts_what_tells_two_terms_apart(survey, monkeypatch, by):
    monkeypatch.setenv("COLUMNS", "40")
    same = "値上げ OR 人手不足 OR 客が減った OR 天候が良い OR "
    shown = drawn(answer_to(survey, f"count {same}甲, {same}乙 {by}"), links=[])
    assert "甲" in shown and "乙" in shown and "…" not in shown


def test_hundreds_of_values_without_hits_do_not_bury_the_others(make_corpus):
    articles = [{"body": "円" if n == 7 else "ドル", "source": f"紙{n}"} for n in range(30)]
    with connect(make_corpus(articles, only_search=True)) as corpus:
        _headings, row, remark = drawn(answer_to(corpus, "count 円 by:source")).splitlines()
    assert row.startswith("紙7") and "without hits" in remark


def test_a_series_is_laid_over_counts_with_an_axis_of_its_own(survey):
    Path("price.csv").write_text("date,price\n2019-06-01,5000\n2021-06-01,9000\n")
    shown = drawn(answer_to(survey, "count 値上げ, 人手不足 by:year series:price.csv"))
    assert "price (right axis)" in shown and re.search(r"% ┤.*○.*├ 9,000", shown)
    assert re.search(r"^2019 .*%.*%.* 5,000$", shown, re.MULTILINE)


def test_a_brief_names_a_story_without_headlines_by_its_labels():
    row = {"section": "new", "topic": "t1", "headline": "", "labels": ["客足", "解除"], "size": 3}
    shown = drawn(Answer(parse("brief"), "brief", [row]))
    assert shown.splitlines()[1:] == ["客足, 解除", "  3 articles · t1"]


def test_a_brief_sets_a_new_figure_against_the_one_before():
    row = point("甲", "2006-01-16", 45) | {"section": "figure", "previous": 48}
    row |= {"previous_start": "2003-01-01", "previous_end": "2003-12-31"}
    shown = drawn(Answer(parse("brief"), "brief", [row]))
    assert shown.startswith(
        "New figures\n甲 was 45% in 2006-01-16, down 3 points from 48% in 2003.\n"
    )


def test_a_brief_says_how_many_more_a_section_has(demo):
    answer = answer_to(demo, "brief since:2000")
    total = answer.meta["totals"]["new"]
    assert f"… and {total - 10} more, {total} in all" in drawn(answer)


def test_a_brief_has_its_sections(make_corpus):
    article = {"date": "2006-01-16", "title": "小麦が値上げ", "body": "小麦が値上げされた。"}
    with connect(make_corpus([article], only_search=True)) as corpus:
        for pattern in ("値上げ in:title", "地震"):
            corpus.query(f"watch {pattern}")
        shown = drawn(answer_to(corpus, "brief"))
    assert "Watching 値上げ in:title: 1 article\n2006-01-16 小麦が«値上げ»" in shown
    assert shown.endswith("Nothing new on 地震.\n")


def test_overlapping_marks_repeat_no_text():
    marks = [{"field": "body", "offset": at, "length": 2} for at in (0, 1, 4)]
    row = {
        "id": "1",
        "date": None,
        "title": "",
        "body": "あああ\nいい",
        "source": "",
        "url": "",
        "fields": {},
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
        "mark": [sentence.index("から") + 2, len(str(value))],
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


def test_a_years_value_stands_over_its_name():
    rows = [point("甲", f"{year}-01-01", year) | {"end": f"{year}-12-31"} for year in (2014, 2015)]
    lines = drawn(Answer(parse("graph 甲"), "points", rows)).splitlines()
    rule = next(at for at, each in enumerate(lines) if "└" in each)
    markers = sorted(each.index("●") for each in lines[1:rule] if "●" in each)
    assert [found.start() for found in re.finditer("┬", lines[rule])] == markers
    assert lines[rule + 1].split() == ["2014", "2015"]


def test_one_value_of_each_series_makes_bars():
    rows = [point(*each, "円") for each in (("甲", "2006-03-31", 5), ("乙", "2006-06-30", 9))]
    shown = drawn(
        Answer(parse("graph 利益"), "points", [*rows, point("丙", "2006-03-31", -2, "円")])
    )
    bars = re.findall(r"^(.) +-?\d円 *(█*)", shown, re.MULTILINE)
    assert [name for name, _bar in bars] == ["乙", "甲", "丙"] and "└" not in shown
    assert len(bars[0][1]) > len(bars[1][1]) > len(bars[2][1]) == 0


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
