"""What speaks for two groups of articles being one story."""

import numpy as np

from kazoe_server.corpus.arrays import Array
from kazoe_server.topics.bags import IN_TITLE, Bags
from kazoe_server.topics.vectors import (
    dots,
    lengths,
    membership,
    only,
    ranks,
    weigh,
)

BODY_KEYWORDS = 20
DECAY = 0.99


class Evidence:
    """Of articles in time order."""

    def __init__(self, bags: Bags, day: Array) -> None:
        self.day, flags = day, bags.entries.data
        self.words = weigh(bags)
        in_title = flags & IN_TITLE > 0
        self.keywords = only(self.words, in_title | (ranks(self.words) < BODY_KEYWORDS))
        """The paper's W: the nouns of the title, and the weightiest of the body."""

    def log_odds(self, group: Array, left: Array, right: Array) -> Array:
        total = len(group)
        members = membership(group, total, np.isin(group, np.r_[left, right], kind="table"))
        size = np.bincount(group, minlength=total)
        sums = members @ self.words
        length = lengths(sums)
        cosine = dots(sums, left, sums, right) / length[left] / length[right]
        time = np.bincount(group, self.day, total) / np.maximum(size, 1)
        return cosine * DECAY ** np.abs(time[left] - time[right]) - 0.2
