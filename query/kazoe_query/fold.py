"""Folding: the spelling differences that a search ignores.

Width, letter case and look-alike symbols fold one character to one. The only change of length is a
kana joined with its voicing mark. NFKC is not used whole because it makes ①20 into 120 and 10² into
102, and it loses offsets.
"""

import re
import unicodedata
from bisect import bisect_left
from functools import cache
from itertools import chain
from typing import NamedTuple

VOICING_MARKS = "\u3099\u309a"

# Pairs that JIS and Windows decoders give for the same bytes, and blanks. NUL ends a field in the
# index, so text never folds to it.
_LOOK_ALIKES = str.maketrans("〜−‐―∥\u3000\xa0\0", "~--—‖   ")
_KANA_AND_MARK = re.compile(f"[ぁ-ヾ][{VOICING_MARKS}]")


@cache
def fold_table() -> dict[int, int]:
    """Code point to folded code point, for the characters that change."""
    table = dict(_LOOK_ALIKES)
    for code in chain(range(0x41, 0x590), range(0x1E00, 0x2000), range(0x2160, 0x2170)):
        if len(lower := chr(code).lower()) == 1 and ord(lower) != code:
            table[code] = ord(lower)
    for code in chain(range(0xFF01, 0xFFA0), range(0xFFE0, 0xFFEF)):
        if len(plain := unicodedata.normalize("NFKC", chr(code)).lower()) == 1:
            table[code] = ord(plain)
    return table


def compose(pair: str) -> str:
    """A folded kana and its voicing mark as one character, or unchanged if there is none."""
    return unicodedata.normalize("NFC", pair)


def fold_characters(text: str) -> str:
    """The part of folding that keeps every offset."""
    # str.translate is slow on Japanese text, and most of it has nothing to fold.
    return _foldable().sub(lambda run: run[0].translate(fold_table()), text)


@cache
def _foldable() -> re.Pattern[str]:
    return re.compile(f"[{''.join(map(chr, fold_table()))}]+")


def fold(text: str) -> str:
    return _KANA_AND_MARK.sub(lambda pair: compose(pair[0]), fold_characters(text))


class Folded(NamedTuple):
    """Folded text that can find its way back."""

    text: str
    joined: list[int]
    """Offsets in `text` of the characters that were two."""

    def origin(self, offset: int) -> int:
        """The offset in the unfolded text."""
        return offset + bisect_left(self.joined, offset)


def fold_with_offsets(text: str) -> Folded:
    joined: list[int] = []

    def join(pair: re.Match[str]) -> str:
        composed = compose(pair[0])
        if len(composed) == 1:
            joined.append(pair.start() - len(joined))
        return composed

    return Folded(_KANA_AND_MARK.sub(join, fold_characters(text)), joined)
