"""Ranges that are said in words: 100億円以上, 20歳から40歳, 1000円くらい, more than 5人."""

import math
import re
from functools import cache
from typing import NamedTuple

from kazoe_query.numerals import KANJI_DIGITS, LARGE_UNITS, read_number, spell_number
from kazoe_query.scripts import KANJI, KATAKANA
from kazoe_query.terms import spell_range

_DIGITS = f"0-9{KANJI_DIGITS}十百千"
_ENGLISH_SCALES = {"thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_ENGLISH_UNITS = {"yen": "円", "dollars": "ドル", "percent": "%", "people": "人", "years old": "歳"}
_NUMBER = (
    f"(?:マイナス|-)?[{_DIGITS}](?:[{_DIGITS}万億兆]|[.,](?=[0-9]))*+"
    f"(?: (?:{'|'.join(_ENGLISH_SCALES)}))?+"
)
_UNIT = f"[かカ][月所国]|[{KANJI}]{{0,2}}?[%°℃a-z{KATAKANA}]{{0,12}}?"
_SHORT_UNIT = f" (?:{'|'.join(_ENGLISH_UNITS)})|%|℃|[a-z]+|[かカ][月所国]|[{KATAKANA}]+|[{KANJI}]|"
"""Where no word such as 以上 shows where the unit ends."""
_AT_LEAST = "(?:か、?それ)?以上|かそれより上|を下らない| or more"
_ABOVE = (
    f"超(?:え|過)?(?![{KANJI}])|を(?:超|越|こ)[えす]|を上回|より(?:も)?(?:多|大き|高|上)|オーバー"
)
_AT_MOST = "(?:か、?それ)?以下|かそれより下|以内|まで| or less"
_BELOW = "未満|を下回|を切[るっ]|を割[るっり]|に満たな|より(?:も)?(?:少な|小さ|低|安|下)"
_ROUGHLY = "[くぐ]らい|前後|程度|ほど|位|近[くい]|近辺|付近|あたり|内外|ばかり|規模"
# A bound that is left out moves by one only where nothing lies between two whole numbers.
_COUNTED = ("歳", "才", "人", "名", "件", "回", "台", "社", "位", "階", "議席")
_LARGEST_COUNTED = 1000


class SpokenRange(NamedTuple):
    start: int
    end: int
    range: str
    """As a pattern writes it: `[100億..]`."""
    unit: str
    includes_unwanted_end: bool = False
    """True for 100億円未満, since a range includes its ends."""


def quantity_at(text: str, at: int) -> SpokenRange | None:
    """The longest one that begins at a place in folded text."""
    found = (_read(match) for form in _forms() if (match := form.match(text, at)))
    return max(filter(None, found), key=lambda quantity: quantity.end, default=None)


def with_ranges(text: str) -> str:
    """Folded text with a range in place of each quantity: 100億円以上の to [100億..]円の."""
    parts, done = [], 0
    for start in re.finditer(f"{_NUMBER}|約|およそ", text):
        if start.start() >= done and (quantity := quantity_at(text, start.start())):
            parts += [text[done : quantity.start], quantity.range, quantity.unit]
            done = quantity.end
    return "".join([*parts, text[done:]])


@cache
def _forms() -> list[re.Pattern[str]]:
    low, high, near = (f"(?P<{name}>{_NUMBER})" for name in ("low", "high", "near"))
    unit, short_unit = f"(?P<unit>{_UNIT})", f"(?P<unit>{_SHORT_UNIT})"
    lower_end = f"(?:{_AT_LEAST}|(?P<above>{_ABOVE}))"
    upper_end = f"(?:{_AT_MOST}|(?P<below>{_BELOW}))"
    up_to = f"(?P<first_unit>{_UNIT})(?:から|~| to |{lower_end}(?:で|かつ|、| )?)"
    forms = (
        f"{low}{unit}{lower_end}",
        f"{high}{unit}{upper_end}",
        f"{low}{up_to}{high}{unit}(?:{upper_end}|の(?:間|あいだ|範囲))",
        f"{low}{up_to}{high}{short_unit}",
        f"(?:約|およそ|だいたい|大体|ほぼ)?{near}{unit}(?:{_ROUGHLY})(?<![0-9]位)",
        f"(?:約|およそ|だいたい|大体|ほぼ|about |around |roughly ){near}{short_unit}",
        f"(?:少なくとも|最低でも|at least |(?P<above>more than |over |above )){low}{short_unit}",
        f"(?:多くても|at most |up to |(?P<below>(?:less|fewer) than |under )){high}{short_unit}",
        f"between {low}(?P<first_unit>{_UNIT}) and {high}{short_unit}",
    )
    return [re.compile(form) for form in forms]


def _read(match: re.Match[str]) -> SpokenRange | None:
    said = {name: text for name, text in match.groupdict().items() if text}
    numbers = {name: _value(said[name]) for name in ("low", "high", "near") if name in said}
    values = {name: value for name, value in numbers.items() if value is not None}
    unit = said.get("unit") or said.get("first_unit", "")
    if len(values) < len(numbers) or not unit.startswith(said.get("first_unit", "")):
        return None
    unit = _ENGLISH_UNITS.get(unit.strip(), unit)
    if "near" in values:
        return SpokenRange(*match.span(), f"[~{spell_number(values['near'])}]", unit)

    low, high = values.get("low", -math.inf), values.get("high", math.inf)
    if len(values) == 2 and "first_unit" not in said and said["low"][-1] not in LARGE_UNITS:
        scaled = low * LARGE_UNITS.get(said["high"][-1], 1)  # the 3 of 3〜5万円
        low = scaled if scaled <= high else low
    is_counted = unit in _COUNTED and high.is_integer() and high <= _LARGEST_COUNTED
    if "below" in said and is_counted:
        high -= 1
    # News says 100人を超える of a figure that it writes as 100人, so that end stays in.
    includes_unwanted_end = "above" in said or ("below" in said and not is_counted)
    if low > high:
        return None
    return SpokenRange(*match.span(), spell_range(low, high), unit, includes_unwanted_end)


def _value(number: str) -> float | None:
    figure, _, scale = number.partition(" ")
    value = read_number(figure)
    return value and value * _ENGLISH_SCALES.get(scale, 1)
