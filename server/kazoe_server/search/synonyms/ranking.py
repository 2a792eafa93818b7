"""Synonyms on demand (Yoshida and others, section 3.1.2): terms that share a term's contexts.

As in the paper, the contexts on both sides are looked up and the strings that stand in the term's
place become candidates, with the numbers in a context merged into ranges. Beyond it, candidates
also come from a thesaurus and from vectors of common words, and the contexts of each are compared
with the term's. A small fitted network weighs all of that, and what UniDic knows of the two.
Everything rests on samples of bounded size, so nothing is prepared at index time and a frequent
term costs little more than a rare one.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from kazoe_query.syntax import Phrase
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.synonyms.candidates import candidates
from kazoe_server.search.synonyms.contexts import TermContexts
from kazoe_server.search.synonyms.evidence import (
    Measures,
    from_spelling,
    from_thesaurus,
    from_use,
    from_vectors,
    may_be_listed,
    shared_contexts,
)
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.synonyms.ranker import shipped_ranker
from kazoe_server.search.synonyms.reasons import Reasons
from kazoe_server.search.synonyms.thesaurus import Thesaurus
from kazoe_server.search.synonyms.vectors import WordVectors
from kazoe_server.search.synonyms.words import look_up
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.opposites import are_opposites

_NEAREST_WORDS = 100
"""More than become candidates, since a corpus lacks some."""
_LARGEST_LOGIT = 30
"""Beyond this a score is 0 or 1."""


class Synonym(NamedTuple):
    term: str
    score: float
    contexts: list[str]
    is_opposite: bool


class SynonymSearch:
    """A term that has hits, against its candidates."""

    def __init__(
        self,
        index: Index,
        morphology: Morphology,
        vectors: WordVectors,
        thesaurus: Thesaurus,
        phrase: Phrase,
        scope: Scope,
    ) -> None:
        self.morphology, self._vectors, self._thesaurus = morphology, vectors, thesaurus
        self.contexts = TermContexts(index, morphology, phrase, scope)
        entry_of = partial(look_up, follower=self.contexts.follower, morphology=morphology)
        self.term = entry_of(self.contexts.wording)
        known = [*thesaurus.rewordings(self.term), *vectors.nearest(self.term.text, _NEAREST_WORDS)]
        self.entries = candidates(index, scope, known, self.term, self.contexts, entry_of)
        self.hits = CandidateHits(index, scope, self.entries, self.contexts)
        self.reasons = Reasons(index, self.contexts)
        self.sampled = self.contexts.every > 1 or bool((self.hits.every > 1).any())
        self.has_term = np.zeros(index.articles, bool)
        self.has_term[scope.first : scope.last] = index.mark(phrase, scope)

    def synonyms(self) -> Iterator[Synonym]:
        """Best first."""
        if not self.entries:
            return
        logits = shipped_ranker().logits(self.evidence)
        scores = 1 / (1 + np.exp(-logits.clip(-_LARGEST_LOGIT, _LARGEST_LOGIT)))
        for number in self.related[np.argsort(-logits[self.related], kind="stable")].tolist():
            if spelling := self.hits.spelling_as_word(number, self.morphology):
                telling = self.reasons.most_telling(self._shared[0][number])
                reasons = [self.reasons.spell(context, self.hits, number) for context in telling]
                is_opposite = are_opposites(self.term.text, self.entries[number].text)
                yield Synonym(spelling, float(scores[number]), reasons, is_opposite)

    @cached_property
    def evidence(self) -> Measures:
        use = from_use(self.hits, self.contexts, *self._shared, self.has_term)
        known = from_vectors(self._vectors, self.term, self.entries)
        known |= from_thesaurus(self._thesaurus, self.term, self.entries)
        return use | known | from_spelling(self.term, self.entries, use)

    @cached_property
    def related(self) -> Array:
        """The numbers of the candidates that are ranked."""
        return np.flatnonzero((self.hits.counts > 0) & may_be_listed(self.evidence))

    @cached_property
    def _shared(self) -> tuple[Array, Array]:
        return shared_contexts(self.hits, self.contexts)
