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
from kazoe_server.text.names import forms_of

LIKENESSES = ("same", "holds typed", "within typed", "instead of typed", "typed instead")
"""The ways in which a written term can stand for a typed one."""

_SPELLED = 6  # characters of a term that are compared
_LEAST_COVERAGE = 0.3
_NEAR_THE_BEST = 0.8
_FEW = 300


class SearchableTable(FigureTable):
    @cached_property
    def numbers(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def numbers_of(self, term: str) -> list[int]:
        """Of all its forms that the table has: 米国 and アメリカ are one."""
        return [self.numbers[form] for form in forms_of(term) if form in self.numbers]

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
    strengths: Array
    """By typed term and the table's term, one number for how well the one stands for the other."""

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
    wholes = [_whole_table(terms, table, lexicon) for table in tables]
    coverages = np.concatenate([weights @ _covered(whole) for whole in wholes]) / weights.sum()
    return narrowed(wholes, coverages >= _least_coverage(coverages))


def narrowed(found: list[Candidates], kept: Array) -> list[Candidates]:
    """`kept` has a flag for each candidate of one table after another."""
    by_table = np.split(kept, np.cumsum([len(one.rows) for one in found], dtype=int))
    return [
        one._replace(rows=one.rows[own])
        for one, own in zip(found, by_table, strict=False)
        if own.any()
    ]


def _whole_table(terms: list[str], table: SearchableTable, lexicon: Lexicon) -> Candidates:
    likeness = np.stack([_likeness(term, table, lexicon) for term in terms])
    return Candidates(table, np.arange(len(table)), likeness, strengths(likeness))


def _least_coverage(coverages: Array) -> float:
    """Those near the best are candidates, and where they are few, poorer ones too."""
    poorer = np.sort(coverages[coverages >= _LEAST_COVERAGE])[:-_FEW]
    next_after_few = np.nextafter(poorer[-1], 1) if len(poorer) else _LEAST_COVERAGE
    return max(_LEAST_COVERAGE, float(min(next_after_few, _NEAR_THE_BEST * coverages.max())))


def _likeness(typed: str, table: SearchableTable, lexicon: Lexicon) -> Array:
    likeness = np.zeros((len(LIKENESSES), len(table.terms)), np.float32)
    same, holds, within, instead, typed_instead = likeness
    same[table.numbers_of(typed)] = 1
    for written, shares in lexicon.wordings.get(typed, {}).items():
        for number in table.numbers_of(written):
            instead[number], typed_instead[number] = shares
    characters = set(map(ord, typed[:_SPELLED]))
    alike = _spelled_alike(typed, table.spellings)
    spellings = table.spellings[:, alike]
    shared = sum((spellings == character).any(axis=0) for character in characters)
    holds[alike], within[alike] = shared / len(characters), shared / (spellings > 0).sum(axis=0)
    return likeness


def _spelled_alike(typed: str, spellings: Array) -> Array:
    """The terms whose shared characters say something of their meaning."""
    if has_kanji(typed):
        shares_one = [(spellings == ord(one)).any(axis=0) for one in typed[:_SPELLED]]
        alike = np.flatnonzero(np.any(shares_one, axis=0))
    else:  # a kanji has a meaning, and a letter has none
        begins_so = [spellings[at] == ord(one) for at, one in enumerate(typed[:3])]
        alike = np.flatnonzero(np.all(begins_so, axis=0))
    is_negated = np.isin(spellings[0, alike], list(map(ord, NEGATIVE_PREFIXES)))
    return np.extract(is_negated == typed.startswith(NEGATIVE_PREFIXES), alike)


def strengths(likeness: Array) -> Array:
    """One number in place of `LIKENESSES`, which are the second axis."""
    same, holds, within, instead, _typed_instead = likeness.transpose(1, 0, 2)
    strongest: Array = np.maximum(np.maximum(same, np.sqrt(holds * within)), 1.5 * instead)
    return strongest.clip(max=1)


def _covered(whole: Candidates) -> Array:
    """How well each figure of a table has each typed term, at best."""
    table, likeness = whole.table, whole.likeness
    instead = likeness[:, LIKENESSES.index("instead of typed")]
    covered = np.zeros((len(likeness), len(table)), np.float32)
    stands_for = (whole.strengths >= 0.6) | ((whole.strengths >= 0.3) & (instead > 0))
    for typed, term in zip(*np.nonzero(stands_for), strict=True):
        rows = table.rows_under(term)
        covered[typed, rows] = np.maximum(covered[typed, rows], whole.strengths[typed, term])
    return covered
