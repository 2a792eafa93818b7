"""The few pairs of articles that are worth comparing, found in linear time.

For each of an article's key words, only the articles nearest to it in time that share the word are
looked at. A rare word thus reaches across months, and a common one across hours.
"""

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled
from kazoe_server.topics.features.vectors import by_word, unsigned

REACH = 40
"""Articles looked at on either side, for each word."""
LEAST_SIMILARITY = 0.025


def neighbours(keywords: csr_array, most: int) -> csr_array:
    """For each row, its products with the others most like it, in descending order. The rows are
    in time order."""
    postings = by_word(keywords)
    place = np.empty(keywords.nnz, np.int64)
    place[postings.data] = np.arange(keywords.nnz)
    total = keywords.shape[0]
    found = np.full((total, most), -1, np.int32)
    best = np.full(found.shape, LEAST_SIMILARITY, np.float32)
    _nearest(
        unsigned(keywords.indptr),
        unsigned(keywords.indices),
        place,
        postings.indptr,
        unsigned(postings.indices),
        keywords.data[postings.data],
        np.zeros(total, np.float32),
        np.empty(total + 1, np.uint32),
        best,
        found,
    )
    starts = np.r_[0, np.count_nonzero(found >= 0, axis=1).cumsum()].astype(np.int32)
    return csr_array((best[found >= 0], found[found >= 0], starts), (total, total))


@compiled()
def _nearest(
    starts: Array,
    words: Array,
    place: Array,
    posting_starts: Array,
    posting_rows: Array,
    posting_values: Array,
    sums: Array,
    touched: Array,
    best: Array,
    found: Array,
) -> None:
    most = found.shape[1]
    for row in range(len(found)):
        seen = 0
        for entry in range(starts[row], starts[row + 1]):
            here, word = place[entry], words[entry]
            first = max(here - REACH, posting_starts[word])
            for at in range(first, min(here + REACH + 1, posting_starts[word + 1])):
                other = posting_rows[at]
                touched[seen] = other
                seen += sums[other] == 0
                sums[other] += posting_values[here] * posting_values[at]
        sums[row] = 0
        for at in range(seen):
            other, slot = touched[at], most
            while slot > 0 and sums[other] > best[row, slot - 1]:
                slot -= 1
                if slot + 1 < most:
                    best[row, slot + 1] = best[row, slot]
                    found[row, slot + 1] = found[row, slot]
            if slot < most:
                best[row, slot], found[row, slot] = sums[other], other
            sums[other] = 0
