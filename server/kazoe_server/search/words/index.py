"""The index as `as:word` sees it: a phrase matches whole words, in any inflection or spelling.

Each wording of the phrase is found by its characters, and each hit is then held against the shards.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.syntax import Phrase, Piece, Term, Text
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Hits, Index, Scope
from kazoe_server.search.words.lexemes import NO_LEXEME, Form, form_of
from kazoe_server.search.words.shards import Shards
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text import compounds
from kazoe_server.text.morphology import Morphology, morphology
from kazoe_server.text.symbols import symbol_count

MOST_WORDINGS = 500
_REMEMBERED_PHRASES = 1000


class Respelling(NamedTuple):
    """A word of a phrase in another form than was typed."""

    offset: int
    """From the start of a hit, or if negative from its end."""
    surface: str
    lexeme: int
    times: int
    """How often the corpus has this form."""


class Wording(NamedTuple):
    phrase: Phrase
    respellings: tuple[Respelling, ...] = ()


class WordIndex(Index):
    whole_words = True

    def __init__(self, shards: Shards, tagger: Morphology) -> None:
        super().__init__(shards.index.segments)
        self.shards, self.plain, self._tagger = shards, shards.index, tagger
        self._wordings: dict[Phrase, list[Wording]] = {}

    @staticmethod
    def load(snapshot: Snapshot) -> "WordIndex":
        return WordIndex(snapshot.cached(Shards.load), morphology(snapshot.words))

    def wordings(self, phrase: Phrase) -> list[Wording]:
        """The phrase as typed, then with other forms of its words, as far as they may occur.

        Quoted text keeps its spelling, and so does text between two numbers.
        """
        if phrase not in self._wordings:
            if len(self._wordings) >= _REMEMBERED_PHRASES:
                self._wordings.clear()
            self._wordings[phrase] = list(self._reword(phrase))
        return self._wordings[phrase]

    def is_expression(self, text: str) -> bool:
        """True for one word or from noun to noun, and false for other parts of a sentence."""
        forms = self._forms(text)
        return len(forms) == 1 or compounds.OTHER not in (forms[0].role, forms[-1].role)

    def estimate(self, phrase: Phrase, scope: Scope) -> tuple[int, int]:
        hits = sum(self.plain.estimate(each.phrase, scope)[0] for each in self.wordings(phrase))
        return hits, hits

    def find(self, phrase: Phrase, scope: Scope, every: int = 1, room: int = 1024) -> Hits:
        found = (self._find(wording, scope, every)[0] for wording in self.wordings(phrase))
        return matching.united(found)

    def count_hits(self, phrase: Phrase, scope: Scope) -> int:
        return sum(map(len, self._articles_of_hits(phrase, scope)))

    def count(self, phrase: Phrase, scope: Scope) -> tuple[int, int]:
        hits = self.tally(phrase, scope)
        return int(hits.sum()), int(np.count_nonzero(hits))

    def mark(self, phrase: Phrase, scope: Scope) -> Array:
        flags = np.zeros(scope.last - scope.first, bool)
        for articles in self._articles_of_hits(phrase, scope):
            flags[articles - scope.first] = True
        return flags

    def tally(self, phrase: Phrase, scope: Scope) -> Array:
        hits = np.zeros(scope.last - scope.first, np.int32)
        for articles in self._articles_of_hits(phrase, scope):
            np.add.at(hits, articles - scope.first, np.int32(1))
        return hits

    def values(self, phrase: Phrase, scope: Scope, column: int) -> Array:
        return self.find(phrase, scope).values[:, column]

    def candidates(self, wording: Wording, scope: Scope, every: int = 1) -> Hits:
        """Its hits by characters alone."""
        room = self.plain.estimate(wording.phrase, scope)[0] // every + 1
        return self.plain.find(wording.phrase, scope, every, room)

    def are_words(self, wording: Wording, candidates: Hits, articles: Array) -> Array:
        """Whether each candidate is a hit, given its article."""
        starts, ends = self.places_of(candidates, articles)
        whole: Array = self.shards.begin_words(starts) & self.shards.begin_words(ends)
        for offset, surface, lexeme, _times in wording.respellings:
            places = (starts if offset >= 0 else ends) + offset
            whole &= self.shards.hold_form(places, surface, lexeme)
        return whole

    def places_of(self, hits: Hits, articles: Array) -> tuple[Array, Array]:
        """Where in the shards the hits start and end, given the article of each."""
        shifts = self.shards.shifts[articles]
        return hits.starts + shifts, hits.ends + shifts

    def _articles_of_hits(self, phrase: Phrase, scope: Scope) -> Iterator[Array]:
        for window in matching.windows(self, Term((phrase,)), scope, matching.MAX_WINDOW_HITS):
            for wording in self.wordings(phrase):
                yield self._find(wording, window)[1]

    def _find(self, wording: Wording, scope: Scope, every: int = 1) -> tuple[Hits, Array]:
        """The hits, and the article of each."""
        hits = self.candidates(wording, scope, every)
        articles = self.plain.articles_at(hits.starts)
        whole = self.are_words(wording, hits, articles)
        return hits.take(whole), articles[whole]

    def _reword(self, phrase: Phrase) -> Iterator[Wording]:
        for opening, respellings in self._respell(phrase[0]):
            if len(phrase) == 1:
                yield Wording((opening,), respellings)
                continue
            for closing, more in self._respell(phrase[-1]):
                length = symbol_count(closing.text) if isinstance(closing, Text) else 0
                from_end = [each._replace(offset=each.offset - length) for each in more]
                yield Wording((opening, *phrase[1:-1], closing), (*respellings, *from_end))

    def _respell(self, piece: Piece) -> list[tuple[Piece, tuple[Respelling, ...]]]:
        """The piece, and each text of the corpus that has the same words in other forms."""
        if not isinstance(piece, Text) or piece.quoted:
            return [(piece, ())]
        texts: dict[str, tuple[Respelling, ...]] = {"": ()}
        at = 0
        for form in self._forms(piece.text):
            typed = piece.text[at : at + len(form.surface)]
            at += len(typed)
            others = Counter() if form.lexeme == NO_LEXEME else self.shards.forms_of(form.lexeme)
            longer = {text + typed: respellings for text, respellings in texts.items()}
            for text, respellings in texts.items():
                for surface, times in others.most_common():
                    respelling = Respelling(symbol_count(text), surface, form.lexeme, times)
                    longer.setdefault(text + surface, (*respellings, respelling))
            texts = {
                text: respellings
                for text, respellings in longer.items()
                if not respellings or has_characters(self.plain, text)
            }
            if len(texts) > MOST_WORDINGS:
                message = _("{text} has too many forms for as:word. Quote a part of it.")
                raise QueryError(message.format(text=piece.text), code="limit")
        return [(Text(text), respellings) for text, respellings in texts.items()]

    def _forms(self, text: str) -> list[Form]:
        return list(map(form_of, self._tagger.lexical_tokens(text)))


def has_characters(index: Index, text: str) -> bool:
    return index.count_hits((Text(text, quoted=True),), index.everything) > 0
