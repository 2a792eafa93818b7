"""A typed name, parsed into what a figure has to have."""

import re
from contextlib import suppress
from typing import NamedTuple

from kazoe_query.fold import fold
from kazoe_query.time.japan import ERAS
from kazoe_query.time.period import Period
from kazoe_query.time.written import read_period
from kazoe_server.figures.terms import Word, words_of
from kazoe_server.text.morphology import Morphology

_OVER_TIME = re.compile("の?(?:推移|グラフ|時系列)$")
_BREAKDOWN = re.compile(
    "(?:^|(?<=[の ]))([^の ]{1,5}?)(?:(?<![特個差区選判識])別|ごと)の?|各(国|地|党|社)の"
)
_ERA_YEAR = f"(?:{'|'.join(ERAS)})(?:元|[0-9]{{1,2}})"
_YEAR = re.compile(f"(?:(?:19|20)[0-9]{{2}}|{_ERA_YEAR})年(?:度|[0-9]{{1,2}}月)?(?=の| |$)")
_MARKS = re.compile(r"[^\w・%.&/-]+|_")
_PHRASE = re.compile("[^の ]+")
_LONGEST_OWNER = 8  # words


class Question(NamedTuple):
    text: str
    """Folded, and without the words that ask for a breakdown or a period."""
    words: list[Word]
    """Its content words."""
    openings: dict[str, range]
    """The phrases that may be an owner's name, each with its words."""
    breakdown: str
    """The 国 of 国別の, which asks for a line each."""
    period: Period | None
    """Of 2015年の売上高."""

    def is_possessor(self, word: int) -> bool:
        """Whether a word is in a phrase such as the 任天堂 of 任天堂の売上高 or of 任天堂株."""
        return self.words[word].is_proper or any(
            word in words and f"{phrase}の" in self.text.replace(" ", "の")
            for phrase, words in self.openings.items()
        )

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)


def parse_question(name: str, morphology: Morphology) -> Question:
    text = _OVER_TIME.sub("", plain_name(name))
    period = None
    if year := _YEAR.search(text):
        with suppress(ValueError):  # no such month: it stays a word, which nothing will match
            period = read_period(year[0])
            text = text[: year.start()] + text[year.end() + 1 :]
    breakdown = _BREAKDOWN.search(text)
    if breakdown:
        text = text[: breakdown.start()] + text[breakdown.end() :]
    words: list[Word] = []
    openings = {}
    phrase_starts = {phrase.start() for phrase in _PHRASE.finditer(text)}
    at = phrase_start = first = 0
    for word in words_of(text, morphology):
        if at in phrase_starts:
            phrase_start, first = at, len(words)
        at += word.length
        if word.is_content:
            words.append(word)
            if len(words) - first <= _LONGEST_OWNER:
                openings[text[phrase_start:at]] = range(first, len(words))
    kind_of_line = (breakdown[1] or breakdown[2]) if breakdown else ""
    return Question(text, words, openings, kind_of_line, period)


def plain_name(name: str) -> str:
    """Folded, with a space for each mark that has no bearing on what is meant."""
    return _MARKS.sub(" ", fold(name)).strip()
