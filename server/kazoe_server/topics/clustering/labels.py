"""Labels (section 3.2): the words that gained most likelihood, by the paper's keyword weight.

gfp is taken over a cluster's own articles. The paper admits a word whose ΔL passes a threshold;
here ΔL multiplies the weight instead, so that a small cluster, or an article that never moved,
still has labels. Only a whole compound counts, never a piece of one.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.bags import COUNT, IN_TITLE, NAME, WHOLE, Bags
from kazoe_server.topics.features.editions import SERIAL
from kazoe_server.topics.features.nouns import begins_with_kanji
from kazoe_server.topics.features.vectors import (
    document_counts,
    membership,
    only,
    ranks,
    row_of_entries,
    with_values,
)
from kazoe_server.topics.features.weights import burstiness, rarity

STORED = 8
SHOWN = 6
COMMON_SHARE = 0.05
"""The paper's α: a word in more of the articles than this is marked down."""
GAIN_SCALE = 2
"""The ΔL that doubles a word's weight."""
TITLE_COUNT = 3
"""How many mentions in the body one in the title is worth."""


def choose_labels(bags: Bags, classes: Array, word_gains: csr_array) -> Array:
    """A row of words for each class, best first, filled up with `len(bags.words)`."""
    entries, total = bags.entries, len(classes)
    article = row_of_entries(entries)
    tf = (entries.data & COUNT) + TITLE_COUNT * (entries.data & IN_TITLE > 0)
    tfp = with_values(entries, tf / np.bincount(article, tf, total)[article])
    gfp = membership(classes, total) @ only(tfp, entries.data & WHOLE > 0)

    share = document_counts(entries) / (total + 1)
    damping = np.where(share > COMMON_SHARE, 1 - share, 1) * _aptness(bags)
    keyword = with_values(gfp, gfp.data * damping[gfp.indices])
    weight = keyword + keyword.multiply(word_gains) / GAIN_SCALE
    weight.eliminate_zeros()
    weight.sort_indices()

    place = ranks(weight)
    top = place < STORED
    labels = np.full((total, STORED), len(bags.words))
    labels[row_of_entries(weight)[top], place[top]] = weight.indices[top]
    return np.asarray(labels[classes == np.arange(total)])


def _aptness(bags: Bags) -> Array:
    """How well each word reads as a label: names and compounds do, stock words do not."""
    entries, counts = bags.entries, document_counts(bags.entries)

    def share(flag: int) -> Array:
        flagged = np.bincount(entries.indices, entries.data & flag > 0, len(counts))
        return np.asarray((flagged + 0.3) / (counts + 1))

    length = np.fromiter(map(len, bags.words), int)
    verbal = np.array(["ぁ" <= word[-1] <= "ん" for word in bags.words], bool)
    form = np.clip(length - 1, 0, 4) ** 0.5 * 0.5**verbal * (1 + share(NAME) / 2)
    usage = rarity(entries) * burstiness(entries) * share(IN_TITLE) * share(WHOLE) ** 2
    return np.asarray(form * np.sqrt(usage))


def refrain(clusters: Sequence[tuple[list[str], int]]) -> set[str]:
    """The words that so many phases of a topic have that they tell none from another."""
    phases = Counter(word for words, _ in clusters for word in words)
    return {word for word, count in phases.items() if count > max(2, len(clusters) / 3)}


def shown_labels(clusters: Iterable[tuple[list[str], int]]) -> list[str]:
    """The labels of one or more clusters, from the words and the size of each.

    Of ライブドア and ライブドア株, or of 堀江被告 and 堀江容疑者, only the better one is shown.
    A bare 第88回 is not.
    """
    weights: Counter[str] = Counter()
    for words, size in clusters:
        for place, word in enumerate(words):
            weights[word] += size * 1000 // (place + 4)
    shown: dict[str, str] = {}
    for word, _ in weights.most_common():
        plain = word.lower()
        stem = plain[:2] if begins_with_kanji(plain) else plain
        alike = [other for other in shown if other[:2] == stem or plain in other or other in plain]
        if not alike and not SERIAL.fullmatch(word):
            shown[plain] = word
            if len(shown) == SHOWN:
                break
    return list(shown.values())
