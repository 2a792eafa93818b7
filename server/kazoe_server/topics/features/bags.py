"""Articles as bags of nouns: a sparse matrix with a row an article and a column a word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from kazoe_query.fold import fold
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.topics.features.nouns import noun_runs, nouns_of
from kazoe_server.topics.features.vectors import unfold

READ_CHARACTERS = 1500
"""News says first what it is about. The rest of a long body adds cost and digressions."""

# An entry is one byte: how often the body holds the word, where it stands, and whether it is whole.
COUNT, IN_OPENING, IN_LEAD, IN_TITLE, WHOLE = 0b1111, 16, 32, 64, 128
"""The lead is the body's first sentence, and the opening is the few that follow it."""

_ZONES = np.array([IN_TITLE, IN_LEAD, IN_OPENING, 0], np.uint8)
_LEAD_OPENING_AND_REST = re.compile("(.{10,200}?。|.{0,200})(.{0,250}。|)(.*)", re.DOTALL)
_TAG = re.compile("【[^【】]{1,16}】")
"""An outlet marks a kind of article so in its titles: 【速報】."""


class Bags(NamedTuple):
    words: list[str]
    """Folded, distinct and sorted."""
    kinds: Array
    """The `Kind` of each word."""
    entries: csr_array

    def take(self, rows: Array) -> "Bags":
        entries = self.entries[rows]
        used = np.flatnonzero(np.bincount(entries.indices, minlength=len(self.words)))
        words = [self.words[word] for word in used.tolist()]
        return Bags(words, self.kinds[used], entries[:, used])


def read_bags(texts: Sequence[tuple[str, str]], user_words: tuple[str, ...]) -> Bags:
    """The bags of some titles and bodies."""
    tagger = morphology(user_words)
    zones = [zone for title, body in texts for zone in _zones_of(title, body)]
    run_ids: dict[tuple[str, ...], int] = defaultdict(count().__next__)
    runs_of = {
        zone: list(map(run_ids.__getitem__, noun_runs(zone, tagger)))
        for zone in dict.fromkeys(zones)
    }
    runs = list(map(runs_of.__getitem__, zones))
    nouns_of_run = list(map(nouns_of, run_ids))
    nouns = list(chain(*nouns_of_run))
    kind_of = np.array([kind for _, kind, _ in nouns], np.uint8)
    whole_of = np.array([whole for _, _, whole in nouns], np.uint8) * np.uint8(WHOLE)
    words, kinds, word_of = _vocabulary([text for text, _, _ in nouns], kind_of)

    # Each occurrence of a run unfolds into the nouns of that run.
    run = np.fromiter(chain(*runs), np.int64)
    zone_of_run, _ = unfold(np.array(list(map(len, runs)), np.int64))
    sizes = np.array(list(map(len, nouns_of_run)), np.int64)
    occurrence, within = unfold(sizes[run])
    noun = (np.cumsum(sizes) - sizes)[run[occurrence]] + within
    article, zone = np.divmod(zone_of_run[occurrence], len(_ZONES))

    cells, cell = np.unique(article * len(words) + word_of[noun], return_inverse=True)
    entries = np.minimum(np.bincount(cell, zone > 0), COUNT).astype(np.uint8)
    np.bitwise_or.at(entries, cell, whole_of[noun] | _ZONES[zone])
    rows, columns = np.divmod(cells, max(len(words), 1))
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    return Bags(words, kinds, csr_array((entries, coordinates), (len(texts), len(words))))


def join_bags(parts: Sequence[Bags]) -> Bags:
    """One below the other, over one vocabulary."""
    if len(parts) == 1:
        return parts[0]
    all_kinds = np.concatenate([part.kinds for part in parts])
    words, kinds, word_of = _vocabulary([word for part in parts for word in part.words], all_kinds)
    columns = np.split(word_of, np.cumsum([len(part.words) for part in parts]))
    blocks = [
        csr_array((old.data, column[old.indices], old.indptr), (old.shape[0], len(words)))
        for (_, _, old), column in zip(parts, columns, strict=False)
    ]
    return Bags(words, kinds, vstack(blocks, format="csr"))


def _zones_of(title: str, body: str) -> tuple[str, ...]:
    """The folded text of each of `_ZONES`."""
    zones = _LEAD_OPENING_AND_REST.match(fold(body[:READ_CHARACTERS]))
    assert zones
    return _TAG.sub(" ", fold(title[:READ_CHARACTERS])), *zones.groups()


def _vocabulary(texts: list[str], kind_of: Array) -> tuple[list[str], Array, Array]:
    """The distinct words, their kinds, and the word of each text."""
    numbers = dict(zip(sorted(set(texts)), count()))
    word_of = np.fromiter(map(numbers.__getitem__, texts), np.int32)
    kinds = np.zeros(len(numbers), np.uint8)
    np.maximum.at(kinds, word_of, kind_of)
    return list(numbers), kinds, word_of
