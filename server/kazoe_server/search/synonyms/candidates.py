"""Terms worth comparing with a term: by spelling, the thesaurus, vectors and contexts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import compress, islice, pairwise
from typing import NamedTuple

import numpy as np

from kazoe_query.syntax import Text
from kazoe_server.search.index.contexts import LEFT, RIGHT, prefix_hashes, read_contexts
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.synonyms.contexts import SIDES, TermContexts
from kazoe_server.search.synonyms.strings import locate
from kazoe_server.search.synonyms.words import (
    HIRAGANA,
    KATAKANA,
    OTHER,
    SCRIPTS,
    Analysis,
    is_part,
)
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import spellings
from kazoe_server.text.symbols import to_symbols

CANDIDATES, KNOWN_CANDIDATES = 40, 32
"""In all, and at most from spelling, the thesaurus and the vectors. Contexts give the rest."""
TRIES_PER_CANDIDATE, CONTEXTS_PER_CANDIDATE = 3, 3
HITS_PER_CONTEXT = 40
FOLLOWED_RANGES = 2
"""Few contexts with a range are looked up, since each takes a search of its own."""
LONGEST_TERM, LONGEST_JAPANESE, MOST_HIRAGANA = 14, 5, 3
"""Longer terms are runs of katakana or of Latin letters, unless the term itself is longer."""
_LOOKED_UP_AT_ONCE = 20


class Strings(NamedTuple):
    """Every start of some rows of tokens that may be a term."""

    texts: Array
    """The rows, each with an entry of `sides` for the way in which it was read."""
    sides: Array
    rows: Array
    lengths: Array
    hashes: Array

    def ranked(self, which: Array, votes: Array) -> Iterator[str]:
        """The distinct strings among some, by their total of votes."""
        distinct, numbers = np.unique(self.hashes[which], return_inverse=True)
        examples = np.empty(len(distinct), np.int64)
        examples[numbers] = which
        best = examples[np.argsort(-np.bincount(numbers, votes), kind="stable")]
        for at in map(int, best):
            row = self.rows[at]
            yield (
                self.texts[row, : self.lengths[at]][:: self.sides[row]]
                .tobytes()
                .decode("utf-16-le")
            )

    def once_each(self, groups: Array) -> tuple[Array, Array]:
        """One of each string in each group of rows, and how many times it is there."""
        keys = self.hashes + groups[self.rows].astype(np.uint64)
        order = keys.argsort()
        firsts = np.flatnonzero(np.diff(keys[order], prepend=~keys[order[:1]]))
        return order[firsts], np.diff(firsts, append=len(order))


def candidates(
    index: Index,
    scope: Scope,
    known: list[str],
    term: Analysis,
    contexts: TermContexts,
    look_up: Callable[[str], Analysis],
) -> list[Analysis]:
    """`known` are the words that the thesaurus and the vectors suggest, the likeliest first."""
    found = {spelling: look_up(spelling) for spelling in (*term.spellings(), *spellings(term.text))}

    def add(strings: Iterable[str], most: int) -> None:
        room = max(most - len(found), 0)
        tried = islice((each for each in strings if each not in found), room * TRIES_PER_CANDIDATE)
        entries = (look_up(string) for string in tried if not is_part(string, term.text))
        fitting = (entry for entry in entries if entry.could_replace(term))
        found.update((entry.text, entry) for entry in islice(fitting, room))

    add(_in_corpus(index, scope, known), KNOWN_CANDIDATES)
    followed = (CANDIDATES - len(found)) * CONTEXTS_PER_CANDIDATE
    add(_in_same_contexts(index, scope, term, contexts, followed), CANDIDATES)
    return [entry for entry in found.values() if entry.text != term.text]


def _in_corpus(index: Index, scope: Scope, known: list[str]) -> Iterator[str]:
    for first in range(0, len(known), _LOOKED_UP_AT_ONCE):
        words = known[first : first + _LOOKED_UP_AT_ONCE]
        yield from compress(words, locate(index, words, scope, 1)[1].tolist())


def _in_same_contexts(
    index: Index, scope: Scope, term: Analysis, contexts: TermContexts, most: int
) -> Iterator[str]:
    """The paper's method: look each context up, and read what stands in the term's place."""
    # A short context that the term has only once still has other hits; a long one seldom does.
    followed = np.lexsort((contexts.lengths, -contexts.counts))[:most]
    phrases = dict(zip(followed.tolist(), map(contexts.phrase, followed), strict=True))
    plain = {n: p[0].text for n, p in phrases.items() if len(p) == 1 and isinstance(p[0], Text)}
    places, counts = locate(index, list(plain.values()), scope, HITS_PER_CONTEXT)
    frequencies = np.ones(len(contexts.counts))
    frequencies[list(plain)] = counts
    found = [(np.array(list(plain), np.int64)[places.owners], places.starts, places.ends)]
    for context in [context for context in phrases if context not in plain][:FOLLOWED_RANGES]:
        hits, every = index.sample(phrases[context], scope, HITS_PER_CONTEXT)
        frequencies[context] = len(hits.spans) * every
        found.append((np.full(len(hits.spans), context), hits.starts, hits.ends))
    owners, starts, ends = map(np.concatenate, zip(*found, strict=True))

    sides = -contexts.sides[owners]
    texts = np.empty((len(owners), LONGEST_TERM + 1), np.uint16)
    for side, edges in ((LEFT, starts), (RIGHT, ends)):
        rows = np.flatnonzero(sides == side)
        texts[rows] = read_contexts(index, edges[rows], side, LONGEST_TERM + 1).tokens
    strings = _strings(texts, sides, term)
    which, times = strings.once_each(owners)
    owner, frequencies = owners[strings.rows[which]], frequencies.clip(1)
    # A context votes for a string by its pointwise mutual information with the term.
    information = np.log(contexts.counts / contexts.hits * index.characters / frequencies).clip(0.1)
    shares = contexts.counts / frequencies.clip(max=HITS_PER_CONTEXT)
    return strings.ranked(which, information[owner] * (shares[owner] * times) ** 0.25)


def _strings(texts: Array, sides: Array, term: Analysis) -> Strings:
    """Of letters only, cutting no run of katakana or Latin, and not much longer than the term."""
    own = SCRIPTS[to_symbols(term.text)]
    longest = max(LONGEST_JAPANESE, len(own) + 2 if term.kanji or HIRAGANA in own else 0)
    most_hiragana = MOST_HIRAGANA + np.count_nonzero(own == HIRAGANA)
    scripts = SCRIPTS[texts.T]
    valid = np.empty((LONGEST_TERM, len(texts)), bool)  # by length and row
    letters, one_run = scripts[0] != OTHER, scripts[0] >= KATAKANA
    hiragana = np.zeros(len(texts), np.uint8)
    for depth, (script, following) in enumerate(pairwise(scripts)):
        hiragana += script == HIRAGANA
        one_run &= script == scripts[0]
        letters &= (script != OTHER) & (hiragana <= most_hiragana) & (one_run | (depth < longest))
        valid[depth] = letters & ((script < KATAKANA) | (script != following))
    if own[0] != HIRAGANA:  # then a candidate does not begin with it either
        valid &= np.where(sides == RIGHT, scripts[0], scripts[:-1]) != HIRAGANA
    columns = []
    for side in SIDES:
        read = np.flatnonzero((sides == side) & valid.any(axis=0))
        depths, rows = np.nonzero(valid[:, read])
        columns.append((read[rows], depths + 1, prefix_hashes(texts[read], side)[rows, depths]))
    return Strings(texts, sides, *map(np.concatenate, zip(*columns, strict=True)))
