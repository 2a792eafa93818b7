"""Which spans of text are numbers.

Arabic digits always are. A kanji numeral is one unless morphology finds it inside a word (三菱,
一般, 十分な) or a name; those are masked before the shared reader of spellings runs.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from kazoe_query.numerals import KANJI_DIGITS, Number, scan_numbers
from kazoe_query.scripts import is_kanji
from kazoe_server.text.morphology import Morphology, read_token

_MASK = "〓"
_CONTEXT = 4  # characters on each side that morphology gets to see
_NUMERAL = f"{KANJI_DIGITS}十百千廿卅万億兆"
_KANJI_RUN = re.compile(f"[{KANJI_DIGITS}十百千廿卅][{_NUMERAL}○]*+(?:[・.、][{_NUMERAL}○]++)*+")
_ONLY_NUMERALS = re.compile(f"[0-9{_NUMERAL}○・.,、]+")
# UniDic lists a number and its counter as one noun where they have a reading of their own.
_COUNTED = re.compile(f"[{_NUMERAL}]+[人日歳月つ]")
_SUFFIX_COUNTERS = ("人", "名", "歳", "つ", "日")  # tagged as plain suffixes
_VAGUE = ("数", "何", "幾")  # 数十人 is not ten people


class _Word(NamedTuple):
    surface: str
    pos1: str
    pos2: str
    pos3: str


def find_numbers(text: str, morphology: Morphology) -> list[Number]:
    """The numbers of folded text, which may be a sentence or many fields between NULs."""
    return list(each_number(text, morphology))


def each_number(text: str, morphology: Morphology) -> Iterator[Number]:
    """The same one by one, for a text with more numbers than a list should hold."""
    if morphology.user_word:
        text = morphology.user_word.sub(lambda word: _MASK * len(word[0]), text)

    def mask(run: re.Match[str]) -> str:
        start, end = run.span()
        left = text[max(start - _CONTEXT, 0) : start].rpartition("\0")[2]
        right = text[end : end + _CONTEXT].partition("\0")[0]
        return _mask_words(left, run[0], right, morphology)

    return scan_numbers(_KANJI_RUN.sub(mask, text))


@lru_cache(maxsize=1 << 16)
def _mask_words(left: str, run: str, right: str, morphology: Morphology) -> str:
    if left.endswith(_VAGUE) and run[0] in "十百千":
        return _MASK * len(run)
    start, end = len(left), len(left) + len(run)
    # Unlike `Morphology.words`, tokens leave the dictionary's features, its largest part, unread.
    words = list(map(_word, morphology.tokens(left + run + right)))
    masked, word_end = list(run), 0
    for index, word in enumerate(words):
        word_start, word_end = word_end, word_end + len(word.surface)
        if word_end > start and word_start < end and not _is_numeral(words, index):
            for at in range(max(word_start, start), min(word_end, end)):
                masked[at - start] = _MASK
    return "".join(masked)


@lru_cache(maxsize=1 << 14)
def _word(token: str) -> _Word:
    return _Word(*read_token(token))


def _is_numeral(words: list[_Word], index: int) -> bool:
    word, before, after = words[index], words[:index], words[index + 1 : index + 2]
    if not _ONLY_NUMERALS.fullmatch(word.surface):
        return word.pos2 == "普通名詞" and bool(_COUNTED.fullmatch(word.surface))
    if any("助数詞" in counter.pos3 or counter.surface in _SUFFIX_COUNTERS for counter in after):
        return True
    if word.pos2 == "固有名詞":
        return False
    # A given name that the dictionary lacks falls apart, and leaves a lone numeral by a surname.
    attached = list(takewhile(lambda other: is_kanji(other.surface), reversed(before)))
    if len(word.surface) > 1 or (before and before[-1].pos1 == "接頭辞"):
        return True
    if any(other.pos3 == "人名" for other in (*attached, *after)):
        return False
    # 日本一 and 世界一 are ranks, and count nothing.
    return not (
        word.surface == "一" and attached and all(other.pos1.startswith("助") for other in after)
    )
