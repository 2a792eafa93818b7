"""Points that are likely on their own, but not beside the others of their graph."""

import math
from statistics import median

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.points import Point

_WEAK = 0.55  # of the confidence of the graph's surest points
_SUREST = 0.9  # a quantile
_RIVAL = 0.8  # of the best confidence for one line and period
_A_MONTH = 28  # days
_REVISED = 0.5  # of the larger value
_FAR = 4  # times the usual distance from the middle value, in logarithms
_LEAST_DISTANCE = 0.15
_BEYOND_DOUBT = 0.85
_FEWEST_COMPARED = 4


def without_misreadings(points: list[Point]) -> list[Point]:
    return _without_outliers(_without_weak(points)) if points else []


def without_rivals(points: list[Point]) -> list[Point]:
    """Of a line's values for one time, the surest, and those that may be true beside it."""
    best: dict[tuple[str, Period], Point] = {}
    for point in sorted(points, key=lambda one: -one.confidence):
        best.setdefault((point.series, point.period), point)
    return [point for point in points if _may_stand(point, best[point.series, point.period])]


def _may_stand(point: Point, best: Point) -> bool:
    """A toll rises and a day has several events, but a year's figure is only ever revised."""
    is_long = point.period.length >= _A_MONTH
    if is_long and not math.isclose(point.value, best.value, rel_tol=_REVISED):
        return False
    return point.confidence >= _RIVAL * best.confidence or "total" in point.figure.basis


def _without_weak(points: list[Point]) -> list[Point]:
    """Where the corpus has just the statistic that was named, a poor match is another one."""
    surest = sorted(point.confidence for point in points)[int(_SUREST * len(points))]
    return [point for point in points if point.confidence >= _WEAK * surest]


def _without_outliers(points: list[Point]) -> list[Point]:
    """A value of quite another size is mostly a change that was read as a level."""
    # A statistic that can pass through zero has no usual size.
    if len(points) < _FEWEST_COMPARED or min(point.value for point in points) <= 0:
        return points
    sizes = [math.log1p(point.value) for point in points]
    middle = median(sizes)
    usual = median(abs(size - middle) for size in sizes) + _LEAST_DISTANCE
    return [
        point
        for point, size in zip(points, sizes, strict=True)
        if abs(size - middle) < _FAR * usual or point.confidence > _BEYOND_DOUBT
    ]
