"""Where words and phrases end on either side of a term's hits, by one call of the tagger."""

from collections import Counter
from functools import lru_cache
from itertools import accumulate

import numpy as np

from kazoe_server.search.index.contexts import END, LEFT, NUMBER
from kazoe_server.search.synonyms.words import NOUN_FOLLOWER
from kazoe_server.search.usage.boundaries import NOMINAL
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, read_token
from kazoe_server.text.symbols import from_symbols, to_symbols

_BEGINS_A_PHRASE = ("名詞", "代名詞", "接頭辞", "形状詞", "連体詞", "動詞", "形容詞", "副詞")
_ENDS_A_PHRASE = ("名詞", "代名詞", "接尾辞", "助詞")
_FINISHES_A_PREDICATE = tuple("うくぐすつぬぶむるいただ")
_BRACKETS = to_symbols('「」『』()【】〈〉《》[]“”"')


class TaggedHits:
    """A line for each hit: its left context, the term, its right context and a full stop.

    The contexts come, and the results go, as `Contexts.tokens` has them: the nearest token first.
    """

    def __init__(self, left: Array, term: str, right: Array, morphology: Morphology) -> None:
        middle = np.tile(to_symbols(term), (len(left), 1))
        stops = np.full((len(left), 1), ord("。"), np.uint16)
        self._lines = np.hstack([left[:, ::-1], middle, right, stops])
        self._lines[self._lines == NUMBER] = ord("0")
        self._term_start, self._term_end = left.shape[1], left.shape[1] + middle.shape[1]

        cells = np.flatnonzero(self._lines != END)
        self._words = morphology.tokens(from_symbols(self._lines.ravel()[cells]))
        ends = np.fromiter(accumulate(word.index("\t") for word in self._words), np.int64)
        self._first_cells, self._last_cells = cells[np.append(0, ends[:-1])], cells[ends - 1]
        self._can_begin, self._can_end = np.array(list(map(_phrase_edges, self._words))).T

    def word_ends(self, side: int) -> Array:
        """For each token of a side, whether it is the outermost of a word."""
        cells = self._first_cells if side == LEFT else self._last_cells
        # The tagger saw each half of a surrogate pair as a word.
        is_half = self._lines & 0xFC00 == 0xD800
        is_inner_half = np.roll(is_half, 1, axis=1) if side == LEFT else is_half
        return self._outwards(self._marked(cells) & ~is_inner_half, side)

    def phrase_ends(self, side: int) -> Array:
        """For each token of a side, whether the context up to it reads well and has no bracket."""
        if side == LEFT:
            cells = self._first_cells[self._can_begin]
        else:
            cells = self._last_cells[self._can_end]
        is_bracket = self._outwards(np.isin(self._lines, _BRACKETS), side)
        is_past_a_bracket = np.logical_or.accumulate(is_bracket, axis=1)
        return np.asarray(self._outwards(self._marked(cells), side) & ~is_past_a_bracket)

    def usual_follower(self) -> str:
        """A word before which the tagger reads the term as it mostly does in the hits."""
        ends_the_term = self._last_cells % self._lines.shape[1] == self._term_end - 1
        followers: Counter[str] = Counter()
        for at in np.flatnonzero(ends_the_term).tolist():
            is_noun = read_token(self._words[at])[1] in NOMINAL
            followers[NOUN_FOLLOWER if is_noun else read_token(self._words[at + 1])[0]] += 1
        is_mostly_a_noun = 2 * followers[NOUN_FOLLOWER] >= followers.total()
        return NOUN_FOLLOWER if is_mostly_a_noun else followers.most_common(1)[0][0]

    def _marked(self, cells: Array) -> Array:
        marks = np.zeros(self._lines.shape, bool)
        marks.ravel()[cells] = True
        return marks

    def _outwards(self, table: Array, side: int) -> Array:
        if side == LEFT:
            return table[:, self._term_start - 1 :: -1]
        return table[:, self._term_end : -1]


@lru_cache(maxsize=1 << 15)
def _phrase_edges(token: str) -> tuple[bool, bool]:
    """Whether a phrase can begin with a word, and end with it."""
    surface, pos1, _, _ = read_token(token)
    is_finished = pos1 in ("動詞", "形容詞", "助動詞") and surface.endswith(_FINISHES_A_PREDICATE)
    return pos1 in _BEGINS_A_PHRASE, pos1 in _ENDS_A_PHRASE or is_finished
