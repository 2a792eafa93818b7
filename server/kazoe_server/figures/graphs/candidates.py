"""The figures that share enough of a question's words to be worth scoring."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from kazoe_query.scripts import has_kanji
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.table import FigureTable
from kazoe_server.figures.terms import NEGATIVE_PREFIXES
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import usual_name

LIKENESSES = ("same", "holds typed", "within typed", "instead of typed", "typed instead")
"""The ways in which a written term can stand for a typed one."""

_SPELLED = 6  # characters of a term that are compared
_LEAST_COVERAGE = 0.3
_NEAR_THE_BEST = 0.55
_FEW = 300


class SearchableTable(FigureTable):
    @cached_property
    def numbers(self) -> dict[str, list[int]]:
        """The terms by their usual form, in which 米国 and アメリカ are one."""
        numbers: dict[str, list[int]] = {}
        for number, term in enumerate(self.terms):
            for form in {term, usual_name(term)}:
                numbers.setdefault(form, []).append(number)
        return numbers

    @cached_property
    def spellings(self) -> Array:
        """A row a place in the term, a column a term."""
        characters = np.array(self.terms, f"U{_SPELLED}").view(np.uint32).reshape(-1, _SPELLED)
        return np.ascontiguousarray(characters.T)


class Candidates(NamedTuple):
    table: SearchableTable
    rows: Array
    likeness: Array
    """By typed term, each of `LIKENESSES`, and the table's term."""

    def distinct(self, field: str) -> tuple[list[str], Array]:
        """The different texts of a column, and which of them each candidate has."""
        texts, which = np.unique(self.table.text_column(field)[self.rows], return_inverse=True)
        return [self.table.texts[text] for text in texts.tolist()], which


def find_candidates(
    question: GraphQuestion, tables: list[SearchableTable], lexicon: Lexicon
) -> list[Candidates]:
    terms = [word.term for word in question.words]
    if not terms or not tables:
        return []
    # A term such as 数, which text seldom has, may be missing at little cost.
    weights = np.array([0.1 + lexicon.written_share(term) for term in terms])
    likenesses = [np.stack([_likeness(term, table, lexicon) for term in terms]) for table in tables]
    coverages = [
        weights @ _covered(table, likeness) / weights.sum()
        for table, likeness in zip(tables, likenesses, strict=True)
    ]
    least = _least_coverage(np.concatenate(coverages))
    return [
        Candidates(table, rows, likeness)
        for table, likeness, coverage in zip(tables, likenesses, coverages, strict=True)
        if len(rows := np.flatnonzero(coverage >= least))
    ]


def _least_coverage(coverages: Array) -> float:
    """Those near the best are candidates, and where they are few, poorer ones too."""
    poorer = np.sort(coverages[coverages >= _LEAST_COVERAGE])[:-_FEW]
    next_after_few = np.nextafter(poorer[-1], 1) if len(poorer) else _LEAST_COVERAGE
    return max(_LEAST_COVERAGE, float(min(next_after_few, _NEAR_THE_BEST * coverages.max())))


def _likeness(typed: str, table: SearchableTable, lexicon: Lexicon) -> Array:
    same, instead, typed_instead = np.zeros((3, len(table.terms)))
    same[table.numbers.get(typed, []) + table.numbers.get(usual_name(typed), [])] = 1
    for written, shares in lexicon.wordings.get(typed, {}).items():
        numbers = table.numbers.get(written, [])
        instead[numbers], typed_instead[numbers] = shares
    spellings, characters = table.spellings, set(map(ord, typed[:_SPELLED]))
    shared = sum((spellings == character).any(axis=0).astype(np.int8) for character in characters)
    if not has_kanji(typed):  # a kanji has a meaning, and a letter has none
        for at, character in enumerate(typed[:3]):
            shared *= spellings[at] == ord(character)
    is_negated = np.isin(spellings[0], list(map(ord, NEGATIVE_PREFIXES)))
    shared *= is_negated == typed.startswith(NEGATIVE_PREFIXES)
    holds, within = shared / len(characters), shared / np.maximum((spellings > 0).sum(axis=0), 1)
    return np.array([same, holds, within, instead, typed_instead], np.float32)


def strength(likeness: Array) -> Array:
    """By typed term and the table's term, one number for how well the one stands for the other."""
    same, holds, within, instead, _typed_instead = likeness.transpose(1, 0, 2)
    strongest: Array = np.maximum(np.maximum(same, np.sqrt(holds * within)), 1.5 * instead)
    return strongest.clip(max=1)


def _covered(table: SearchableTable, likeness: Array) -> Array:
    """How well each figure has each typed term, at best."""
    strengths, instead = strength(likeness), likeness[:, LIKENESSES.index("instead of typed")]
    covered = np.zeros((len(likeness), len(table)), np.float32)
    for typed, term in zip(*np.nonzero(strengths >= 0.3), strict=True):
        if strengths[typed, term] >= 0.6 or instead[typed, term]:
            rows = table.rows_under(term)
            covered[typed, rows] = np.maximum(covered[typed, rows], strengths[typed, term])
    return covered
