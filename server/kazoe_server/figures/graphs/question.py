"""A typed name, parsed into what a figure has to have."""

import re
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from kazoe_query.fold import fold
from kazoe_query.time.japan import ERAS
from kazoe_query.time.period import Period
from kazoe_query.time.written import read_period
from kazoe_server.figures.terms import Lexeme, words_of
from kazoe_server.text.morphology import Morphology

_OVER_TIME = re.compile("の?(?:推移|グラフ|時系列)$")
# The analyser cuts these in other places. Any other noun before 別 is found by its words.
_BREAKDOWN = re.compile("(?:(都道府県|市町村|[国県性年月日])別|^各([国地党社]))の")
_SPANS_OF_TIME = frozenset("年 年度 月 週 日 四半期".split())
_ERA_YEAR = f"(?:{'|'.join(ERAS)})(?:元|[0-9]{{1,2}})"
_YEAR = re.compile(f"(?:(?:19|20)[0-9]{{2}}|{_ERA_YEAR})年(?:度|[0-9]{{1,2}}月)?(?=の| |$)")
_MARKS = re.compile(r"(?:[^\w・%.&/-]|_)+")
_PHRASE = re.compile("[^の ]+")
_LONGEST_OWNER = 8  # words


class GraphQuestion(NamedTuple):
    name: str
    """As it was typed."""
    text: str
    """Folded, and without the words that ask for a breakdown or a period."""
    words: list[Lexeme]
    """Its content words."""
    owner_phrases: dict[str, range]
    """The phrases that may be an owner's name, each with its words."""
    breakdown: str
    """The 国 of 国別の, which asks for a line each."""
    period: Period | None
    """Of 2015年の売上高."""

    def is_possessor(self, word: int) -> bool:
        """Whether a word is in a phrase such as the 任天堂 of 任天堂の売上高 or of 任天堂株."""
        text = self.text.replace(" ", "の")
        phrases = [phrase for phrase, words in self.owner_phrases.items() if word in words]
        return self.words[word].is_proper or any(f"{phrase}の" in text for phrase in phrases)

    @property
    def terms(self) -> frozenset[str]:
        return frozenset(word.term for word in self.words)


def parse_question(name: str, morphology: Morphology) -> GraphQuestion:
    text = _OVER_TIME.sub("", plain_name(name))
    period = None
    if year := _YEAR.search(text):
        with suppress(ValueError):  # no such month: it stays a word, which nothing will match
            period = read_period(year[0])
            text = text[: year.start()] + text[year.end() + 1 :]
    text, breakdown = _without_breakdown(text, morphology)
    if breakdown in _SPANS_OF_TIME:  # a line has one span of time anyway
        breakdown = ""
    words: list[Lexeme] = []
    owner_phrases = {}
    phrase_starts = {phrase.start() for phrase in _PHRASE.finditer(text)}
    at = phrase_start = first = 0
    for word in words_of(text, morphology):
        if at in phrase_starts:
            phrase_start, first = at, len(words)
        at += word.length
        if word.is_content:
            words.append(word)
            if len(words) - first <= _LONGEST_OWNER:
                owner_phrases[text[phrase_start:at]] = range(first, len(words))
    return GraphQuestion(name, text, words, owner_phrases, breakdown, period)


def _without_breakdown(text: str, morphology: Morphology) -> tuple[str, str]:
    """The name without its 国別の, and the 国."""
    if found := _BREAKDOWN.search(text):
        return text[: found.start()] + text[found.end() :], found[1] or found[2]
    start = 0
    for noun, suffix in pairwise(words_of(text, morphology)):
        if suffix.term in ("別", "ごと") and noun.is_nominal and not noun.is_proper:
            rest = text[start + noun.length + suffix.length :].removeprefix("の")
            return text[:start] + rest, noun.term
        start += noun.length
    return text, ""


def plain_name(name: str) -> str:
    """Folded, with a space for each mark that has no bearing on what is meant."""
    return _MARKS.sub(" ", fold(name)).strip()
