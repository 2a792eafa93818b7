"""Labels (section 3.2): the words that gained most likelihood, by the paper's keyword weight.

gfp is taken over a cluster's own articles. The paper admits a word whose ΔL passes a threshold;
here ΔL multiplies the weight instead, so that a small cluster, or an article that never moved,
still has labels. Only a whole compound counts, never a piece of one.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.corpus.arrays import Array
from kazoe_server.topics.bags import COUNT, IN_TITLE, WHOLE, Bags
from kazoe_server.topics.vectors import (
    document_counts,
    membership,
    only,
    ranks,
    rarity,
    row_of_entries,
    with_values,
)

STORED = 8
SHOWN = 6
COMMON_SHARE = 0.05
"""The paper's α: a word in more of the articles than this is marked down."""
TITLE_COUNT = 3
"""How many mentions in the body one in the title is worth."""


def choose_labels(bags: Bags, classes: Array, word_gains: csr_array) -> Array:
    """A row of words for each class, best first, filled up with `len(bags.words)`."""
    entries, total = bags.entries, len(classes)
    article = row_of_entries(entries)
    tf = (entries.data & COUNT) + TITLE_COUNT * (entries.data & IN_TITLE > 0)
    tfp = with_values(entries, tf / np.bincount(article, tf, total)[article])
    length = np.fromiter(map(len, bags.words), int)
    readable = (entries.data & WHOLE > 0) & (length[entries.indices] > 1)
    gfp = membership(classes, total, np.ones(total, bool)) @ only(tfp, readable)

    share = document_counts(entries) / (total + 1)
    damping = np.where(share > COMMON_SHARE, 1 - share, 1) * rarity(entries)
    keyword = with_values(gfp, gfp.data * damping[gfp.indices])
    weight = keyword + keyword.multiply(word_gains)
    weight.sort_indices()

    place = ranks(weight)
    top = place < STORED
    labels = np.full((total, STORED), len(bags.words))
    labels[row_of_entries(weight)[top], place[top]] = weight.indices[top]
    return np.asarray(labels[classes == np.arange(total)])


def shown_labels(clusters: Iterable[tuple[list[str], int]]) -> list[str]:
    """The labels of one or more clusters, from the words and the size of each.

    Of ライブドア and ライブドア株, only the better one is shown.
    """
    weights: Counter[str] = Counter()
    for words, size in clusters:
        for place, word in enumerate(words):
            weights[word] += size * 840 // (place + 2)
    shown: dict[str, str] = {}
    for word, _ in weights.most_common():
        plain = word.lower()
        if not any(plain in other or other in plain for other in shown):
            shown[plain] = word
            if len(shown) == SHOWN:
                break
    return list(shown.values())
