"""Morphological analysis with UniDic. All use of fugashi is here."""

import re
import shlex
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import fugashi
import unidic_lite

from kazoe_query.fold import fold

# An output format is three times as fast as fugashi's nodes, and cannot go stale. MeCab prints
# nothing for a field that is `*`, and unknown words have only the first six.
_KNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t%f[5]\t%f[7]\t%f[6]\n"
_UNKNOWN = r"%m\t%f[0]\t%f[1]\t%f[2]\t\t%m\t\n"
_USER_WORD = "{0}\t名詞\t固有名詞\t一般\t\t{0}\t\n"
# A word's context id implies its part of speech, and MeCab prints it without parsing any fields.
_TOKEN = r"%m\t%phl\n"
_USER_TOKEN = "{0}\tuser\n"
_LEXICAL_TOKEN = r"%m\t%phl\t%f[7]\t%f[6]\n"
_UNKNOWN_LEXICAL_TOKEN = r"%m\t%phl\t\t\n"
_USER_LEXICAL_TOKEN = "{0}\tuser\t\t\n"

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
        spellings = {_BLANK.sub("\u3000", fold(word)) for word in user_words}
        longest_first = map(re.escape, sorted(spellings, key=len, reverse=True))
        self.user_word = re.compile(f"({'|'.join(longest_first)})", re.I) if spellings else None

    def tagged(self, text: str) -> str:
        """A line a word: surface, pos1, pos2, pos3, form, lemma and reading, between tabs.

        For bulk work with regular expressions. The surfaces add up to the length of `text`, with an
        ideographic space in place of each blank or control character.
        """
        return self._parse(text, _tagger(_KNOWN, _UNKNOWN), _USER_WORD)

    def tokens(self, text: str) -> list[str]:
        """A short string a word, for `read_token`: faster than `tagged`, and a good cache key."""
        return self._parse(text, _tagger(_TOKEN, _TOKEN), _USER_TOKEN).split("\n")[:-1]

    def lexical_tokens(self, text: str) -> list[str]:
        """Each of `tokens`, then its lemma and that one's reading after tabs, empty if unknown."""
        tagger = _tagger(_LEXICAL_TOKEN, _UNKNOWN_LEXICAL_TOKEN)
        return self._parse(text, tagger, _USER_LEXICAL_TOKEN).split("\n")[:-1]

    def words(self, text: str) -> list[Word]:
        """The words of folded text, which cover it whole."""
        words, start = [], 0
        for line in self.tagged(text).split("\n")[:-1]:
            fields = _fields(line)
            end = start + len(fields[0])
            words.append(tuple.__new__(Word, (start, end, *fields)))  # twice as fast as Word()
            start = end
        return words

    def _parse(self, text: str, tagger: fugashi.GenericTagger, user_format: str) -> str:
        text = _BLANK.sub("\u3000", text)
        lines = []
        for index, part in enumerate(self.user_word.split(text) if self.user_word else [text]):
            if index % 2:
                lines.append(user_format.format(part))
            else:
                lines += [tagger.parse(piece).removesuffix("EOS") for piece in _PIECE.findall(part)]
        return "".join(lines)


def read_token(token: str) -> tuple[str, str, str, str]:
    """The surface, pos1, pos2 and pos3 of one of `Morphology.tokens`."""
    surface, context = token.split("\t")
    pos1, pos2, pos3 = _parts_of_speech()[context][:3]
    return surface, pos1, pos2, pos3


def conjugated_form(token: str) -> str:
    """Of one of `Morphology.tokens`, such as 連体形-一般."""
    return _parts_of_speech()[token.split("\t")[1]][5]


@lru_cache(maxsize=1 << 15)
def _fields(line: str) -> tuple[str, ...]:
    return tuple(line.split("\t"))


@cache
def _parts_of_speech() -> dict[str, list[str]]:
    lines = Path(unidic_lite.DICDIR, "left-id.def").read_text(encoding="utf-8").splitlines()
    contexts = (line.replace("*", "").split(" ", 1) for line in lines)
    known = {context: features.split(",")[:6] for context, features in contexts}
    return known | {"user": ["名詞", "固有名詞", "一般", "", "", ""]}


@cache
def _tagger(known: str, unknown: str) -> fugashi.GenericTagger:
    options = ["-d", unidic_lite.DICDIR, "-r", f"{unidic_lite.DICDIR}/mecabrc"]
    options += ["--output-format-type=", "-F", known, "-U", unknown, "-E", "EOS"]
    return fugashi.GenericTagger(shlex.join(options))


@lru_cache(maxsize=2)
def morphology(user_words: tuple[str, ...] = ()) -> Morphology:
    """This process's tagger for a word list."""
    return Morphology(user_words)
