"""Which topics a term is about, and which are on the rise."""

import re
from collections.abc import Sequence

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.nouns import begins_with_kanji

MAX_TERM_WORDS = 8
SCATTERED = 0.7
"""What a term's words are worth apart, against the term in one piece."""
MISSING = 0.01
"""The prominence of a word that an article lacks, which may have another word for it."""
LEAST_COVERAGE = 0.55
FOCUS = 0.25
"""A topic in which a term's mean prominence is this low counts half of what it says of the term."""
LEADERS = 10
AS_A_WORD = 3
PASSING = 0.015
"""A topic that matches a term less than this, against the best, only mentions it in passing."""
RISING_DAYS = 7

_ONE_WORD = re.compile("[ァ-ヺー]+|[a-z0-9]+|[0-9]+.")


def words_of(term: str, tagger: Morphology) -> list[str]:
    """The words of a folded term that may stand apart in a text: 福田 and 辞任 of 福田辞任."""
    words: list[str] = []
    end, after_prefix = -1, False
    for word in tagger.words(term):
        adjacent = word.start == end
        affixed = after_prefix or word.pos1 == "接尾辞"
        after_prefix = word.pos1 == "接頭辞"
        if adjacent and (affixed or _ONE_WORD.fullmatch(words[-1] + word.surface)):
            words[-1] += word.surface
        elif word.pos1 == "名詞" or begins_with_kanji(word.surface):
            words.append(word.surface)
        else:
            continue
        end = word.end
    return list(dict.fromkeys(words))[:MAX_TERM_WORDS]


def prominence(title_hits: Array, body_hits: Array) -> Array:
    """How far an article is about a word, from 0 to 1. One mention in the body says little."""
    return np.where(title_hits > 0, 1, 0.7 * body_hits**2 / (body_hits**2 + 6))


def joint_prominence(words: Sequence[str], rarities: Array, prominences: Array) -> Array:
    """Of several words, a row each: a geometric mean in which long, rare words count most."""
    weights = rarities * np.array(list(map(len, words)))
    weights = weights / weights.sum()
    mean = np.exp(weights @ np.log(np.maximum(prominences, MISSING)))
    return np.asarray(SCATTERED * mean * (weights @ (prominences > 0) >= LEAST_COVERAGE))


def about(catalog: Catalog, term: str, rows: Array, prominences: Array) -> Array:
    """The topics that are about a term, best first, from its prominence in some articles."""
    topic = catalog.topic[rows]
    amount = np.bincount(topic, prominences)
    topics = np.flatnonzero(amount > 0)
    amount = amount[topics]
    merit = amount**2 / (amount + FOCUS * catalog.size[topics])
    # The search finds 京都 in 東京都 too. Among the leaders, that must not decide.
    for leader in np.argsort(-merit, kind="stable")[:LEADERS]:
        own = np.flatnonzero(topic == topics[leader])
        clearest = rows[own[np.argsort(-prominences[own], kind="stable")[:3]]]
        if any(catalog.holds(row, term) for row in clearest):
            merit[leader] *= AS_A_WORD
    kept = merit >= PASSING * merit.max(initial=0)
    return np.asarray(topics[kept][np.argsort(-merit[kept], kind="stable")])


def rise(topic: Array, day: Array, first: int, last: int, topics: int) -> Array:
    """How far each topic's last days lie above what its weeks before would have one expect."""
    window = np.clip((last - first + 1) // 3, 1, RISING_DAYS)
    recent = day > last - window
    # The usual share is that among the articles before, however long ago they were.
    before = np.flatnonzero(~recent)[-4 * np.count_nonzero(recent) :]
    expected = np.bincount(topic[before], minlength=topics) * recent.sum() / max(len(before), 1)
    seen = np.bincount(topic[recent], minlength=topics)
    return np.asarray((seen - expected) / np.sqrt(expected + 1))
