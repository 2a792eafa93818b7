"""What speaks for two groups of articles being one story: the measures that linking weighs.

The paper has one, the cosine times λ^|t1-t2|. In logarithms that is a weighted sum of a cosine and
a distance in time, and the other measures are further terms of that sum.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.neighbours import neighbours
from kazoe_server.topics.features.bags import IN_TITLE, LEAD, LEAD_STEP, NAME, Bags
from kazoe_server.topics.features.editions import is_edition
from kazoe_server.topics.features.vectors import (
    dots,
    extent,
    lengths,
    membership,
    only,
    ranks,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import rarity, weigh

BODY_KEYWORDS = 20
BORROWING = 1.5
BORROWING_DAYS = 20
LEAST_BORROWED = 0.01
SEASON_DAYS = 200
UNSEEN_ROUTINE = 500
MOST_ROUTINE = 0.05
"""An article that is more like the corpus than this is of a story that fills the corpus."""
TIGHT = 0.5
"""A mean cosine within a group beyond which its articles are mere copies, and prove no more."""
FAINT = 0.05
"""A weight in a unit vector, or a cosine, that is as good as none."""

MEASURES = (
    "context",  # cosine, with each article enriched by its neighbours' words
    "wording",  # cosine, with weights flattened so that many shared words beat one
    "names",  # cosine of the names in titles and leads
    "same_serial",  # both are about 14号
    "other_serial",  # one is about 14号, the other about 20号
    "days",  # between the mean dates; its weight is log λ
    "log_days",
    "log_articles",  # in between: the more there are, the likelier a match by coincidence
    "larger_alone",  # 1 / √size: an article on its own rarely has a follow-up
    "smaller_alone",
    "larger_tightness",  # a loose group is a genre, and its centre is like any other of that genre
    "smaller_tightness",
    "routine",  # like the whole corpus, as an outlet's standing forms and subjects are
    "off_season",  # a pause beyond a season: what follows is likely next year's edition
)


class Evidence(NamedTuple):
    """Unit vectors, with a row for each article in time order."""

    day: Array
    keywords: csr_array
    """The paper's W: the nouns of the title, and the weightiest of the body."""
    pairs: tuple[Array, Array]
    context: csr_array
    wording: csr_array
    names: csr_array
    serials: csr_array
    routine: Array

    @staticmethod
    def gather(bags: Bags, day: Array) -> "Evidence":
        flags, word = bags.entries.data, bags.entries.indices
        serial = np.fromiter(map(is_edition, bags.words), bool)
        words = weigh(bags, serial)
        in_title = flags & IN_TITLE > 0
        keywords = only(words, in_title | (ranks(words) < BODY_KEYWORDS))
        pairs = neighbours(keywords, np.arange(len(day)))
        leading = in_title | (flags & LEAD >= 2 * LEAD_STEP)
        # Cubed, the number that an article is about outweighs one that it mentions.
        serials = only(with_values(words, words.data**3), leading & serial[word])
        return Evidence(
            day,
            keywords,
            pairs,
            _in_context(words, unit_rows(keywords), pairs, day),
            unit_rows(with_values(words, np.sqrt(words.data))),
            unit_rows(only(words, leading & (flags & NAME > 0))),
            unit_rows(serials),
            _routine(words),
        )

    def regrouped(self, group: Array) -> "Evidence":
        """With each group counted as one document, in finding pairs and in a word's rarity.

        In a big story, an article's neighbours all tell the same event, and its names seem common.
        """
        members, size = membership(group, len(group)), np.bincount(group)
        centres = unit_rows(members @ self.keywords)
        pairs = neighbours(only(centres, centres.data > FAINT), np.flatnonzero(size > 1))
        by_group = rarity(members[np.flatnonzero(size)] @ self.wording)
        boost = (by_group / rarity(self.wording)) ** 1.5

        def boosted(matrix: csr_array, factor: Array) -> csr_array:
            return unit_rows(with_values(matrix, matrix.data * factor[matrix.indices]))

        return self._replace(
            pairs=pairs,
            context=boosted(self.context, boost),
            wording=boosted(self.wording, np.sqrt(boost)),
            names=boosted(self.names, boost),
        )

    def measure(self, group: Array, larger: Array, smaller: Array) -> Array:
        """A row for each pair of groups, and a column for each of `MEASURES`."""
        total = len(group)
        members = membership(group, total, np.isin(group, np.r_[larger, smaller], kind="table"))
        size = np.bincount(group, minlength=total).clip(1)

        def compare(matrix: csr_array) -> tuple[Array, Array]:
            """The cosines, and the length of each group's mean vector."""
            sums = members @ matrix
            length = lengths(sums)
            products = dots(sums, larger, sums, smaller)
            return products / length[larger] / length[smaller], length / size

        def means(values: Array) -> tuple[Array, Array]:
            mean = np.bincount(group, values, total) / size
            return mean[larger], mean[smaller]

        (wording, tightness), (serial, _) = compare(self.wording), compare(self.serials)
        tightness = np.minimum(tightness, np.sqrt(TIGHT + (1 - TIGHT) / size))
        days = np.abs(np.subtract(*means(self.day)))
        first, last = extent(self.day, group, total)
        pause = np.maximum(first[larger] - last[smaller], first[smaller] - last[larger])
        serial *= pause < SEASON_DAYS  # typhoons are numbered anew each year
        return np.column_stack(
            [
                np.log(compare(self.context)[0] + FAINT),
                np.log(wording + FAINT),
                np.log(compare(self.names)[0] + FAINT),
                serial,
                (1 - serial) * np.multiply(*means(np.diff(self.serials.indptr) > 0)),
                days / 100,
                np.log(days + 3),
                np.log(np.abs(np.subtract(*means(np.arange(total)))) + 10),
                size[larger] ** -0.5,
                size[smaller] ** -0.5,
                np.log(tightness[larger]),
                np.log(tightness[smaller]),
                np.log(np.multiply(*means(self.routine))),
                (pause - SEASON_DAYS).clip(0) / 100,
            ]
        )


def _routine(words: csr_array) -> Array:
    """Each article's mean cosine with all articles. In a small corpus, the unseen ones prevail."""
    mean = words @ words.sum(axis=0) / (words.shape[0] + UNSEEN_ROUTINE)
    return np.asarray(np.minimum(mean, MOST_ROUTINE) + 0.002)


def _in_context(
    words: csr_array, keywords: csr_array, pairs: tuple[Array, Array], day: Array
) -> csr_array:
    """Each article's key words and those of its neighbours, so that two reports of one story
    match even where they share few words of their own."""
    one, other = pairs
    share = dots(words, one, words, other) ** 1.5
    share *= BORROWING * np.exp(-np.abs(day[one] - day[other]) / BORROWING_DAYS)
    lenders = csr_array((share.astype(np.float32), pairs), (len(day), len(day)))
    enriched = keywords + with_values(lenders, lenders.data) @ keywords
    return unit_rows(only(enriched, enriched.data > LEAST_BORROWED))
