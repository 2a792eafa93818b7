"""The shape of a passage, in place of a parse: phrases, clauses, lists, and what lies between."""

import numpy as np

from kazoe_server.figures.reading.tokens import Tokens
from kazoe_server.store.arrays import Array

COUNTS = (
    "sentence",
    "quantities",
    "levels",
    "phrases",
    "times",
    "subjects",
    "commas",
    "brackets",
    "item",
    "first of its term",
)
"""Where each token stands. The network relates a figure to a word by their differences."""

_LIKELY_LEVEL = 0.35
_SUBJECT_MARKS = frozenset(["は", "が", "も"])
_SEPARATORS = frozenset(["、", "と", "・", "及び", "および", "や"])
_LIST_ENDS = frozenset(["は", "が", "を", "それぞれ", "。"])
_BRACKETS = {"(": 1, ")": -1}
_TAIL = 2  # words


def count_places(tokens: Tokens) -> Array:
    """A row a token, and one more for the end of the passage."""
    terms = [word.term for word in tokens.words]
    is_quantity, is_level, ends_time = np.zeros((3, len(terms)), bool)
    is_quantity[list(tokens.chances)] = True
    is_level[list(tokens.chances)] = np.array(list(tokens.chances.values())) >= _LIKELY_LEVEL
    ends_time[[time.tokens[-1] for time in tokens.times]] = True
    is_noun = np.array([word.is_nominal for word in tokens.words])
    for time in tokens.times:
        is_noun[time.tokens.start : time.tokens.stop] = False
    # The 増 of 3%増 and the 余り of 3人余り name nothing.
    starts_phrase = is_noun & ~np.roll(is_noun | is_quantity, 1)
    firsts: dict[str, int] = {}
    columns = [
        [sentence.number for sentence in tokens.sentences],
        np.cumsum(is_quantity),
        np.cumsum(is_level),
        np.cumsum(starts_phrase),
        np.cumsum(ends_time),
        np.cumsum([term in _SUBJECT_MARKS for term in terms]),
        np.cumsum([term == "、" for term in terms]),
        np.cumsum([_BRACKETS.get(term, 0) for term in terms]),
        _items(tokens, terms),
        [firsts.setdefault(term, token) for token, term in enumerate(terms)],
    ]
    counts = np.zeros((len(terms) + 1, len(COUNTS)), np.int64)
    counts[:-1] = np.array(columns).T
    counts[-1, -1] = len(terms)
    return counts


def phrase_tails(tokens: Tokens) -> list[str]:
    """For each token, the particles and marks that follow its phrase: they give its role."""
    tails = []
    tail: list[str] = []
    is_in_phrase = False
    for word in reversed(tokens.words):
        if word.is_nominal:
            is_in_phrase = True
        tails.append(" ".join(tail))
        if not word.is_nominal:
            term = "0" if word.word_class == "quantity" else word.term
            tail = [term] if is_in_phrase else [term, *tail][:_TAIL]
            is_in_phrase = False
    return tails[::-1]


def nearness_to_levels(counts: Array) -> Array:
    """For each token, the phrases and times before the next likely level of its sentence."""
    sentence, _quantities, levels, phrases, times = counts.T[:5]
    following = np.searchsorted(levels, levels + 1)
    has_one = following < len(levels)
    following = np.minimum(following, len(levels) - 1)
    has_one &= sentence[following] == sentence
    between = np.minimum(phrases[following] - phrases, 7) + 8 * np.minimum(
        times[following] - times, 2
    )
    nearness: Array = has_one * (1 + between)
    return nearness


def _items(tokens: Tokens, terms: list[str]) -> list[int]:
    """In a sentence with それぞれ, a word's or a quantity's place from the end of its list."""
    items = [0] * len(terms)
    listing = {tokens.sentences[at].number for at, term in enumerate(terms) if term == "それぞれ"}
    item = 1
    for token in reversed(range(len(terms) if listing else 0)):
        if terms[token] in _LIST_ENDS:
            item = 1
        elif terms[token] in _SEPARATORS:
            item += 1
        elif tokens.sentences[token].number in listing:
            items[token] = item
    return items
