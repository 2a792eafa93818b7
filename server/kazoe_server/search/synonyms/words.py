"""What spelling and UniDic say of a string: its scripts, parts of speech and other spellings."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.search.usage.boundaries import FUNCTION_WORDS, NOMINAL
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, Word

OTHER, HIRAGANA, KANJI, KATAKANA, LATIN = range(5)
_LETTERS = {HIRAGANA: "ぁ-ゖ", KANJI: "㐀-鿿々-々", KATAKANA: "ァ-ヺー-ー", LATIN: "a-z"}
_KANJI = re.compile(f"[{_LETTERS[KANJI]}]")
_KATAKANA_RUN = re.compile(f"[{_LETTERS[KATAKANA]}]+")
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}

NOUN_FOLLOWER = "を"
"""Before this, 見通し is read as a noun and not as a verb."""


def _script_table() -> Array:
    table = np.full(1 << 16, OTHER, np.uint8)
    for script, letters in _LETTERS.items():
        for first, last in re.findall("(.)-(.)", letters):
            table[ord(first) : ord(last) + 1] = script
    return table


SCRIPTS = _script_table()


def joined(inner: Array, outer: Array) -> Array:
    """Whether neighbouring symbols are surely of one word, as those around リング in スプリング."""
    scripts = SCRIPTS[inner]
    return np.asarray((scripts >= KATAKANA) & (scripts == SCRIPTS[outer]))


class Entry(NamedTuple):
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
        return 1 if _KATAKANA_RUN.fullmatch(self.text) else len(self.words)

    @property
    def origin(self) -> str:
        """A loanword's spelling in its own language, which UniDic adds to its lemma."""
        origin = self.lemmas[0].partition("-")[2]
        return origin if len(self.lemmas) == 1 and origin.isascii() else ""

    def spellings(self) -> list[str]:
        """Other ways in which the same word may be written."""
        lemma = "".join(lemma.partition("-")[0] for lemma in self.lemmas)
        reading = "".join(word.reading or word.surface for word in self.words)
        return list(filter(None, (reading, reading.translate(_TO_HIRAGANA), lemma, self.origin)))

    def is_same_word(self, other: "Entry") -> bool:
        return self.lemmas == other.lemmas or self.text == other.origin or other.text == self.origin

    def could_replace(self, term: "Entry") -> bool:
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
def look_up(text: str, follower: str, morphology: Morphology) -> Entry:
    words = [word for word in morphology.words(text + follower) if word.start < len(text)]
    lemmas = [fold(word.lemma) for word in words]
    return Entry(text, words, frozenset(_KANJI.findall(text)), lemmas)
