"""A name's graph: its figures in one unit, as points in lines."""

from collections import Counter, defaultdict
from typing import NamedTuple

from kazoe_server.figures.graphs.candidates import SearchableTable
from kazoe_server.figures.graphs.lines import sort_into_lines
from kazoe_server.figures.graphs.matching import Match, Matcher
from kazoe_server.figures.graphs.points import Point, points_of
from kazoe_server.figures.graphs.qualifiers import Qualifiers
from kazoe_server.figures.graphs.question import Question
from kazoe_server.figures.units import base_unit

CERTAIN = 0.4
"""The confidence from which a point is shown without being asked for."""
_LATER_WEIGHT = 0.4


class Drawing(NamedTuple):
    points: list[Point]
    """In time order."""
    uncertain: list[Match]
    """The figures below the confidence that was asked for."""
    other_units: list[Match]
    unmet: list[str]
    """The words of the name that no point accounts for."""


def draw(
    name: str, question: Question, tables: list[SearchableTable], matcher: Matcher, least: float
) -> Drawing:
    matches, unmet = matcher.matches(question, tables)
    if not any(match.confidence >= least for match in matches):
        return Drawing([], matches, [], unmet)
    unit = _usual_unit([match for match in matches if match.confidence >= least])
    in_unit, other_units = [], []
    for match in matches:
        if base_unit(match.figure.unit)[0] == base_unit(unit)[0]:
            in_unit.append(match)
        elif match.confidence >= least:
            other_units.append(match)
    # A doubtful figure may still be the exact form of a sure one.
    considered = [match for match in in_unit if match.confidence >= least / 2]
    points = points_of(considered, unit, Qualifiers(question, matcher.lexicon))
    points = _without_rivals([point for point in points if point.confidence >= least], least)
    if question.breakdown:
        points = [point for point in points if point.qualifiers] or points
    drawn = {id(figure) for point in points for figure in point.figures}
    uncertain = [match for match in in_unit if id(match.figure) not in drawn]
    return Drawing(sort_into_lines(points, name), uncertain, other_units, unmet)


def _usual_unit(matches: list[Match]) -> str:
    """The commonest unit among those that convert to the best supported one."""
    support: dict[str, float] = defaultdict(float)
    given: set[tuple[int, tuple[int, int]]] = set()
    for figure, confidence in sorted(matches, key=lambda match: match.figure.span):
        # In 810億ドル、日本円で8兆円 the second is only a conversion.
        is_first = (figure.key, figure.sentence) not in given
        support[base_unit(figure.unit)[0]] += confidence**2 * (1 if is_first else _LATER_WEIGHT)
        given.add((figure.key, figure.sentence))
    best = max(support, key=support.__getitem__)
    units = Counter(figure.unit for figure, _ in matches if base_unit(figure.unit)[0] == best)
    return units.most_common(1)[0][0]


def _without_rivals(points: list[Point], least: float) -> list[Point]:
    """Of two values that one article seems to give for one thing and time, one is misread."""
    if least < CERTAIN:
        return points
    best: dict[object, Point] = {}
    for point in sorted(points, key=lambda one: -one.confidence):
        figure = point.figure
        parts = figure.measure, figure.owner, figure.place, figure.group, figure.basis
        best.setdefault((figure.key, point.period, parts), point)
    return list(best.values())
