"""The story that a term means: its words are looked up in the index, and weighed by topic."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.terms import literal_pieces
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.names import spellings
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.vectors import distinct, groups, joined
from kazoe_server.topics.ranking import Ranking, by_article, joint_prominence, rank
from kazoe_server.topics.terms import TermWord, may_mean, wordings, words_of

SCATTERED = 0.8
"""What a term's words are worth apart, against the term in one piece."""
LEAST_SCATTERED = 0.25
"""Where a term never stands whole, a topic needs this much prominence of each of its words."""
SET_TERM = 3
"""A term that stands whole in so many articles is a set phrase or a name."""
USUAL_TERM = 300
"""A term that stands whole in so many articles is not looked for word by word."""
COMPARED_WORDS = 300
TRIED_FORMS = 4
_NONE = np.empty(0, int)


class Found(NamedTuple):
    ranking: Ranking = Ranking(_NONE, _NONE)
    mentioning: Array = _NONE
    """The rows of the articles that have the term, or all its words."""
    prominence: Array = _NONE
    """Of the term in each of them."""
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
        words = words_of(term, self.morphology) or [TermWord(term)]
        forms = wordings(term, words, self.morphology)
        whole = self._occurrences(forms, self.scope)
        if len(whole.articles) >= (1 if [word.text for word in words] == [term] else USUAL_TERM):
            rows = self.row_of_number.take(whole.articles)
            return Found(rank(self.catalog, forms, rows, whole.prominence), rows, whole.prominence)

        # A report may call a person by surname and title throughout.
        needed = [word.text for word in words if not self._has_no_namesake(word)]
        of_words = dict(zip(needed, map(self._forms, needed), strict=True))
        present = list(filter(None, of_words.values()))
        if absent := tuple(word for word in needed if not of_words[word]):
            return Found(absent=absent, suggestion=self._suggestion(term, present))

        if len(words) == 2 and words[1].surname:
            # A headline has only the surname of the person whom the body names in full.
            by_surname = self._occurrences([words[1].surname], _only(whole.articles))
            greater = np.maximum(whole.prominence, by_surname.at(whole.articles))
            whole = _Occurrences(whole.articles, greater)

        for reading in self._readings(present):
            rows, prominences, has_all = self._scattered(whole, reading)
            if (counts := prominences > 0).any():
                firsts = [each[0] for each in reading]
                is_as_typed = firsts == [word.text for word in words] or len(whole.articles)
                ranking = rank(self.catalog, [*forms, *firsts], rows[counts], prominences[counts])
                read_as = "" if is_as_typed else " ".join(firsts)
                return Found(ranking, rows[has_all], prominences[has_all], read_as=read_as)
        return Found(suggestion=self._suggestion(term, present))

    def _readings(self, words: list[list[str]]) -> Iterator[list[list[str]]]:
        """The forms of each word as it is, and then with one word taken for a clipped name.

        Only the other words can tell that マック means マクドナルド, or 安保 安全保障.
        """
        yield words
        for place, (typed, *_) in enumerate(words):
            if len(words) > 1:
                for longer in self._longer_forms(typed, least_sounds=2):
                    yield [*words[:place], [longer], *words[place + 1 :]]

    def _scattered(self, whole: _Occurrences, words: list[list[str]]) -> tuple[Array, Array, Array]:
        """Some rows, the term's prominence in them, and whether each has all its words."""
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

        # In a topic, each word must stand beside the rarest, and not only in passing.
        has_all = (of_words > 0).all(axis=0) | (of_whole > 0)
        _, topic = groups(self.catalog.topic[rows])
        amounts = np.array([np.bincount(topic, each) for each in of_words])
        fits = (amounts >= LEAST_SCATTERED).all(axis=0)
        fits |= np.bincount(topic, of_whole) > 0
        # Where 日本航空 is a name, 日本 and 航空 apart mostly mean something else.
        worth = SCATTERED
        if len(whole.articles) >= SET_TERM:
            worth *= (len(whole.articles) / has_all.sum()) ** 0.5
        prominences = np.maximum(worth * joint, of_whole) * fits[topic]
        return rows, prominences.astype(np.float32), has_all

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
        as_surname = [words for words in after if words[0].text == word.surname]
        others = [words[-1] for words in as_surname if words[-1].surname and words[-1] != word]
        return bool(as_surname) and not others

    def _suggestion(self, term: str, present: list[list[str]]) -> str:
        candidates = self.catalog.articles.words_beginning(term[0], COMPARED_WORDS)
        close = get_close_matches(term, candidates, n=1)
        parts = sorted((forms[0] for forms in present), key=len, reverse=True)
        return next((each for each in (*close, *parts) if len(each) > 1 and each != term), "")

    def _occurs(self, text: str) -> bool:
        return self.index.count_hits(literal_pieces(text), self.index.everything) > 0

    def _count(self, forms: list[str]) -> int:
        """Articles in the whole corpus."""
        return sum(self.index.count(literal_pieces(x), self.index.everything)[1] for x in forms)

    def _occurrences(self, forms: list[str], scope: Scope) -> _Occurrences:
        found = [self._starts(form, scope) for form in forms]
        starts = found[0] if len(found) == 1 else np.sort(joined(found))
        fields, article_starts = self.index.fields_at(starts), self.index.article_starts
        return _Occurrences(*by_article(starts, fields, article_starts, self.row_of_number))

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
