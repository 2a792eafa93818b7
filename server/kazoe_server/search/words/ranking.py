"""Terms in the order of their scores, each as it is shown and searched for."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_query.lexer import tokenize
from kazoe_query.syntax import Pattern, Phrase, Range, wanted_terms
from kazoe_query.terms import read_term, spell_literal
from kazoe_server.search.words.index import WordIndex
from kazoe_server.search.words.terms import Terms
from kazoe_server.search.written import as_written
from kazoe_server.store.arrays import Array

LEAST_ARTICLES = 2


class Ranked(NamedTuple):
    number: int
    text: str
    word: str
    """The text as a query spells it."""
    phrase: Phrase
    score: float


def ranked_terms(
    words: WordIndex, terms: Terms, articles: Array, scores: Array, pattern: Pattern | None
) -> Iterator[Ranked]:
    """Those with a positive score, but for any that overlap the pattern's own words."""
    least = min(LEAST_ARTICLES, max(articles.max(initial=0), 1))
    candidates = np.flatnonzero((articles >= least) & (scores > 0))
    own, seen = _own_texts(words, pattern), set()
    for number in candidates[np.argsort(-scores[candidates], kind="stable")]:
        folded = terms.spelling(number)
        if folded not in seen and not any(text in folded or folded in text for text in own):
            seen.add(folded)
            text = as_written(words.plain, folded)
            word = spell_literal(text)
            phrase = read_term(tokenize(word)[0], word).phrases[0]
            yield Ranked(int(number), text, word, phrase, float(scores[number]))


def _own_texts(words: WordIndex, pattern: Pattern | None) -> set[str]:
    phrases = [each for term in wanted_terms(pattern) for each in term.phrases] if pattern else []
    return {
        "".join(piece.text for piece in wording.phrase if not isinstance(piece, Range))
        for phrase in filter(None, phrases)
        for wording in words.wordings(phrase)
        if not any(isinstance(piece, Range) for piece in wording.phrase)
    }
