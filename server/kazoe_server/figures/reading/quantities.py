"""The numbers of a sentence that measure something, each with its unit."""

import math
import re
from typing import NamedTuple

from kazoe_query.numerals import Number
from kazoe_server.figures.units import CURRENCIES, SUBUNITS, UNIT, USUAL
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.numbers import find_numbers


class Quantity(NamedTuple):
    start: int
    end: int
    value: float
    unit: str
    """円/ドル for an exchange rate, and empty for an index."""
    expression_start: int
    """Where its expression starts: at the 1 of 1リットル当たり約150円."""


# What is counted in these is a date, a name or a rank.
_NO_MEASURE = frozenset(
    "年 月 日 時 号 位 条 代 期 週 部目 番 次 丁 面 階 選 世 数 連 四 施 医".split()
)
_NOT_A_UNIT = frozenset("台前後程余超近以未強弱増減高安上下")
_NO_MEASURE_AFTER = re.compile(
    """カ月 | (?<=カ)月 | (?<=両)日 | :[0-9]  # 3カ月, 17両日, 10:30
    | 目(?![前標]) | つ | ぶり | 連続                    # 3人目, 3期ぶり
    | (?:分|(?<=分))の[0-9一二三四五六七八九] | あたり | 当たり  # a denominator""",
    re.VERBOSE,
)
_NO_MEASURE_BEFORE = re.compile(
    r"""(?: 第 | [0-9]:? | / | 万0,                # the later piece of a number
    | (?<![時0-9])[0-9一二三四五六七八九十百千万億]+分の  # 3分の1, but not 3時5分の46%
    | [a-ln-z](?<!mw)(?<!mj) | [a-z]m | [a-z0-9]-  # a code such as B787, but not the magnitude M7
    | 単位:? | utc[+-] | [北南]緯 | [東西]経 )\Z""",
    re.VERBOSE,
)
_MULTIPLES = {"千": 10**3, "万": 10**4, "百万": 10**6, "億": 10**8}
_UNIT_IN_BRACKETS = re.compile(r"\((?P<multiple>百?万|千|億)(?P<unit>[円人株])\)")
_UNIT_OF_TABLE = re.compile("単位[: ]*(?P<multiple>百?万|千|億)?(?P<unit>[円人株台件戸]|トン|ドル)")
_PER = re.compile(r"(?:=|あたり|当たり|につき)?(?:の|で)?、?(?:約|およそ)?")
_ABOUT = re.compile(r"(?:約|およそ|計|毎秒|毎時|氷点下|零下)\Z")
_FRACTION = re.compile(r"(?<=[0-9])・([0-9]{1,4})(?![0-9・.,年月日位号回十百千万億兆])")
_OPENS_RANGE = re.compile("[~\\-—]|の両日|[、・][0-9一二三四五六七八九十]{1,3}の?両?[日月号]")
_RANGE = re.compile("[~\\-—─ー/]|から")
_DIGITS = "0-9０-９"
_KANJI = "〇○一二三四五六七八九十百千"
MAY_HOLD_QUANTITY = re.compile(
    f"[{_DIGITS}{_KANJI}](?:(?<=[{_DIGITS}])(?![{_DIGITS}年月日代号位つ~～〜、]|時(?!間)|週間|[かカヵケヶ]月)"
    f"|(?:(?<=[4-9４-９])|(?<=[{_DIGITS}]{{2}}))[{_DIGITS}]日"  # more days than a month has
    f"|(?<=[{_KANJI}])[{_KANJI}](?![{_KANJI}年月日])"
    f"|(?<=[{_KANJI}])(?<!一(?=[人件度台]))[万億兆%％人件円台倍度歳本個戸票隻頭羽棟校社割・ァ-ヶ])"
)
"""A quick test for raw or folded text."""


def find_quantities(sentence: str, morphology: Morphology) -> list[Quantity]:
    """Levels, changes and forecasts alike: it is for the network to tell those apart."""
    numbers = find_numbers(sentence, morphology)
    quantities: list[Quantity] = []
    previous: Quantity | None = None
    while numbers:
        quantity = _read(sentence, numbers)
        if previous and _is_denominator(previous, quantity, sentence):
            if quantities and quantities[-1] is previous:
                quantities.pop()
            rate = previous.unit in CURRENCIES and quantity.unit in CURRENCIES
            unit = f"{quantity.unit}/{previous.unit}" if rate else quantity.unit
            quantity = quantity._replace(unit=unit, expression_start=previous.start)
        if _measures_something(quantity, sentence):
            quantities.append(quantity)
        previous = quantity
    return quantities


def table_unit(sentence: str) -> tuple[int, str] | None:
    """The multiple and unit that a heading such as (単位:百万円) gives to the rows below it."""
    found = _UNIT_OF_TABLE.search(sentence)
    return found and (_MULTIPLES.get(found["multiple"], 1), found["unit"])


def in_table_unit(quantity: Quantity, multiple: int, unit: str) -> Quantity:
    """Amounts in such tables are whole numbers; the others are rates."""
    if quantity.unit or not quantity.value.is_integer():
        return quantity
    return quantity._replace(value=quantity.value * multiple, unit=unit)


def significant_digits(value: float) -> int:
    return len(f"{abs(value):.12e}".partition("e")[0].replace(".", "").rstrip("0"))


def _unit_at(sentence: str, at: int) -> tuple[str, int]:
    found = UNIT.match(sentence, at)
    assert found  # the pattern matches the empty string too
    unit = found[0].lstrip()
    if unit in _NOT_A_UNIT and not (unit == "台" and "." not in sentence[at - 3 : at]):
        return "", at
    return USUAL.get(unit, unit), found.end()


def _read(sentence: str, numbers: list[Number]) -> Quantity:
    """Take the first number off the list, with those that continue it: 132円50銭, 4m16cm."""
    start, end, value = numbers.pop(0)
    # Papers write 1・26 for 1.26, with or without a unit.
    if fraction := _FRACTION.match(sentence, end):
        value = math.copysign(float(f"{abs(value):.0f}.{fraction[1]}"), value)
        end = fraction.end()
        del numbers[:1]
    unit, end = _unit_at(sentence, end)
    if not unit and (bracket := _UNIT_IN_BRACKETS.match(sentence, end)):  # 1,234(百万円)
        value *= _MULTIPLES[bracket["multiple"]]
        unit, end = bracket["unit"], bracket.end()
        numbers[:] = [number for number in numbers if number.start >= end]
    while numbers and numbers[0].start == end:
        small_unit, small_end = _unit_at(sentence, numbers[0].end)
        parts = SUBUNITS.get((unit, small_unit))
        if not small_unit and unit in ("秒", "m"):
            parts = 10 ** (small_end - end)  # 9秒95
        if not small_unit and unit == "円" and _RANGE.match(sentence, small_end):
            parts = 100  # 87円85~88銭
        if parts is None:
            break
        value = round(value + numbers.pop(0).value / parts * (-1 if value < 0 else 1), 6)
        end = small_end
    # The other end of a quote (101円84銭~86銭) is no figure of its own.
    if numbers and _RANGE.fullmatch(sentence, end, numbers[0].start):
        other_unit, other_end = _unit_at(sentence, numbers[0].end)
        is_quote = "." in sentence[start:end]
        if other_unit == "銭" or (is_quote and not unit and other_unit in CURRENCIES):
            unit, end = unit or other_unit, other_end
            numbers.pop(0)
    about = _ABOUT.search(sentence, max(start - 3, 0), start)
    if about and about[0] in ("氷点下", "零下"):
        value = -abs(value)
    return Quantity(start, end, value, unit, about.start() if about else start)


def _is_denominator(first: Quantity, second: Quantity, sentence: str) -> bool:
    between = sentence[first.end : second.start]
    return (
        first.unit not in ("", "年", "月", "日", "時", second.unit)
        and "/" not in first.unit
        and first.unit not in ("分", "割")
        and (first.value == 1 or between == "=" or (not between and second.unit in CURRENCIES))
        and bool(_PER.fullmatch(between))
    )


def _measures_something(quantity: Quantity, sentence: str) -> bool:
    start, end, value, unit, _expression_start = quantity
    if unit in _NO_MEASURE:
        is_duration = (unit in "年日" and not value.is_integer()) or (unit == "日" and value > 31)
        if not is_duration:
            return False
    if unit in ("分", "秒") and sentence.endswith(("時", "分", "度"), 0, start):
        return False
    if unit == "歳" and value.is_integer():
        return False  # someone's age, where 平均寿命 has decimals
    if not unit and value.is_integer():
        numbers_an_item = value < 20 and sentence.startswith((")", "."), end)
        if numbers_an_item or _OPENS_RANGE.match(sentence, end):
            return False
    return not (
        _NO_MEASURE_AFTER.match(sentence, end)
        or _NO_MEASURE_BEFORE.search(sentence, max(start - 6, 0), start)
    )
