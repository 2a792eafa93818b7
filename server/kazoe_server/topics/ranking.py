"""Which topics a term is about, and which are on the rise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.vectors import descending, distinct, groups, unfold

LEAD_CHARACTERS = 130
"""The title and about one sentence."""
MISSING = 0.01
"""The prominence of a word that an article lacks, which may have another word for it."""
LEAST_COVERAGE = 0.55
FOCUS = 0.25
"""A topic in which a term's mean prominence is this low counts half of what it says of the term."""
LEADERS = 10
CLEAREST = 3
"""The articles of a topic in which it is looked whether the term is a word of its own."""
AS_A_WORD = 3
PASSING = 0.015
"""A topic that matches a term less than this, against the best, only mentions it in passing."""
CENTRAL = 0.3
"""The mean prominence from which a topic is about a term, against the greatest in any article."""
CLEAR = 0.6
"""One of its articles must have so much too. Where some title has the term, that takes the title,
or the lead and several more mentions."""
MENTIONED = 0.2
"""If no topic says so much, the term has no story. One mention deep in a body says half that."""
MOST_BROAD_ARTICLES = 300
"""Besides its best topic, a timeline takes others while it stays within so many."""
RISING_DAYS = 7


class Ranking(NamedTuple):
    topics: Array
    """Best first."""
    story: Array
    """Those that make the term's timeline: the best, and the others that are about it."""


def prominence(in_title: Array, offset: Array, hits: Array) -> Array:
    """How far an article is about a word, from 0 to 1, given where it first has the word and how
    often. One mention deep in the body says little."""
    squares = hits.astype(np.float32) ** 2
    in_body = 0.7 * squares / (squares + 6)
    in_lead = (offset < LEAD_CHARACTERS) * (0.3 + 0.7 * in_body)
    return np.asarray(np.maximum(np.maximum(in_body, in_lead), in_title))


def joint_prominence(weights: Array, prominences: Array) -> Array:
    """Of several words, a row each: their weighted geometric mean."""
    weights = weights / weights.sum()
    mean = np.exp(weights @ np.log(np.maximum(prominences, MISSING)))
    return np.asarray(mean * (weights @ (prominences > 0) >= LEAST_COVERAGE))


def rank(catalog: Catalog, forms: Sequence[str], rows: Array, prominences: Array) -> Ranking:
    """The topics that are about a term, from its prominence in some articles."""
    rows, prominences = rows[prominences > 0], prominences[prominences > 0]
    first, topic = groups(catalog.topic[rows])
    topics = catalog.topic[rows[first]]
    amount, size = np.bincount(topic, prominences), catalog.size[topics]
    merit = amount**2 / (amount + FOCUS * size)

    order = descending(merit)
    leaders = order[:LEADERS]
    greatest = prominences.max(initial=0)
    is_clear = np.bincount(topic, prominences >= CLEAR * greatest) > 0
    about = order[(is_clear & (amount >= CENTRAL * greatest * size))[order]]
    about = about[size[about].cumsum() <= MOST_BROAD_ARTICLES]

    # The search finds 京都 in 東京都 too. Where some topic has the word itself, that comes first.
    is_examined = np.zeros(len(topics), bool)
    is_examined[leaders] = is_examined[about] = True
    clearest = _clearest(np.flatnonzero(is_examined[topic]), topic, prominences)
    clearest = clearest[rows[clearest].argsort()]
    holds = catalog.articles.holding(rows[clearest], forms).any(axis=0)
    has_the_word = np.bincount(topic[clearest], holds, len(topics)) > 0
    if has_the_word[leaders].any():
        about = about[has_the_word[about]]
    merit[leaders] *= np.where(has_the_word[leaders], AS_A_WORD, 1)
    order[:LEADERS] = leaders[descending(merit[leaders])]

    story = distinct(np.concatenate([order[:1], about]))
    if amount.max(initial=0) < MENTIONED:
        story = story[:0]
    return Ranking(topics[order[merit[order] >= PASSING * merit.max(initial=0)]], topics[story])


def _clearest(articles: Array, topic: Array, prominences: Array) -> Array:
    """Of some articles, those of each topic in which the term is most prominent."""
    articles = articles[descending(prominences[articles])]
    articles = articles[descending(topic[articles])]
    _, place_in_topic = unfold(np.bincount(topic[articles])[::-1])
    return np.asarray(articles[place_in_topic < CLEAREST])


def rise(topic: Array, day: Array, first: int, last: int, topics: int) -> Array:
    """How far each topic's last days lie above what its weeks before would have one expect."""
    window = np.clip((last - first + 1) // 3, 1, RISING_DAYS)
    recent = day > last - window
    # The usual share is that among the articles before, however long ago they were.
    before = np.flatnonzero(~recent)[-4 * np.count_nonzero(recent) :]
    expected = np.bincount(topic[before], minlength=topics) * recent.sum() / max(len(before), 1)
    seen = np.bincount(topic[recent], minlength=topics)
    return np.asarray((seen - expected) / np.sqrt(expected + 1))
