"""What a reader does not see as a character of the text: the second step of folding.

These are marks that belong to the character before them, invisible characters, ruby, the breaks of
wrapped lines, and spaces in and around a number with its unit.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from kazoe_query.scripts import HIRAGANA, JAPANESE, KANJI, KATAKANA
from kazoe_query.wrapping import cuts_sentence

_VOICING_MARKS = "\u3099\u309a"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
# Of Unicode's default ignorable code points: the soft hyphen, zero widths and marks of direction.
_INVISIBLE = "\xad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff"
_MARKS = _VOICING_MARKS + _SELECTORS + _INVISIBLE

_SCALE = "(?:[千百]?[万億兆]|[千百](?=[円人件台株]|ドル|トン))"
_COUNTER = (
    "(?:[円年月日時分秒週歳才人名件台個本枚回倍社店戸株票点位度階割銭組棟校頭隻]|世帯|[かカケ箇][月所国年])"
    # 人 counts in 5 人が and 5 人以上, but not in the heading 5 人件費.
    f"(?:(?![{KANJI}])|(?=[間前後目度末期増減余超以未分台半程強弱高安連時現当近規相]))"
)
_MEASURE = (
    "[%℃]|パーセント|ポイント|(?:米|豪)?ドル|ユーロ(?!圏)|キロ|メートル|センチ|ミリ|トン|グラム|リットル"
    "|(?:[kcm]?m|[km]?g|[km]?l|kwh?)(?![a-z.])"
)
_UNIT = f"(?:{_SCALE}|{_COUNTER}|{_MEASURE})"

# Each alternative follows one character of the first class, which lets `re` skip along quickly.
_MARK = f"(?<=[{_MARKS}])(?P<mark>)"
_SPACE = rf"""(?<=[ ]) (?P<space>
      (?<=[0-9][ ]) [ ]? (?={_UNIT})  # 1,234 億円
    | (?<=[0-9 百千][万億兆][ ]) (?={_COUNTER}|{_MEASURE}|[0-9,]+[ ]?{_COUNTER})  # 1万 2000円
    | (?<=[0-9 ]兆[ ]) (?=[0-9,]+[ ]?[千百]?[億万]) | (?<=[0-9 ]億[ ]) (?=[0-9,]+[ ]?[千百]?万)
    | (?<=[{JAPANESE}][ ]) (?<![万億兆][ ]) (?=[0-9][0-9,.]{{0,20}}[ ]{_UNIT})  # は 25 歳
)"""
_RUBY = rf"""(?P<ruby>
      (?<=[{KANJI}]《) [{HIRAGANA}ー]{{1,30}} 》
    | (?<=\|) (?P<base>[^|《》、。\s\0{_MARKS}]{{1,30}}) 《 [{HIRAGANA}{KATAKANA}・]{{1,30}} 》
)"""
_BREAK = r"(?<=[^。\n\0]\n) (?![\n\0]) (?P<newline>)"
# English is wrapped at a space, which the break then stands for.
_ENGLISH_END = re.compile(r"[a-z],? (?:[a-z]+,? ?)?\Z")
_ENGLISH_START = re.compile(" *[a-z]")
_LINE = re.compile(r"[^\n\0]*")


class Cut(NamedTuple):
    start: int
    end: int
    merged: str = ""
    """The one character that the span becomes, if any, as a kana with its voicing mark does."""


def find_cuts(text: str) -> list[Cut]:
    """In order and without overlaps, for text whose characters are folded."""
    cuts: list[Cut] = []
    breaks: list[int] = []
    for found in _candidates().finditer(text):
        start, end = found.span()
        if found.lastgroup == "mark":
            _add_mark(cuts, text, start)
        elif found.lastgroup == "newline":
            breaks.append(start)
        elif found["base"]:
            cuts += Cut(start, start + 1), Cut(found.end("base"), end)
        else:
            cuts.append(Cut(start, end))
    return sorted([*cuts, *_wraps(text, breaks)]) if breaks else cuts


def find_marks(text: str) -> list[Cut]:
    """Only the cuts of marks and invisible characters."""
    cuts: list[Cut] = []
    for mark in re.finditer(f"[{_MARKS}]", text):
        _add_mark(cuts, text, mark.start())
    return cuts


@cache
def _candidates() -> re.Pattern[str]:
    return re.compile(rf"[{_MARKS}《|\n ](?:{_BREAK}|{_SPACE}|{_MARK}|{_RUBY})", re.VERBOSE)


def _add_mark(cuts: list[Cut], text: str, at: int) -> None:
    mark = text[at]
    is_cut = bool(cuts) and cuts[-1].end == at
    base = "" if is_cut else text[at - 1 : at].strip("\0").strip()
    if mark in _VOICING_MARKS:
        if base and len(voiced := unicodedata.normalize("NFC", base + mark)) == 1:
            cuts.append(Cut(at - 1, at + 1, voiced))
    elif base and unicodedata.category(mark) == "Mn":
        cuts.append(Cut(at - 1, at + 1, base))
    else:
        cuts.append(Cut(at, at + 1))


def _wraps(text: str, breaks: list[int]) -> Iterator[Cut]:
    """From the last break to the first, since a line is cut only if the next ones finish it."""
    last_wrap = -1
    for at in reversed(breaks):
        before, line = _lines_up_to(text, at)
        following = _LINE.match(text, at + 1)
        assert following is not None
        if cuts_sentence(before, line, following[0], following.end() == last_wrap):
            last_wrap = at
            trailing = len(line) - len(line.rstrip())
            indent = len(following[0]) - len(following[0].lstrip())
            is_english = _ENGLISH_END.search(line) and _ENGLISH_START.match(following[0])
            yield Cut(at - trailing, at + 1 + indent, " " if is_english else "")


def _lines_up_to(text: str, end: int) -> tuple[str, str]:
    """The line that ends there, after the one before it, within one field."""
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, end), 0)) + 1
    start = max(start, text.rfind("\0", start, end) + 1)
    before, _, line = text[start:end].rpartition("\n")
    return before.rstrip(), line
