"""The graph of a name in a corpus, with the user's aliases and rejections."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_server.figures.graphs.candidates import SearchableTable
from kazoe_server.figures.graphs.drawing import Drawing, draw
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.question import Question, parse_question
from kazoe_server.figures.graphs.rejections import Rejection, without_rejected
from kazoe_server.figures.graphs.selection import EVERY_LINE, Selection, chosen_lines, within
from kazoe_server.figures.table import table_names
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology

_REMEMBERED = 256  # drawings
_DEFAULT = Selection()


class Graph(NamedTuple):
    name: str
    """As it was typed."""
    meant: str
    """The same, or what it is an alias of."""
    question: Question
    points: list[Point]
    """In time order."""
    other_lines: list[Point]
    """The points of the lines that were not chosen."""
    drawing: Drawing


def require_figures(snapshot: Snapshot) -> None:
    if snapshot.built_at("figures") is None:
        raise KazoeError(
            _(
                "This corpus was indexed for search only. "
                "To add graphs, index it again without --only."
            )
        )


def load_tables(snapshot: Snapshot) -> list[SearchableTable]:
    return [SearchableTable(snapshot.arrays(name)) for name in table_names(snapshot)]


def find_graph(snapshot: Snapshot, name: str, selection: Selection = _DEFAULT) -> Graph:
    require_figures(snapshot)
    meant = snapshot.corrections("alias").get(fold(name), name)
    question, drawing = snapshot.cached(_drawer)(meant, selection.confidence)
    points = without_rejected(drawing.points, _rejections(snapshot, question))
    if question.period:
        start, end = map(str, question.period)
        points = within(points, Selection(since=start, until=end))
    points = within(points, selection)
    lines = chosen_lines(points, selection.series or ((EVERY_LINE,) if question.breakdown else ()))
    return Graph(
        name=name,
        meant=meant,
        question=question,
        points=[point for point in points if point.series in lines],
        other_lines=[point for point in points if point.series not in lines],
        drawing=drawing,
    )


def _drawer(snapshot: Snapshot) -> Callable[[str, float], tuple[Question, Drawing]]:
    tables, tagger = snapshot.cached(load_tables), morphology(snapshot.words)

    @lru_cache(maxsize=_REMEMBERED)
    def drawn(name: str, least: float) -> tuple[Question, Drawing]:
        question = parse_question(name, tagger)
        return question, draw(name, question, tables, matcher(), least)

    return drawn


def _rejections(snapshot: Snapshot, question: Question) -> list[Rejection]:
    """原油価格 and 原油の価格 are one graph."""
    stored = snapshot.cached(_rejections_by_terms)
    return stored.get(frozenset(), []) + stored.get(question.terms, [])


def _rejections_by_terms(snapshot: Snapshot) -> dict[frozenset[str], list[Rejection]]:
    by_terms: dict[frozenset[str], list[Rejection]] = {}
    for rejection in map(Rejection.decode, snapshot.corrections("reject").values()):
        terms = parse_question(rejection.name, morphology(snapshot.words)).terms
        by_terms.setdefault(terms, []).append(rejection)
    return by_terms
