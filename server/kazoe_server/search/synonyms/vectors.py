"""What is known of common words beforehand: three vectors for each.

`python -m training.synonyms` fits them, and writes `vectors.npz`.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled

VECTORS_FILE = Path(__file__).with_name("vectors.npz")
SPACES = ("grammar", "subject", "meaning")
DIMENSIONS = 96

_LENGTH = 40
"""Of a stored vector, whose numbers are whole."""
_WEIGHTS = np.array([1, 1, 2], np.float32)


class WordVectors:
    def __init__(self, words: list[str], table: Array) -> None:
        """`table` is indexed by word, space and dimension."""
        self.words, self._table = words, table
        self._rows = {word: row for row, word in enumerate(words)}

    @staticmethod
    def rounded(words: list[str], spaces: Sequence[Array]) -> "WordVectors":
        table = np.stack([space[:, :DIMENSIONS] for space in spaces], axis=1)
        table *= _LENGTH / (np.linalg.norm(table, axis=2, keepdims=True) + 1e-9)
        return WordVectors(words, table.round().astype(np.int8))

    def save(self, path: Path) -> None:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        np.savez_compressed(path, words=words, table=self._table)

    def only(self, rows: Array) -> "WordVectors":
        return WordVectors([self.words[row] for row in rows.tolist()], self._table[rows])

    def __contains__(self, word: str) -> bool:
        return word in self._rows

    def nearest(self, word: str, count: int) -> list[str]:
        """The nearest first; none for a word that it lacks."""
        if word not in self:
            return []
        distances = -_products(self._table, self._table[self._rows[word]]) @ _WEIGHTS
        rows = np.argpartition(distances, count)[:count]
        return [self.words[row] for row in rows[np.lexsort((rows, distances[rows]))].tolist()]

    def cosines(self, word: str, others: Sequence[str]) -> Array:
        """A row for each of the others and a column a space; 0 where a word is unknown."""
        rows = np.array([self._rows.get(other, -1) for other in others], np.int64)
        products = _products(self._table[rows], self._table[self._rows.get(word, -1)])
        return np.asarray(products / _LENGTH**2 * ((rows >= 0) & (word in self))[:, None])


@cache
def shipped_vectors() -> WordVectors:
    with np.load(VECTORS_FILE) as arrays:
        return WordVectors(arrays["words"].tobytes().decode().split("\n"), arrays["table"])


@compiled(nogil=True)
def _products(table: Array, own: Array) -> Array:
    """numpy multiplies small integers ten times more slowly."""
    products = np.empty(table.shape[:2], np.float32)
    for word in range(len(table)):
        for space in range(len(own)):
            total = np.int32(0)
            for at in range(DIMENSIONS):
                total = np.int32(
                    total + np.int16(table[word, space, at]) * np.int16(own[space, at])
                )
            products[word, space] = total
    return products
