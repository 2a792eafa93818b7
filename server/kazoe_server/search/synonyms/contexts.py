"""A term's contexts: the one to three words on either side of it, with ranges for numbers."""

from collections import Counter
from functools import lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.syntax import Phrase, Piece, Range, Text
from kazoe_server.search.index.contexts import (
    END,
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
from kazoe_server.search.synonyms.words import HIRAGANA, NOUN_FOLLOWER, SCRIPTS, joined
from kazoe_server.search.usage.boundaries import NOMINAL
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, read_token
from kazoe_server.text.symbols import from_symbols, to_symbols

SIDES = (LEFT, RIGHT)
TERM_HITS = 300
CONTEXT_WORDS, LONGEST_CONTEXT = 3, 7
WIDTH = LONGEST_CONTEXT + 2
SLACK = 1.25
"""Another term's number is in one of this term's ranges if it misses by less than this factor."""
FIRST_RANGE, MOST_RANGES = NUMBER + 1, 30
"""A range's token is a control character too."""
_BUCKET_BITS = 16
_BEGINS_A_PHRASE = ("名詞", "代名詞", "接頭辞", "形状詞", "連体詞", "動詞", "形容詞", "副詞")
_ENDS_A_PHRASE = ("名詞", "代名詞", "接尾辞", "助詞")
_FINISHES_A_PREDICATE = tuple("うくぐすつぬぶむるいただ")
_BRACKETS = to_symbols('「」『』()【】〈〉《》[]“”"')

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
    return np.asarray(~(joined(firsts[owners], left) | joined(lasts[owners], right)))


class TermContexts:
    """Of a sample of the term's hits.

    `sides`, `lengths`, `tokens`, `counts`, `examples` (one of the hits) and `is_phrase` (whether it
    reads well) have a row a context.
    """

    def __init__(self, index: Index, morphology: Morphology, phrase: Phrase, scope: Scope) -> None:
        hits, self.every = index.sample(phrase, scope, TERM_HITS)
        wordings = list(map(fold, spellings(index, hits.starts[:9], hits.ends[:9])))
        self.wording = wording = max(wordings, key=wordings.count)
        """Folded, and with a usual number for each range of the term."""
        beside = read_beside(index, hits.starts, hits.ends, WIDTH)
        if (alone := stands_alone([wording], np.zeros(len(hits.spans), int), beside)).any():
            hits, beside = hits.take(alone), {side: beside[side].take(alone) for side in SIDES}
        self.hits = len(hits.spans)
        self.beside, self.edges = beside, {LEFT: hits.starts, RIGHT: hits.ends}
        self._lows, self._highs = _ranges(beside)
        tokens = {side: self._with_ranges(beside[side]) for side in SIDES}
        word_ends, phrase_ends, self.follower = _word_ends(beside, wording, morphology)

        columns = []
        for side in SIDES:
            ends = word_ends[side] & (beside[side].tokens[:, :LONGEST_CONTEXT] != END)
            rows, depths = np.nonzero(ends & (ends.cumsum(axis=1) <= CONTEXT_WORDS))
            hashes = self._hashes(tokens[side], side)[rows, depths]
            hashes, firsts = np.unique(hashes, return_index=True)
            rows, depths = rows[firsts], depths[firsts]
            is_phrase = phrase_ends[side][rows, depths]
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


def _word_ends(
    beside: Beside, wording: str, morphology: Morphology
) -> tuple[dict[int, Array], dict[int, Array], str]:
    """On each side, the tokens that complete a word and those that complete a phrase; and a word to
    show the term's usual role."""
    middle = np.tile(to_symbols(wording), (len(beside[RIGHT].tokens), 1))
    lines = np.hstack([beside[LEFT].tokens[:, ::-1], middle, beside[RIGHT].tokens, middle[:, :1]])
    lines[:, -1] = END
    lines[lines == NUMBER] = ord("0")
    kept = np.flatnonzero((lines != END) | (np.arange(lines.shape[1]) == lines.shape[1] - 1))
    words = morphology.tokens(from_symbols(lines.ravel()[kept]).replace(chr(END), "。"))
    ends = np.fromiter(accumulate(word.index("\t") for word in words), np.int64)
    starts_word = np.zeros(lines.size, bool)
    starts_word[kept[ends[:-1]]] = starts_word[kept[0]] = True
    starts_word = starts_word.reshape(lines.shape) | (lines == END)
    starts_word[:, 1:] &= lines[:, :-1] & 0xFC00 != 0xD800
    after = WIDTH + middle.shape[1]

    last_words = np.flatnonzero(kept[ends[:-1] - 1] % lines.shape[1] == after - 1).tolist()
    roles = Counter(
        NOUN_FOLLOWER if read_token(words[at])[1] in NOMINAL else read_token(words[at + 1])[0]
        for at in last_words
    )
    nominal = 2 * roles[NOUN_FOLLOWER] >= roles.total()
    opens, closes = np.zeros((2, lines.size), bool)
    opens[kept[np.append(0, ends[:-1])]], closes[kept[ends - 1]] = np.array(
        list(map(_edges, words))
    ).T
    outwards: dict[int, tuple[slice, slice]] = {
        LEFT: np.s_[:, WIDTH - 1 : WIDTH - 1 - LONGEST_CONTEXT : -1],
        RIGHT: np.s_[:, after : after + LONGEST_CONTEXT],
    }
    is_bracket = np.isin(lines, _BRACKETS)
    phrase_ends = {
        side: edges.reshape(lines.shape)[outwards[side]]
        & ~np.logical_or.accumulate(is_bracket[outwards[side]], axis=1)
        for side, edges in ((LEFT, opens), (RIGHT, closes))
    }
    word_ends = {LEFT: starts_word[outwards[LEFT]], RIGHT: starts_word[:, 1:][outwards[RIGHT]]}
    return word_ends, phrase_ends, NOUN_FOLLOWER if nominal else roles.most_common(1)[0][0]


@lru_cache(maxsize=1 << 15)
def _edges(token: str) -> tuple[bool, bool]:
    """Whether a phrase can begin with a word, and end with it."""
    surface, pos1, _, _ = read_token(token)
    is_finished = pos1 in ("動詞", "形容詞", "助動詞") and surface.endswith(_FINISHES_A_PREDICATE)
    return pos1 in _BEGINS_A_PHRASE, pos1 in _ENDS_A_PHRASE or is_finished
