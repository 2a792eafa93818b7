"""Characters that are folded by their neighbours: the last step of folding. It keeps every offset.

A query is a piece of the text that it should find, so a rule may also hold at the start or end of
the text, where the neighbour is not known.
"""

import re
from functools import cache
from pathlib import Path

from kazoe_query.regex import regex
from kazoe_query.scripts import HIRAGANA, KANJI, KATAKANA

WHOLE_WORDS_FILE = Path(__file__).with_name("whole_words.txt")
"""Katakana words that no ー lengthens. `python -m training.katakana` lists them."""
SHORTEST_WHOLE_WORD = 3

_LONGEST_WHOLE_WORD = 40
_NUMERALS = "〇一二三四五六七八九十百千万億"
_FORMAL_NUMERALS = str.maketrans("壱弐参伍拾", "一二三五十")
_ANY_NUMERAL = f"{_NUMERALS}壱弐参伍拾廿卅"
_COUNTED = "月所国年条日処村町市県都府州寺店校社"
_DASHES = "\\-–—─"
_RESPELLABLE = f"[かケカ箇{_DASHES}壱弐参伍拾]"

# Each rule follows the character that it respells, and is named for what that becomes.
_RULES = rf"""(?x){_RESPELLABLE} (?:
    (?=[{_COUNTED}]) (?P<counter>
          (?<![^0-9{_ANY_NUMERAL}数\0]か) (?<=か)  # 3か月
        | (?<=[何幾]か) (?!.(?![間前後分語])[{KANJI}])  # 何か月, but not 何か国際的な
        | (?<![{KATAKANA}]ケ) (?<=[ケ箇]) )
    | (?<=[{KANJI}]カ) (?![{_COUNTED}]) (?=[{KANJI}]) (?P<place>)  # 茅カ崎
    | (?<=[ァ-ヂツ-ヲヴ][{_DASHES}]) (?![{_DASHES}0-9a-z]) (?P<long_vowel>)
    | (?P<formal>  # 参拾万, but not 参加, 人参百グラム or 収拾
          (?<=[壱弐]) (?=[{_ANY_NUMERAL}円人名年日通個])
        | (?<=[参伍]) (?<!(?![{_ANY_NUMERAL}金額約計])[{KANJI}].) (?=[拾百千万億])
        | (?<=[拾百千万廿卅][壱弐参伍]) (?=[円人名年日]|[^{KANJI}]|\Z)
        | (?<=[{_ANY_NUMERAL}]拾) (?![{HIRAGANA}得])
        | (?<=[^収]拾) (?=[{_ANY_NUMERAL}円]) | (?<=\A拾) (?=[{_ANY_NUMERAL}円]) )
)"""
_RESPELLED = {"counter": "カ", "place": "ケ", "long_vowel": "ー"}
RESPELLED_FORMS = "カケ一二三五十"
"""The results that a reader can tell from what they were, unlike ー from a dash."""


def respell(text: str) -> str:
    """3か月 to 3カ月, 茅カ崎 to 茅ケ崎, スーパ- to スーパー, and 参拾万 to 三十万."""
    return regex(_RULES).sub(_respelled, text) if regex(_RESPELLABLE).search(text) else text


def _respelled(found: re.Match[str]) -> str:
    if found.lastgroup == "long_vowel" and _ends_a_whole_word(found.string, found.start()):
        return found[0]  # ロッテ―オリックス
    return _RESPELLED.get(found.lastgroup or "") or found[0].translate(_FORMAL_NUMERALS)


def _ends_a_whole_word(text: str, end: int) -> bool:
    backwards = text[max(end - _LONGEST_WHOLE_WORD, 0) : end][::-1]
    run = regex(f"[{KATAKANA}]{{{SHORTEST_WHOLE_WORD},}}").match(backwards)
    return run is not None and run[0][::-1] in _whole_words()


@cache
def _whole_words() -> frozenset[str]:
    return frozenset(WHOLE_WORDS_FILE.read_text(encoding="utf-8").split())
