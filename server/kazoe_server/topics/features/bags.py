"""Articles as bags of nouns: a sparse matrix with a row an article and a column a word."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from kazoe_query.fold import fold
from kazoe_query.scripts import HIRAGANA
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import Morphology, morphology
from kazoe_server.topics.features.nouns import find_runs, nouns_of
from kazoe_server.topics.features.vectors import unfold

READ_CHARACTERS = 1500
"""News says first what it is about. The rest of a long body adds cost and digressions."""

# An entry is one byte: how often the body holds the word, the earliest zone of the body that does,
# whether the title does, and whether the word is ever whole there.
COUNT, ZONE, IN_TITLE, WHOLE = 0b111, 0b111_000, 64, 128
ZONES = OPENING, LEAD, SUBJECT, FIRST_WORDS = 8, 16, 24, 32
"""Each is inside the one before. The lead is the first sentence, and the opening a few more.
A lead names its affair or its series before its news: 熊本地震で…, 6日の東京株式市場は…"""
SUBJECT_CHARACTERS, FIRST_CHARACTERS = 30, 10

_FLAGS = np.arange(256)
_EMPHASIS = np.select([_FLAGS & IN_TITLE > 0, _FLAGS & ZONE >= LEAD], [3, 1.5], 0.5)
_LEAD_AND_OPENING = re.compile("(.{10,200}?。|.{0,200})(.{0,250}。|)", re.DOTALL)
_NO_WORDS = re.compile(rf"https?://[!-~]+|[①-⓿]|\([{HIRAGANA}ー・ ]+\)|vs(?<![a-z]vs)(?![a-z])")
"""An address, a bullet, the reading of a word as in 口蹄疫(こうていえき), or the vs of a match."""
_TAG = re.compile("【[^【】]{1,16}】")
"""An outlet marks a kind of article so in its titles: 【速報】."""


class Bags(NamedTuple):
    words: list[str]
    """Folded, distinct and sorted."""
    kinds: Array
    """The `NounKind` of each word."""
    entries: csr_array

    def take(self, rows: Array) -> "Bags":
        entries = self.entries[rows]
        used = np.flatnonzero(np.bincount(entries.indices, minlength=len(self.words)))
        words = [self.words[word] for word in used.tolist()]
        return Bags(words, self.kinds[used], entries[:, used])


def is_leading(flags: Array) -> Array:
    """Whether entries are of words in the title or the lead."""
    return np.asarray((flags & IN_TITLE > 0) | (flags & ZONE >= LEAD))


def emphasis(flags: Array) -> Array:
    """Of a mention in a title, a lead, or the rest of a body."""
    return _EMPHASIS.take(flags)


def read_bags(texts: Sequence[tuple[str, str]], user_words: tuple[str, ...]) -> Bags:
    """The bags of some titles and bodies."""
    titles = [_TAG.sub(" ", _readable(title)) for title, _ in texts]
    bodies = [_readable(body) for _, body in texts]
    place_of: dict[str, int] = defaultdict(count().__next__)
    title_of, body_of = (np.fromiter(map(place_of.__getitem__, x), int) for x in (titles, bodies))
    words, kinds, entries = _read_as_bodies(list(place_of), morphology(user_words))
    in_titles = entries[title_of]
    in_titles.data = in_titles.data & WHOLE | IN_TITLE
    in_bodies = entries[body_of]
    # Adding is `or` for every bit but WHOLE, which both may have.
    both = in_titles.astype(np.int16) + in_bodies.astype(np.int16)
    flags = np.where(both.data >= 2 * WHOLE, both.data - WHOLE, both.data).astype(np.uint8)
    return Bags(words, kinds, csr_array((flags, both.indices, both.indptr), both.shape))


def _read_as_bodies(texts: list[str], tagger: Morphology) -> Bags:
    runs = find_runs(texts, tagger)
    nouns_of_run = list(map(nouns_of, runs.distinct))
    nouns = list(chain.from_iterable(nouns_of_run))
    kind_of = np.array([kind for _, kind, _ in nouns], np.uint8)
    whole_of = np.array([whole for _, _, whole in nouns], np.uint8) * np.uint8(WHOLE)
    words, kinds, word_of = _vocabulary([text for text, _, _ in nouns], kind_of)

    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    text = text_starts.searchsorted(runs.start, "right") - 1
    offset = runs.start - text_starts[text]
    zone_ends = np.array(list(map(_zone_ends, texts)), int).reshape(-1, len(ZONES))
    zone = (offset[:, None] < zone_ends[text]).sum(axis=1, dtype=np.uint8) * np.uint8(OPENING)

    # Each occurrence of a run unfolds into the nouns of that run.
    sizes = np.array(list(map(len, nouns_of_run)), int)
    occurrence, within = unfold(sizes[runs.run])
    noun = (np.cumsum(sizes) - sizes)[runs.run[occurrence]] + within
    cells, cell = np.unique(text[occurrence] * len(words) + word_of[noun], return_inverse=True)
    earliest, whole = np.zeros((2, len(cells)), np.uint8)
    np.maximum.at(earliest, cell, zone[occurrence])
    np.maximum.at(whole, cell, whole_of[noun])
    flags = np.minimum(np.bincount(cell), COUNT).astype(np.uint8) | earliest | whole
    rows, columns = np.divmod(cells, max(len(words), 1))
    coordinates = rows.astype(np.int32), columns.astype(np.int32)
    return Bags(words, kinds, csr_array((flags, coordinates), (len(texts), len(words))))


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


def _readable(text: str) -> str:
    return _NO_WORDS.sub(" ", fold(text[:READ_CHARACTERS]))


def _zone_ends(body: str) -> tuple[int, int, int, int]:
    found = _LEAD_AND_OPENING.match(body)
    assert found
    lead = found.end(1)
    return found.end(), lead, min(lead, SUBJECT_CHARACTERS), FIRST_CHARACTERS


def _vocabulary(texts: list[str], kind_of: Array) -> tuple[list[str], Array, Array]:
    """The distinct words, their kinds, and the word of each text."""
    numbers = dict(zip(sorted(set(texts)), count()))
    word_of = np.fromiter(map(numbers.__getitem__, texts), np.int32)
    kinds = np.zeros(len(numbers), np.uint8)
    np.maximum.at(kinds, word_of, kind_of)
    return list(numbers), kinds, word_of
