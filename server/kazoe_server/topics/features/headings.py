"""Titles that come back week after week, as a column's or a survey respondent's, name no event."""

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.bags import COUNT, IN_TITLE, Bags
from kazoe_server.topics.features.vectors import extent, row_of_entries

REPRINT_DAYS = 14
"""Within so many days, the same title is another outlet's copy of one report."""


def without_standing_titles(bags: Bags, day: Array) -> Bags:
    """The same rows and words, but an article under such a title is its body alone."""
    entries, total = bags.entries, len(day)
    row, in_title = row_of_entries(entries), entries.data & IN_TITLE > 0
    # Sums of random whole numbers are equal only for the same words.
    code = np.random.default_rng(0).integers(1 << 44, size=len(bags.words))
    sums = np.bincount(row[in_title], code[entries.indices[in_title]], total)
    title = np.unique(sums, return_inverse=True)[1]
    first, last = extent(day, title, total)
    recurs = (last - first > REPRINT_DAYS) & (np.bincount(title, minlength=total) > 2)
    # A long story may repeat a headline too, but its bodies take up the words.
    taken_up = np.where(entries.data[in_title] & COUNT > 0, 1, -1)
    standing = (recurs & (np.bincount(title[row[in_title]], taken_up, total) < 0))[title]
    in_body = (entries.data & ~np.uint8(IN_TITLE)) * (entries.data & COUNT > 0)
    flags = np.where(standing[row], in_body, entries.data)
    kept = csr_array((flags, entries.indices.copy(), entries.indptr.copy()), entries.shape)
    kept.eliminate_zeros()
    return bags._replace(entries=kept)
