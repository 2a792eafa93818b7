"""Where matching by characters misleads: longer words, other forms, and the other kana."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from kazoe_query.scripts import to_hiragana, to_katakana
from kazoe_query.syntax import Text
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.words.index import WordIndex, has_characters
from kazoe_server.search.written import as_written

SAMPLE = 64
COMMON = 0.1
"""Another form is worth a note if it has this many hits for each of the typed one."""
_NAMED_FORMS = 3
_REACH = 12
"""How far an enclosing word is followed on either side."""
_MOST_KANA_SPELLINGS = 8


class Enclosure(NamedTuple):
    text: str
    is_sampled: bool


def enclosing_word(words: WordIndex, text: str, scope: Scope) -> Enclosure | None:
    """If most hits of the text begin or end inside a word, the commonest of those words."""
    hits, every = words.plain.sample((Text(text),), scope, SAMPLE)
    starts, ends = words.places_of(hits, words.plain.articles_at(hits.starts))
    cut = ~(words.shards.begin_words(starts) & words.shards.begin_words(ends))
    if 2 * np.count_nonzero(cut) <= len(cut):
        return None
    before = words.shards.distance_to_edge(starts[cut], -1, _REACH)
    after = words.shards.distance_to_edge(ends[cut], 1, _REACH)
    longer = Counter(spellings(words.plain, hits.starts[cut] - before, hits.ends[cut] + after))
    return Enclosure(longer.most_common(1)[0][0], every > 1)


def other_forms(words: WordIndex, text: str, scope: Scope) -> list[str]:
    """Its common other spellings and inflections that a search for its characters misses."""
    typed, *others = words.wordings((Text(text),))
    least = COMMON * words.plain.estimate(typed.phrase, words.everything)[0]
    counts: Counter[str] = Counter()
    for phrase, respellings in others:
        [piece] = phrase
        if isinstance(piece, Text) and text not in piece.text:
            # Both are upper bounds: of the characters inside any word, and of each word alone.
            hits = words.plain.estimate(phrase, words.everything)[0]
            counts[piece.text] = min(hits, *(each.times for each in respellings))
    return [
        as_written(words.plain, other)
        for other, count in counts.most_common(_NAMED_FORMS)
        if count >= least and words.plain.estimate((Text(other),), scope)[0]
    ]


def in_other_kana(index: Index, text: str) -> str | None:
    """Its commonest spelling that differs only in hiragana against katakana, if that is common."""
    found: list[str] = []
    for at, character in enumerate(text):
        either = {character, to_katakana(character), to_hiragana(character)}
        longer = [start + kana for start in [text[:at], *found] for kana in sorted(either)]
        others = (start for start in longer if start != text[: at + 1])
        found = [start for start in others if has_characters(index, start)][:_MOST_KANA_SPELLINGS]
    hits = {each: index.estimate((Text(each),), index.everything)[0] for each in found}
    if not hits or max(hits.values()) < COMMON * index.estimate((Text(text),), index.everything)[0]:
        return None
    return as_written(index, max(hits, key=hits.__getitem__))
