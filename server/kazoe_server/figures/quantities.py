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
    lead: int
    """Where its expression starts: at the 1 of 1リットル当たり約150円."""


# What ends in these is a date, a name or a rank, and what counts in 割 is a rough guess.
_NO_MEASURE = frozenset("年 月 日 時 号 位 条 割 代 期 週 部目 番 次 丁 面 階 選 世 数 連".split())
_NOT_A_UNIT = frozenset("台前後程余超近以未強弱増減高安上下")
_NO_LEVEL_AFTER = re.compile(
    r"[かカヵケヶ]月|(?<=両)日|(?<=[かカヵケヶ])月|目|つ|ぶり|連続|の大台|台|割れ|以上|以下|未満|以内|超|分の[0-9一二三四五六七八九]|:[0-9]"
    r"|あたり|当たり|につき|に[1一]人"
)
_NO_LEVEL_BEFORE = re.compile(
    r"(?:第|[0-9:/]|分の|万0,|[a-ln-z](?<!mw)(?<!mj)|[a-z]m|[a-z0-9]-|utc[+-]|[北南]緯|[東西]経)\Z"
)
_PER = re.compile(r"(?:=|あたり|当たり|につき)?(?:の|で)?、?(?:約|およそ)?")
_ABOUT = re.compile(r"(?:約|およそ|計|毎秒|毎時|氷点下|零下)\Z")
_FRACTION = re.compile(r"(?<=[0-9])・([0-9]{1,4})(?![0-9・.,年月日位号回十百千万億兆])")
# 81円安い2万円 and 5ポイント減の45%: the change stands right before its level.
_CHANGE_TO_LEVEL = re.compile(
    r"(?:余り|ほど)?(?:\([^()]*\))?、?(?:円[高安]・?(?:ドル|ユーロ)[高安]|値?[上下][がげ昇落回]|[増減][加少]?|低下"
    r"|悪化|改善|拡大|縮小|伸び|[高安低多]|少な|アップ|ダウン)(?:の|い|く|[っえりし]?て|[っえし]?た|となる)、?"
    r"(?:約|およそ|計|プラス|マイナス)?[0-9〇一二三四五六七八九十百千]++(?![年月日かカヵケヶ週期])"
)
# 前年比105% is a change in the form of a ratio.
_RELATIVE = re.compile(
    r"(?:比(?:べて?|べると|では?|は|が|の|して|較して)?|[前昨例]年(?:度|同[月期]|実績)?の?|(?:予算|目標)の)、?(?:約|およそ)?\Z"
)
_CHANGE = re.compile(
    "の?(?:[増減]|[上下][が昇落回]|値[上下]|低下|[高安多低][いく]|少な|アップ|ダウン)"
)
_OF_DIFFERENCES = re.compile("[げり加少落昇字]幅[はをが](?:[^はも]|最[大小]は)*\\Z")
_BAR = re.compile("(?:の大台)?を(?:初めて|再び|大きく)?(?:突破|超[えす]|割|切|回復|[上下]回)")
_DATED = re.compile(r"(?:[年月日週期回度末]|おととし|きのう|実績|最[多高低少])[の(]\Z")
_OPENS_RANGE = re.compile("[~\\-—]|の両日|[、・][0-9一二三四五六七八九十]{1,3}の?両?[日月号]")
_RANGE = re.compile("[~\\-—]|から")
_DIGITS = "0-9０-９"
_KANJI = "〇○一二三四五六七八九十百千"
MAY_HOLD_QUANTITY = re.compile(
    f"[{_DIGITS}{_KANJI}](?:(?<=[{_DIGITS}])(?![{_DIGITS}年月日割代号位つ~～〜、]|時(?!間)|週間|[かカヵケヶ]月)"
    f"|(?<=[{_KANJI}])[{_KANJI}](?![{_KANJI}年月日])"
    f"|(?<=[{_KANJI}])(?<!一(?=[人件度台]))[万億兆%％人件円台倍度歳本個戸票隻頭羽棟校社・ァ-ヶ])"
)
"""A quick test for raw or folded text."""


def find_quantities(sentence: str, morphology: Morphology) -> list[Quantity]:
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
            quantity = quantity._replace(unit=unit, lead=previous.start)
        if _may_be_level(quantity, sentence):
            quantities.append(quantity)
        previous = quantity
    return quantities


def restates(first: Quantity, second: Quantity, text: str) -> bool:
    """35ノット(毎秒18m) is one figure in two units."""
    return (
        text[first.end : second.lead] in ("(", "(毎秒", "毎時(", "毎時(毎秒")
        and text.startswith(")", second.end)
        and second.unit not in (first.unit, "%", "ポイント", "")
        and first.unit not in ("%", "")
    )


def is_dated(text: str, quantity: Quantity) -> bool:
    """去年の820万人 is a real figure, even inside a forecast."""
    return _DATED.search(text, max(quantity.lead - 5, 0), quantity.lead) is not None


def is_change(text: str, quantity: Quantity) -> bool:
    return _CHANGE.match(text, quantity.end) is not None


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
        is_quote = "." in sentence[start:end] or "円" in sentence[start:end]
        if other_unit == "銭" or (is_quote and not unit and other_unit in CURRENCIES):
            unit, end = unit or other_unit, other_end
            numbers.pop(0)
    about = _ABOUT.search(sentence, max(start - 3, 0), start)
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


def _may_be_level(quantity: Quantity, sentence: str) -> bool:
    start, end, value, unit, _ = quantity
    if unit in _NO_MEASURE:
        is_duration = (unit in "年日" and not value.is_integer()) or (unit == "日" and value > 31)
        if not is_duration:
            return False
    if unit in ("分", "秒") and sentence.endswith(("時", "分", "度"), 0, start):
        return False
    if unit == "%" and value >= 60 and _RELATIVE.search(sentence, max(start - 9, 0), start):
        return sentence.startswith(("減", "増"), end)
    if unit != "%" and is_change(sentence, quantity):
        return False  # only a rate can be a change and a level at once
    if (
        significant_digits(value) <= 2
        and _BAR.match(sentence, end)
        and not is_dated(sentence, quantity)
    ):
        return False
    if _OF_DIFFERENCES.search(sentence, max(start - 40, 0), start):
        return False
    if value == 100 and not unit:
        return False  # the base of an index
    return not (
        _NO_LEVEL_AFTER.match(sentence, end)
        or _CHANGE_TO_LEVEL.match(sentence, end)
        or _NO_LEVEL_BEFORE.search(sentence, max(start - 4, 0), start)
        or (not unit and value.is_integer() and _OPENS_RANGE.match(sentence, end))
    )
