"""Themes: topics that read alike, whenever they ran. Every rise in fuel prices is one theme.

Spherical k-means over topics. Each centre starts as one weighty word, so no seed is random, and is
cut to its heaviest words, which keeps the products sparse and gives the theme its labels.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.articles import Articles, Words
from kazoe_server.topics.clustering.labels import shown_labels
from kazoe_server.topics.features.bags import IN_TITLE, LEAD, ZONE
from kazoe_server.topics.features.vectors import (
    best_matches,
    descending,
    document_counts,
    groups,
    joined,
    membership,
    only,
    ranks,
    row_of_entries,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import rarity
from kazoe_server.topics.shards import stored_entries

MOST_THEMES = 400
CENTRE_WORDS = 12
ITERATIONS = 3
FITTED_TOPICS = 30_000
"""The centres are fitted on an even sample of at most so many."""
LEAST_SIMILARITY = 0.1
LEAST_ARTICLES = 3
"""A word, topic or theme in fewer articles than this can show no pattern."""
_TOPICS_AT_ONCE = 5000
"""The vectors of all topics together would take gigabytes in a large archive."""
_DIGITS = np.frombuffer(b"0123456789", np.uint8)
_FLAGS = np.arange(256)
_EMPHASIS = 1 + 1.5 * (_FLAGS & ZONE >= LEAD) + (_FLAGS & IN_TITLE > 0)


class Themes(NamedTuple):
    of_article: Array
    """-1 for an article that fits none."""
    labels: list[list[str]]


class Openings(NamedTuple):
    """The nouns of some articles' titles and first sentences."""

    words: Words
    entries: csr_array
    """As in `Bags`."""


def openings(articles: Articles, rows: Array) -> Openings:
    """Of ascending rows, without the words that can show no pattern."""
    parts, columns, codes = {}, [], []
    for number, (first, end) in enumerate(pairwise(rows.searchsorted(articles.starts))):
        if first < end:
            shard = articles.shards[number]
            parts[number], used = _openings_in(shard, rows[first:end] - articles.starts[number])
            columns.append(used)
            codes.append(shard["codes"][used])
    sizes = list(map(len, columns))
    first_use, word = groups(joined(codes))
    numbers = np.split(word.astype(np.int32), np.cumsum(sizes)[:-1])
    blocks = [
        csr_array((part.data, number[part.indices], part.indptr), (part.shape[0], len(first_use)))
        for part, number in zip(parts.values(), numbers, strict=True)
    ]
    shard_of, column_of = np.repeat(list(parts), sizes), joined(columns)
    words = Words(articles.vocabularies, shard_of[first_use], column_of[first_use])
    return Openings(words, vstack(blocks, format="csr"))


def _openings_in(shard: Arrays, rows: Array) -> tuple[csr_array, Array]:
    """Their entries, and the shard's word for each column of those."""
    entries = stored_entries(shard)[rows]
    is_number = np.isin(shard["words"][shard["word_starts"][:-1]], _DIGITS)
    # A piece of a compound will do if it also stands alone somewhere.
    is_telling = (shard["aptness"] > 0) & ~is_number & (document_counts(entries) >= LEAST_ARTICLES)
    entries.data *= entries.data & (IN_TITLE | ZONE) > 0
    entries.eliminate_zeros()
    return entries[:, is_telling], np.flatnonzero(is_telling)


def find_themes(bags: Openings, topic: Array) -> Themes:
    """Of some articles, given with their topics."""
    _, topic = groups(topic)
    sizes = np.bincount(topic)
    members, rarities = membership(topic, len(sizes)), rarity(bags.entries)

    step = -(-len(sizes) // FITTED_TOPICS)
    sample = _topic_vectors(members[::step], bags.entries, rarities)
    weighted = with_values(sample, sample.data * np.sqrt(sizes[::step])[row_of_entries(sample)])
    centres = _seeds(bags.words, weighted, min(2 * math.isqrt(len(topic)), MOST_THEMES))
    for _ in range(ITERATIONS):
        theme = _nearest(sample, centres)
        sums = membership(theme, centres.shape[0], theme >= 0) @ weighted
        centres = unit_rows(only(sums, ranks(sums) < CENTRE_WORDS))
    labels = [_labels(bags.words, centres, theme) for theme in range(centres.shape[0])]
    batches = (members[at : at + _TOPICS_AT_ONCE] for at in range(0, len(sizes), _TOPICS_AT_ONCE))
    themes = (_nearest(_topic_vectors(each, bags.entries, rarities), centres) for each in batches)
    return Themes(joined(themes)[topic], labels)


def _topic_vectors(members: csr_array, entries: csr_array, rarities: Array) -> csr_array:
    """Of the topics that `members` has a row for. No other topic's articles are read."""
    own = entries[members.indices]
    articles = with_values(own, _EMPHASIS[own.data] * rarities[own.indices])
    return unit_rows(membership(row_of_entries(members), members.shape[0]) @ unit_rows(articles))


def _seeds(words: Words, topics: csr_array, wanted: int) -> csr_array:
    mass = np.bincount(topics.indices, topics.data**2, len(words))
    seeds: dict[str, int] = {}
    for word in np.argsort(-mass, kind="stable")[: 3 * wanted].tolist():
        text = words[word]
        if len(seeds) < wanted and not any(seed in text for seed in seeds):
            seeds[text] = word
    return csr_array(membership(np.array(list(seeds.values()), int), len(words)).T)


def _nearest(topics: csr_array, centres: csr_array) -> Array:
    theme, similarity = best_matches(topics, centres)
    return np.where(similarity >= LEAST_SIMILARITY, theme, -1)


def _labels(words: Words, centres: csr_array, theme: int) -> list[str]:
    entries = slice(*centres.indptr[theme : theme + 2])
    heaviest = centres.indices[entries][descending(centres.data[entries])]
    return shown_labels(words[word] for word in heaviest)
