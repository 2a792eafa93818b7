"""The lengths of time that points are for. Sums over different ones make different lines."""

from collections import defaultdict
from statistics import median

from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.units import unit_class

LENGTHS = {
    "day": range(1, 4),
    "week": range(4, 14),
    "month": range(14, 46),
    "quarter": range(80, 101),
    "year": range(341, 380),
    "fiscal": range(341, 380),
}
"""In days, for each period of `by:`."""

DAILY = "日別"
_QUARTERLY, _SOME_MONTHS, _SOME_YEARS, _YEAR_TO_DATE = "四半期", "数か月", "複数年", "年初来累計"
_NAMES = {"day": DAILY, "week": "週間", "month": "月間", "quarter": _QUARTERLY, "year": "年間"}
_NOT_SUMMED = frozenset(["%", "倍", "歳", "rate", ""])
_ANOTHER_SCALE = 1.7


def span_of(point: Point) -> str:
    """The name of its length of time."""
    period, length = point.period, point.period.length
    otherwise = _SOME_MONTHS if length < LENGTHS["year"].start else _SOME_YEARS
    span = next((name for by, name in _NAMES.items() if length in LENGTHS[by]), otherwise)
    is_so_far = span == _SOME_MONTHS or (span == _QUARTERLY and "total" in point.figure.basis)
    return _YEAR_TO_DATE if is_so_far and (period.start.month, period.start.day) == (1, 1) else span


def differs_by_span(points: list[Point]) -> bool:
    """Whether they seem to be sums, and over different lengths of time."""
    if unit_class(points[0].unit) in _NOT_SUMMED:
        return False
    by_span: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        by_span[span_of(point)].append(point)
    by_span.pop(DAILY, None)  # a day's figure is mostly a stock, or one that is undated
    if len(by_span) < 2:
        return False
    if _YEAR_TO_DATE in by_span:
        return True
    in_order = sorted(by_span.values(), key=lambda some: some[0].period.length)
    shortest, longest = (median(abs(one.value) for one in in_order[at]) for at in (0, -1))
    is_one_line = len({one.identity for point in points for one in point.qualifiers}) <= 1
    return is_one_line and longest > _ANOTHER_SCALE * shortest
