"""The few pairs of articles that are worth comparing, found in linear time.

For each of an article's key words, only the articles nearest to it in time that share the word are
looked at. A rare word thus reaches across months, and a common one across hours.
"""

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled

REACH = 40
"""Articles looked at on either side, for each word."""
NEIGHBOURS = 8
LEAST_SIMILARITY = 0.02


def neighbours(keywords: csr_array, rows: Array) -> tuple[Array, Array]:
    """Each of `rows`, paired with the other rows most like it. The matrix is in time order."""
    by_word = csr_array(
        (np.arange(keywords.nnz), keywords.indices, keywords.indptr), keywords.shape
    )
    postings = by_word.tocsc()
    place = np.empty(keywords.nnz, np.int64)
    place[postings.data] = np.arange(keywords.nnz)
    found = np.full((len(rows), NEIGHBOURS), -1)
    _nearest(
        keywords.indptr,
        keywords.indices,
        place,
        postings.indptr,
        postings.indices,
        keywords.data[postings.data],
        rows,
        np.zeros(keywords.shape[0], np.float32),
        np.empty(keywords.shape[0] + 1, np.int64),
        np.full(found.shape, LEAST_SIMILARITY, np.float32),
        found,
    )
    return rows[np.nonzero(found >= 0)[0]], found[found >= 0]


@compiled()
def _nearest(
    starts: Array,
    words: Array,
    place: Array,
    posting_starts: Array,
    posting_rows: Array,
    posting_values: Array,
    rows: Array,
    sums: Array,
    touched: Array,
    best: Array,
    found: Array,
) -> None:
    for index in range(len(rows)):
        seen = 0
        for entry in range(starts[rows[index]], starts[rows[index] + 1]):
            here, word = place[entry], words[entry]
            first = max(here - REACH, posting_starts[word])
            for at in range(first, min(here + REACH + 1, posting_starts[word + 1])):
                other = posting_rows[at]
                touched[seen] = other
                seen += sums[other] == 0
                sums[other] += posting_values[here] * posting_values[at]
        sums[rows[index]] = 0
        for at in range(seen):
            other, slot = touched[at], NEIGHBOURS
            while slot > 0 and sums[other] > best[index, slot - 1]:
                slot -= 1
                if slot + 1 < NEIGHBOURS:
                    best[index, slot + 1] = best[index, slot]
                    found[index, slot + 1] = found[index, slot]
            if slot < NEIGHBOURS:
                best[index, slot], found[index, slot] = sums[other], other
            sums[other] = 0
