"""How the articles of a group use each word: in how many, where in them, and how often."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.topics.features.bags import COUNT, IN_LEAD, IN_TITLE
from kazoe_server.topics.features.vectors import row_of_entries

MOST_MENTIONS = 4
"""In one body. More say nothing new."""

USE_TRAITS = (
    "share",  # the logarithm of the share of the group's articles that have the word
    "in_one_of_several",
    "in_titles",  # the share of those that have it in the title
    "in_leads",  # in the title or the lead
    "mentions",  # the logarithm of their mean number of mentions
)


class Tallies(NamedTuple):
    """A row for each group. The other columns go with the entries of `articles`."""

    articles: csr_array
    """How many of the group's articles have each word."""
    titles: Array
    leads: Array
    """Titles count too."""
    mentions: Array
    size: Array
    """Of the group."""

    def traits(self) -> Array:
        """A row for each of `USE_TRAITS`, and a column for each entry."""
        having = self.articles.data
        rows = [
            np.log(having / self.size),
            (having == 1) & (self.size > 1),
            self.titles / having,
            self.leads / having,
            np.log(self.mentions / having),
        ]
        return np.stack(rows, dtype=np.float32)


def tally(entries: csr_array, members: csr_array) -> Tallies:
    """Of bags' `entries`, for groups that are given as a `membership`."""
    room = int(np.diff(entries.indptr)[members.indices].sum())
    starts, words = np.zeros(members.shape[0] + 1, np.int32), np.empty(room, np.int32)
    counts = np.zeros((4, room), np.float32)
    _tally(
        (entries.indptr.astype(np.int32), entries.indices.astype(np.int32, copy=False)),
        entries.data,
        (members.indptr.astype(np.int32), members.indices.astype(np.int32, copy=False)),
        np.full(entries.shape[1], -1, np.int32),
        (starts, words),
        counts,
    )
    having, titles, leads, mentions = counts[:, : starts[-1]]
    articles = csr_array((having, words[: starts[-1]], starts), (len(starts) - 1, entries.shape[1]))
    size = np.diff(members.indptr).astype(np.float32)[row_of_entries(articles)]
    return Tallies(articles, titles, leads, mentions, size)


@compiled()
def _tally(
    bags: tuple[Array, Array],
    flags: Array,
    members: tuple[Array, Array],
    slot_of_word: Array,
    tallied: tuple[Array, Array],
    counts: Array,
) -> None:
    (bag_starts, bag_words), (member_starts, articles), (starts, words) = bags, members, tallied
    used = 0
    for group in range(len(starts) - 1):
        for article in articles[member_starts[group] : member_starts[group + 1]]:
            for entry in range(bag_starts[article], bag_starts[article + 1]):
                word = bag_words[entry]
                if slot_of_word[word] < starts[group]:
                    slot_of_word[word], words[used] = used, word
                    used += 1
                slot, in_title = slot_of_word[word], flags[entry] & IN_TITLE > 0
                counts[0, slot] += 1
                counts[1, slot] += in_title
                counts[2, slot] += flags[entry] & (IN_TITLE | IN_LEAD) > 0
                counts[3, slot] += min(flags[entry] & COUNT, MOST_MENTIONS) + in_title
        starts[group + 1] = used
