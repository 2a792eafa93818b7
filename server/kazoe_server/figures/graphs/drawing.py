"""A name's graph: its figures in one unit, as points in lines."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from kazoe_server.figures.graphs.lines import sort_into_lines
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.points import Point, points_of
from kazoe_server.figures.graphs.qualifiers import Qualifiers
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.graphs.rejections import Rejection, rejected_points
from kazoe_server.figures.graphs.strays import without_misreadings, without_rivals
from kazoe_server.figures.units import base_unit, converts
from kazoe_server.text.names import JAPAN, is_abroad, is_prefecture

CERTAIN = 0.35
"""The confidence from which a point is shown without being asked for."""
_EXISTS = {1: 0.6, 3: 0.45}
"""Without one figure so sure, or three so sure, the corpus is taken to lack the statistic."""
_FOR_PARTS = 0.5
"""A breakdown's figures stand far from the statistic's name, so less is asked of them."""


class Drawing(NamedTuple):
    points: list[Point]
    """In time order."""
    uncertain: list[Match]
    """The figures that a lower confidence would add."""
    other_units: list[Match]
    rejected: int = 0


def draw(
    question: GraphQuestion,
    matches: list[Match],
    least: float = CERTAIN,
    rejections: Collection[Rejection] = (),
) -> Drawing:
    """A rejected point may have hidden a rival or shaped a line, so the rest is drawn again."""
    if least >= CERTAIN and not _exists(question, matches):
        return Drawing([], matches, [])
    drawing, waiting = _draw(question, matches, least), set(rejections)
    while rejected := rejected_points(drawing.points, waiting):
        waiting -= rejected.keys()
        gone = _figure_ids(list(rejected.values()))
        matches = [match for match in matches if id(match.figure) not in gone]
        drawing = _draw(question, matches, least)
    return drawing._replace(rejected=len(rejections) - len(waiting))


def _exists(question: GraphQuestion, matches: list[Match]) -> bool:
    share = _FOR_PARTS if question.breakdown else 1
    return any(
        sum(match.confidence >= share * confidence for match in matches) >= count
        for count, confidence in _EXISTS.items()
    )


def _draw(question: GraphQuestion, matches: list[Match], least: float) -> Drawing:
    is_strict = least >= CERTAIN
    if question.breakdown and least == CERTAIN:
        least *= _FOR_PARTS
    sure = [match for match in matches if match.confidence >= least]
    if not sure:
        return Drawing([], matches, [])
    unit = _usual_unit(sure)
    in_unit = [match for match in matches if converts(match.figure.unit, unit)]
    other_units = [match for match in sure if not converts(match.figure.unit, unit)]
    # A doubtful figure may still be the exact form of a sure one.
    considered = [match for match in in_unit if match.confidence >= least / 2]
    points = points_of(considered, unit, Qualifiers(question))
    points = [point for point in points if point.confidence >= least]
    wanted = _of_breakdown(points, question.breakdown)
    if is_strict:
        drawn = without_rivals(sort_into_lines(without_misreadings(wanted), question.name))
    else:
        drawn = sort_into_lines(wanted, question.name)
    placed = _figure_ids(drawn) | (_figure_ids(points) - _figure_ids(wanted))
    uncertain = [match for match in in_unit if id(match.figure) not in placed]
    return Drawing(drawn, uncertain, other_units)


def _figure_ids(points: list[Point]) -> set[int]:
    return {id(figure) for point in points for figure in point.figures}


def _of_breakdown(points: list[Point], breakdown: str) -> list[Point]:
    parts = [point for point in points if breakdown and _is_of_breakdown(point, breakdown)]
    return parts or points


def _is_of_breakdown(point: Point, breakdown: str) -> bool:
    identities = [qualifier.identity for qualifier in point.qualifiers]
    if breakdown == "国":
        return any(one == JAPAN or is_abroad(one) for one in identities)
    if breakdown in ("都道府県", "県"):
        return any(map(is_prefecture, identities))
    return bool(identities)


def _usual_unit(matches: list[Match]) -> str:
    """The commonest unit among those that convert to the best supported one."""
    support: dict[str, float] = defaultdict(float)
    for match in matches:
        support[base_unit(match.figure.unit)[0]] += (match.confidence * match.centrality) ** 2
    best = max(support, key=support.__getitem__)
    units = Counter(figure.unit for figure, *_ in matches if base_unit(figure.unit)[0] == best)
    return units.most_common(1)[0][0]
