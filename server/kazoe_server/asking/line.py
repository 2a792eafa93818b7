"""A typed line, folded and cut into words."""

import re
from datetime import date

from kazoe_query.fold import fold_query
from kazoe_query.scripts import is_kanji, is_katakana
from kazoe_server.asking.holdings import Holdings
from kazoe_server.text.morphology import Word

_LATIN_WORDS = re.compile("[a-z] [a-z]")


class Line:
    """Offsets are into the folded `text`."""

    def __init__(self, typed: str, holdings: Holdings, today: date) -> None:
        self.holdings, self.today = holdings, today
        self._typed, self._folded = typed, fold_query(typed)
        self.text = self._folded.text
        self.words = _words(self.text, holdings)

    def typed(self, start: int = 0, end: int | None = None) -> str:
        span = self._folded.origin_span(start, len(self.text) if end is None else end)
        return self._typed[slice(*span)]

    def word_at(self, offset: int) -> Word:
        return next(word for word in self.words if word.end > offset)

    def inflected_end(self, end: int) -> int:
        """Of a verb with its endings: 死んだ for 死ん."""
        for word in self.words:
            if word.start == end and (word.pos1 == "助動詞" or word.pos2 == "接続助詞"):
                end = word.end
        return end

    def is_nominal(self, start: int, end: int) -> bool:
        return is_noun(self.word_at(start)) and is_noun(self.word_at(end - 1))

    @property
    def has_latin_sentence(self) -> bool:
        return _LATIN_WORDS.search(self.text) is not None

    def has_name(self, start: int, end: int) -> bool:
        """Whether a stretch has a proper noun, or a word that the dictionary lacks."""
        words = (word for word in self.words if start <= word.start < end)
        return any(word.pos2 == "固有名詞" or not word.reading for word in words)


def is_noun(word: Word) -> bool:
    """Or part of one. MeCab takes pieces of unknown katakana names for all sorts of things."""
    if word.pos1 == "接尾辞":
        return word.pos2 in ("名詞的", "形状詞的")
    if word.pos1 == "形状詞":
        return word.pos2 == "一般"
    return word.pos1 in ("名詞", "接頭辞", "記号") or is_katakana(word.surface)


def _words(text: str, holdings: Holdings) -> list[Word]:
    """Morphology, with two of MeCab's habits undone."""
    words: list[Word] = []
    for word in holdings.morphology.words(text):
        start, end = word.start, word.end
        if not any(character.isalnum() for character in word.surface):
            # It runs signs together, so that 」? would hide where a quotation ends.
            words += (_part(word, at, at + 1, "補助記号") for at in range(start, end))
        elif words and _ends_a_noun(words[-1], word, holdings):
            # It takes the 率って of 視聴率って for a verb.
            words += (_part(word, start, start + 1, "名詞"), _part(word, start + 1, end, "助詞"))
        else:
            words.append(word)
    return words


def _part(word: Word, start: int, end: int, pos1: str) -> Word:
    surface = word.surface[start - word.start : end - word.start]
    return word._replace(start=start, end=end, surface=surface, pos1=pos1)


def _ends_a_noun(previous: Word, word: Word, holdings: Holdings) -> bool:
    """Whether a verb's first character is rather the last of the noun before it."""
    first, rest = word.surface[0], word.surface[1:]
    may_end_it = rest == "っ" and is_kanji(first) and is_noun(previous)
    return may_end_it and holdings.hits(previous.surface + first) > 0
