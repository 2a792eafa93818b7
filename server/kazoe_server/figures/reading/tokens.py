"""A passage as the network sees it: words, with each quantity as one token."""

import re
from bisect import bisect_left
from typing import NamedTuple

from kazoe_server.figures.reading.passages import FigurePassage, Sentence
from kazoe_server.figures.reading.quantities import Quantity
from kazoe_server.figures.reading.screening import LEAST_PROBABILITY
from kazoe_server.figures.terms import Lexeme, words_of
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.periods import TimeMention, find_periods

_FROM_THEN = re.compile("[^、。0-9]{0,6}?(?:から|以[降来後]|始ま)")


class TimeExpression(NamedTuple):
    tokens: range
    mention: TimeMention
    text: str
    is_start: bool
    """Whether something goes on from it, as in 5月以降."""


class Tokens(NamedTuple):
    """The first three have an item a token."""

    words: list[Lexeme]
    starts: list[int]
    """In the token's sentence."""
    sentences: list[Sentence]
    quantities: dict[int, Quantity]
    """By token."""
    chances: dict[int, float]
    """What screening made of each quantity."""
    candidates: list[int]
    """The tokens of the quantities that are to be read."""
    times: list[TimeExpression]

    def original_span(self, first: int, last: int) -> tuple[int, int]:
        """Where some tokens of one sentence stand in the article."""
        end = self.starts[last] + self.words[last].length
        return self.sentences[first].original_span(self.starts[first], end)


def tokenize(passage: FigurePassage, morphology: Morphology) -> Tokens:
    tokens = Tokens([], [], [], {}, {}, [], [])
    for sentence in passage.sentences:
        first = len(tokens.words)
        _add_words(tokens, sentence, morphology)
        for mention in find_periods(sentence.text, passage.day):
            start = bisect_left(tokens.starts, mention.start + 1, first) - 1
            end = bisect_left(tokens.starts, mention.end, first)
            text = sentence.text[mention.start : mention.end]
            is_start = _FROM_THEN.match(sentence.text, mention.end) is not None
            tokens.times.append(TimeExpression(range(start, end), mention, text, is_start))
    return tokens


def _add_words(tokens: Tokens, sentence: Sentence, morphology: Morphology) -> None:
    """The analyser cuts 1万7000円台 anywhere, so quantities are laid over its words."""
    words, starts, text = tokens.words, tokens.starts, sentence.text
    ahead = list(zip(sentence.quantities, sentence.chances, strict=True))[::-1]
    end = covered = 0
    for word in words_of(text, morphology):
        end += word.length
        while ahead and ahead[-1][0].start < end:
            quantity, chance = ahead.pop()
            if covered < quantity.start:
                words.append(_fragment(word, text[covered : quantity.start]))
                starts.append(covered)
            if chance >= LEAST_PROBABILITY and not sentence.is_context:
                tokens.candidates.append(len(words))
            tokens.quantities[len(words)] = quantity
            tokens.chances[len(words)] = chance
            written = text[quantity.start : quantity.end]
            words.append(Lexeme(len(written), written, "quantity", is_content=True))
            starts.append(quantity.start)
            covered = quantity.end
        if covered < end:
            is_whole = end - covered == word.length
            words.append(word if is_whole else _fragment(word, text[covered:end]))
            starts.append(covered)
            covered = end
    tokens.sentences.extend([sentence] * (len(words) - len(tokens.sentences)))


def _fragment(word: Lexeme, text: str) -> Lexeme:
    return word._replace(length=len(text), term=text)
