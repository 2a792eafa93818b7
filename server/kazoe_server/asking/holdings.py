"""What the corpus holds, as far as it decides how a question is read."""

import re
from datetime import date
from functools import cached_property

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import quote_if_needed
from kazoe_query.parser import parse
from kazoe_query.syntax import Term
from kazoe_query.terms import literal_pieces
from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.catalogue import statistic_names
from kazoe_server.search.fields import Fields
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import UNDATED
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import Morphology, morphology

MOST_VALUES = 300
"""A field with more values, such as an author's name, is not looked for in questions."""
_OUTLET_ENDINGS = ("新聞", "通信", "ニュース")
_MEASURE = re.compile(
    "(?:[率数額量高値価益費料]|割合|価格|値段|平均|相場|収入|所得|売り?上げ?|[気水]温|人口|寿命|賃金|金利"
    "|損失|[赤黒]字|収支|シェア|レート|gdp|cpi|topix|ダウ)$"
)
_MAY_BE_A_MEASURE = re.compile(
    "(?:[金俸給賃税速度力差者客人民雪債産]|児童|距離|時間|面積|被害|予算)$"
)


class Holdings:
    """Take it from `snapshot.cached(Holdings)`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._index, self._fields = snapshot.cached(Index.load), snapshot.cached(Fields.load)

    @property
    def morphology(self) -> Morphology:
        return morphology(self._snapshot.words)

    def hits(self, text: str) -> int:
        """Of folded text."""
        return self._index.count_hits(literal_pieces(text), self._index.everything) if text else 0

    def holds(self, word: str) -> bool:
        """Whether one word of a pattern, which may have ranges, occurs in the corpus."""
        try:
            term = parse(f"search {word}").pattern
        except QueryError:
            return False
        if not isinstance(term, Term):
            return False
        everything = self._index.everything
        return all(self._index.count_hits(phrase, everything) for phrase in term.phrases if phrase)

    def loosened(self, term: str) -> str:
        """英語 教育 for a compound that no article has, if they have both its halves."""
        cuts = [word.start for word in self.morphology.words(term)] if not self.holds(term) else []
        for halves in ((term[:cut], term[cut:]) for cut in reversed(cuts)):
            if all(len(half) > 1 and half.isalpha() and self.holds(half) for half in halves):
                return " ".join(halves)
        return term

    def kind_of(self, name: str) -> str:
        """How much a subject looks like a statistic."""
        if names_a_measure(name):
            return "measure"
        return "maybe" if _MAY_BE_A_MEASURE.search(name) or self.lists_statistic(name) else "thing"

    def lists_statistic(self, name: str) -> bool:
        return fold(name) in self._snapshot.cached(_statistic_names)

    @cached_property
    def period(self) -> Period | None:
        """From the oldest article to the newest."""
        days = self._index.days[: self._index.newer_than(UNDATED)]
        return Period(*map(date.fromordinal, days[[-1, 0]].tolist())) if len(days) else None

    @cached_property
    def field_names(self) -> dict[str, str]:
        """By their folded spelling."""
        return {fold(name): name for name in self._fields.names}

    @cached_property
    def filters(self) -> dict[str, str]:
        """The option that each outlet or field value stands for, by its folded spelling."""
        options: dict[str, str] = {}
        outlets = self._fields.sources.commonest_values()[:MOST_VALUES]
        for outlet in outlets:
            options[fold(outlet)] = f"source:{quote_if_needed(outlet)}"
        for outlet in outlets:
            for ending in filter(outlet.endswith, _OUTLET_ENDINGS):  # 朝日 for 朝日新聞
                options.setdefault(fold(outlet.removesuffix(ending)), options[fold(outlet)])
        for name in self._fields.names:
            column = self._fields.column(name)
            if column and len(column.values) <= MOST_VALUES:
                for value in column.commonest_values():
                    option = f"where:{quote_if_needed(name)}={quote_if_needed(value)}"
                    options.setdefault(fold(value), option)
        return {name: option for name, option in options.items() if not _is_code(name)}


def names_a_measure(name: str) -> bool:
    """Whether it ends as the name of something measured does: 失業率, 負債総額."""
    return _MEASURE.search(fold(name)) is not None


def _statistic_names(snapshot: Snapshot) -> frozenset[str]:
    """Cached apart, since the user's aliases change it."""
    return frozenset(map(fold, statistic_names(snapshot)))


def _is_code(value: str) -> bool:
    """A single character or a number in a question is rarely meant as a field's value."""
    return len(value) < 2 or value.isdecimal()
