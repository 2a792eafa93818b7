"""Nouns of a corpus with their candidates, each marked by whether the dictionary lists it."""

import random
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from training.synonyms.dictionary import Synonyms, every_word

from kazoe_query.scripts import HIRAGANA, KATAKANA
from kazoe_query.syntax import Text
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.evidence import Measures
from kazoe_server.search.synonyms.ranking import SynonymSearch
from kazoe_server.search.synonyms.thesaurus import Thesaurus
from kazoe_server.search.synonyms.vectors import WordVectors
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.text.opposites import are_opposites

_HITS = range(20, 5000)
_MOSTLY_INSIDE_WORDS = re.compile(f".|[a-z]{{2,3}}|[{HIRAGANA}{KATAKANA}]{{2}}")


class Example(NamedTuple):
    evidence: Measures
    is_listed: Array
    is_in_same_script: Array
    """False for a loanword's original spelling: one of the two is in Latin letters."""


def training_nouns(index: Index, dictionary: Synonyms, test_set: Synonyms) -> Iterator[str]:
    """In a seeded order, common enough nouns that have nothing to do with the test set."""

    def hits(text: str) -> int:
        return index.count_hits((Text(text),), index.everything)

    held_out = every_word(test_set)
    nouns = sorted(noun for noun in dictionary if noun and noun not in held_out)
    random.Random(0).shuffle(nouns)
    for noun in nouns:
        if _MOSTLY_INSIDE_WORDS.fullmatch(noun) or hits(noun) not in _HITS:
            continue
        is_one_noun = [word.pos1 for word in morphology().words(noun)] == ["名詞"]
        if is_one_noun and any(hits(other) >= _HITS.start for other in dictionary[noun]):
            yield noun


def example_of(
    index: Index, vectors: WordVectors, thesaurus: Thesaurus, noun: str, synonyms: set[str]
) -> Example:
    phrase = (Text(noun),)
    comparison = SynonymSearch(index, morphology(), vectors, thesaurus, phrase, index.everything)
    if not comparison.entries:
        return Example({}, np.empty(0, bool), np.empty(0, bool))
    texts = [entry.text for entry in comparison.entries]
    # Opposites are set apart by rule, and should still rank high enough to be shown.
    kept = [number for number in comparison.related if not are_opposites(noun, texts[number])]
    return Example(
        {name: figures[kept].astype(np.float32) for name, figures in comparison.evidence.items()},
        np.array([texts[number] in synonyms for number in kept], bool),
        np.array([texts[number].isascii() == noun.isascii() for number in kept], bool),
    )
