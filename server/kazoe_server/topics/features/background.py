"""What words are like in news at large: how rare they are, and which genres use them.

Among the articles at hand, the words of a large affair look common. `python -m training.topics`
counts this table from several years and outlets.
"""

from collections.abc import Sequence
from functools import cache
from itertools import count, repeat
from pathlib import Path

import numpy as np

from kazoe_server.store.arrays import Array

PATH = Path(__file__).with_name("background.npz")
GENRE_SCALE = 127
"""A word's place among the genres is stored in bytes, and this stands for 1."""
UNSEEN_SHARE = 0.0004
"""About one day of all that were counted, which is added to every word's share."""


class Background:
    """Columns with a row a word, and a last row for every word that is not listed."""

    def __init__(self, words: Sequence[str], day_share: Array, genres: Array) -> None:
        self._row_of = dict(zip(words, count()))
        self.rarity = np.log(1.2 / (np.append(day_share, 0) + UNSEEN_SHARE)).astype(np.float32)
        """From the share of an outlet's days on which the word is used, so that no burst counts."""
        self.genres = np.vstack([genres, np.zeros(genres.shape[1], np.int8)])
        """The word's part in the main directions in which articles' common nouns vary."""

    def rows_of(self, words: Sequence[str]) -> Array:
        return np.fromiter(map(self._row_of.get, words, repeat(-1)), np.int32, len(words))


@cache
def shipped_background() -> Background:
    with np.load(PATH) as table:
        words = table["words"].tobytes().decode().split("\n")
        return Background(words, table["day_share"].astype(np.float32), table["genres"])
