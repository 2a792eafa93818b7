"""The shards of one snapshot, joined to the articles of its search index."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kazoe_server.search.filters import numbers_by_key
from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.columns import RunColumn
from kazoe_server.search.index.index import Index
from kazoe_server.search.words.shard import PREFIX
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.kernels import compiled
from kazoe_server.store.snapshot import Snapshot

_UNREAD = -(1 << 62)
"""The shift of an article that is in no shard yet."""
_SHARD_SHIFT = 32
_OFFSET_MASK = (1 << _SHARD_SHIFT) - 1
_ADDRESSED = (
    "word_starts unusual_starts unusual_forms form_lexemes form_counts form_is_usual form_text "
    "form_text_starts"
).split()
(
    _WORD_STARTS, _UNUSUAL_STARTS, _UNUSUAL_FORMS, _LEXEMES, _COUNTS, _IS_USUAL, _TEXT,
    _TEXT_STARTS, _UNUSUAL_LENGTH, _FORMS_LENGTH, _WIDTH,
) = range(len(_ADDRESSED) + 3)  # fmt: skip


class Shards:
    """A place is one integer: the number of a shard, above an offset into its text.

    Neighbours in the index are mostly neighbours in a shard, so the joins are long runs.
    """

    def __init__(self, index: Index, shards: Sequence[Arrays], articles: Sequence[Array]) -> None:
        """`articles` has, for each shard, its articles' numbers in the index; -1 if removed."""
        self.index, self.shards = index, shards
        first_rows = np.cumsum([0, *map(len, articles)])
        rows = map(np.arange, first_rows[:-1], first_rows[1:])
        self._row_shifts = _shifts(articles, rows, np.arange(index.articles))
        self.shifts = _shifts(articles, _places_of_articles(shards), index.starts.whole())
        """For each article, what turns a position of the index into a place; negative if unread."""
        self._table = np.zeros((len(shards), _WIDTH), np.int64)
        for row, shard in zip(self._table, shards, strict=True):
            row[: len(_ADDRESSED)] = [shard[name].ctypes.data for name in _ADDRESSED]
            row[_UNUSUAL_LENGTH] = len(shard["unusual_starts"])
            row[_FORMS_LENGTH] = len(shard["form_lexemes"])

    @staticmethod
    def load(snapshot: Snapshot) -> "Shards":
        shards = list(map(snapshot.arrays, snapshot.array_names(PREFIX)))
        numbers = numbers_by_key(snapshot)  # not cached, as the socket loop has no other use for it
        articles = [numbers.take(shard["keys"], mode="clip") for shard in shards]
        return Shards(snapshot.cached(Index.load), shards, articles)

    def rows_of_articles(self, articles: Array) -> Array:
        """Their rows in the shards, one shard after another; negative if unread."""
        rows: Array = articles + self._row_shifts[articles]
        return rows

    def begin_words(self, places: Array) -> Array:
        """Whether a word begins at each place. The end of a field counts as one."""
        return _begin_words(self._table, places)

    def distance_to_edge(self, places: Array, step: int, most: int) -> Array:
        """How far it is from each place to a word's edge, leftwards (-1) or rightwards (1)."""
        distances = np.zeros(len(places), np.int64)
        for _ in range(most):
            inside = ~self.begin_words(places + step * distances)
            if not inside.any():
                break
            distances += inside
        return distances

    def hold_form(self, places: Array, surface: str, lexeme: int) -> Array:
        """Whether the `surface` that is written at each place is one word, and of this lexeme."""
        forms = np.full((len(self.shards), 2), -1)
        for own_surface, (shard, row, _count, is_usual, _end) in self._rows_of(lexeme):
            if own_surface == surface:
                forms[shard] = row, is_usual
        return _hold_form(self._table, places, len(surface), forms)

    def forms_of(self, lexeme: int) -> Counter[str]:
        """Its spellings and inflections in the corpus, and how often each occurs."""
        forms: Counter[str] = Counter()
        for surface, (_shard, _row, count, _is_usual, _end) in self._rows_of(lexeme):
            forms[surface] += count
        return forms

    def _rows_of(self, lexeme: int) -> Iterator[tuple[str, list[int]]]:
        rows, symbols = np.empty((0, 5), np.int64), np.empty(0, np.uint16)
        count, length = len(self.shards) * 8, len(self.shards) * 32
        while count > len(rows) or length > len(symbols):
            rows, symbols = np.empty((count, 5), np.int64), np.empty(length, np.uint16)
            count, length = _find_forms(self._table, lexeme, rows, symbols)
        text, start = symbols[:length].tobytes().decode("utf-16-le"), 0
        for row in rows[:count].tolist():
            yield text[start : row[-1]], row
            start = row[-1]


def _places_of_articles(shards: Sequence[Arrays]) -> Iterator[Array]:
    for number, shard in enumerate(shards):
        ends = shard["lengths"].cumsum(dtype=np.int64) + 1  # the text begins with an end
        yield number << _SHARD_SHIFT | ends - shard["lengths"]


def _shifts(articles: Sequence[Array], in_shards: Iterable[Array], in_index: Array) -> RunColumn:
    """For each article, what to add to its value in the index to get that in its shard."""
    shifts = np.full(len(in_index), _UNREAD)
    for numbers, values in zip(articles, in_shards, strict=True):
        is_there = numbers >= 0
        shifts[numbers[is_there]] = values[is_there] - in_index[numbers[is_there]]
    return RunColumn([shifts])


@compiled(nogil=True)
def _find_forms(table: Array, lexeme: int, rows: Array, symbols: Array) -> tuple[int, int]:
    """How many rows and symbols a lexeme's forms take. They are written as far as there is room.

    A row is the shard, the form's row there, its count, whether it is usual, and its text's end.
    """
    count = length = 0
    for shard in range(len(table)):
        lexemes, forms = c.i64(table[shard, _LEXEMES]), table[shard, _FORMS_LENGTH]
        starts, row = c.i32(table[shard, _TEXT_STARTS]), c.lower_bound(lexemes, forms, lexeme)
        while row < forms and lexemes[row] == lexeme:
            for at in range(starts[row], starts[row + 1]):
                if length < len(symbols):
                    symbols[length] = c.u16(table[shard, _TEXT])[at]
                length += 1
            if count < len(rows):
                rows[count, 0], rows[count, 1], rows[count, 4] = shard, row, length
                rows[count, 2] = c.i32(table[shard, _COUNTS])[row]
                rows[count, 3] = c.u8(table[shard, _IS_USUAL])[row]
            count, row = count + 1, row + 1
    return count, length


@c.subroutine
def _begins_word(table: Array, place: int) -> bool:
    offset = place & _OFFSET_MASK
    bits = c.u8(table[place >> _SHARD_SHIFT, _WORD_STARTS])[offset >> 3]
    return bool(bits >> (offset & 7) & 1)


@compiled(nogil=True)
def _begin_words(table: Array, places: Array) -> Array:
    flags = np.empty(len(places), np.bool_)
    for number, place in enumerate(places):
        flags[number] = place >= 0 and _begins_word(table, place)
    return flags


@compiled(nogil=True)
def _hold_form(table: Array, places: Array, length: int, forms: Array) -> Array:
    """`forms` has, for each shard, the form's row and whether it is the usual one; else -1."""
    flags = np.zeros(len(places), np.bool_)
    for number, place in enumerate(places):
        is_one_word = place >= 0
        for step in range(length + 1):
            is_edge = step == 0 or step == length
            is_one_word = is_one_word and _begins_word(table, place + step) == is_edge
        if is_one_word:
            shard, offset = place >> _SHARD_SHIFT, place & _OFFSET_MASK
            unusual, count = c.i32(table[shard, _UNUSUAL_STARTS]), table[shard, _UNUSUAL_LENGTH]
            at = c.lower_bound(unusual, count, offset)
            if at < count and unusual[at] == offset:
                flags[number] = c.i32(table[shard, _UNUSUAL_FORMS])[at] == forms[shard, 0]
            else:
                flags[number] = forms[shard, 1] == 1
    return flags
