"""Folding: the differences of writing that a search ignores.

It has three steps. A table folds width, letter case, look-alike signs and variant kanji, one
character to one. Then what a reader does not see as a character of the text is taken out: invisible
characters, ruby, the breaks of wrapped lines and spaces in a number. Last, a few characters are
respelled by their neighbours, as the か of 3か月.

NFKC is not used whole because it makes ①20 into 120 and 10² into 102, and it loses offsets.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache
from io import StringIO
from itertools import chain
from typing import NamedTuple

from kazoe_query.respelling import RESPELLED_FORMS, respell
from kazoe_query.unseen import Omission, find_cuts, find_marks, may_have_cuts
from kazoe_query.variants import RADICALS, usual_forms

# JIS and Windows decoders give these pairs for the same bytes.
_LOOK_ALIKES = str.maketrans("〜−‐‑―∥゛゜ヶヵ", "~---—‖\u3099\u309aケカ")
# NUL ends a field in the index, so text never folds to it.
_BLANKS = (0, 0xA0, *range(0x2000, 0x200B), 0x202F, 0x205F, 0x3000)
_WIDTH_FORMS = range(0xFF00, 0x10000)


class Folded(NamedTuple):
    """Folded text that can find its way back."""

    text: str
    joined: Sequence[int] = ()
    """For each mark that became part of a character, that character's offset in `text`."""
    skipped: Sequence[int] = ()
    """For each character that was taken out, the offset in `text` of the next one."""

    def origin(self, offset: int) -> int:
        """Where the character at this offset is in the unfolded text."""
        return offset + bisect_left(self.joined, offset) + bisect_right(self.skipped, offset)

    def origin_span(self, start: int, end: int) -> tuple[int, int]:
        """A span in the unfolded text, without what was taken out at either end of it."""
        first = self.origin(start)
        last = end + bisect_left(self.joined, end) + bisect_left(self.skipped, end)
        return first, max(first, last)


def fold(text: str) -> str:
    return fold_with_offsets(text).text


def fold_with_offsets(text: str) -> Folded:
    return fold_in_context(fold_characters(text))


def fold_query(query: str) -> Folded:
    """Folds a query as far as it can be before it is cut into words: its spaces all stay."""
    text = fold_characters(query)
    return _without(find_marks(text), text)


def written_forms(text: str) -> str:
    """For each character of `fold(text)`, how it is written if it has several forms, else NUL.

    Empty if none has. Width, case and radicals make no forms.
    """
    folded = fold_with_offsets(text)
    forms = []
    for offset, character in enumerate(folded.text):
        written = text[folded.origin(offset)]
        if character not in _with_forms():
            written = "\0"
        elif ord(written) in RADICALS or ord(written) in _WIDTH_FORMS:
            written = character
        forms.append(written)
    return "".join(forms) if set(forms) - {"\0"} else ""


def fold_characters(text: str) -> str:
    """The first step, which keeps every offset."""
    # str.translate is slow on Japanese text, and most of it has nothing to fold.
    return _foldable().sub(lambda run: run[0].translate(fold_table()), text)


def fold_in_context(text: str) -> Folded:
    """The steps after `fold_characters`. The text may be many fields between NULs."""
    if not may_have_cuts(text):
        return Folded(respell(text))
    folded = _without(find_cuts(text), text)
    return folded._replace(text=respell(folded.text))


@cache
def fold_table() -> dict[int, int]:
    """Code point to folded code point, for the characters that change."""
    table = _LOOK_ALIKES | dict.fromkeys(_BLANKS, ord(" "))
    for code in chain(range(0x41, 0x590), range(0x1E00, 0x2000), range(0x2160, 0x2170)):
        if len(lower := chr(code).lower()) == 1 and ord(lower) != code:
            table[code] = ord(lower)
    for code in chain(range(0xFF01, 0xFFA0), range(0xFFE0, 0xFFEF)):
        if len(plain := unicodedata.normalize("NFKC", chr(code)).lower()) == 1:
            table[code] = ord(plain)
    table |= {ord(form): ord(usual) for form, usual in usual_forms().items()}
    return {code: folded for code, folded in table.items() if code != folded}


@cache
def _with_forms() -> frozenset[str]:
    variants = (usual for form, usual in usual_forms().items() if ord(form) not in RADICALS)
    return frozenset([*variants, *RESPELLED_FORMS])


@cache
def _foldable() -> re.Pattern[str]:
    # `re` tests the characters beyond U+FFFF one by one, so they go in as one range.
    basic = "".join(chr(code) for code in fold_table() if code <= 0xFFFF)
    return re.compile(f"[{basic}\U00020000-\U0002ffff]+")


def _without(cuts: Iterable[Omission], text: str) -> Folded:
    kept = StringIO(newline="")
    joined: list[int] = []
    skipped: list[int] = []
    at = 0
    for start, end, merged in cuts:
        kept.write(text[at:start] + merged)
        offset = start - len(joined) - len(skipped)
        (joined if merged else skipped).extend([offset] * (end - start - len(merged)))
        at = end
    return Folded(kept.getvalue() + text[at:], joined, skipped)
