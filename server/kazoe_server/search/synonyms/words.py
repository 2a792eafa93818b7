"""What spelling and UniDic say of a string: its scripts, parts of speech and other spellings."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_query import scripts
from kazoe_query.fold import fold_characters
from kazoe_server.search.usage.boundaries import FUNCTION_WORDS, NOMINAL
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, Word

OTHER, HIRAGANA, KANJI, KATAKANA, LATIN = range(5)
_LETTERS = {
    HIRAGANA: scripts.HIRAGANA,
    KANJI: scripts.KANJI,
    KATAKANA: scripts.KATAKANA,
    LATIN: "a-z",
}
_KANJI = re.compile(f"[{scripts.KANJI}]")
_LOOSE_KANA = str.maketrans("ァィゥェォャュョヴヂヅ", "アイウエオヤユヨブジズ", "ーッ・")
_ENDINGS = re.compile(f"[{scripts.HIRAGANA}ー]|[スズs]$")

NOUN_FOLLOWER = "を"
"""Before this, 見通し is read as a noun and not as a verb."""


def _script_table() -> Array:
    table = np.full(1 << 16, OTHER, np.uint8)
    symbols = "".join(map(chr, range(len(table))))
    for script, letters in _LETTERS.items():
        for run in re.finditer(f"[{letters}]+", symbols):
            table[run.start() : run.end()] = script
    return table


SCRIPTS = _script_table()


def are_of_one_word(inner: Array, outer: Array) -> Array:
    """Whether neighbouring symbols are surely of one word, as those around リング in スプリング."""
    scripts = SCRIPTS[inner]
    return np.asarray((scripts >= KATAKANA) & (scripts == SCRIPTS[outer]))


def is_part(one: str, other: str) -> bool:
    """True if one holds the other and adds more than an ending, as テレビ局 does to テレビ."""
    if one not in other and other not in one:
        return False
    stem = _ENDINGS.sub("", one)
    return not stem or stem != _ENDINGS.sub("", other)


class Analysis(NamedTuple):
    """A folded string as UniDic reads it."""

    text: str
    words: list[Word]
    kanji: frozenset[str]
    lemmas: list[str]

    @property
    def is_nominal(self) -> bool:
        return self.words[-1].pos1 in (*NOMINAL, "代名詞")

    @property
    def part_of_speech(self) -> tuple[str, str, str]:
        return self.words[-1].pos1, self.words[-1].pos2, self.words[-1].pos3

    @property
    def size(self) -> int:
        """In words. UniDic splits スマートフォン, but a run of katakana is one word to a reader."""
        return 1 if scripts.is_katakana(self.text) else len(self.words)

    @property
    def origin(self) -> str:
        """A loanword's spelling in its own language, which UniDic adds to its lemma."""
        origin = self.lemmas[0].partition("-")[2]
        return origin if len(self.lemmas) == 1 and origin.isascii() else ""

    @property
    def reading(self) -> str:
        return "".join([word.reading or word.surface for word in self.words])

    @property
    def loose_kana(self) -> str:
        """The same for キヤノン and キャノン, and for ねこ and ネコ."""
        return scripts.to_katakana(self.text).translate(_LOOSE_KANA)

    def spellings(self) -> list[str]:
        """Other ways in which the same word may be written."""
        lemma = "".join(lemma.partition("-")[0] for lemma in self.lemmas)
        in_hiragana = scripts.to_hiragana(self.reading)
        return list(filter(None, (self.reading, in_hiragana, lemma, self.origin)))

    def could_replace(self, term: "Analysis") -> bool:
        first, last = self.words[0], self.words[-1]
        if self.size > len(term.words) + 1 or last.end != len(self.text):
            return False
        if first.pos1 in (*FUNCTION_WORDS, "接尾辞") and first.pos1 != term.words[0].pos1:
            return False
        if not term.is_nominal:
            return last.pos1 == term.words[-1].pos1 and last.form[:2] == term.words[-1].form[:2]
        particles = [sum(word.pos1 not in NOMINAL for word in e.words[:-1]) for e in (self, term)]
        whole = self.is_nominal and last.pos1 != "接頭辞" and first.pos2 != "数詞"
        return whole and particles[0] <= particles[1]


@lru_cache(maxsize=1 << 14)
def look_up(text: str, follower: str, morphology: Morphology) -> Analysis:
    words = [word for word in morphology.words(text + follower) if word.start < len(text)]
    lemmas = [fold_characters(word.lemma) for word in words]
    return Analysis(text, words, frozenset(_KANJI.findall(text)), lemmas)
