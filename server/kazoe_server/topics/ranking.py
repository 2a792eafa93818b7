"""Which topics a term is about, and which are on the rise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.topics.articles import Nouns
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.bags import IN_TITLE, emphasis
from kazoe_server.topics.features.vectors import descending, distinct, groups, values_at

LEAD_CHARACTERS = 130
"""The title and about one sentence."""
IN_A_TITLE = 1.0
"""The prominence of a word there."""
MISSING = 0.01
"""The prominence of a word that an article lacks, which may have another word for it."""
LEAST_COVERAGE = 0.55
FOCUS = 0.25
"""A topic in which a term's mean prominence is this low counts half of what it says of the term."""
LEADERS = 10
CLEAREST = 3
"""The articles of a topic whose nouns are read."""
AS_A_WORD = 3
PASSING = 0.015
"""A topic that matches a term less than this, against the best, only mentions it in passing."""
CENTRAL = 0.3
"""The mean prominence from which a topic is about a term, against the greatest in any article."""
CLEAR = 0.9
LIKENESS = 2
"""One of its articles must reach `CLEAR` too, by that prominence and by so many times its title's
likeness to the term's other articles. So a first report belongs, though the story had no name yet,
and an article that only draws a comparison does not."""
STRANGER = 0.15
"""An article of the best topic that lacks the term needs so much of the usual likeness to those
that have it. Else it is a side story which the topic has taken in."""
WITNESSES = 30
"""Of those that have it, so many are read."""
MENTIONED = 0.2
"""If no topic says so much, the term has no story. One mention deep in a body says half that."""
MOST_BROAD_ARTICLES = 300
"""Besides its best topic, a timeline takes others while it stays within so many."""
RISING_DAYS = 7


class Ranking(NamedTuple):
    topics: Array
    """Best first."""
    story: Array
    """The ascending rows of the term's timeline: the best topic, the articles that have the term in
    other topics about it, and any further article that has it in the title."""


@compiled()
def prominence(in_title: bool, offset: int, hits: int) -> float:
    """How far an article is about a word, from 0 to 1, given where it first has the word and how
    often. One mention deep in the body says little."""
    if in_title:
        return IN_A_TITLE
    in_body = 0.7 * hits**2 / (hits**2 + 6)
    return 0.3 + 0.7 * in_body if offset < LEAD_CHARACTERS else in_body


@compiled()
def by_article(
    starts: Array, fields: Array, article_starts: Array, row_of_number: Array
) -> tuple[Array, Array]:
    """The articles that have a word and a topic, and its prominence in each, from its ascending
    hits. Of the index's fields, article n has 2n as its title and 2n + 1 as its body."""
    # Both loops count instead of branching, since the processor could not foresee the branch.
    firsts, total, previous = np.empty(len(starts) + 1, np.uint32), 0, -1
    for hit, field in enumerate(fields):
        firsts[total] = hit
        total += field >> 1 != previous
        previous = field >> 1
    firsts[total] = len(starts)
    articles, prominences, found = np.empty(total, np.int32), np.empty(total, np.float32), 0
    for place, first in enumerate(firsts[:total]):
        article, in_title = fields[first] >> 1, fields[first] & 1 == 0
        offset, hits = starts[first] - article_starts[article], firsts[place + 1] - first
        articles[found], prominences[found] = article, prominence(in_title, offset, hits)
        found += row_of_number[article] >= 0
    return articles[:found], prominences[:found]


def joint_prominence(weights: Array, prominences: Array) -> Array:
    """Of several words, a row each: their weighted geometric mean."""
    weights = weights / weights.sum()
    mean = np.exp(weights @ np.log(np.maximum(prominences, MISSING)))
    return np.asarray(mean * (weights @ (prominences > 0) >= LEAST_COVERAGE))


def rank(catalog: Catalog, forms: Sequence[str], rows: Array, prominences: Array) -> Ranking:
    """The topics that are about a term, from its prominence in the articles that have it."""
    topics, topic, amount, headed = _by_topic(
        catalog.topic.take(rows), len(catalog.size), prominences
    )
    size = catalog.size.take(topics).astype(np.float32)
    merit = amount**2 / (amount + FOCUS * size)
    order = descending(merit)
    leaders = order[:LEADERS]

    # The most that each topic may give: all its articles, or those that the term heads.
    greatest = prominences.max(initial=0)
    is_central = amount >= CENTRAL * greatest * size
    offered = np.where(is_central, size, headed)
    offering = order[(offered > 0).take(order)][:MOST_BROAD_ARTICLES]
    offering = offering[offered[offering].cumsum() <= MOST_BROAD_ARTICLES]

    clearest = _clearest(distinct(np.append(leaders, offering)), len(topics), topic, prominences)
    clearest = clearest[clearest >= 0]
    clearest = clearest[rows[clearest].argsort()]
    nouns, relative = catalog.articles.nouns(rows[clearest]), prominences[clearest] / greatest
    is_clear = (
        relative + LIKENESS * likeness(nouns, nouns.flags & IN_TITLE > 0, relative**4) >= CLEAR
    )

    # The search finds 京都 in 東京都 too. Where some topic has the word itself, that comes first.
    has_the_word = np.bincount(topic[clearest], nouns.have_any(forms), len(topics)) > 0
    if has_the_word[leaders].any():
        offering = offering[has_the_word[offering]]
    merit[leaders] *= np.where(has_the_word[leaders], AS_A_WORD, 1)
    order[:LEADERS] = leaders[descending(merit[leaders])]
    matching = topics.take(order[: np.count_nonzero(merit >= PASSING * merit.max(initial=0))])
    if amount.max(initial=0) < MENTIONED:
        return Ranking(matching, rows[:0])

    is_taken = np.zeros(len(topics), bool)
    is_taken[offering] = np.bincount(topic[clearest], is_clear, len(topics))[offering] > 0
    taken = np.flatnonzero(is_taken.take(topic))
    taken = taken[is_central[topic[taken]] | (prominences[taken] == IN_A_TITLE)]
    best = topics.item(order[0])
    members = catalog.rows_of_topic(best)
    if len(members) <= MOST_BROAD_ARTICLES and not catalog.is_merged(best):
        relative = values_at(members, rows, prominences) / greatest
        members = members[~_are_strangers(catalog, members, relative)]
    return Ranking(matching, distinct(np.append(members, rows[taken])))


def _are_strangers(catalog: Catalog, members: Array, relative: Array) -> Array:
    """Of a topic's rows, given the term's prominence in each against the greatest."""
    is_stranger = np.asarray(relative == 0)
    if not is_stranger.any():
        return is_stranger
    read = distinct(np.append(np.flatnonzero(is_stranger), descending(relative)[:WITNESSES]))
    nouns, weights = catalog.articles.nouns(members[read]), relative[read] ** 4
    found = likeness(nouns, emphasis(nouns.flags), weights)
    # A lone report of the term is like no other, so the mean starts from a guess.
    usual = (found @ weights + 0.2) / (weights.sum() + 1)
    is_stranger[read] &= found < STRANGER * usual
    return is_stranger


def likeness(nouns: Nouns, counted: Array, weights: Array) -> Array:
    """For each article, the cosine of its `counted` nouns with the weighted sum of the others."""
    article, (_, word) = nouns.article, groups(nouns.code)

    def summed(values: Array) -> Array:
        return np.bincount(article, values, len(weights))

    def unit(values: Array) -> Array:
        return np.asarray(values / np.sqrt(summed(values**2) + 1e-9)[article])

    telling = np.sqrt(nouns.aptness, dtype=float)
    compared = unit(telling * counted)
    own = unit(telling * emphasis(nouns.flags)) * weights[article]
    total = np.bincount(word, own)
    others = total[word] - own
    squared_lengths = total @ total - summed(total[word] ** 2 - others**2)
    return np.asarray(summed(compared * others) / np.sqrt(squared_lengths + 1e-9))


@compiled()
def _by_topic(
    topic_of_article: Array, all_topics: int, prominences: Array
) -> tuple[Array, Array, Array, Array]:
    """The topics of some articles, each article's place among those, and for each topic the sum of
    the prominences and the number of titles that have the term."""
    total, found = len(prominences), 0
    place_of = np.full(all_topics, -1, np.int32)
    topics, place = np.empty(total, np.int32), np.empty(total, np.int32)
    for at, topic in enumerate(topic_of_article):
        is_new = place_of[topic] < 0  # no branch, which the processor could not foresee
        place[at] = place_of[topic] = found if is_new else place_of[topic]
        topics[found] = topic
        found += is_new
    amount, headed = np.zeros(found, np.float32), np.zeros(found, np.int32)
    for at, value in enumerate(prominences):
        amount[place[at]] += value
        headed[place[at]] += value == IN_A_TITLE
    return topics[:found], place, amount, headed


@compiled()
def _clearest(examined: Array, topics: int, topic: Array, prominences: Array) -> Array:
    """For each of the examined topics, the articles in which the term is most prominent, or -1."""
    line_of = np.full(topics, -1, np.int32)
    for line, each in enumerate(examined):
        line_of[each] = line
    best = np.full((len(examined), CLEAREST), -1)
    for article in range(len(topic)):
        line = line_of[topic[article]]
        if line < 0:
            continue
        # It takes the place of the first that it beats, which then does the same.
        waiting = article
        for place in range(CLEAREST):
            held = best[line, place]
            if held < 0:
                best[line, place] = waiting
                break
            if prominences[waiting] > prominences[held]:
                best[line, place] = waiting
                waiting = held
    return best


def rise(topic: Array, day: Array, first: int, last: int, topics: int) -> Array:
    """How far each topic's last days lie above what its weeks before would have one expect."""
    window = np.clip((last - first + 1) // 3, 1, RISING_DAYS)
    recent = day > last - window
    # The usual share is that among the articles before, however long ago they were.
    before = np.flatnonzero(~recent)[-4 * np.count_nonzero(recent) :]
    expected = np.bincount(topic[before], minlength=topics) * recent.sum() / max(len(before), 1)
    seen = np.bincount(topic[recent], minlength=topics)
    return np.asarray((seen - expected) / np.sqrt(expected + 1))
