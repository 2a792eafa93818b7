"""Measuring, cutting and wrapping, and the words for numbers and periods."""

import random
import unicodedata
from datetime import date

import pytest
from rich.cells import cell_len

from kazoe.render.axes import time_ticks, value_ticks
from kazoe.render.lines import cut, head, line, tail, wrapped
from kazoe.render.plot import Curve, bar, column_chart, line_chart
from kazoe.render.text import printable
from kazoe.render.wording import figure, period, period_in_words
from kazoe_query.language import speaking
from kazoe_query.numerals import read_number


def random_texts(count=300):
    generator = random.Random(1)
    pieces = [*"あ漢ｱa1 、。「」𠮷", "か\u3099", "word", "x" * 30, "[b]"]
    for _ in range(count):
        yield (
            "".join(generator.choices(pieces, k=generator.randrange(40))),
            generator.randint(8, 50),
        )


def test_no_control_or_reordering_mark_is_printable():
    everything = "".join(map(chr, range(0x10000)))
    shown = printable(everything)
    assert len(shown) == len(everything)
    assert not {unicodedata.category(each) for each in shown} & {"Cc", "Cs", "Zl", "Zp"}
    reordering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
    assert not {unicodedata.bidirectional(each) for each in shown} & reordering
    assert printable("a\r\nb\rc\td", keep_lines=True) == "a\r\nb c\td"


def test_cutting_keeps_the_right_end_and_as_much_as_fits():
    for text, width in random_texts():
        start, end = head(line(text), width).plain, tail(line(text), width).plain
        assert text.startswith(start.removesuffix("…"))
        assert text.endswith(end.removeprefix("…"))
        for kept in (start, end):
            assert min(cell_len(text), width - 1) <= cell_len(kept) <= width
        assert cut(text, width) == start + " " * (width - cell_len(start))
        assert cut(text, width, right=True) == " " * (width - cell_len(end)) + end


def test_wrapping_loses_nothing_and_fits():
    for text, width in random_texts():
        lines = [each.plain for each in wrapped(line(text), width)]
        assert "".join(lines) == text
        assert all(cell_len(each.rstrip()) <= width for each in lines)


def test_a_line_does_not_begin_with_a_full_stop_or_split_a_word():
    lines = wrapped(line("あいうえお。かき Tokyo"), 10)
    assert [each.plain.strip() for each in lines] == ["あいうえ", "お。かき", "Tokyo"]
    assert [each.plain for each in wrapped(line("使い方はヘルプへ"), 10)] == [
        "使い方は",
        "ヘルプへ",
    ]


@pytest.mark.parametrize(
    ("value", "written"),
    [
        (45, "45"),
        (0.1 + 0.2, "0.3"),
        (15437.93, "15,437.93"),
        (152_040_000, "1億5204万"),
        (-0.0, "0"),
    ],
)
def test_figures(value, written):
    assert figure(value) == written


def test_a_figure_reads_back_as_its_value():
    generator = random.Random(2)
    for _ in range(500):
        value = generator.randint(-99999, 99999) * 10 ** generator.randrange(10)
        assert read_number(figure(value)) == value


@pytest.mark.parametrize(
    ("start", "end", "name"),
    [
        ("2006-01-16", "2006-01-16", "2006-01-16"),
        ("2008-02-01", "2008-02-29", "2008-02"),
        ("2008-02-01", "2008-02-28", "2008-02-01..02-28"),
        ("2006-01-01", "2006-12-31", "2006"),
        ("2006-04-01", "2007-03-31", "2006-04..2007-03"),
        ("2006-12-30", "2007-01-02", "2006-12-30..2007-01-02"),
    ],
)
def test_periods(start, end, name):
    assert period(start, end) == name


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ("2006-01-06", None, "2006年1月6日"),
        ("2006-01", None, "2006年1月"),
        ("2006-01-16", "2006-01-28", "2006年1月16日〜28日"),
        ("2006-01-16", "2006-03-01", "2006年1月16日〜3月1日"),
        ("2006-12-30", "2007-01-02", "2006年12月30日〜2007年1月2日"),
        ("2006-01-01", "2006-03-31", "2006年1月〜3月"),
        ("2006-04-01", "2007-03-31", "2006年度"),
        ("2006-01-01", "2007-12-31", "2006年〜2007年"),
    ],
)
def test_periods_in_a_japanese_sentence(start, end, words):
    assert period_in_words(start, end) == period(start, end)
    with speaking("ja"):
        assert period_in_words(start, end) == words


def test_ticks_enclose_the_values():
    generator = random.Random(3)
    for _ in range(1000):
        scale = 10.0 ** generator.randint(-6, 15)
        low, high = sorted(generator.choice([0, 1, generator.uniform(-9, 9)]) * scale for _ in "ab")
        ticks = value_ticks(low, high, most := generator.randint(3, 9))
        assert 2 <= len(ticks) <= most
        assert ticks[0] <= low + scale * 1e-9 and high - scale * 1e-9 <= ticks[-1]


def test_every_span_of_time_has_a_labelled_tick():
    generator = random.Random(4)
    for _ in range(500):
        first = date(1990, 1, 1).toordinal() + generator.randrange(9000)
        last = first + int(10 ** generator.uniform(0, 4.5))
        ticks = time_ticks(first, last, generator.randint(30, 190))
        assert ticks
        for day, label in ticks:
            assert first <= day <= last and date.fromordinal(day).isoformat().startswith(label)


def test_a_marker_stands_at_its_value_and_its_date():
    days = [date(year, 1, 1).toordinal() for year in (2006, 2007, 2010)]
    curves = [
        Curve(marker, "", [point])
        for marker, point in zip("ABC", zip(days, (20, 60, 40), strict=True), strict=True)
    ]
    lines = [each.plain for each in line_chart(curves, width=80, height=12)]
    for marker, value, year in zip(
        "ABC", ("20", "60", "40"), ("2006", "2007", "2010"), strict=True
    ):
        (row,) = [each for each in lines if marker in each]
        assert row.split()[0] == value
        assert lines[-2][row.index(marker)] == "┬"
        assert year in lines[-1][max(row.index(marker) - 4, 0) : row.index(marker) + 5]


def test_a_small_count_beside_a_large_one_still_shows():
    assert bar(1e-6, 40) and not bar(0, 40) and bar(1, 40) == "█" * 40
    chart = column_chart([1] + [0] * 998 + [100_000], 730_000, 730_999, width=80, height=5)
    assert chart.periods_a_column == 15
    assert chart.lines[4].plain.split("│")[1][0] == "▁"


def test_a_cropped_line_does_not_begin_inside_a_figure():
    assert tail(line("今月１０日から"), 9).plain == "…日から"
