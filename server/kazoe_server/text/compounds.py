"""Compound nouns: the words that UniDic cuts apart and a reader takes as one.

UniDic splits イン/バウンド, ライブ/ドア and 内閣/不/支持/率. Each word gets a letter for its
role, and one regular expression over those letters finds the compounds. A quantity (3億円, 5人) is
no part of one, unless its number names something: 台風14号, 福島第1原発, g20.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from kazoe_query.scripts import HIRAGANA, is_katakana
from kazoe_server.text.morphology import read_token

NAME = "N"
NOUN = "C"
KATAKANA = "K"
"""A noun in katakana, proper or not. Only these join across a ・."""
LATIN = "L"
ADVERBIAL = "A"
"""A noun that also serves as an adverb, such as 今年 or 今後. It does not end a compound."""
SHORT_ADVERBIAL = "B"
"""One of a single character. It may begin a compound: 夏場所, 朝青龍."""
PREFIX = "P"
ADJECTIVAL = "J"
"""The 高等 of 高等学校. Like a prefix, it needs a noun after it."""
SUFFIX = "S"
DIGITS = "D"
COUNTER = "U"
"""A noun that may count, such as 円 or ドル."""
NAMING_COUNTER = "G"
"""It makes a name of the number before it: 14号, 1部, 9条."""
ORDINAL = "O"
"""The 第 of 第1."""
DOT = "."
NO = "~"
"""The ノ of 若ノ鵬."""
OTHER = " "

_ROLES = {
    ("名詞", "固有名詞"): NAME,
    ("名詞", "数詞"): DIGITS,
    ("名詞", "普通名詞", "副詞可能"): ADVERBIAL,
    ("名詞", "普通名詞", "助数詞可能"): COUNTER,
    ("名詞", "普通名詞"): NOUN,
    ("記号", "文字"): NOUN,
    ("接頭辞",): PREFIX,
    ("形状詞", "一般"): ADJECTIVAL,
    ("接尾辞", "名詞的", "助数詞"): COUNTER,
    ("接尾辞", "名詞的"): SUFFIX,
}
_ROLES_BY_SPELLING = {
    "・": DOT,
    "ノ": NO,
    "第": ORDINAL,
    **dict.fromkeys("号 号機 号線 条 次 区 世".split(), NAMING_COUNTER),
    # Titles of address and plurals, and words that make an adverbial of what they follow.
    **dict.fromkeys("ちゃん 氏 様 君 等 達 後 頃 以降 以上 以下 以来 以内 現在".split(), OTHER),
}
_NO_NOUN = re.compile(rf"[{HIRAGANA}ー]{{1,2}}|[\W_]+")
_LATIN = re.compile("[A-Za-z][A-Za-z0-9]*")

_COMPOUND = re.compile(
    r"""
    (?P<quantity> P? D++ (?!G) [USABL]*+ )
    | (?: [PJB]*+ (?: [NCKU] | L D*+ | D++ G | O D++ [UG]? | G ) | P [AB] )  # the first word
      (?: (?: [PJAB]*+ | (?<=K) \. (?=K) | (?<=[NC]) ~ (?=[NC]) )
          (?: [NCKUSG] | L D*+ | D++ G | O D++ [UG]? ) )*+
    """,
    re.VERBOSE,
)


def compound_spans(roles: str) -> Iterator[tuple[int, int]]:
    """The first word of each compound and the word after its last, given a role for each word."""
    return (found.span() for found in _COMPOUND.finditer(roles) if not found.lastgroup)


@lru_cache(maxsize=1 << 17)
def surface_and_role(token: str) -> tuple[str, str]:
    """Of one of `Morphology.tokens`."""
    surface, pos1, pos2, pos3 = read_token(token)
    return surface, role_of(surface, pos1, pos2, pos3)


@lru_cache(maxsize=1 << 16)
def role_of(surface: str, pos1: str, pos2: str, pos3: str) -> str:
    if surface in _ROLES_BY_SPELLING:
        return _ROLES_BY_SPELLING[surface]
    if _LATIN.fullmatch(surface):
        return LATIN
    role = _ROLES.get((pos1, pos2, pos3)) or _ROLES.get((pos1, pos2)) or _ROLES.get((pos1,))
    if role is None or _NO_NOUN.fullmatch(surface):
        return OTHER
    if role == ADVERBIAL and len(surface) == 1:
        return SHORT_ADVERBIAL
    return KATAKANA if role in (NAME, NOUN) and is_katakana(surface) else role
