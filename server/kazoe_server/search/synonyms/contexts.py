"""A term's contexts: the one to three words on either side of it, with ranges for numbers."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.syntax import Phrase, Piece, Range, Text
from kazoe_server.search.index.contexts import (
    LEFT,
    NUMBER,
    RIGHT,
    Contexts,
    prefix_hashes,
    read_contexts,
)
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.ranges import range_numbers
from kazoe_server.search.synonyms.tagging import TaggedHits
from kazoe_server.search.synonyms.words import HIRAGANA, SCRIPTS, are_of_one_word
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.symbols import to_symbols

SIDES = (LEFT, RIGHT)
TERM_HITS = 64
CONTEXT_WORDS, LONGEST_CONTEXT = 3, 7
WIDTH = LONGEST_CONTEXT + 2
"""The tagger needs a little text beyond a context to find where its last word ends."""
SLACK = 1.25
"""Another term's number is in one of this term's ranges if it misses by less than this factor."""
FIRST_RANGE, MOST_RANGES = NUMBER + 1, 30
"""Tokens for ranges are control characters, which no context has."""
_WORDINGS_COMPARED = 9
_BUCKET_BITS = 16

Beside = dict[int, Contexts]
"""What stands on each side of some hits."""


class ContextHits(NamedTuple):
    """Which hits stand in which of the term's contexts."""

    rows: Array
    contexts: Array

    def among(self, wanted: Array) -> "ContextHits":
        kept = wanted[self.rows]
        return ContextHits(self.rows[kept], self.contexts[kept])


def read_beside(index: Index, starts: Array, ends: Array, width: int) -> Beside:
    return {
        LEFT: read_contexts(index, starts, LEFT, width),
        RIGHT: read_contexts(index, ends, RIGHT, width),
    }


def stands_alone(texts: list[str], owners: Array, beside: Beside) -> Array:
    """Whether each hit, of the text that `owners` gives, is not plainly inside a longer word."""
    firsts, lasts = (np.array([to_symbols(text)[at] for text in texts], int) for at in (0, -1))
    left, right = (beside[side].tokens[:, 0] for side in SIDES)
    is_inside = are_of_one_word(firsts[owners], left) | are_of_one_word(lasts[owners], right)
    return np.asarray(~is_inside)


class TermContexts:
    """The distinct contexts in a sample of the term's hits.

    `sides`, `lengths`, `tokens`, `counts`, `examples` (one of the hits) and `is_phrase` (whether it
    reads well) have a row a context.
    """

    def __init__(self, index: Index, morphology: Morphology, phrase: Phrase, scope: Scope) -> None:
        hits, self.every = index.sample(phrase, scope, TERM_HITS)
        few = slice(_WORDINGS_COMPARED)
        wordings = list(map(fold, spellings(index, hits.starts[few], hits.ends[few])))
        self.wording = wording = max(wordings, key=wordings.count)
        """Folded, and with a usual number for each range of the term."""
        beside = read_beside(index, hits.starts, hits.ends, WIDTH)
        if (alone := stands_alone([wording], np.zeros(len(hits.spans), int), beside)).any():
            hits, beside = hits.take(alone), {side: beside[side].take(alone) for side in SIDES}
        self.hits = len(hits.spans)
        self.beside, self.edges = beside, {LEFT: hits.starts, RIGHT: hits.ends}
        self._lows, self._highs = _ranges(beside)
        tokens = {side: self._with_ranges(beside[side]) for side in SIDES}
        tagged = TaggedHits(beside[LEFT].tokens, wording, beside[RIGHT].tokens, morphology)
        self.follower = tagged.usual_follower()

        columns = []
        for side in SIDES:
            ends = tagged.word_ends(side)[:, :LONGEST_CONTEXT]
            rows, depths = np.nonzero(ends & (ends.cumsum(axis=1) <= CONTEXT_WORDS))
            hashes = self._hashes(tokens[side], side)[rows, depths]
            hashes, firsts = np.unique(hashes, return_index=True)
            rows, depths = rows[firsts], depths[firsts]
            is_phrase = tagged.phrase_ends(side)[rows, depths]
            columns.append((hashes, np.full(len(hashes), side), rows, depths + 1, is_phrase))
        hashes, sides, rows, lengths, is_phrase = map(np.concatenate, zip(*columns, strict=True))
        order = hashes.argsort()
        self._sorted_hashes, self.sides = hashes[order], sides[order]
        self.examples, self.lengths, self.is_phrase = rows[order], lengths[order], is_phrase[order]
        self.tokens = np.where(
            self.sides[:, None] == LEFT, tokens[LEFT][self.examples], tokens[RIGHT][self.examples]
        )
        # Most hashes to be looked up are of no context, and this table says so at once.
        self._occupied = np.zeros(1 << _BUCKET_BITS, bool)
        self._occupied[_buckets(hashes)] = True
        self.own = self.matches(beside)
        self.counts = np.bincount(self.own.contexts, minlength=len(hashes))
        self.is_letter = (SCRIPTS[self.tokens] > HIRAGANA) & (
            np.arange(WIDTH) < self.lengths[:, None]
        )
        """For each token of each context, whether it is a letter other than hiragana."""

    def matches(self, beside: Beside) -> ContextHits:
        rows, contexts = [], []
        for side in SIDES:
            hashes = self._hashes(self._with_ranges(beside[side]), side).T.ravel()
            likely = np.flatnonzero(self._occupied[_buckets(hashes)])
            nearest = self._sorted_hashes[:-1].searchsorted(hashes[likely])
            equal = self._sorted_hashes[nearest] == hashes[likely]
            rows.append(likely[equal] % max(len(beside[side].tokens), 1))
            contexts.append(nearest[equal])
        return ContextHits(np.concatenate(rows), np.concatenate(contexts))

    def phrase(self, context: int) -> Phrase:
        tokens = self.tokens[context, : self.lengths[context]][:: self.sides[context]]
        pieces: list[Piece] = []
        text = tokens.tobytes().decode("utf-16-le", "replace")
        for is_range, run in groupby(text, lambda token: token < " "):
            if is_range:
                places = (ord(token) - FIRST_RANGE for token in run)
                pieces += [Range(self._lows[place], self._highs[place]) for place in places]
            else:
                pieces.append(Text("".join(run), quoted=True))
        return tuple(pieces)

    def _with_ranges(self, contexts: Contexts) -> Array:
        tokens = contexts.tokens.copy()
        if len(self._lows):
            numbers = np.flatnonzero(tokens == NUMBER)
            values = contexts.values.ravel()[numbers]
            places = self._highs[:-1].searchsorted(values)
            inside = (self._lows[places] <= values) & (values <= self._highs[places])
            tokens.ravel()[numbers[inside]] = FIRST_RANGE + places[inside]
        return tokens

    @staticmethod
    def _hashes(tokens: Array, side: int) -> Array:
        hashes = prefix_hashes(tokens[:, :LONGEST_CONTEXT], RIGHT)
        return hashes if side == RIGHT else ~hashes


def _buckets(hashes: Array) -> Array:
    return (hashes >> np.uint64(64 - _BUCKET_BITS)).view(np.int64)


def _ranges(beside: Beside) -> tuple[Array, Array]:
    """The ends of the ranges of the numbers near a term, widened up to halfway to the next."""
    values = np.sort(
        np.concatenate([near.values[near.tokens == NUMBER] for near in beside.values()])
    )
    if not len(values):
        return values, values
    numbers = range_numbers(values).clip(max=MOST_RANGES - 1)
    firsts = np.flatnonzero(np.diff(numbers, prepend=-1))
    lows, highs = values[firsts], values[np.append(firsts[1:], len(values)) - 1]
    halfway = highs[:-1] / 2 + lows[1:] / 2
    return (
        np.maximum(np.minimum(lows / SLACK, lows * SLACK), np.append(-np.inf, halfway)),
        np.minimum(np.maximum(highs / SLACK, highs * SLACK), np.append(halfway, np.inf)),
    )
