"""A name's graph: its figures in one unit, as points in lines."""

from collections import Counter, defaultdict
from collections.abc import Collection
from typing import NamedTuple

from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.lines import sort_into_lines
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.points import Point, points_of
from kazoe_server.figures.graphs.qualifiers import Qualifiers
from kazoe_server.figures.graphs.question import Question
from kazoe_server.figures.graphs.rejections import Rejection, rejected_points
from kazoe_server.figures.units import base_unit, converts
from kazoe_server.text.names import JAPAN, is_abroad, is_prefecture

CERTAIN = 0.4
"""The confidence from which a point is shown without being asked for."""
_LATER_WEIGHT = 0.4


class Drawing(NamedTuple):
    points: list[Point]
    """In time order."""
    uncertain: list[Match]
    """The figures that a lower confidence would add."""
    other_units: list[Match]
    rejected: int = 0


def draw(
    question: Question,
    matches: list[Match],
    lexicon: Lexicon,
    least: float = CERTAIN,
    rejections: Collection[Rejection] = (),
) -> Drawing:
    """A rejected point may have hidden a rival or shaped a line, so the rest is drawn again."""
    drawing, waiting = _draw(question, matches, lexicon, least), set(rejections)
    while rejected := rejected_points(drawing.points, waiting):
        waiting -= rejected.keys()
        gone = {id(figure) for point in rejected.values() for figure in point.figures}
        matches = [match for match in matches if id(match.figure) not in gone]
        drawing = _draw(question, matches, lexicon, least)
    return drawing._replace(rejected=len(rejections) - len(waiting))


def _draw(question: Question, matches: list[Match], lexicon: Lexicon, least: float) -> Drawing:
    sure = [match for match in matches if match.confidence >= least]
    if not sure:
        return Drawing([], matches, [])
    unit = _usual_unit(sure)
    in_unit = [match for match in matches if converts(match.figure.unit, unit)]
    other_units = [match for match in sure if not converts(match.figure.unit, unit)]
    # A doubtful figure may still be the exact form of a sure one.
    considered = [match for match in in_unit if match.confidence >= least / 2]
    points = points_of(considered, unit, Qualifiers(question, lexicon))
    points = _without_rivals([point for point in points if point.confidence >= least], least)
    drawn = {id(figure) for point in points for figure in point.figures}
    uncertain = [match for match in in_unit if id(match.figure) not in drawn]
    if question.breakdown:
        points = [
            point for point in points if _is_of_breakdown(point, question.breakdown)
        ] or points
    return Drawing(sort_into_lines(points, question.name), uncertain, other_units)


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
