"""What the labels tell of single terms: how the words that people type relate to those of text.

No list of wordings is kept by hand. training/figures/lexicon.py counts all of this from pairs of a
typed name and the words that an article had for it.
"""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

import orjson

from kazoe_server.figures.record import BASES, PARTS
from kazoe_server.figures.units import UNIT_CLASSES

IMPLIED = (*UNIT_CLASSES, *BASES, "year long")
"""What a typed term can imply of a figure, as 率 does a percentage."""

YEAR_LONG = 300  # days or more

_OF_OWNERS = 0.3
_FILE = "lexicon.json.gz"


class Lexicon(NamedTuple):
    """In each table, the empty term has the value for an unknown one."""

    wordings: dict[str, dict[str, list[float]]]
    """For a typed term that the text lacks, the terms that the text has instead: how often the one
    goes with the other, seen from the typed term and from the written one."""
    typed: dict[str, list[float]]
    """How often a typed term stands in each part of its figure, and how often it ends a name."""
    written: dict[str, list[float]]
    """How often a figure's term is typed, and how often it is left out though in the measure."""
    implied: dict[str, list[float]]
    """The probability of each of `IMPLIED`, by typed term and by `…` and a last character."""

    def written_share(self, term: str) -> float:
        """How often the text has a typed term: seldom for 数, and nearly always for 原油."""
        return sum(self.typed.get(term, self.typed[""])[:-1])

    def is_common_noun(self, term: str) -> bool:
        """True for a term that has been typed, but seldom in an owner's name, as メーカー is."""
        return term in self.typed and self.typed[term][PARTS.index("owner")] < _OF_OWNERS

    def implied_by(self, term: str) -> list[float]:
        return self.implied.get(term) or self.implied.get(f"…{term[-1:]}") or self.implied[""]

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(
            gzip.compress(orjson.dumps(self._asdict(), option=orjson.OPT_SORT_KEYS), mtime=0)
        )

    @staticmethod
    @cache
    def load(folder: Path) -> "Lexicon":
        return Lexicon(**orjson.loads(gzip.decompress((folder / _FILE).read_bytes())))
