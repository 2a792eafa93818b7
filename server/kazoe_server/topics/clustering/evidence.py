"""Which pairs of articles may be one story, and all that the judge is told about them.

The paper has one measure, the cosine times λ^|t1-t2|. Here each word of each article has traits,
from which the judge weighs it, and each pair has measures of time and of the articles around it.
"""

import numpy as np
from scipy.sparse import csr_array, eye_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.neighbours import neighbours
from kazoe_server.topics.features import bags as flag
from kazoe_server.topics.features.background import Background
from kazoe_server.topics.features.bags import Bags, is_leading
from kazoe_server.topics.features.nouns import NounKind
from kazoe_server.topics.features.vectors import (
    as_columns,
    by_word,
    distinct,
    document_counts,
    dots,
    only,
    ranks,
    row_of_entries,
    unit_rows,
    with_values,
)
from kazoe_server.topics.features.weights import WORD_TRAITS, plain_weights, word_traits

BODY_KEYWORDS = 25
COMPARED_WORDS = 60
"""Of an article's body, besides those of its title and lead."""
SUBJECT_SHARE = 0.5
"""In the search for neighbours, what the opening words count besides the plain weights."""
HABITUAL = 5
"""So many articles that open or are titled alike make a formula."""
SEASON_DAYS = 200
"""After so long, the same number names another typhoon."""
NEIGHBOURS = 24
CLOSEST = 8
"""The neighbours that lend an article their words."""
CROWDED_DAY = 1000
"""Articles. Such days are a survey's and not a wire's, and only the closest are compared there."""
COPY = 0.9
"""The likeness from which a further neighbour is compared even there."""
NEAR_DAYS, NEAR_ARTICLES = 7, 50
"""Two articles are of one time if they are within either."""
EARNEST = 0.5
"""A pair has full credit if so much of its likeness is not owed to passing mentions."""
FAINT = 0.03
"""A weight in a unit vector, or a cosine, that is as good as none."""

_FLAGS = np.arange(256)
FLAG_TRAITS = np.column_stack(
    [
        np.log1p(_FLAGS & flag.COUNT),
        _FLAGS & flag.IN_TITLE > 0,
        _FLAGS & flag.WHOLE > 0,
        *(zone <= _FLAGS & flag.ZONE for zone in flag.ZONES),
    ]
).astype(np.float32)
"""A row for each byte that an entry of `Bags` can be."""

USE_TRAITS = (
    "plain_weight",
    "no_body",
    "near_articles",  # of the article's time, that have the word too
    "near_leads",  # those that have it in the title or the lead
    "near_share",  # of all that have it
)
MEASURES = (
    "days",
    "articles_between",  # the more there are, the likelier a match by coincidence
    "wordiness",  # bare headlines share fewer words than articles do
    "context",  # the cosine, with each article enriched by its closest neighbours' words
    "shared_neighbours",
    "less_crowded",  # how like its closest neighbours each is, as the reports of a genre are
    "more_crowded",
    "lower_standing",  # their likeness, against that of each with its nearest neighbour
    "higher_standing",
    "rival_openings",  # each opens with an event that the other does not: two markets
    "rival_serials",  # each has a number in its title that the other's lacks: 14号 and 20号
    "rival_names",  # each has a name in its title that the other never mentions
)


class Evidence:
    """Of some articles in time order."""

    def __init__(self, bags: Bags, day: Array, background: Background) -> None:
        entries, self.day, self._kinds = bags.entries, day, bags.kinds
        self.word_traits = word_traits(bags, background)
        weights = plain_weights(entries, self.word_traits)
        rank, flags = ranks(weights), entries.data

        self.keywords = only(weights, (flags & flag.IN_TITLE > 0) | (rank < BODY_KEYWORDS))
        """The paper's W: the nouns of the title, and the weightiest of the body."""
        is_shared = document_counts(entries)[entries.indices] > 1
        is_compared = is_leading(flags) | (is_shared & (rank < COMPARED_WORDS))
        self.compared = only(entries, is_compared).astype(np.uint8)
        """The entries that the judge weighs."""

        is_sought = is_compared & is_shared
        sought = only(_with_subjects(weights, flags, self.word_traits), is_sought)
        nearest = neighbours(sought, NEIGHBOURS)
        is_closest = np.arange(nearest.nnz) - nearest.indptr[row_of_entries(nearest)] < CLOSEST
        closest = only(nearest, is_closest)
        is_crowded = _articles_of_its_day(day)[row_of_entries(nearest)] > CROWDED_DAY
        nearest = only(nearest, ~is_crowded | is_closest | (nearest.data > COPY))
        rows = row_of_entries(nearest)
        self.closest = row_of_entries(closest), closest.indices
        earlier, later = np.minimum(rows, nearest.indices), np.maximum(rows, nearest.indices)
        self.pairs: tuple[Array, Array] = np.divmod(distinct(earlier * len(day) + later), len(day))
        """Each article and its neighbours, sorted, and the earlier first."""
        self.days_apart = day[self.pairs[1]] - day[self.pairs[0]]

        unit_keywords = unit_rows(self.keywords)
        self.cosines = dots(unit_keywords, self.pairs[0], unit_keywords, self.pairs[1])
        """The paper's measure of each pair, by their key words."""

        self.use_traits = _use_traits(entries, weights, day, is_compared)
        """A row for each compared entry, and a column for each of `USE_TRAITS`."""
        likeness = dots(sought, self.pairs[0], sought, self.pairs[1])
        self.measures = self._measures(likeness, nearest, closest, np.diff(entries.indptr))
        """A row for each pair, and a column for each of `MEASURES`."""
        formulas = [MEASURES.index("rival_openings"), MEASURES.index("rival_serials")]
        are_rivals = self.measures[:, formulas].max(axis=1) > np.log(2.5)
        in_earnest = _likeness_in_earnest(sought, flags[is_sought], self.pairs) / likeness
        self.credit = ~are_rivals * np.minimum(in_earnest / EARNEST, 1)
        """For each pair, the share of the judge's chance that stands. It is none if each has a
        formula of three articles or more that the other lacks: series that cite each other, as the
        yen and shares do, would else be one story."""

    def _measures(
        self, likeness: Array, nearest: csr_array, closest: csr_array, words: Array
    ) -> Array:
        one, other = self.pairs

        def cosines(vectors: csr_array) -> Array:
            unit = unit_rows(vectors)
            return dots(unit, one, unit, other)

        def less_and_more(first: Array, second: Array) -> tuple[Array, Array]:
            return np.minimum(first, second), np.maximum(first, second)

        lenders = with_values(closest, 1.5 * closest.data**1.5)
        enriched = self.keywords + lenders @ self.keywords
        itself = eye_array(len(words), dtype=np.float32, format="csr")
        circles = with_values(nearest, 1.5 * nearest.data**1.5) + 0.3 * itself
        crowding = np.log(closest.sum(axis=1) / CLOSEST + FAINT)
        best = nearest.max(axis=1).toarray().ravel() + FAINT
        columns = [
            np.log1p(self.days_apart),
            np.log(other - one + 10),
            np.log1p(words[one]) + np.log1p(words[other]),
            np.log(cosines(only(enriched, enriched.data > FAINT / 2)) + FAINT),
            np.sqrt(cosines(circles)),
            *less_and_more(crowding[one], crowding[other]),
            *less_and_more(np.log(likeness / best[one]), np.log(likeness / best[other])),
            *self._rivalries(),
        ]
        return as_columns(columns)

    def _rivalries(self) -> list[Array]:
        entries = self.compared
        flags, kind = entries.data, self._kinds[entries.indices]
        is_event = self.word_traits[entries.indices, WORD_TRAITS.index("event")] > 0
        opens = is_event & (flags & flag.ZONE == flag.FIRST_WORDS)
        in_title, is_whole = flags & flag.IN_TITLE > 0, flags & flag.WHOLE > 0
        is_serial, is_name = (
            kind == NounKind.SERIAL,
            (kind >= NounKind.FOREIGN) & (kind != NounKind.SERIAL),
        )
        return [
            self._rivalry(opens & is_whole, opens),
            self._rivalry(is_serial & in_title, in_title, self.days_apart < SEASON_DAYS),
            self._rivalry(is_name & in_title & is_whole, is_name),
        ]

    def _rivalry(self, is_own: Array, is_match: Array, can_match: Array | bool = True) -> Array:
        """For each pair, the lesser weight of its own words that the other has no match for.

        A word weighs by how many articles have it as their own, so a series' formula weighs most.
        """
        entries, (one, other) = self.compared, self.pairs
        uses = np.bincount(entries.indices, is_own, entries.shape[1])
        own = only(with_values(entries, np.log(uses.clip(1, HABITUAL))[entries.indices]), is_own)
        matches = only(with_values(entries, is_match), is_match)
        total = own.sum(axis=1)
        lacked_by_other = total[one] - can_match * dots(own, one, matches, other)
        return np.asarray(
            np.minimum(lacked_by_other, total[other] - can_match * dots(matches, one, own, other))
        )


def _articles_of_its_day(day: Array) -> Array:
    """For each article, how many there are."""
    _days, place, counts = np.unique(day, return_inverse=True, return_counts=True)
    return np.asarray(counts[place])


def _with_subjects(weights: csr_array, flags: Array, traits: Array) -> csr_array:
    """With more weight on the words that articles open with. An affair's angles share little else,
    and it fills so many articles that its words look common."""
    place = (flags & flag.ZONE >= flag.SUBJECT) + 0.5 * (flags & flag.IN_TITLE > 0)
    rarity = np.exp(traits[:, WORD_TRAITS.index("background_rarity")])
    subjects = unit_rows(with_values(weights, place * rarity[weights.indices] ** 1.5))
    return with_values(weights, np.sqrt(weights.data**2 + SUBJECT_SHARE * subjects.data**2))


def _likeness_in_earnest(weights: csr_array, flags: Array, pairs: tuple[Array, Array]) -> Array:
    """Of each pair's likeness, the part from words that both lead with or repeat."""
    earnest = only(weights, is_leading(flags) | (flags & flag.COUNT > 1))
    return dots(earnest, pairs[0], earnest, pairs[1])


def _use_traits(entries: csr_array, weights: csr_array, day: Array, wanted: Array) -> Array:
    row, flags = row_of_entries(entries), entries.data
    has_body = np.bincount(row, flags & flag.COUNT, len(day)) > 0
    articles, leads = near_uses(entries, day)
    columns = [
        np.log(weights.data[wanted]),
        ~has_body[row[wanted]],
        np.log(articles[wanted]),
        np.log1p(leads[wanted]),
        articles[wanted] / document_counts(entries)[entries.indices[wanted]],
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def near_uses(entries: csr_array, day: Array) -> tuple[Array, Array]:
    """For each entry: the articles of its time that have the word, and the others that lead with
    it."""
    total, place = len(day), np.arange(len(day))
    first = np.minimum(day.searchsorted(day - NEAR_DAYS), place - NEAR_ARTICLES).clip(0)
    end = np.maximum(day.searchsorted(day + NEAR_DAYS, "right"), place + NEAR_ARTICLES + 1)
    postings = by_word(entries)
    word, row = np.repeat(np.arange(entries.shape[1]), np.diff(postings.indptr)), postings.indices
    uses = word * total + row
    since = uses.searchsorted(word * total + first[row])
    until = uses.searchsorted(word * total + end.clip(max=total)[row])
    leading = is_leading(entries.data)[postings.data]
    leads_before = np.r_[0, leading.cumsum()]
    articles, leads = np.empty((2, entries.nnz), np.float32)
    articles[postings.data] = until - since
    leads[postings.data] = leads_before[until] - leads_before[since] - leading
    return articles, leads
