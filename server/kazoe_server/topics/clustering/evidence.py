"""What speaks for two groups of articles being one story: the measures that linking weighs.

The paper has one, the cosine times λ^|t1-t2|. Here there are several cosines and several distances
in time, and measures of how much of a likeness is merely that of a genre.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.neighbours import neighbours
from kazoe_server.topics.clustering.tallies import Tallies, tally
from kazoe_server.topics.features.background import GENRE_SCALE, Background
from kazoe_server.topics.features.bags import COUNT, IN_LEAD, IN_TITLE, Bags
from kazoe_server.topics.features.nouns import Kind
from kazoe_server.topics.features.vectors import (
    distinct,
    dots,
    extent,
    lengths,
    membership,
    only,
    ranks,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import plain_weights, word_traits

BODY_KEYWORDS = 25
COMPARED_WORDS = 50
"""Of an article's body, besides those of its title and lead."""
BORROWING = 1.5
BORROWING_DAYS = 20
LEAST_BORROWED = 0.02
SEASON_DAYS = 200
"""After so long a pause, the same number names another typhoon."""
SUCCESSIVE_DAYS = 3
"""Groups that are nearer than this may be two angles of one affair, each with its own names."""
BURST_DAYS = 21
BURST_CONTEXT, SEQUEL_CONTEXT = 0.1, 0.15
"""The cosines from which a shared name counts."""
LEAST_CONTEXT = 0.04
"""The cosine that any link needs. A large story shares a few stock words with everything."""
UNSEEN_ROUTINE = 500
MOST_ROUTINE = 0.05
"""An article that is more like the corpus than this is of a story that fills the corpus."""
TIGHT = 0.5
"""A mean cosine within a group beyond which its articles are mere copies, and prove no more."""
FAINT = 0.05
"""A weight in a unit vector, or a cosine, that is as good as none."""

MEASURES = (
    "context",  # cosine, with each article enriched by its neighbours' words
    "keywords",  # cosine of the paper's key words
    "genre",  # cosine among the background's genres
    "generic",  # how much of both groups those genres explain
    "routine",  # how like the whole corpus both are, as an outlet's standing forms are
    "rival_titles",  # each has words in most of its titles that the other's leads lack
    "rival_serials",  # their titles have different numbers, 14号 and 20号, or those of two seasons
    "days",  # between the mean dates
    "pause",  # between the end of one and the beginning of the other
    "long_pause",
    "articles_between",  # the more there are, the likelier a match by coincidence
    "larger_span",
    "smaller_span",
    "larger_alone",  # 1 / √size: an article on its own rarely has a follow-up
    "smaller_alone",
    "larger_tightness",  # a loose group is a genre, and its centre is like any other of that genre
    "smaller_tightness",
    "larger_crowding",  # how like their neighbours its articles are
    "smaller_crowding",
    "wordiness",  # bare headlines share fewer words than articles do
)


class Comparison(NamedTuple):
    """Pairs of groups, the larger one first."""

    tallies: Tallies
    larger: Array
    """Rows of `tallies`."""
    smaller: Array
    measures: Array
    """A row for each pair, and a column for each of `MEASURES`."""
    is_barred: Array
    """Whether a pair must stay apart, whatever its measures."""
    shares_name: Array
    """Whether both go by one name, as the angles of a sudden affair or an arrest and its trial."""


class Evidence:
    """Of some articles in time order."""

    def __init__(self, bags: Bags, day: Array, background: Background) -> None:
        entries, in_background = bags.entries, background.rows_of(bags.words)
        rarity = background.rarity[in_background]
        self.day, self.kinds = day, bags.kinds
        self.word_traits = word_traits(bags, rarity)
        weights = plain_weights(entries, self.word_traits)
        rank = ranks(weights)

        self.keywords = only(weights, (entries.data & IN_TITLE > 0) | (rank < BODY_KEYWORDS))
        """The paper's W: the nouns of the title, and the weightiest of the body."""
        self.pairs = one, other = neighbours(self.keywords, np.arange(len(day)))
        """Each article and its neighbours."""
        likeness = dots(weights, one, weights, other)
        compared = (entries.data & (IN_TITLE | IN_LEAD) > 0) | (rank < COMPARED_WORDS)
        self._compared = only(entries, compared).astype(np.uint8)
        self._context = _in_context(unit_rows(self.keywords), self.pairs, likeness, day)
        self._genres = _genres(entries, rarity, background.genres[in_background])
        self._routine = _routine(weights)
        self._crowding = np.bincount(one, likeness, len(day))
        self._wordiness = np.log1p(np.diff(entries.indptr))

    def pairs_of_groups(self, group: Array) -> tuple[Array, Array]:
        """Each group of several articles, and the groups most like it as a whole.

        In a big story, an article's own neighbours all tell the same event.
        """
        centres = unit_rows(membership(group, len(group)) @ self.keywords)
        several = np.flatnonzero(np.bincount(group) > 1)
        return neighbours(only(centres, centres.data > FAINT), several)

    def compare(self, group: Array, larger: Array, smaller: Array) -> Comparison:
        """Pairs of the groups that `group` puts the articles in."""
        compared = distinct(np.r_[larger, smaller])
        row_of_group = np.full(len(group), -1)
        row_of_group[compared] = np.arange(len(compared))
        larger, smaller, row = row_of_group[larger], row_of_group[smaller], row_of_group[group]
        members = membership(row, len(compared), row >= 0)
        size = np.diff(members.indptr)
        tallies = tally(self._compared, members)

        def mean(values: Array) -> Array:
            return np.asarray(members @ values / size)

        def apart(values: Array) -> Array:
            return np.asarray(np.abs(values[larger] - values[smaller]))

        def both(name: str, values: Array) -> dict[str, Array]:
            return {f"larger_{name}": values[larger], f"smaller_{name}": values[smaller]}

        def cosines(sums: csr_array, length: Array) -> Array:
            return np.asarray(dots(sums, larger, sums, smaller) / length[larger] / length[smaller])

        context, keywords = members @ self._context, members @ self.keywords
        in_context, keyword_length = cosines(context, lengths(context)), lengths(keywords)
        tightness = np.minimum(keyword_length / size, np.sqrt(TIGHT + (1 - TIGHT) / size))
        genres = members @ self._genres
        genre_length = np.linalg.norm(genres, axis=1) + 1e-6
        genres /= genre_length[:, None]
        generic, routine = genre_length / size, np.log(mean(self._routine))
        first, last = extent(self.day[row >= 0], row[row >= 0], len(compared))
        pause = np.maximum(first[larger] - last[smaller], first[smaller] - last[larger]).clip(0)
        kind = self.kinds[tallies.articles.indices]
        is_serial = kind == Kind.SERIAL
        wordiness = mean(self._wordiness)
        measures = {
            "context": np.log(in_context + FAINT),
            "keywords": np.log(cosines(keywords, keyword_length) + FAINT),
            "genre": np.einsum("ij,ij->i", genres[larger], genres[smaller]),
            "generic": generic[larger] * generic[smaller],
            "routine": routine[larger] + routine[smaller],
            "rival_titles": _rivalry(tallies, tallies.titles > 1, larger, smaller),
            "rival_serials": _rivalry(tallies, is_serial, larger, smaller, pause < SEASON_DAYS),
            "days": np.log1p(apart(mean(self.day))),
            "pause": np.log1p(pause),
            "long_pause": pause / 100,
            "articles_between": np.log(apart(mean(np.arange(len(group)))) + 10),
            **both("span", np.log1p(last - first)),
            **both("alone", size**-0.5),
            **both("tightness", np.log(tightness + 0.01)),
            **both("crowding", np.log(mean(self._crowding) + 0.1)),
            "wordiness": wordiness[larger] + wordiness[smaller],
        }
        table = np.stack([measures[name] for name in MEASURES], axis=1, dtype=np.float32)
        are_successive, is_name = pause >= SUCCESSIVE_DAYS, kind >= Kind.FOREIGN
        are_editions = are_successive & _named_apart(tallies, is_name, larger, smaller)
        # A name proves nothing for groups that long run side by side, as one maker's phones do.
        is_brief = last - first < BURST_DAYS
        in_one_burst = is_brief[larger] & is_brief[smaller] & (in_context > BURST_CONTEXT)
        is_sequel = are_successive & (in_context > SEQUEL_CONTEXT)
        tried = (in_one_burst | is_sequel) & (measures["rival_serials"] < 0.3)
        shares_name = np.zeros(len(tried), bool)
        shares_name[tried] = _named_alike(tallies, is_name, larger[tried], smaller[tried])
        is_barred = are_editions | (in_context < LEAST_CONTEXT)
        return Comparison(tallies, larger, smaller, table, is_barred, shares_name)


def _rivalry(
    tallies: Tallies, counted: Array, larger: Array, smaller: Array, can_match: Array | bool = True
) -> Array:
    """From 0 to 1: how far each group goes by words in its titles that the other does not lead
    with."""
    titled = only(with_values(tallies.articles, (tallies.titles / tallies.size) ** 3), counted)
    leading = only(with_values(tallies.articles, tallies.leads / tallies.size), counted)
    total = titled.sum(axis=1)
    lacked_by_smaller = total[larger] - can_match * dots(titled, larger, leading, smaller)
    lacked_by_larger = total[smaller] - can_match * dots(leading, larger, titled, smaller)
    return np.asarray(np.tanh(np.minimum(lacked_by_smaller, lacked_by_larger)))


def _named_apart(tallies: Tallies, is_name: Array, larger: Array, smaller: Array) -> Array:
    """Whether each group has a name in most of its titles that the other never mentions. That
    tells one hurricane or tournament from the next, when all else reads alike."""
    has = with_values(tallies.articles, np.ones(len(is_name)))
    is_standing = (tallies.titles > 1) & (tallies.titles >= 0.75 * tallies.size)
    names = only(has, is_standing & is_name)
    count = np.diff(names.indptr)
    apart = (count[larger] > 0) & (count[smaller] > 0)
    one, other = larger[apart], smaller[apart]
    shared = dots(has, other, names, one), dots(has, one, names, other)
    apart[apart] = (shared[0] < count[one]) & (shared[1] < count[other])
    return np.asarray(apart)


def _named_alike(tallies: Tallies, is_name: Array, larger: Array, smaller: Array) -> Array:
    """Whether both groups lead with one name in most of their articles, and in three at least."""
    is_standing = (tallies.leads >= 3) & (tallies.leads >= 0.7 * tallies.size)
    names = only(with_values(tallies.articles, is_name), is_standing)
    return dots(names, larger, names, smaller) > 0


def tf_idf(entries: csr_array, rarity: Array) -> csr_array:
    """The rows of length one in which genres are found."""
    frequency = 1 + np.log1p(np.arange(256, dtype=np.uint8) & COUNT, dtype=np.float32)
    return unit_rows(with_values(entries, frequency[entries.data] * rarity[entries.indices]))


def _genres(entries: csr_array, rarity: Array, genres_of_words: Array) -> Array:
    return np.asarray(tf_idf(entries, rarity) @ (genres_of_words / np.float32(GENRE_SCALE)))


def _routine(weights: csr_array) -> Array:
    """Each article's mean cosine with all articles. In a small corpus, the unseen ones prevail."""
    mean = weights @ weights.sum(axis=0) / (weights.shape[0] + UNSEEN_ROUTINE)
    return np.asarray(np.minimum(mean, MOST_ROUTINE) + 0.002)


def _in_context(
    keywords: csr_array, pairs: tuple[Array, Array], likeness: Array, day: Array
) -> csr_array:
    """Each article's key words and those of its neighbours, so that two reports of one story
    match even where they share few words of their own."""
    nearness = np.exp(-np.abs(day[pairs[0]] - day[pairs[1]]) / BORROWING_DAYS)
    share = BORROWING * likeness**1.5 * nearness
    lenders = csr_array((share, pairs), (len(day), len(day)))
    enriched = keywords + with_values(lenders, lenders.data) @ keywords
    return unit_rows(only(enriched, enriched.data > LEAST_BORROWED))
