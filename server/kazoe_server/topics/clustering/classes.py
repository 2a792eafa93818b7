"""Class-model clustering: articles move between classes to raise the likelihood (section 3.1).

The paper's L(π) is a mutual information, which no merge can raise, so it stops at "a suitable
number" of classes. Here the word probabilities P(w|c) are integrated out under a Dirichlet prior
around the corpus's own frequencies. That likelihood has a maximum in between, and needs no count.
It is still a sum over the words of the moving article, so each word's share of a gain is known.

Moves that do not get in each other's way are made at the same time, a round at a time.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.vectors import (
    best_of,
    distinct,
    document_counts,
    dots,
    extent,
    membership,
    number_by_first,
    with_values,
)

WINDOW_DAYS = 7
"""The first and the last article of a class are at most this far apart."""
PRIOR_WORDS = 300.0
"""The weight of the prior, as a number of words."""
UNSEEN_WORDS = 1000
"""Added to the corpus's words, so that no word of a tiny corpus looks common."""
ROUNDS = 12


class ClassModel:
    """Over each article's key words, the paper's W, taken as a set."""

    def __init__(self, keywords: csr_array) -> None:
        self.words = with_values(keywords, np.ones(keywords.nnz))
        self.size = np.diff(keywords.indptr)
        self.prior = PRIOR_WORDS * document_counts(keywords) / (keywords.nnz + UNSEEN_WORDS)

    def gains(self, classes: Array, articles: Array, targets: Array) -> Array:
        """ΔL of each article in its target class, against standing alone."""
        total = len(classes)
        counts = self._counts(classes, np.isin(classes, targets, kind="table"))
        inside = classes[articles] == targets
        shared = np.empty(len(articles))
        for pairs, itself in ((inside, 1), (~inside, 0)):
            by_word = with_values(counts, self._word_gains(counts.data - itself, counts.indices))
            shared[pairs] = dots(by_word, targets[pairs], self.words, articles[pairs])
        size = self.size[articles]
        others = np.bincount(classes, self.size, total)[targets] - inside * size
        return np.asarray(shared - _dilution(others, size) + _dilution(0, size))

    def word_gains(self, classes: Array) -> csr_array:
        """For each class and word, the ΔL that the word brings to one of the class's articles."""
        counts = self._counts(classes, np.ones(len(classes), bool))
        return with_values(counts, self._word_gains(counts.data - 1, counts.indices))

    def _counts(self, classes: Array, counted: Array) -> csr_array:
        return membership(classes, len(classes), counted) @ self.words

    def _word_gains(self, others: Array, words: Array) -> Array:
        return np.asarray(np.log1p(others / self.prior[words]))


def exchange(model: ClassModel, day: Array, classes: Array, pairs: tuple[Array, Array]) -> Array:
    """The classes after moving articles for as long as one gains by it.

    The first article of a pair may join the class of the second, or leave its own. A class's number
    is that of its first article.
    """
    total = len(classes)
    near = np.abs(day[pairs[0]] - day[pairs[1]]) <= WINDOW_DAYS
    movers, partners = pairs[0][near], pairs[1][near]
    restless = np.ones(total, bool)
    for _ in range(ROUNDS):
        classes = number_by_first(classes)
        asking = movers[restless[movers]]
        offers = np.r_[classes[partners[restless[movers]]], classes[asking]]
        targets, articles = np.divmod(distinct(offers * total + np.r_[asking, asking]), total)
        first, last = extent(day, classes, total)
        span = np.maximum(last[targets], day[articles]) - np.minimum(first[targets], day[articles])
        targets, articles = targets[span <= WINDOW_DAYS], articles[span <= WINDOW_DAYS]

        gain = model.gains(classes, articles, targets)
        stays = classes[articles] == targets
        present = np.zeros(total)
        present[articles[stays]] = gain[stays]
        best = best_of(articles, gain)
        articles, targets, gain = articles[best], targets[best], gain[best]
        targets = np.where(gain > 0, targets, total + articles)
        gain = np.maximum(gain, 0) - present[articles]
        wanted = gain > 1e-6
        if not wanted.any():
            break
        articles, targets, gain = articles[wanted], targets[wanted], gain[wanted]

        moving = _compatible(classes[articles], targets, gain, day[articles])
        changed = np.isin(classes, np.r_[classes[articles[moving]], targets[moving]], kind="table")
        classes[articles[moving]] = targets[moving]
        restless = changed
        restless[movers[changed[partners]]] = restless[articles] = True
    return number_by_first(classes)


def _compatible(sources: Array, targets: Array, gain: Array, day: Array) -> Array:
    """Moves among which a class only gains or only loses, whichever its best move has it do."""
    ends = np.column_stack([sources, targets]).ravel()
    best = best_of(ends, np.repeat(gain, 2))
    gaining = np.zeros(ends.max() + 1, bool)
    gaining[ends[best]] = best % 2
    earliest, _ = extent(day, targets, len(gaining))
    return np.asarray(
        gaining[targets] & ~gaining[sources] & (day <= earliest[targets] + WINDOW_DAYS)
    )


def _dilution(others: Array | int, size: Array) -> Array:
    """What `size` more words lose by sharing a class's probability with `others`."""
    return np.asarray(gammaln(PRIOR_WORDS + others + size) - gammaln(PRIOR_WORDS + others))
