"""What a reader does not see as a character of the text: the second step of folding.

These are marks that belong to the character before them, invisible characters, ruby, the breaks of
wrapped lines, and spaces in and around a number with its unit.
"""

import re
import unicodedata
from collections.abc import Iterator
from heapq import merge
from typing import NamedTuple

from kazoe_query.regex import regex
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
# After a word for a kind of work, 《》 holds its title (歌曲《さくら》), unless it reads that word.
_WORKS = """
    歌曲:きょく 名曲:きょく 楽曲:きょく 新曲:きょく 組曲:きょく 合唱曲:きょく 唱歌:か 主題歌:か
    子守歌:うた 童謡:よう 民謡:よう 歌劇:げき 映画:が 漫画:が 絵画:が 版画:が 作品:ひん 新作:さく
    代表作:さく 絵本:ほん 小説:せつ 詩集:しゅう 歌集:しゅう 句集:しゅう 写真集:しゅう 雑誌:し
    番組:ぐみ 企画:かく 特集:しゅう 連載:さい 列車:しゃ 特急:きゅう
""".split()
"""Each with the end of its reading."""
_NO_TITLE = "".join(
    f"(?!(?<={work}《)(?![{HIRAGANA}ー]{{0,30}}{reading}》))"
    for work, reading in (each.split(":") for each in _WORKS)
)
_RUBY = rf"""(?P<ruby>
      (?<=[{KANJI}]《) {_NO_TITLE} [{HIRAGANA}ー]{{1,30}} 》
    | (?<=\|) (?P<base>[^|《》、。\s\0{_MARKS}]{{1,30}}) 《 [{HIRAGANA}{KATAKANA}・]{{1,30}} 》
)"""
_CANDIDATE = f"(?x)[{_MARKS}《| ](?:{_SPACE}|{_MARK}|{_RUBY})"
_ANY_MARK = re.compile(f"(?P<mark>[{_MARKS}])")
_CUT_START = re.compile(f"[{_MARKS}《 \n]")
_BREAK = re.compile(r"\n(?<=[^。\n\0]\n)(?![\n\0])")
# English is wrapped at a space, which the break then stands for.
_ENGLISH_END = re.compile(r"[a-z],? (?:[a-z]+,? ?)?\Z")
_ENGLISH_START = re.compile(" *[a-z]")
_LINE_END = re.compile(r"[\n\0]")


class Omission(NamedTuple):
    start: int
    end: int
    merged: str = ""
    """The one character that the span becomes, if any, as a kana with its voicing mark does."""


def may_have_cuts(text: str) -> bool:
    return _CUT_START.search(text) is not None


def find_cuts(text: str) -> Iterator[Omission]:
    """In order and without overlaps, for text whose characters are folded."""
    wraps = (_wrap_at(text, at) for at in reversed(_wrapped_breaks(text)))
    return merge(_cuts_of(regex(_CANDIDATE).finditer(text), text), wraps)


def find_marks(text: str) -> Iterator[Omission]:
    """Only the cuts of marks and invisible characters."""
    return _cuts_of(_ANY_MARK.finditer(text), text)


def _cuts_of(candidates: Iterator[re.Match[str]], text: str) -> Iterator[Omission]:
    last_end = 0
    for found in candidates:
        start, end = found.span()
        if found.lastgroup == "mark":
            base = "" if start == last_end else text[start - 1].strip("\0").strip()
            if not (cut := _cut_of_mark(base, found[0], start)):
                continue
            yield cut
        elif found["base"]:
            yield Omission(start, start + 1)
            yield Omission(found.end("base"), end)
        else:
            yield Omission(start, end)
        last_end = end


def _cut_of_mark(base: str, mark: str, at: int) -> Omission | None:
    """`base` is the character before the mark, if there is one that can take it."""
    if mark in _VOICING_MARKS:
        voiced = unicodedata.normalize("NFC", base + mark)
        return Omission(at - 1, at + 1, voiced) if base and len(voiced) == 1 else None
    is_selector = unicodedata.category(mark) == "Mn"
    return Omission(at - 1, at + 1, base) if base and is_selector else Omission(at, at + 1)


def _wrapped_breaks(text: str) -> list[int]:
    """From the last to the first, since a line is cut only if the next ones finish it."""
    wraps: list[int] = []
    for at in reversed([found.start() for found in _BREAK.finditer(text)]):
        following = _line_from(text, at + 1)
        following_is_cut = wraps[-1:] == [at + 1 + len(following)]
        if cuts_sentence(*_lines_up_to(text, at), following, following_is_cut):
            wraps.append(at)
    return wraps


def _wrap_at(text: str, at: int) -> Omission:
    """The break with the spaces around it."""
    line, following = _lines_up_to(text, at)[1], _line_from(text, at + 1)
    start = at - len(line) + len(line.rstrip())
    end = at + 1 + len(following) - len(following.lstrip())
    is_english = _ENGLISH_START.match(following) and _ENGLISH_END.search(line)
    return Omission(start, end, " " if is_english else "")


def _line_from(text: str, start: int) -> str:
    end = _LINE_END.search(text, start)
    return text[start : end.start() if end else None]


def _lines_up_to(text: str, end: int) -> tuple[str, str]:
    """The line that ends there, after the one before it, within one field."""
    start = text.rfind("\n", 0, max(text.rfind("\n", 0, end), 0)) + 1
    start = max(start, text.rfind("\0", start, end) + 1)
    before, _, line = text[start:end].rpartition("\n")
    return before.rstrip(), line
