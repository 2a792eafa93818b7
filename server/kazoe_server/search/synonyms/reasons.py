"""Shared contexts as a reader sees them: patterns with a * in the term's place."""

import numpy as np

from kazoe_server.search.index.contexts import LEFT, NUMBER, RIGHT
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.contexts import TermContexts
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.usage.boundaries import cuts_beside
from kazoe_server.search.usage.spelling import range_of, spell_pattern
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology

SHOWN, CONSIDERED = 4, 16


class Reasons:
    def __init__(self, index: Index, morphology: Morphology, contexts: TermContexts) -> None:
        self._index, self._morphology, self._contexts = index, morphology, contexts
        tokens, letters = contexts.tokens, contexts.is_letter
        self._has_letters = np.asarray(letters.any(axis=1))
        self._nearest_letters = tokens[np.arange(len(tokens)), letters.argmax(axis=1)]
        self._whole: dict[int, bool] = {}
        self._spelled: dict[int, str] = {}

    def most_telling(self, shared: Array) -> list[int]:
        """A few of the contexts that have a share, those with more than hiragana first."""
        contexts, some = self._contexts, np.flatnonzero(shared)
        telling = shared[some] * contexts.counts[some] ** 0.25
        order = np.lexsort((-contexts.lengths[some], -telling, ~self._has_letters[some]))
        best = some[order[:CONSIDERED]].tolist()
        chosen: dict[tuple[int, int], int] = {}
        for context in best:
            # One for each neighbouring word: 安倍*, but not also 、安倍*.
            neighbour = contexts.sides[context], self._nearest_letters[context]
            if len(chosen) < SHOWN and neighbour not in chosen and self._is_whole(context):
                chosen[neighbour] = context
        return list(chosen.values()) or best[:1]

    def spell(self, context: int, hits: CandidateHits, candidate: int) -> str:
        """A context as a pattern. Only one with a number depends on the candidate."""
        side, row = int(self._contexts.sides[context]), self._contexts.examples[context]
        if NUMBER in self._contexts.beside[side].tokens[row, : self._contexts.lengths[context]]:
            return self._spell(context, hits.values_in(context, candidate))
        if context not in self._spelled:
            self._spelled[context] = self._spell(context, np.empty(0))
        return self._spelled[context]

    def _spell(self, context: int, other_values: Array) -> str:
        """With its ranges shrunk to the values that the term and the other one have there."""
        contexts = self._contexts
        side, row = int(contexts.sides[context]), contexts.examples[context]
        own, length = contexts.beside[side], contexts.lengths[context]
        cuts, ranges = [0], []
        for column in np.flatnonzero(own.tokens[row, :length] == NUMBER).tolist():
            rows = contexts.own.rows[contexts.own.contexts == context]
            if piece := range_of(np.append(own.values[rows, column], other_values[:, column])):
                cuts += [column, column + 1]
                ranges.append(piece)
        edges = contexts.edges[side][row] + side * own.reach[row, [*cuts, length]][::side]
        literals = spellings(self._index, edges[::2], edges[1::2])
        text, _ = spell_pattern(literals, ranges[::side], quoted=False)
        return f"*{text}" if side == RIGHT else f"{text}*"

    def _is_whole(self, context: int) -> bool:
        """Whether a context reads as a phrase."""
        if context not in self._whole:
            contexts = self._contexts
            side, row = int(contexts.sides[context]), contexts.examples[context]
            hit = int(contexts.edges[LEFT][row]), int(contexts.edges[RIGHT][row])
            reach = contexts.beside[side].reach[row].tolist()
            cuts = cuts_beside(self._index, self._morphology, hit, side, reach, of_fragments=True)
            self._whole[context] = contexts.lengths[context] in cuts
        return self._whole[context]
