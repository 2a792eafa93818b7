"""Themes: topics that read alike, whenever they ran. Every rise in fuel prices is one theme.

Spherical k-means over topics. Each centre starts as one weighty word, so no seed is random, and is
cut to its heaviest words, which keeps the products sparse and gives the theme its labels.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.catalog import Articles
from kazoe_server.topics.clustering.labels import shown_labels
from kazoe_server.topics.features.bags import IN_TITLE, LEAD, WHOLE, ZONE, Bags, join_bags
from kazoe_server.topics.features.vectors import (
    best_of,
    document_counts,
    membership,
    only,
    ranks,
    row_of_entries,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import rarity
from kazoe_server.topics.shards import read_shard

MOST_THEMES = 400
CENTRE_WORDS = 12
ITERATIONS = 3
FITTED_TOPICS = 60_000
"""The centres are fitted on an even sample of at most so many."""
LEAST_SIMILARITY = 0.1
LEAST_ARTICLES = 3
"""A word, topic or theme in fewer articles than this can show no pattern."""
_LEADING = IN_TITLE | ZONE


class Themes(NamedTuple):
    of_article: Array
    """-1 for an article that fits none."""
    labels: list[list[str]]


def leading_words(snapshot: Snapshot) -> Bags:
    """For each row of the catalog, the nouns of its title and lead that recur in the corpus."""
    parts = []
    for arrays in snapshot.cached(Articles.load).shards:
        words, kinds, entries = read_shard(arrays).bags
        wordy = np.array([len(word) > 1 and not word[0].isdigit() for word in words], bool)
        # A piece of a compound will do if it also stands alone somewhere.
        wordy &= np.bincount(entries.indices, entries.data & WHOLE, len(words)) > 0
        wordy &= document_counts(entries) >= LEAST_ARTICLES
        leading = only(entries, wordy[entries.indices] & (entries.data & _LEADING > 0))
        parts.append(Bags(words, kinds, leading.astype(np.uint8)).take(np.arange(entries.shape[0])))
    return join_bags(parts)


def find_themes(bags: Bags, topic: Array) -> Themes:
    """Of some articles, given with their topics."""
    entries = bags.entries
    _, topic, sizes = np.unique(topic, return_inverse=True, return_counts=True)
    flags = np.arange(256)
    emphasis = 1 + 1.5 * (flags & ZONE >= LEAD) + (flags & IN_TITLE > 0)
    articles = with_values(entries, emphasis[entries.data] * rarity(entries)[entries.indices])
    topics = unit_rows(membership(topic, len(sizes)) @ unit_rows(articles))

    step = -(-len(sizes) // FITTED_TOPICS)
    sample = topics[::step]
    weighted = with_values(sample, sample.data * np.sqrt(sizes[::step])[row_of_entries(sample)])
    centres = _seeds(bags.words, weighted, min(2 * math.isqrt(len(topic)), MOST_THEMES))
    for _ in range(ITERATIONS):
        theme = _nearest(sample, centres)
        sums = membership(theme, centres.shape[0], theme >= 0) @ weighted
        centres = unit_rows(only(sums, ranks(sums) < CENTRE_WORDS))
    starts = range(0, len(sizes), FITTED_TOPICS)
    theme = np.concatenate([_nearest(topics[at : at + FITTED_TOPICS], centres) for at in starts])
    return Themes(
        theme[topic], [_labels(bags.words, centres[[n]]) for n in range(centres.shape[0])]
    )


def _seeds(words: list[str], topics: csr_array, wanted: int) -> csr_array:
    mass = np.bincount(topics.indices, topics.data**2, len(words))
    seeds: dict[str, int] = {}
    for word in np.argsort(-mass, kind="stable")[: 3 * wanted].tolist():
        if len(seeds) < wanted and not any(seed in words[word] for seed in seeds):
            seeds[words[word]] = word
    return csr_array(membership(np.array(list(seeds.values()), int), len(words)).T)


def _nearest(topics: csr_array, centres: csr_array) -> Array:
    similarity = topics @ csr_array(centres.T)
    similarity = only(similarity, similarity.data >= LEAST_SIMILARITY)
    rows = row_of_entries(similarity)
    best = best_of(rows, similarity.data)
    theme = np.full(topics.shape[0], -1)
    theme[rows[best]] = similarity.indices[best]
    return theme


def _labels(words: list[str], centre: csr_array) -> list[str]:
    heaviest = centre.indices[np.argsort(-centre.data, kind="stable")]
    return shown_labels(words[word] for word in heaviest)
