"""Spelling to value: the one reading of numerals that corpus and query share.

It reads folded text and knows no words, so it takes the 三 of 三菱 for 3. The server masks such
words first (`kazoe_server.text.numbers`).
"""

import math
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from kazoe_query.regex import regex
from kazoe_query.scripts import HIRAGANA, KATAKANA
from kazoe_query.time.japan import ERAS

KANJI_DIGITS = "〇一二三四五六七八九零"
SMALL_UNITS = {"十": 10, "百": 100, "千": 1000}
TENS = {"廿": 20, "卅": 30}
LARGE_UNITS = {"万": 10**4, "億": 10**8, "兆": 10**12}
NUMERAL_CHARACTERS = frozenset([*"○0123456789", *KANJI_DIGITS, *SMALL_UNITS, *TENS, *LARGE_UNITS])
SEPARATORS = frozenset(".,・、")

_KANJI = f"[{KANJI_DIGITS}○]"  # ○ is how many older papers type 〇
_DIGIT = f"[0-9{KANJI_DIGITS}○]"
_TO_ASCII = str.maketrans(KANJI_DIGITS + "○・", "012345678900.", ",、")

# Between Arabic digits ・ also makes lists and dates (1・2位, 3・11), so there it needs a measure.
_MEASURE = "[%倍度万億兆]|パーセント|ポイント|キロ|メートル|センチ|ミリ|トン|グラム|リットル"
_TERM = rf"""(?x)(?P<figure>
        (?: (?:[1-9]|(?<=[万億兆])0) [0-9]{{0,2}} (?:,[0-9]{{3}})+ (?![0-9])
          | (?!○) {_KANJI}{{1,3}} (?:、{_KANJI}{{3}})+ (?!{_KANJI}|[十百千])
          | (?!○) {_DIGIT}++ )
        (?P<fraction> \. {_DIGIT}++
          | (?<={_KANJI}) ・ {_KANJI}++ (?![十百千])
          | ・ [0-9]++ (?={_MEASURE}) )?
    )? (?P<small> [十百千] | (?(figure)(?!)|[廿卅]) )? (?P<large>[万億兆])?"""
_FIRST_YEAR = "元"
_AFTER_ERA = "|".join(f"(?<={era}{_FIRST_YEAR})" for era in ERAS)
_RUN = re.compile(
    rf"""[0-9{KANJI_DIGITS}十百千廿卅{_FIRST_YEAR}]
    (?: (?<!{_FIRST_YEAR}) (?: [0-9{KANJI_DIGITS}○十百千廿卅万億兆] | [.,・、](?={_DIGIT}) )*+
      | (?=年) (?:{_AFTER_ERA}) )""",
    re.VERBOSE,
)
# The far end of a span such as 20~30万 or 二、三千, whose unit serves the near end too.
_FAR_END = (
    rf"(?:[~\-]|から|、)(?P<figure>(?:{_DIGIT}|[十.,])++)(?P<small>[百千]?)(?P<large>[万億兆]?)"
)
_DOTTED = re.compile(r"\.[0-9]++(?:\.[0-9]++)++")  # dates, versions and addresses
_LOOKAHEAD = 5  # the longest measure
_SHORT_RUN = 32  # characters; longer runs are lists, which seldom repeat

# A hyphen joins what stands before it (F-15, 3-2, 10日-15日) unless that is clearly running text.
_JOINING = (
    rf"(?:[0-9a-z{KATAKANA}・%)」』\-]"
    rf"|[0-9一二三四五六七八九十][^{HIRAGANA}、。,~(:比\n\0]{{1,2}})\Z"
)
_AFTER_BULLET = frozenset("時日月年位歳番回号")  # ▲10時 opens an item of a list


class Number(NamedTuple):
    start: int
    end: int
    value: float


def scan_numbers(text: str) -> Iterator[Number]:
    """Every numeral of folded text, left to right, each with its sign."""
    for run in _RUN.finditer(text):
        at, stop = run.span()
        following = text[stop : stop + _LOOKAHEAD] if "・" in run[0] else ""
        read = _read_short_run if stop - at <= _SHORT_RUN else _read_run
        for start, end, value in read(run[0], following):
            if text[at + end : at + end + 1] in "~-か、":
                value = _with_shared_unit(value, text, at + start, at + end)
            if start == 0 and (sign := _sign_length(text, at, at + end)):
                yield Number(at - sign, at + end, -value or 0.0)
            else:
                yield Number(at + start, at + end, value)


def read_number(spelling: str) -> float | None:
    """The value of folded text that is one numeral and nothing else."""
    first = next(scan_numbers(spelling), None)
    return first.value if first and first[:2] == (0, len(spelling)) else None


def plain_number(value: float) -> int | float:
    """A value as it goes into a row: an integer where that is exact."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def spell_number(value: float) -> str:
    """The shortest Arabic spelling that reads back as `value`, with 万, 億 or 兆 where round."""
    exact = Decimal(repr(value))
    for unit, size in reversed(LARGE_UNITS.items()):
        if size <= abs(exact) < 10**20 and (exact * 100) % size == 0:
            return f"{(exact / size).normalize():f}{unit}"
    return f"{exact.normalize():f}"


def _with_shared_unit(value: float, text: str, start: int, end: int) -> float:
    """The value of the 20 in 20~30万. That of 5000~1万 stays, as it is not less than the 1."""
    far = regex(_FAR_END).match(text, end)
    if not far or text[end - 1] in LARGE_UNITS or not (figure := read_number(far["figure"])):
        return value
    small, large = SMALL_UNITS.get(far["small"], 1), LARGE_UNITS.get(far["large"], 1)
    if text[end] == "、" and not (figure == value + 1 and end - start == 1):
        return value  # a list, unlike 二、三万
    unit = small * large if value < figure else large if value < figure * small else 1
    return float(Decimal(repr(value)) * unit)


def _sign_length(text: str, start: int, end: int) -> int:
    before = text[start - 1 : start]
    if before == "-":
        return 0 if regex(_JOINING).search(text, max(start - 4, 0), start - 1) else 1
    if before in ("▲", "△"):
        return 0 if text[end : end + 1] in _AFTER_BULLET else 1
    return 4 if before == "ス" and text.endswith("マイナス", 0, start) else 0


@lru_cache(maxsize=1 << 16)
def _read_short_run(run: str, following: str) -> Iterable[Number]:
    return tuple(_read_run(run, following))


def _read_run(run: str, following: str) -> Iterable[Number]:
    if run == _FIRST_YEAR:
        yield Number(0, 1, 1.0)
    run = _DOTTED.sub(lambda dotted: dotted[0].replace(".", " "), run)
    text, at = run + following, 0
    while at < len(run):
        end, value = _read_numeral(text, at)
        if end > at and math.isfinite(value):
            yield Number(at, end, value)
        at = max(end, at + 1)


def _read_numeral(text: str, at: int) -> tuple[int, float]:
    """Add up terms (2千, 3百万, 45) while each is smaller than the unit before it."""
    total = group = Decimal(0)
    small_limit: float = math.inf
    large_limit: float = math.inf
    while (term := regex(_TERM).match(text, at)) and (term["figure"] or term["small"]):
        small, large = SMALL_UNITS.get(term["small"], 1), LARGE_UNITS.get(term["large"], 1)
        digits = (term["figure"] or "1").translate(_TO_ASCII)
        if len(digits) > 300:
            return term.end(), math.inf
        amount = Decimal(digits) * small
        if term["small"] in TENS:
            amount, small = Decimal(TENS[term["small"]]), 10
        if amount >= small_limit or (group + amount) * large >= large_limit:
            break
        at, group, small_limit = term.end(), group + amount, small
        if large > 1:
            total, group = total + group * large, Decimal(0)
            small_limit, large_limit = math.inf, large
        elif small == 1:
            break
    return at, float(total + group)
