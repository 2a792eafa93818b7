"""The story that a term means: its words are looked up in the index, and weighed by topic."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.scripts import is_katakana
from kazoe_query.terms import literal_pieces
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.names import spellings
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.vectors import distinct, groups, joined
from kazoe_server.topics.ranking import (
    Ranking,
    TermWord,
    joint_prominence,
    may_mean,
    prominence,
    rank,
    words_of,
)

LEAST_SCATTERED = 0.25
"""Where a term never stands whole, a topic needs this much prominence of each of its words."""
USUAL_TERM = 300
"""A term that stands whole in so many articles is not looked for word by word."""
COMPARED_WORDS = 300
TRIED_FORMS = 4
_NONE = np.empty(0, int)


class Found(NamedTuple):
    ranking: Ranking = Ranking(_NONE, _NONE)
    mentioning: Array = _NONE
    """The rows of the articles that have the term, or all its words."""
    absent: tuple[str, ...] = ()
    """Its words that no article has, in any form."""
    read_as: str = ""
    """The words that were looked for, if they are not those that were typed."""
    suggestion: str = ""
    """Where nothing is found, a term that does occur."""


class _Occurrences(NamedTuple):
    articles: Array
    """Their numbers in the index, ascending."""
    prominence: Array

    def at(self, articles: Array) -> Array:
        """The prominence in other articles."""
        place = self.articles.searchsorted(articles)
        is_there = np.append(self.articles, -1)[place] == articles
        return np.asarray(np.append(self.prominence, 0)[place] * is_there)


@dataclass
class StoryFinder:
    catalog: Catalog
    index: Index
    scope: Scope
    row_of_number: Array
    """For each article of the index, its row in the catalog, or -1."""
    morphology: Morphology

    def find(self, typed: str) -> Found:
        if not (term := fold(typed).strip()):
            return Found()
        whole = self._occurrences(spellings(term), self.scope)
        words = words_of(term, self.morphology) if len(whole.articles) < USUAL_TERM else []
        if [word.text for word in words] in ([], [term]) and len(whole.articles):
            rows = self.row_of_number[whole.articles]
            return Found(rank(self.catalog, spellings(term), rows, whole.prominence), rows)

        words = words or [TermWord(term)]
        forms = {word: self._forms(word.text) for word in words}
        missing = [word for word in words if not forms[word]]
        # A report may call a person by surname and title throughout.
        absent = tuple(word.text for word in missing if not self._has_no_namesake(word))
        present = [each for each in forms.values() if each]
        if absent or not present:
            return Found(absent=absent, suggestion=self._suggestion(term, present))

        for reading in self._readings(present):
            rows, prominences, mentioning = self._scattered(whole, reading)
            if prominences.any():
                firsts = [each[0] for each in reading]
                read_as = "" if firsts == [word.text for word in words] else " ".join(firsts)
                ranking = rank(self.catalog, spellings(term), rows, prominences)
                return Found(ranking, mentioning, read_as=read_as)
        return Found(suggestion=self._suggestion(term, present))

    def _readings(self, words: list[list[str]]) -> Iterator[list[list[str]]]:
        """The forms of each word as it is, and then with one word taken for a clipped name.

        Only the other words can tell that マック means マクドナルド.
        """
        yield words
        for place, (typed, *_) in enumerate(words):
            if len(words) > 1 and is_katakana(typed):
                for longer in self._longer_forms(typed, least_sounds=2):
                    yield [*words[:place], [longer], *words[place + 1 :]]

    def _scattered(self, whole: _Occurrences, words: list[list[str]]) -> tuple[Array, Array, Array]:
        """Some rows, the term's prominence in them, and the rows that have all its words."""
        counts = np.array(list(map(self._count, words)))
        rarest = self._occurrences(words[counts.argmin()], self.scope)
        articles = distinct(np.r_[whole.articles, rarest.articles])
        among, rows = _only(articles), self.row_of_number[articles]
        apart = [
            rarest if place == counts.argmin() else self._occurrences(forms, among)
            for place, forms in enumerate(words)
        ]
        of_words, of_whole = np.array([each.at(articles) for each in apart]), whole.at(articles)
        lengths = np.array([len(forms[0]) for forms in words])
        joint = joint_prominence(
            lengths * np.log(2 + self.index.articles / counts.clip(1)), of_words
        )

        # The words must meet in one of a topic's articles, and none may be there only in passing.
        has_all = (of_words > 0).all(axis=0) | (of_whole > 0)
        _, topic = groups(self.catalog.topic[rows])
        amounts = np.array([np.bincount(topic, each) for each in of_words])
        fits = (np.bincount(topic, has_all) > 0) & (amounts >= LEAST_SCATTERED).all(axis=0)
        fits |= np.bincount(topic, of_whole) > 0
        return rows, np.maximum(joint, of_whole) * fits[topic], rows[has_all]

    def _forms(self, word: str) -> list[str]:
        """The ways in which the corpus writes a word, if any."""
        if known := [form for form in spellings(word) if self._occurs(form)]:
            return [word, *(form for form in known if form != word)]
        return self._longer_forms(word)

    def _longer_forms(self, word: str, least_sounds: int = 3) -> list[str]:
        candidates = self.catalog.articles.words_beginning(word[0], COMPARED_WORDS)
        return [each for each in candidates if may_mean(word, each, least_sounds)][:TRIED_FORMS]

    def _has_no_namesake(self, word: TermWord) -> bool:
        """True for a given name whose surname the corpus never writes with another one."""
        if not word.surname:
            return False
        compounds = self.catalog.articles.words_beginning(word.surname, COMPARED_WORDS)
        after = [words_of(compound, self.morphology)[:2] for compound in compounds]
        as_surname = [words for words in after if words and words[0].text == word.surname]
        return bool(as_surname) and not any(words[-1].surname for words in as_surname)

    def _suggestion(self, term: str, present: list[list[str]]) -> str:
        candidates = self.catalog.articles.words_beginning(term[0], COMPARED_WORDS)
        close = get_close_matches(term, [each for each in candidates if each != term], n=1)
        parts = sorted((forms[0] for forms in present if forms[0] != term), key=len, reverse=True)
        return next((each for each in (*close, *parts) if len(each) > 1), "")

    def _occurs(self, text: str) -> bool:
        phrase, everything = literal_pieces(text), self.index.everything
        hits, to_check = self.index.estimate(phrase, everything)
        return bool(self.index.count_hits(phrase, everything) if to_check else hits)

    def _count(self, forms: list[str]) -> int:
        """Articles in the whole corpus."""
        return sum(self.index.count(literal_pieces(x), self.index.everything)[1] for x in forms)

    def _occurrences(self, forms: list[str], scope: Scope) -> _Occurrences:
        found = [self._starts(form, scope) for form in forms]
        starts = found[0] if len(found) == 1 else np.sort(joined(found))
        field = self.index.fields_at(starts)
        first = np.flatnonzero(np.diff(field >> 1, prepend=-1))
        hits, field = np.diff(first, append=len(starts)), field[first]
        articles, in_title = field >> 1, field & 1 == 0
        weight = prominence(in_title, starts[first] - self.index.article_starts[articles], hits)
        has_topic = self.row_of_number[articles] >= 0
        return _Occurrences(articles[has_topic], weight[has_topic])

    def _starts(self, form: str, scope: Scope) -> Array:
        phrase = literal_pieces(form)
        return self.index.find(phrase, scope, room=self.index.estimate(phrase, scope)[0]).starts


def _only(articles: Array) -> Scope:
    """Of ascending numbers."""
    if not len(articles):
        return Scope(0, 0)
    first, last = int(articles[0]), int(articles[-1]) + 1
    allowed = np.zeros(last - first, bool)
    allowed[articles - first] = True
    return Scope(first, last).only(allowed)
