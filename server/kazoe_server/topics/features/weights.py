"""What is known of each word of some articles, and the plain weights that find neighbours."""

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.background import BACKGROUND_TRAITS, Background
from kazoe_server.topics.features.bags import COUNT, IN_TITLE, LEAD, SUBJECT, ZONE, Bags
from kazoe_server.topics.features.events import names_an_event
from kazoe_server.topics.features.nouns import NounKind
from kazoe_server.topics.features.vectors import document_counts, unit_rows, with_values

UNSEEN_ARTICLES = 30
"""Counted as holding no known word, or a handful of articles on one story would share nothing."""

WORD_TRAITS = (
    *(f"background_{trait}" for trait in BACKGROUND_TRAITS),
    "rarity",  # among the articles at hand
    "burstiness",
    "title_share",  # of its articles, those that have it in the title
    "in_one_article",
    "length",
    "one_character",
    "event",
    *(kind.name.lower() for kind in NounKind if kind != NounKind.COMMON),
)
"""The quantities are logarithms, so a weighted sum of traits is the logarithm of a weight."""

# These are set, not fitted: they only choose which articles are compared, and by which words.
_PLAIN_EXPONENTS = {
    "background_rarity": 0.8,
    "rarity": 0.8,
    "burstiness": 0.6,
    "title_share": 0.2,
    "one_character": -0.4,
    **dict.fromkeys(("event", "quantity", "foreign", "place", "name", "person", "serial"), 0.4),
}


def word_traits(bags: Bags, background: Background) -> Array:
    """A row for each word, and a column for each of `WORD_TRAITS`."""
    entries, counts = bags.entries, document_counts(bags.entries)
    titles = np.bincount(entries.indices, entries.data & IN_TITLE > 0, len(counts))
    length = np.fromiter(map(len, bags.words), int, len(counts))
    columns = [
        *background.traits(bags.words).T,
        np.log(rarity(entries)),
        np.log(burstiness(entries)),
        np.log((titles + 0.3) / (counts + 3)),
        counts == 1,
        np.log(length),
        length == 1,
        np.fromiter(map(names_an_event, bags.words), bool, len(counts)),
        *(bags.kinds == kind for kind in NounKind if kind != NounKind.COMMON),
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def plain_weights(entries: csr_array, traits: Array) -> csr_array:
    """TF-IDF that favours the title, the lead, names and bursts, in rows of length one."""
    flags = np.arange(256)
    in_title, zone = flags & IN_TITLE > 0, flags & ZONE
    of_entry = np.sqrt((flags & COUNT) + in_title) * 1.5**in_title
    of_entry *= np.select([zone >= SUBJECT, zone == LEAD], [2.5, 1.8], 1)
    exponents = np.array([_PLAIN_EXPONENTS.get(trait, 0) for trait in WORD_TRAITS], np.float32)
    of_word = np.exp(traits @ exponents)
    weights = of_entry.astype(np.float32)[entries.data] * of_word[entries.indices]
    return unit_rows(with_values(entries, weights))


def rarity(matrix: csr_array) -> Array:
    """Each word's inverse document frequency."""
    return np.asarray(np.log((matrix.shape[0] + UNSEEN_ARTICLES) / (document_counts(matrix) + 0.5)))


def burstiness(matrix: csr_array) -> Array:
    """1 for a word that is spread over the rows as by chance, and up to 5 if it comes in spells.

    A story's words come in spells, and a genre's do not. Gaps are counted in articles, not days.
    """
    postings, counts = matrix.tocsc(), document_counts(matrix)
    word = np.repeat(np.arange(len(counts)), counts)
    again = np.flatnonzero(word[1:] == word[:-1])
    gaps, word = np.diff(postings.indices)[again], word[again]
    closeness = np.log(matrix.shape[0] / counts[word] / gaps) - np.euler_gamma
    spells = np.clip(np.bincount(word, closeness, len(counts)) / (counts + 2), 0, 4)
    return np.where(counts == 1, 2.3, 1 + spells)
