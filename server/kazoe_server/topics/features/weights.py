"""How much a word says about which story an article tells: TF-IDF, and what news adds to it.

The exponents and factors were fitted so that the cosine of two articles best predicts whether they
are of one story.
"""

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.bags import COUNT, IN_TITLE, LEAD, LEAD_STEP, NAME, Bags
from kazoe_server.topics.features.vectors import document_counts, unit_rows, with_values

UNSEEN_ARTICLES = 30
"""Counted as holding no known word, or a handful of articles on one story would share nothing."""


def weigh(bags: Bags, serial: Array) -> csr_array:
    """Rows of length one, with the entries of `bags` in their order."""
    entries, flags = bags.entries, np.arange(256)
    in_title, lead, name = flags & IN_TITLE > 0, (flags & LEAD) / LEAD_STEP, flags & NAME > 0
    in_article = ((flags & COUNT) + in_title) ** 0.45 * 1.3**in_title * 1.4**lead * 1.15**name
    titles = np.bincount(entries.indices, in_title[entries.data], entries.shape[1])
    title_share = (titles + 0.3) / (document_counts(entries) + 3)
    in_corpus = rarity(entries) * burstiness(entries) ** 0.5 * title_share**0.2 * 1.8**serial
    return unit_rows(with_values(entries, in_article[entries.data] * in_corpus[entries.indices]))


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
