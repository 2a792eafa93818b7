"""Articles as bags of nouns: a sparse matrix with a row an article and a column a word."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.features.nouns import noun_runs, nouns_of

READ_CHARACTERS = 1500
"""News says first what it is about. The rest of a long body adds cost and digressions."""
LEAD_RUNS = (8, 20, 45)
"""A word's lead is 3, 2 or 1 if it stands within so many runs of nouns from the body's start."""

# An entry is one byte: how often the body holds the word, its lead, and three flags.
COUNT, LEAD, IN_TITLE, NAME, WHOLE = 0b111, 0b11000, 32, 64, 128
LEAD_STEP = 8


class Bags(NamedTuple):
    words: list[str]
    """Distinct regardless of letter case, and sorted so."""
    entries: csr_array

    def take(self, rows: Array) -> "Bags":
        entries = self.entries[rows]
        used = np.flatnonzero(np.bincount(entries.indices, minlength=len(self.words)))
        return Bags([self.words[word] for word in used.tolist()], entries[:, used])


def read_bags(texts: Sequence[tuple[str, str]], user_words: tuple[str, ...]) -> Bags:
    """The bags of some titles and bodies."""
    tagger = morphology(user_words)
    run_ids: dict[str, int] = defaultdict(count().__next__)
    runs_of = {
        field: list(map(run_ids.__getitem__, noun_runs(field[:READ_CHARACTERS], tagger)))
        for field in dict.fromkeys(chain(*texts))
    }
    fields = list(map(runs_of.__getitem__, chain(*texts)))
    nouns = list(map(nouns_of, run_ids))
    words, word_of = _vocabulary([text for text, _, _ in chain(*nouns)])
    flags_of = np.array([name * NAME + whole * WHOLE for _, name, whole in chain(*nouns)], np.uint8)

    # Each occurrence of a run unfolds into the nouns of that run.
    run = np.fromiter(chain(*fields), np.int64)
    field, place = _unfold(np.array(list(map(len, fields)), np.int64))
    sizes = np.array(list(map(len, nouns)), np.int64)
    occurrence, within = _unfold(sizes[run])
    noun = (np.cumsum(sizes) - sizes)[run[occurrence]] + within
    article, in_body = np.divmod(field[occurrence], 2)
    lead = in_body * (len(LEAD_RUNS) - np.searchsorted(LEAD_RUNS, place, "right"))[occurrence]

    cells, cell = np.unique(article * len(words) + word_of[noun], return_inverse=True)
    entries = np.zeros(len(cells), np.uint8)
    np.maximum.at(entries, cell, (lead * LEAD_STEP).astype(np.uint8))
    np.bitwise_or.at(entries, cell, flags_of[noun] | np.uint8(IN_TITLE) * (in_body == 0))
    entries |= np.minimum(np.bincount(cell, in_body), COUNT).astype(np.uint8)
    rows, columns = np.divmod(cells, max(len(words), 1))
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    return Bags(words, csr_array((entries, coordinates), (len(texts), len(words))))


def join_bags(parts: Sequence[Bags]) -> Bags:
    """One below the other, over one vocabulary."""
    if len(parts) == 1:
        return parts[0]
    words, word_of = _vocabulary([word for part in parts for word in part.words])
    columns = np.split(word_of, np.cumsum([len(part.words) for part in parts]))
    blocks = [
        csr_array((old.data, column[old.indices], old.indptr), (old.shape[0], len(words)))
        for (_, old), column in zip(parts, columns, strict=False)
    ]
    return Bags(words, vstack(blocks, format="csr"))


def _vocabulary(spellings: list[str]) -> tuple[list[str], Array]:
    """The distinct words, each as it was first spelled, and the word of each spelling."""
    keys = list(map(str.lower, spellings))
    spelled = dict(zip(reversed(keys), reversed(spellings), strict=True))
    ids = dict(zip(sorted(spelled), count()))
    return [spelled[key] for key in ids], np.fromiter(map(ids.__getitem__, keys), np.int32)


def _unfold(sizes: Array) -> tuple[Array, Array]:
    """For lists of these sizes laid end to end: each item's list, and its place in it."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]
