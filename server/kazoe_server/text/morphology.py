"""Morphological analysis with UniDic. All use of fugashi is here."""

import re
import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import fugashi
import unidic_lite

from kazoe_query.fold import fold

# An output format is three times as fast as fugashi's nodes, and cannot go stale. MeCab prints
# nothing for a field that is `*`, and unknown words have only the first six.
_KNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t%f[5]\t%f[7]\t%f[6]\n"
_UNKNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t\t%m\t\n"
_USER_WORD = "{0}\t名詞\t固有名詞\t一般\t\t{0}\t\n"

# MeCab drops blanks and stops at NUL; an ideographic space keeps their place.
_BLANK = re.compile("[\0- \ud800-\udfff]")
# MeCab crashes on very long input, and is quadratic in a run of one kind of character.
_PIECE = re.compile(r".{1,1000}\Z|.{1,1000}[。\u3000]|.{1,1000}", re.DOTALL)


class Word(NamedTuple):
    start: int
    end: int
    surface: str
    pos1: str
    pos2: str
    pos3: str
    form: str
    """Conjugated form, such as 連体形-一般."""
    lemma: str
    reading: str
    """Of the lemma, in katakana; empty for an unknown word."""


class Morphology:
    """A tagger that keeps the user's own words whole. Not for sharing between threads."""

    def __init__(self, user_words: tuple[str, ...]) -> None:
        options = [
            "-d",
            unidic_lite.DICDIR,
            "-r",
            f"{unidic_lite.DICDIR}/mecabrc",
            "--output-format-type=",
        ]
        options += ["-F", _KNOWN, "-U", _UNKNOWN, "-E", "EOS"]
        self._tagger = fugashi.GenericTagger(shlex.join(options))
        spellings = {_BLANK.sub("\u3000", fold(word)) for word in user_words}
        longest_first = map(re.escape, sorted(spellings, key=len, reverse=True))
        self.user_word = re.compile(f"({'|'.join(longest_first)})") if spellings else None

    def tagged(self, text: str) -> str:
        """A line a word: surface, pos1, pos2, pos3, form, lemma and reading, between tabs.

        For bulk work with regular expressions. The surfaces add up to the length of `text`, with an
        ideographic space in place of each blank or control character.
        """
        return "".join(self._lines(_BLANK.sub("\u3000", text)))

    def words(self, text: str) -> list[Word]:
        """The words of folded text, which cover it whole."""
        words, start = [], 0
        for line in self.tagged(text).split("\n")[:-1]:
            surface, pos1, pos2, pos3, form, lemma, reading = line.split("\t")
            end = start + len(surface)
            words.append(Word(start, end, surface, pos1, pos2, pos3, form, lemma, reading))
            start = end
        return words

    def _lines(self, text: str) -> Iterator[str]:
        for index, part in enumerate(self.user_word.split(text) if self.user_word else [text]):
            if index % 2:
                yield _USER_WORD.format(part)
                continue
            for piece in _PIECE.findall(part):
                yield self._tagger.parse(piece).removesuffix("EOS")


@lru_cache(maxsize=2)
def morphology(user_words: tuple[str, ...] = ()) -> Morphology:
    """This process's tagger for a word list."""
    return Morphology(user_words)
