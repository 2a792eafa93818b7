"""Synonyms on demand (Yoshida and others, section 3.1.2): terms that share a term's contexts.

As in the paper, the contexts on both sides are looked up and the strings that stand in the term's
place become candidates, with the numbers in a context merged into ranges. Beyond it, candidates
also come from the term's articles and its spelling, the contexts of each are then compared with the
term's, and what UniDic knows of the two adds to the score. Everything rests on samples of bounded
size, so nothing is prepared at index time and a frequent term costs little more than a rare one.
"""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from kazoe_query.syntax import Phrase
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.synonyms.candidates import candidates
from kazoe_server.search.synonyms.contexts import SIDES, TermContexts
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.synonyms.reasons import Reasons
from kazoe_server.search.synonyms.words import look_up
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology

WEIGHTS = {
    "shared contexts": 1.0,
    "sampled hits": -0.35,  # more hits share more contexts by chance
    "shared articles": 1.5,
    "same word": 8.0,
    "shared kanji": 2.0,
    "same part of speech": 0.4,
    "more words": -1.5,
    "one holds the other": -5.0,
    "one character": -2.0,
}
"""Rounded from a fit to SudachiDict's synonyms, with the contexts given more say than spelling."""
MIDPOINT, SOFTNESS = -4.0, 1.5
"""The weighted sum becomes a score between 0 and 1 on a logistic curve."""
FRONT_RUNNERS, KANJI_FADING = 5, 3.0
"""A shared kanji counts for less the farther a candidate's contexts trail those of the best few."""


class Synonym(NamedTuple):
    term: str
    score: float
    contexts: list[str]


class Comparison:
    """A term that has hits, against its candidates."""

    def __init__(self, index: Index, morphology: Morphology, phrase: Phrase, scope: Scope) -> None:
        self.morphology = morphology
        self.contexts = TermContexts(index, morphology, phrase, scope)
        entry_of = partial(look_up, follower=self.contexts.follower, morphology=morphology)
        self.term = entry_of(self.contexts.wording)
        self.entries = candidates(index, scope, self.term, self.contexts, entry_of)
        self.hits = CandidateHits(index, scope, self.entries, self.contexts)
        self.reasons = Reasons(index, morphology, self.contexts)
        self.sampled = self.contexts.every > 1 or bool((self.hits.every > 1).any())
        self.has_term = np.zeros(index.articles, bool)
        self.has_term[scope.first : scope.last] = index.mark(phrase, scope)

    def synonyms(self) -> Iterator[Synonym]:
        """Best first."""
        if not self.entries:
            return
        shared, similarity = _shared_contexts(self.hits, self.contexts)
        evidence = self.evidence(similarity)
        totals = np.sum([weight * evidence[name] for name, weight in WEIGHTS.items()], axis=0)
        scores = 1 / (1 + np.exp((MIDPOINT - totals) / SOFTNESS))
        for number in np.argsort(-totals, kind="stable").tolist():
            related = shared[number].any() or evidence["same word"][number]
            if related and (spelling := self.hits.spelling_as_word(number, self.morphology)):
                reasons = [
                    self.reasons.spell(context, self.hits.values_in(context, number))
                    for context in self.reasons.most_telling(shared[number])
                ]
                yield Synonym(spelling, float(scores[number]), reasons)

    def evidence(self, similarity: Array) -> dict[str, Array]:
        """For each name in `WEIGHTS`, a figure for each candidate."""
        term, entries = self.term, self.entries
        same = np.array([entry.is_same_word(term) for entry in entries])
        kanji = np.array([not entry.kanji.isdisjoint(term.kanji) for entry in entries])
        holds = np.array([entry.text in term.text or term.text in entry.text for entry in entries])
        behind = (np.sort(similarity)[-FRONT_RUNNERS:][0] - similarity).clip(0)
        return {
            "shared contexts": similarity,
            "sampled hits": np.log(self.hits.counts + 10),
            "shared articles": np.sqrt(self.hits.cosine_of_articles(self.has_term)),
            "same word": same,
            "shared kanji": (kanji & ~same) * np.exp(-behind / KANJI_FADING),
            "same part of speech": np.array(
                [e.part_of_speech == term.part_of_speech for e in entries]
            ),
            "more words": np.array([entry.size > term.size for entry in entries]),
            "one holds the other": holds & ~same,
            "one character": np.array([len(entry.text) == 1 < len(term.text) for entry in entries]),
        }


def _shared_contexts(hits: CandidateHits, contexts: TermContexts) -> tuple[Array, Array]:
    """What each context adds for each candidate, and the similarity that comes of it.

    A context counts for more the fewer candidates have it. Both sides must agree, so the shares of
    the term's left and right contexts that a candidate has are multiplied.
    """
    times = hits.times_in_contexts()
    rarity = np.log((len(times) + 2) / (np.count_nonzero(times, axis=0) + 1))
    own = contexts.counts / contexts.hits
    shared = np.sqrt(np.minimum(own, times / hits.counts.clip(1)[:, None])) * rarity
    similarity = np.zeros(len(times))
    for side in SIDES:
        if (on_side := contexts.sides == side).any():
            whole = (np.sqrt(own) * rarity)[on_side].sum()
            similarity += np.log(shared[:, on_side].sum(axis=1) / whole + 0.01)
    return shared, similarity
