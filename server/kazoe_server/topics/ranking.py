"""Which topics a term is about, and which are on the rise."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_query.scripts import KATAKANA, is_kanji, is_katakana
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, Word
from kazoe_server.text.names import same_name
from kazoe_server.topics.catalog import Catalog
from kazoe_server.topics.features.vectors import descending, groups

MAX_TERM_WORDS = 8
LEAD_CHARACTERS = 130
"""The title and about one sentence."""
SCATTERED = 0.7
"""What a term's words are worth apart, against the term in one piece."""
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
BROAD_SHARE = 0.6
"""A term is broad if its best topic has less than this of all that the topics about it say."""
CENTRAL = 0.3
"""The mean prominence from which a topic is about a term."""
MOST_BROAD_ARTICLES = 300
"""A timeline lists every article, and reading their headlines is most of its time."""
RISING_DAYS = 7

_ONE_WORD = re.compile(f"[{KATAKANA}]+|[a-z0-9]+|[0-9]+.")
_UNSTEADY_KANA = re.compile("[ーッ・ゥ]")
_SOUNDS_ALIKE = str.maketrans("ァィェォヂヅ", "アイエオジズ")
_V_SOUNDS = {"ヴァ": "バ", "ヴィ": "ビ", "ヴェ": "ベ", "ヴォ": "ボ", "ヴ": "ブ"}


class TermWord(NamedTuple):
    text: str
    surname: str = ""
    """If it is a given name, the word before it."""


class Ranking(NamedTuple):
    topics: Array
    """Best first."""
    story: Array
    """Those that make the term's timeline: the best, or for a broad term all that are about it."""


def words_of(term: str, tagger: Morphology) -> list[TermWord]:
    """The words of a folded term that may stand apart in a text: 福田 and 辞任 of 福田辞任."""
    words: list[TermWord] = []
    previous = None
    for word in tagger.words(term):
        if word.pos1 not in ("名詞", "接頭辞", "接尾辞") and not is_kanji(word.surface[0]):
            previous = None
            continue
        if previous and previous.pos3 == word.pos3 == "人名" and is_kanji(previous.surface):
            words.append(TermWord(word.surface, surname=words[-1].text))
        elif previous and _continues(words[-1].text, previous, word):
            words[-1] = words[-1]._replace(text=words[-1].text + word.surface)
        else:
            words.append(TermWord(word.surface))
        previous = word
    return list(dict.fromkeys(words))[:MAX_TERM_WORDS]


def _continues(text: str, previous: Word, word: Word) -> bool:
    """A lone character means little, and is found in most articles."""
    is_affixed = previous.pos1 == "接頭辞" or word.pos1 == "接尾辞"
    is_lone = len(text) == len(word.surface) == 1
    return is_affixed or is_lone or bool(_ONE_WORD.fullmatch(text + word.surface))


def may_mean(typed: str, word: str, least_sounds: int = 3) -> bool:
    """True if a typed word may be another spelling of this one, or its short form:
    シャルリー for シャルリ, スノボ for スノーボード, 住商 for 住友商事."""
    if not is_katakana(typed[0]):
        return same_name(typed, word)
    short, long = _by_sound(typed), _by_sound(word)
    return short == long or (
        len(short) >= least_sounds and long.startswith(short) and is_katakana(word)
    )


def _by_sound(word: str) -> str:
    for spelled, heard in _V_SOUNDS.items():
        word = word.replace(spelled, heard)
    return _UNSTEADY_KANA.sub("", word).translate(_SOUNDS_ALIKE)


def prominence(in_title: Array, offset: Array, hits: Array) -> Array:
    """How far an article is about a word, from 0 to 1, given where it first has the word and how
    often. One mention deep in the body says little."""
    in_body = 0.7 * hits**2 / (hits**2 + 6)
    return np.where(in_title, 1, np.where(offset < LEAD_CHARACTERS, 0.3 + 0.7 * in_body, in_body))


def joint_prominence(weights: Array, prominences: Array) -> Array:
    """Of several words, a row each: their weighted geometric mean."""
    weights = weights / weights.sum()
    mean = np.exp(weights @ np.log(np.maximum(prominences, MISSING)))
    return np.asarray(SCATTERED * mean * (weights @ (prominences > 0) >= LEAST_COVERAGE))


def rank(catalog: Catalog, forms: Sequence[str], rows: Array, prominences: Array) -> Ranking:
    """The topics that are about a term, from its prominence in some articles."""
    rows, prominences = rows[prominences > 0], prominences[prominences > 0]
    first, topic = groups(catalog.topic[rows])
    topics = catalog.topic[rows[first]]
    amount, size = np.bincount(topic, prominences), catalog.size[topics]
    merit = amount**2 / (amount + FOCUS * size)

    # The search finds 京都 in 東京都 too. Among the leaders, that must not decide.
    order = descending(merit)
    leaders, about = order[:LEADERS], order[(amount >= CENTRAL * size)[order]]
    about = about[size[about].cumsum() <= MOST_BROAD_ARTICLES]
    is_candidate = np.zeros(len(topics), bool)
    is_candidate[leaders] = is_candidate[about] = True
    examined = np.flatnonzero(is_candidate[topic])
    clearest = examined[descending(prominences[examined])]
    clearest = _first_of_each(clearest, topic[clearest], CLEAREST)
    clearest = clearest[rows[clearest].argsort()]
    has_the_word = np.zeros(len(topics), bool)
    has_the_word[topic[clearest[catalog.articles.holding(rows[clearest], forms).any(axis=0)]]] = (
        True
    )
    if has_the_word[leaders].any() and not has_the_word[leaders].all():
        about = about[has_the_word[about]]
    merit[leaders[has_the_word[leaders]]] *= AS_A_WORD
    order[:LEADERS] = leaders[descending(merit[leaders])]

    story = order[:1]
    if len(order) and amount[order[0]] < BROAD_SHARE * amount[np.union1d(about, story)].sum():
        story = np.union1d(about, story)
    return Ranking(topics[order[merit[order] >= PASSING * merit.max(initial=0)]], topics[story])


def _first_of_each(items: Array, group: Array, most: int) -> Array:
    """The first so many items of each group."""
    order = descending(group)
    ordered = -group[order]
    return np.asarray(items[order[np.arange(len(order)) - ordered.searchsorted(ordered) < most]])


def rise(topic: Array, day: Array, first: int, last: int, topics: int) -> Array:
    """How far each topic's last days lie above what its weeks before would have one expect."""
    window = np.clip((last - first + 1) // 3, 1, RISING_DAYS)
    recent = day > last - window
    # The usual share is that among the articles before, however long ago they were.
    before = np.flatnonzero(~recent)[-4 * np.count_nonzero(recent) :]
    expected = np.bincount(topic[before], minlength=topics) * recent.sum() / max(len(before), 1)
    seen = np.bincount(topic[recent], minlength=topics)
    return np.asarray((seen - expected) / np.sqrt(expected + 1))
