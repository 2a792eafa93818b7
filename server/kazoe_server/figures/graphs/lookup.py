"""The graph of a name in a corpus, with the user's aliases and rejections."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_server.figures.graphs.candidates import SearchableTable
from kazoe_server.figures.graphs.drawing import Drawing, draw
from kazoe_server.figures.graphs.matching import Match, NameMatches, matcher
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.question import GraphQuestion, parse_question
from kazoe_server.figures.graphs.rejections import Rejection
from kazoe_server.figures.graphs.selection import (
    EVERY_LINE,
    PointSelection,
    chosen_lines,
    matches_within,
    of_length,
    within,
)
from kazoe_server.figures.table import table_names
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology

_REMEMBERED = 256  # names
_DEFAULT = PointSelection()


class Graph(NamedTuple):
    name: str
    """As it was typed."""
    question: GraphQuestion
    """Of the name, or of what it is an alias of."""
    points: list[Point]
    """In time order."""
    other_lines: list[Point]
    """The points of the lines that were not chosen."""
    uncertain: list[Match]
    other_units: list[Match]
    unmet: list[str]
    """The words of the name that no point accounts for."""
    exists: bool
    """Whether it has points, were it not for the options and rejections."""


def require_figures(snapshot: Snapshot) -> None:
    if snapshot.built_at("figures") is None:
        raise KazoeError(
            progress_note(snapshot.store)
            or _(
                "This corpus was indexed for search only. "
                "To add graphs, index it again without --only."
            )
        )


def load_tables(snapshot: Snapshot) -> list[SearchableTable]:
    return [SearchableTable(snapshot.arrays(name)) for name in table_names(snapshot)]


def find_graph(snapshot: Snapshot, name: str, selection: PointSelection = _DEFAULT) -> Graph:
    require_figures(snapshot)
    meant = snapshot.corrections("alias").get(fold(name), name)
    question, (_matches, unmet) = snapshot.cached(_matcher)(meant)
    drawing = snapshot.cached(_drawer)(
        meant, selection.confidence, rejections_of(snapshot, question)
    )
    if question.period:
        start, end = map(str, question.period)
        selection = selection._replace(
            since=max(start, selection.since or start), until=min(end, selection.until or end)
        )
    points = of_length(within(drawing.points, selection), selection.by)
    lines = chosen_lines(points, selection.series or ((EVERY_LINE,) if question.breakdown else ()))
    return Graph(
        name=name,
        question=question,
        points=[point for point in points if point.series in lines],
        other_lines=[point for point in points if point.series not in lines],
        uncertain=matches_within(drawing.uncertain, selection),
        other_units=matches_within(drawing.other_units, selection),
        unmet=unmet,
        exists=bool(drawing.points or drawing.rejected),
    )


def _matcher(snapshot: Snapshot) -> Callable[[str], tuple[GraphQuestion, NameMatches]]:
    tables, tagger = snapshot.cached(load_tables), morphology(snapshot.words)

    @lru_cache(maxsize=_REMEMBERED)
    def matched(name: str) -> tuple[GraphQuestion, NameMatches]:
        question = parse_question(name, tagger)
        return question, matcher().matches(question, tables)

    return matched


def _drawer(snapshot: Snapshot) -> Callable[[str, float, frozenset[Rejection]], Drawing]:
    matched = snapshot.cached(_matcher)

    @lru_cache(maxsize=_REMEMBERED)
    def drawn(name: str, least: float, rejections: frozenset[Rejection]) -> Drawing:
        question, (matches, _unmet) = matched(name)
        return draw(question, matches, least, rejections)

    return drawn


def rejections_of(snapshot: Snapshot, question: GraphQuestion) -> frozenset[Rejection]:
    """原油価格 and 原油の価格 are one graph."""
    stored = snapshot.cached(_rejections_by_terms)
    return frozenset(stored.get(frozenset(), []) + stored.get(question.terms, []))


def _rejections_by_terms(snapshot: Snapshot) -> dict[frozenset[str], list[Rejection]]:
    by_terms: dict[frozenset[str], list[Rejection]] = {}
    for rejection in map(Rejection.decode, snapshot.corrections("reject").values()):
        terms = parse_question(rejection.name, morphology(snapshot.words)).terms
        by_terms.setdefault(terms, []).append(rejection)
    return by_terms
