"""The outlet and the fields of every article, as columns in result order."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from kazoe_query.fold import fold
from kazoe_server.search.index.columns import recoded, run_ends
from kazoe_server.search.index.field_columns import field_names, read_field
from kazoe_server.search.index.index import Index
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot

SOURCE = "source"


class FieldColumn:
    """Values that fold alike are one value, in the spelling that comes first."""

    def __init__(self, name: str, parts: Iterable[tuple[list[str], Array]]) -> None:
        self.name = name
        self.values: list[str] = []
        self._code_of: dict[str, int] = {}
        self.codes = recoded((list(map(self._admit, values)), codes) for values, codes in parts)
        """Each article's place in `values`."""

    def code_of(self, value: str) -> int | None:
        return self._code_of.get(fold(value).strip())

    @cached_property
    def sizes(self) -> Array:
        """How many articles have each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def run_ends(self) -> Array:
        """Where each run of articles with the same value ends."""
        return run_ends(self.codes)

    def commonest_values(self) -> list[str]:
        """All but the empty one, the commonest first."""
        order = np.argsort(-self.sizes, kind="stable")[: np.count_nonzero(self.sizes)]
        return [self.values[code] for code in order.tolist() if self.values[code]]

    def _admit(self, value: str) -> int:
        code = self._code_of.setdefault(fold(value).strip(), len(self.values))
        if code == len(self.values):
            self.values.append(value)
        return code


class Fields:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._spellings: dict[str, list[str]] = {}
        for name in dict.fromkeys(name for each in index.segments for name in field_names(each)):
            self._spellings.setdefault(fold(name), []).append(name)
        self.names = [spellings[0] for spellings in self._spellings.values()]
        self._columns: dict[str, FieldColumn] = {}

    @staticmethod
    def load(snapshot: Snapshot) -> "Fields":
        return Fields(snapshot.cached(Index.load))

    def column(self, name: str) -> FieldColumn | None:
        """Of a field or of "source", read on first use; None if no article has such a field."""
        name = fold(name)
        if name == SOURCE:
            return self.sources
        if name in self._spellings and name not in self._columns:
            self._columns[name] = self._read(self._spellings[name])
        return self._columns.get(name)

    @cached_property
    def sources(self) -> FieldColumn:
        return FieldColumn(SOURCE, [(self._index.source_names, self._index.sources)])

    def _read(self, spellings: list[str]) -> FieldColumn:
        return FieldColumn(spellings[0], self._parts(spellings))

    def _parts(self, spellings: list[str]) -> Iterator[tuple[list[str], Array]]:
        for segment in self._index.segments:
            values, codes = [""], np.zeros(len(segment["keys"]), int)
            for name in spellings:
                own_values, own_codes = read_field(segment, name)
                codes = np.where(own_codes > 0, own_codes.astype(int) + len(values), codes)
                values += own_values
            yield values, codes
