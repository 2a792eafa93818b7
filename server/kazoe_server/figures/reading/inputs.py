"""Tokens to the arrays that the network takes. Training and indexing both use these."""

import math
from bisect import bisect_right
from datetime import date
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from kazoe_query.time.period import Period
from kazoe_server.figures.reading.names import label_names, name_features
from kazoe_server.figures.reading.quantities import Quantity, significant_digits
from kazoe_server.figures.reading.screening import magnitude
from kazoe_server.figures.reading.structure import (
    COUNTS,
    count_places,
    nearness_to_levels,
    phrase_tails,
)
from kazoe_server.figures.reading.tokens import Tokens
from kazoe_server.figures.terms import Lexeme
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.periods import TimeMention

TRAITS = {
    "term": 0,  # as many as the vocabulary has
    "first character": 2048,
    "last character": 2048,
    "word class": 512,
    "position": 32,
    "repetition": 16,
    "time kind": 256,
    "time age": 128,
    "size": 128,
    "restatement": 8,
    "name": 2,
    "chance": 8,
    "tail": 1024,
    "next level": 64,
}
"""What is known of each token, with the number of values that each trait can have."""

FIGURE_RELATIONS = 16

_TRAIT = {name: column for column, name in enumerate(TRAITS)}


class Inputs(NamedTuple):
    traits: Array
    """A row a token, and one of zeros that ends the passage."""
    counts: Array
    figures: Array
    """The token of each figure."""
    figure_relations: Array


def network_inputs(tokens: Tokens, day: date, vocabulary: TermVocabulary, svm: Array) -> Inputs:
    traits = np.zeros((len(tokens.words) + 1, len(TRAITS)), np.int64)
    traits[:-1, :4] = word_traits(tokens, vocabulary)
    traits[:-1, _TRAIT["name"]] = label_names(svm_features(tokens, traits[:-1]), svm)
    counts = count_places(tokens)
    traits[:-1, _TRAIT["tail"]] = [_hashed(tail, "tail") for tail in phrase_tails(tokens)]
    traits[:-1, _TRAIT["next level"]] = nearness_to_levels(counts[:-1])
    chances = np.digitize(list(tokens.chances.values()), (0, 0.04, 0.15, 0.35, 0.6, 0.85))
    traits[list(tokens.chances), _TRAIT["chance"]] = chances
    traits[:-1, _TRAIT["position"]] = _positions(tokens, counts)
    traits[:-1, _TRAIT["repetition"]] = _repetitions(counts[:-1])
    for time in tokens.times:
        span = slice(time.tokens.start, time.tokens.stop)
        traits[span, _TRAIT["time kind"]] = _hashed(time.mention.kind, "time kind")
        traits[span, _TRAIT["time age"]] = _age(time.mention, day)
    quantities = tokens.quantities
    for token, (_start, _end, value, *_rest) in quantities.items():
        precision = min(significant_digits(value), 3) + 4 * (not value.is_integer())
        traits[token, _TRAIT["size"]] = 1 + 8 * magnitude(value) + precision
    relations = _relations(list(quantities.values()))
    traits[list(quantities), _TRAIT["restatement"]] = _restatements(tokens, relations)
    read = np.flatnonzero(np.isin(list(quantities), tokens.candidates))
    return Inputs(traits, counts, np.array(tokens.candidates), relations[np.ix_(read, read)])


def word_traits(tokens: Tokens, vocabulary: TermVocabulary) -> Array:
    """The first four traits, which a word has wherever it stands."""
    words = list(tokens.words)
    for token, quantity in tokens.quantities.items():
        unit = quantity.unit.partition("/")[0] or "0"
        words[token] = Lexeme(0, unit, f"quantity {'/' in quantity.unit}", is_content=True)
    return np.array([traits_of_word(word, vocabulary) for word in words])


def svm_features(tokens: Tokens, traits: Array) -> Array:
    return name_features(
        terms=traits[:, _TRAIT["term"]],
        classes=traits[:, _TRAIT["word class"]],
        endings=traits[:, _TRAIT["last character"]],
        quantities=np.array(list(tokens.quantities), np.int64),
    )


@lru_cache(maxsize=1 << 16)
def traits_of_word(word: Lexeme, vocabulary: TermVocabulary) -> tuple[int, int, int, int]:
    return (
        vocabulary.number_of(word.term),
        _hashed(word.term[:1], "first character"),
        _hashed(word.term[-1:], "last character"),
        _hashed(word.word_class, "word class"),
    )


@lru_cache(maxsize=1 << 14)
def _hashed(text: str, trait: str) -> int:
    return 1 + crc32(text.encode(errors="replace")) % (TRAITS[trait] - 1)


def _positions(tokens: Tokens, counts: Array) -> Array:
    numbers = counts[:-1, COUNTS.index("sentence")]
    steps = np.diff(numbers, prepend=-1)
    positions: Array = 1 + np.minimum(numbers, 3) + 4 * np.minimum(steps, 2)
    for token in np.flatnonzero(steps):
        positions[token] += 12 * tokens.sentences[token].opens_paragraph
    return positions


def _repetitions(counts: Array) -> Array:
    """How often a token's term occurs, whether the title has it, and whether this is its first."""
    firsts = counts[:, COUNTS.index("first of its term")]
    often = np.digitize(np.bincount(firsts)[firsts], (2, 3, 5))
    in_title = counts[firsts, COUNTS.index("sentence")] == 0
    repetitions: Array = often + 4 * in_title + 8 * (firsts == np.arange(len(firsts)))
    return repetitions


def _age(mention: TimeMention, day: date) -> int:
    period = mention.meaning
    if not isinstance(period, Period):
        return 1 if period is None else 2
    length = bisect_right((2, 10, 40, 120, 300), period.length)
    age = bisect_right((0, 1, 2, 10, 45, 100, 250, 500, 1200), (day - period.end).days)
    return 3 + 12 * length + (11 if period.start > day else age)


def _relations(quantities: list[Quantity]) -> Array:
    """For each two quantities, whether they have one unit and how close their sizes are."""
    sizes = np.array([math.log(abs(one.value) + 1e-9) for one in quantities])
    units = np.array([one.unit for one in quantities])
    closeness = np.digitize(abs(sizes[:, None] - sizes), (1e-9, 0.01, 0.05, 0.2, 0.7, 1.6, 3))
    relations: Array = closeness + 8 * (units[:, None] != units)
    return relations


def _restatements(tokens: Tokens, relations: Array) -> Array:
    """Whether about the same amount stands earlier, later, or in the title."""
    alike = relations <= 2
    in_title = np.array([tokens.sentences[token].number == 0 for token in tokens.quantities])
    earlier, later = np.tril(alike, -1).any(axis=1), np.triu(alike, 1).any(axis=1)
    restatements: Array = earlier + 2 * later + 4 * (alike & in_title).any(axis=1)
    return restatements
