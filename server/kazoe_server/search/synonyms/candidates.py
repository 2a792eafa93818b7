"""Terms worth comparing with a term: from its contexts, from its articles and from its spelling."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from kazoe_query.syntax import Text
from kazoe_server.search.index.contexts import LEFT, RIGHT, prefix_hashes, read_contexts
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.synonyms.contexts import SIDES, TermContexts
from kazoe_server.search.synonyms.strings import locate
from kazoe_server.search.synonyms.words import (
    HIRAGANA,
    KANJI,
    KATAKANA,
    OTHER,
    SCRIPTS,
    Entry,
    is_part,
)
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import spellings
from kazoe_server.text.symbols import FIELD_END, to_symbols

FROM_CONTEXTS, FROM_ARTICLES, FROM_SPELLING = 180, 80, 50
TRIED_A_CANDIDATE = 3
FOLLOWED_CONTEXTS, FOLLOWED_RANGES, HITS_A_CONTEXT = 300, 8, 64
NEIGHBOURHOODS, NEIGHBOURHOOD = 100, 150
HITS_OF_PARTS = 2000
LONGEST_TERM, LONGEST_JAPANESE, MOST_HIRAGANA = 14, 5, 3
"""Longer terms are runs of katakana or of Latin letters, unless the term itself is longer."""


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
    term: Entry,
    contexts: TermContexts,
    look_up: Callable[[str], Entry],
) -> list[Entry]:
    found = {spelling: look_up(spelling) for spelling in (*term.spellings(), *spellings(term.text))}
    for strings, count in (
        (_in_same_contexts(index, scope, term, contexts), FROM_CONTEXTS),
        (_in_same_articles(index, term, contexts.edges[LEFT]), FROM_ARTICLES),
        (_spelled_alike(index, scope, term), FROM_SPELLING),
    ):
        tried = islice(strings, count * TRIED_A_CANDIDATE)
        entries = (look_up(string) for string in tried if not is_part(string, term.text))
        fitting = (entry for entry in entries if entry.could_replace(term))
        found |= {entry.text: entry for entry in islice(fitting, count)}
    return [entry for entry in found.values() if entry.text != term.text]


def _in_same_contexts(
    index: Index, scope: Scope, term: Entry, contexts: TermContexts
) -> Iterator[str]:
    """The paper's method: look each context up, and read what stands in the term's place."""
    # A short context that the term has only once still has other hits; a long one seldom does.
    followed = np.lexsort((contexts.lengths, -contexts.counts))[:FOLLOWED_CONTEXTS]
    phrases = dict(zip(followed.tolist(), map(contexts.phrase, followed), strict=True))
    plain = {n: p[0].text for n, p in phrases.items() if len(p) == 1 and isinstance(p[0], Text)}
    places, counts = locate(index, list(plain.values()), scope, HITS_A_CONTEXT)
    frequencies = np.ones(len(contexts.counts))
    frequencies[list(plain)] = counts
    found = [(np.array(list(plain), np.int64)[places.owners], places.starts, places.ends)]
    for context in [context for context in phrases if context not in plain][:FOLLOWED_RANGES]:
        hits, every = index.sample(phrases[context], scope, HITS_A_CONTEXT)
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
    information = np.log(contexts.counts / contexts.hits * index.characters / frequencies).clip(0.1)
    shares = contexts.counts / frequencies.clip(max=HITS_A_CONTEXT)
    return strings.ranked(which, information[owner] * (shares[owner] * times) ** 0.25)


def _in_same_articles(index: Index, term: Entry, starts: Array) -> Iterator[str]:
    """Writers vary their words, so a synonym often stands a few sentences away."""
    starts = starts[:: len(starts) // NEIGHBOURHOODS + 1]
    offsets = np.arange(-NEIGHBOURHOOD, NEIGHBOURHOOD + LONGEST_TERM + 1, dtype=np.int32)
    windows = index.symbols_at(starts, offsets)
    fields = np.cumsum(windows == FIELD_END, axis=1)
    windows[fields != fields[:, NEIGHBOURHOOD, None]] = FIELD_END
    scripts = SCRIPTS[windows[:, : 2 * NEIGHBOURHOOD]]
    rows, columns = np.nonzero((scripts[:, 1:] >= KANJI) & (scripts[:, 1:] != scripts[:, :-1]))
    texts = sliding_window_view(windows, LONGEST_TERM + 1, axis=1)[rows, columns + 1]
    strings = _strings(texts, np.full(len(texts), RIGHT), term)
    which, _ = strings.once_each(index.articles_at(starts)[rows])
    return strings.ranked(which, np.where(strings.lengths[which] > 1, 1.0, 0.3))


def _spelled_alike(index: Index, scope: Scope, term: Entry) -> Iterator[str]:
    """Words with one of the term's kanji, or else with its first or last letters."""
    parts = sorted(term.kanji)[:LONGEST_JAPANESE] or [term.text[:2], term.text[-3:]]
    places, _ = locate(index, parts, scope, HITS_OF_PARTS // len(parts))
    before = read_contexts(index, places.starts, LEFT, 1 if term.kanji else LONGEST_TERM).tokens
    script = SCRIPTS[to_symbols(parts[0])[0]]
    alike = (SCRIPTS[before] == script) & (script != OTHER)
    run = np.logical_and.accumulate(alike, axis=1).sum(axis=1)
    starts = np.append(places.starts - run, places.starts[run > 0] if term.kanji else run[:0])
    texts = read_contexts(index, starts, RIGHT, LONGEST_TERM + 1).tokens
    strings = _strings(texts, np.full(len(texts), RIGHT), term)
    return strings.ranked(np.arange(len(strings.rows)), np.ones(len(strings.rows)))


def _strings(texts: Array, sides: Array, term: Entry) -> Strings:
    """Of letters only, cutting no run of katakana or Latin, and not much longer than the term."""
    own = SCRIPTS[to_symbols(term.text)]
    longest = max(LONGEST_JAPANESE, len(own) + 2 if term.kanji or HIRAGANA in own else 0)
    most_hiragana = MOST_HIRAGANA + np.count_nonzero(own == HIRAGANA)
    scripts = SCRIPTS[texts.T]
    valid = np.empty((LONGEST_TERM, len(texts)), bool)
    letters, one_run, hiragana = (
        scripts[0] != OTHER,
        scripts[0] >= KATAKANA,
        np.zeros(len(texts), np.uint8),
    )
    for depth, (script, following) in enumerate(pairwise(scripts)):
        hiragana += script == HIRAGANA
        one_run &= script == scripts[0]
        letters &= (script != OTHER) & (hiragana <= most_hiragana) & (one_run | (depth < longest))
        valid[depth] = letters & ((script < KATAKANA) | (script != following))
    if own[0] != HIRAGANA:
        valid &= np.where(sides == RIGHT, scripts[0], scripts[:-1]) != HIRAGANA
    columns = []
    for side in SIDES:
        read = np.flatnonzero((sides == side) & valid.any(axis=0))
        depths, rows = np.nonzero(valid[:, read])
        columns.append((read[rows], depths + 1, prefix_hashes(texts[read], side)[rows, depths]))
    return Strings(texts, sides, *map(np.concatenate, zip(*columns, strict=True)))
