"""What words are like in news at large: how rare they are, and how articles use them.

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

BACKGROUND_TRAITS = (
    "rarity",  # from the share of an outlet's days on which it is used, so that no burst counts
    "articles",
    "burstiness",
    "title_share",  # of its articles, those that have it in the title
    "lead_share",
    "repeat_share",
)


class Background:
    def __init__(self, words: Sequence[str], table: Array) -> None:
        """`table` has a row for each word, and a last one for every word that is not listed."""
        self._row_of, self._table = dict(zip(words, count())), table.astype(np.float32)

    def traits(self, words: Sequence[str]) -> Array:
        """A row for each word, and a column for each of `BACKGROUND_TRAITS`."""
        rows = np.fromiter(map(self._row_of.get, words, repeat(-1)), int, len(words))
        return np.asarray(self._table[rows])


@cache
def shipped_background() -> Background:
    with np.load(PATH) as stored:
        return Background(stored["words"].tobytes().decode().split("\n"), stored["table"])
