"""Whether two terms are used of the same subjects: the likeness of the words around their hits.

Contexts show that 倒産 and 出産 are both nouns that take する. This shows that one stands among
負債 and 企業, and the other among 妊娠 and 女性. Pairs of letters of one script stand for words.
"""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.contexts import row_at
from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.words import KANJI, SCRIPTS
from kazoe_server.store.arrays import Array

REACH = 24
"""Symbols on each side of a hit."""
_BUCKETS = 8191
_READ_AHEAD = 8


def subject_cosines(index: Index, starts: Array, ends: Array, sizes: Array) -> Array:
    """Between the first group of hits and each of the others. `sizes` has each group's hits."""
    buckets, counts = np.empty((2, len(starts) * 2 * REACH), np.uint16)
    cuts = np.append(0, sizes.cumsum())
    return _cosines(index.table, starts, ends, cuts, SCRIPTS, buckets, counts)[1:]


@c.subroutine
def _count_pairs(
    table: Array, starts: Array, ends: Array, scripts: Array, times: Array, seen: Array
) -> int:
    """Add the pairs around some hits to `times`, and list their buckets in `seen`; how many."""
    distinct = 0
    for hit in range(len(starts)):
        coming = starts[min(hit + _READ_AHEAD, len(starts) - 1)]
        row = row_at(table, coming)
        c.prefetch(row[c.TEXT] + 2 * (coming - row[c.FIRST_POSITION] - REACH))
        c.prefetch(row[c.TEXT] + 2 * (coming - row[c.FIRST_POSITION] + REACH // 2))

        row = row_at(table, starts[hit])
        text, base = c.u16(row[c.TEXT]), row[c.FIRST_POSITION]
        for at, step in ((starts[hit] - base - 1, -1), (ends[hit] - base, 1)):
            for _ in range(REACH):
                if not text[at]:
                    break
                near, far = c.word(text[at]), c.word(text[at + step])
                if scripts[near] >= KANJI and scripts[near] == scripts[far]:
                    bucket = near * far % _BUCKETS
                    seen[distinct] = bucket
                    distinct += times[bucket] == 0
                    times[bucket] += 1
                at += step
    return distinct


@c.kernel
def _cosines(
    table: Array,
    starts: Array,
    ends: Array,
    cuts: Array,
    scripts: Array,
    buckets: Array,
    counts: Array,
) -> Array:
    """Of TF-IDF vectors with the root of each count, where a group is a document."""
    groups = len(cuts) - 1
    times, having = np.zeros(_BUCKETS, np.int64), np.zeros(_BUCKETS, np.int64)
    firsts = np.zeros(groups + 1, np.int64)
    for group in range(groups):
        hits, first = slice(cuts[group], cuts[group + 1]), firsts[group]
        distinct = _count_pairs(table, starts[hits], ends[hits], scripts, times, buckets[first:])
        firsts[group + 1] = first + distinct
        for entry in range(first, first + distinct):
            counts[entry], times[buckets[entry]] = times[buckets[entry]], 0
            having[buckets[entry]] += 1

    weights, own = np.empty(_BUCKETS), np.zeros(_BUCKETS)
    for bucket in range(_BUCKETS):
        weights[bucket] = np.log((groups + 1) / (having[bucket] + 1)) ** 2
    cosines, own_square = np.zeros(groups), 0.0
    for group in range(groups):
        product = square = 0.0
        for entry in range(firsts[group], firsts[group + 1]):
            bucket, count = buckets[entry], float(counts[entry])
            if group == 0:
                own[bucket] = count
            product += np.sqrt(count * own[bucket]) * weights[bucket]
            square += count * weights[bucket]
        own_square = own_square if group else square
        cosines[group] = product / (np.sqrt(square * own_square) + 1e-9)
    return cosines
