import random

import pytest

from kazoe_query.fold import fold
from kazoe_query.numerals import plain_number, read_number, scan_numbers, spell_number


def values(text):
    return [number.value for number in scan_numbers(fold(text))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("２５ 二十五 二五", [25, 25, 25]),
        ("1兆2,345億", [1_234_500_000_000]),
        ("1,257万0,904", [12_570_904]),
        ("1.1億 0.07万", [110_000_000, 700]),
        ("四五・三％", [45.3]),
        ("４・８％と1・2位", [4.8, 1, 2]),
        ("二○○六年", [2006]),
        ("一、二〇〇円", [1200]),
        ("二、三人", [2, 3]),
        ("1,2,3と1234,567", [1, 2, 3, 1234, 567]),
        ("平成20.4.1", [20, 4, 1]),
        ("1万2万", [10_000, 20_000]),
        ("①20歳 10²", [20, 10]),
        ("▲2% △3億 は−4 マイナス5 前年比-6", [-2, -300_000_000, -4, -5, -6]),
        ("3-2 F-15 10日-15日", [3, 2, 15, 10, 15]),
        ("▲10時に開場", [10]),
        ("20〜30万 1～1.5億 2-3千人 5から6千万", [2e5, 3e5, 1e8, 1.5e8, 2000, 3000, 5e7, 6e7]),
        ("5000〜1万 500〜1千万 2万〜3万 20〜30歳", [5000, 1e4, 5e6, 1e7, 2e4, 3e4, 20, 30]),
        ("二、三万人と1、5万", [20_000, 30_000, 1, 50_000]),
        ("参拾万 廿五 卅 百廿", [300_000, 25, 30, 120]),
        ("令和元年とネット元年と地元5年", [1, 5]),
        ("9" * 400, []),
        ("コース5と平成元祖", [5]),
        ("1万〜20000万と10、11万", [1e4, 2e8, 10, 110_000]),
        ("二十三百", [20, 300]),
        ("0,123と1,2345", [0, 123, 1, 2345]),
        ("一、二〇〇六年と一万○、五〇〇", [1, 2006, 10_000, 500]),
        ("3・五と二・三十人", [3, 5, 2, 30]),
        ("2006.1.16、17", [2006, 1, 16, 17]),
    ],
)
def test_spellings(text, expected):
    assert values(text) == expected


def in_kanji(number):
    def group(part):
        digits = zip(f"{part:04}", ["千", "百", "十", ""], strict=True)
        return "".join(
            ("" if d == "1" and unit else "〇一二三四五六七八九"[int(d)]) + unit
            for d, unit in digits
            if d != "0"
        )

    parts = (
        (number // 10**power % 10**4, unit)
        for power, unit in zip((12, 8, 4, 0), ["兆", "億", "万", ""], strict=True)
    )
    return "".join(group(part) + unit for part, unit in parts if part)


def test_every_spelling_of_a_value_reads_back():
    rng = random.Random(0)
    for _ in range(2000):
        whole = rng.randrange(1, 10 ** rng.randrange(1, 8)) * 10 ** rng.randrange(8)
        assert read_number(in_kanji(whole)) == read_number(f"{whole:,}") == whole
        value = whole / 10 ** rng.randrange(9) * rng.choice([1, -1])
        assert read_number(spell_number(value)) == value


def test_any_text_gives_ordered_finite_numbers():
    rng = random.Random(1)
    for _ in range(5000):
        text = "".join(rng.choices("0129〇○一二十百千万億兆.,・、-▲%あ", k=rng.randrange(14)))
        end = 0
        for number in scan_numbers(text):
            assert end <= number.start < number.end <= len(text), text
            assert abs(number.value) < float("inf")
            end = number.end


def test_a_figure_too_long_for_any_arithmetic_is_no_number():
    assert list(scan_numbers("9" * 1_000_001)) == []


def test_only_a_round_value_is_spelled_with_a_unit():
    assert [spell_number(value) for value in (15_000.0, 12_345.0)] == ["1.5万", "12345"]


def test_a_value_is_an_integer_where_that_is_exact():
    assert [repr(plain_number(value)) for value in (3.0, 3.5, 1e20)] == ["3", "3.5", "1e+20"]


def test_a_circle_is_a_zero_only_inside_a_figure():
    assert [number.end for number in scan_numbers("1万○")] == [2]
