"""Labels (section 3.2): the words that gained most likelihood, by the paper's keyword weight.

gfp is taken over a cluster's own articles. The paper admits a word whose ΔL passes a threshold;
here ΔL multiplies the weight instead, so that a small cluster, or an article that never moved,
still has labels. Only a whole compound counts, never a piece of one.
"""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from kazoe_query.scripts import is_hiragana, is_kanji
from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.bags import COUNT, IN_TITLE, WHOLE, Bags
from kazoe_server.topics.features.nouns import NounKind
from kazoe_server.topics.features.vectors import (
    document_counts,
    dots,
    membership,
    only,
    ranks,
    row_of_entries,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import WORD_TRAITS

STORED = 8
SHOWN = 6
COMMON_SHARE = 0.05
"""The paper's α: a word in more of the articles than this is marked down."""
GAIN_SCALE = 2
"""The ΔL that doubles a word's weight."""
TITLE_COUNT = 3
"""How many mentions in the body one in the title is worth."""

_APTNESS_SCALE = 25
_BARE_SERIAL = re.compile("第?[0-9]+.")


def choose_labels(entries: csr_array, aptness: Array, classes: Array, gains: csr_array) -> Array:
    """A row of words for each class, best first, filled up with the number of words."""
    total, article = len(classes), row_of_entries(entries)
    tf = (entries.data & COUNT) + TITLE_COUNT * (entries.data & IN_TITLE > 0)
    tfp = with_values(entries, tf / np.bincount(article, tf, total)[article])
    gfp = membership(classes, total) @ only(tfp, entries.data & WHOLE > 0)

    share = document_counts(entries) / (total + 1)
    damping = np.where(share > COMMON_SHARE, 1 - share, 1) * aptness
    keyword = with_values(gfp, gfp.data * damping[gfp.indices])
    weight = keyword + keyword.multiply(gains) / GAIN_SCALE
    weight.eliminate_zeros()
    weight.sort_indices()

    place = ranks(weight)
    top = place < STORED
    labels = np.full((total, STORED), entries.shape[1])
    labels[row_of_entries(weight)[top], place[top]] = weight.indices[top]
    return np.asarray(labels[classes == np.arange(total)])


def aptness(bags: Bags, word_traits: Array) -> Array:
    """How well each word reads as a label, in a byte: names and compounds do, stock words do not.

    It is 0 for a single character, and for a word that is only ever a piece of another.
    """
    entries, counts = bags.entries, document_counts(bags.entries)
    trait = dict(zip(WORD_TRAITS, np.exp(word_traits.T), strict=True))
    whole_share = np.bincount(entries.indices, entries.data & WHOLE > 0, len(counts)) / (counts + 1)
    endings = [word[-1] for word in bags.words]
    is_verbal = {ending: is_hiragana(ending) for ending in set(endings)}
    ends_as_verb = np.fromiter(map(is_verbal.__getitem__, endings), bool, len(counts))
    form = np.clip(trait["length"].round() - 1, 0, 4) ** 0.5 * 0.5**ends_as_verb
    form *= np.where(bags.kinds >= NounKind.FOREIGN, 1.4, 1)
    # A headline runs words together that no sentence would: 速度出し過ぎ制御.
    form *= np.where(np.bincount(entries.indices, entries.data & COUNT, len(counts)), 1, 0.3)
    telling = trait["background_rarity"] * trait["burstiness"] * trait["title_share"]
    value = np.ceil(_APTNESS_SCALE * form * whole_share * np.sqrt(telling))
    return np.asarray(value.clip(0, 255), np.uint8)


def typicality(entries: csr_array, keywords: csr_array, topic: Array) -> Array:
    """How well each article's title tells its topic, in a byte."""
    titles = unit_rows(
        only(with_values(entries, np.ones(entries.nnz)), entries.data & IN_TITLE > 0)
    )
    centres = unit_rows(membership(topic, len(topic)) @ keywords)
    order = np.argsort(topic, kind="stable")
    values = np.empty(len(topic), np.uint8)
    values[order] = 254 * dots(centres, topic[order], titles, order)
    return values


def shown_labels(
    best_first: Iterable[str], most: int = SHOWN, unlike: Sequence[str] = ()
) -> list[str]:
    """Of ライブドア and ライブドア株, or of 堀江被告 and 堀江容疑者, only the better one is shown.
    A bare 第88回 is not, nor a word that is like one of `unlike`."""
    taken = list(unlike)
    for word in best_first:
        if not _is_like_any(word, taken) and not _BARE_SERIAL.fullmatch(word):
            taken.append(word)
            if len(taken) == len(unlike) + most:
                break
    return taken[len(unlike) :]


def _is_like_any(word: str, others: list[str]) -> bool:
    start = word[:2]
    for other in others:
        if word in other or other in word or (other[:2] == start and is_kanji(word[0])):
            return True
    return False
