"""Shared contexts as a reader sees them: patterns with a * in the term's place."""

import numpy as np

from kazoe_server.search.index.contexts import NUMBER, RIGHT
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.contexts import FIRST_RANGE, MOST_RANGES, WIDTH, TermContexts
from kazoe_server.search.synonyms.hits import CandidateHits
from kazoe_server.search.usage.spelling import range_of, spell_pattern
from kazoe_server.store.arrays import Array

SHOWN, CONSIDERED = 4, 16


class Reasons:
    def __init__(self, index: Index, contexts: TermContexts) -> None:
        self._index, self._contexts = index, contexts
        tokens, letters = contexts.tokens, contexts.is_letter
        self._has_letters = np.asarray(letters.any(axis=1))
        self._nearest_letters = tokens[np.arange(len(tokens)), letters.argmax(axis=1)]
        is_number = (tokens >= NUMBER) & (tokens < FIRST_RANGE + MOST_RANGES)
        is_inside = np.arange(WIDTH) < contexts.lengths[:, None]
        self._has_number = np.asarray((is_number & is_inside).any(axis=1))
        self._spelled: dict[int, str] = {}

    def most_telling(self, shared: Array) -> list[int]:
        """A few of the contexts that have a share, those with more than hiragana first."""
        contexts, some = self._contexts, np.flatnonzero(shared)
        telling = shared[some] * contexts.counts[some] ** 0.25
        reads_badly = ~self._has_letters[some], ~contexts.is_phrase[some]
        order = np.lexsort((-contexts.lengths[some], -telling, *reads_badly))
        best = some[order[:CONSIDERED]].tolist()
        chosen: dict[tuple[int, int], int] = {}
        for context in best:
            # One for each neighbouring word: 安倍*, but not also 、安倍*.
            neighbour = contexts.sides[context], self._nearest_letters[context]
            if len(chosen) < SHOWN and neighbour not in chosen and contexts.is_phrase[context]:
                chosen[neighbour] = context
        return list(chosen.values()) or best[:1]

    def spell(self, context: int, hits: CandidateHits, candidate: int) -> str:
        """A context as a pattern. Only one with a number depends on the candidate."""
        if self._has_number[context]:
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
        text = literals[0]
        if ranges or not text.isalpha():  # letters need no check for syntax
            text, _ = spell_pattern(literals, ranges[::side], quoted=False)
        return f"*{text}" if side == RIGHT else f"{text}*"
