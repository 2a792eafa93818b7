"""Figures to points: a fact is one point, however often and however roughly it was reported."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.qualifiers import Qualifier, Qualifiers, contradict
from kazoe_server.figures.reading.quantities import significant_digits
from kazoe_server.figures.record import Figure
from kazoe_server.figures.units import base_unit

NEVER_MIXED = frozenset(["intraday", "new", "growth", "parent"])
"""The bases that make another line."""
_RETOLD_WITHIN, _RETOLD_SOON = 45, 7  # days
_UNMISTAKABLE = 4  # significant digits: two such values are not equal by chance
_SURE_ENOUGH = 0.7  # among reports as sure as this, the first to give a fact stands for it
_SURE_OF_PERIOD = 0.8


class Point(NamedTuple):
    period: Period
    value: float
    unit: str
    confidence: float
    centrality: float
    qualifiers: list[Qualifier]
    figures: list[Figure]
    """The one that gives it best, and then the rest in the order of their days."""
    series: str = ""

    @property
    def figure(self) -> Figure:
        return self.figures[0]

    def as_given_by(self, figures: list[Figure]) -> "Point":
        """The same fact with only some of its reports, whose first may round the value."""
        return self._replace(figures=figures, value=_value_in(self.unit, figures[0]))


class _Report(NamedTuple):
    figure: Figure
    confidence: float
    centrality: float
    qualifiers: list[Qualifier]
    amount: Decimal
    digits: int


def points_of(matches: Sequence[Match], unit: str, qualifiers: Qualifiers) -> list[Point]:
    """The matches are all in units that convert to `unit`."""
    reports = [
        _Report(
            match.figure,
            match.confidence,
            match.centrality,
            qualifiers.of(match),
            _amount(match.figure),
            significant_digits(match.figure.value),
        )
        for match in matches
    ]
    return [_point(repeats, unit) for repeats in _group_repeats(reports)]


def by_line(points: list[Point]) -> dict[str, list[Point]]:
    lines: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        lines[point.series].append(point)
    return lines


def _amount(figure: Figure) -> Decimal:
    return (Decimal(repr(figure.value)) * base_unit(figure.unit)[1]).normalize()


def _value_in(unit: str, figure: Figure) -> float:
    return float(_amount(figure) / base_unit(unit)[1])


def _point(repeats: list[_Report], unit: str) -> Point:
    best, *rest = repeats
    # A lead gives the period more plainly than a later, more exact sentence does.
    surest = max(
        repeats, key=lambda one: one.confidence + 0.1 * one.figure.is_dated + 0.1 * (one is best)
    )
    others = sorted((one.figure for one in rest), key=lambda one: (one.day, one.article, one.span))
    return Point(
        period=surest.figure.period,
        value=_value_in(unit, best.figure),
        unit=unit,
        confidence=max(one.confidence for one in repeats),
        centrality=surest.centrality,
        qualifiers=best.qualifiers,
        figures=[best.figure, *others],
    )


def _group_repeats(reports: list[_Report]) -> list[list[_Report]]:
    """Each group is led by its most exact report."""

    def exactness(report: _Report) -> tuple[object, ...]:
        figure = report.figure
        in_title = figure.sentence[0] == 0
        return (
            -report.digits,
            in_title,
            -min(round(report.confidence, 1), _SURE_ENOUGH),
            figure.day,
            figure.article,
            figure.span,
        )

    groups: list[list[_Report]] = []
    filed: dict[Decimal, dict[str, list[list[_Report]]]] = defaultdict(dict)
    for report in sorted(reports, key=exactness):
        places, alike = _places_to_look(report.figure), filed[report.amount]
        near = (group for place in places for group in alike.get(place, ()))
        group = next((one for one in near if _repeats(report, one)), None)
        if group is None:
            groups.append(group := [])
        group.append(report)
        # Filed under each of its articles, but by time only once.
        for place in _places_to_file(report.figure) if len(group) == 1 else places[:1]:
            for rounded in _roundings(group[0].amount):
                filed[rounded].setdefault(place, []).append(group)
    return groups


def _places_to_file(figure: Figure) -> set[str]:
    """Its article, and the stretches of time in which a repeat may end."""
    ends = (day.toordinal() // _RETOLD_WITHIN for day in (figure.period.end, figure.day))
    return {f"article {figure.key}", *map(str, ends)}


def _places_to_look(figure: Figure) -> list[str]:
    ends = (day.toordinal() // _RETOLD_WITHIN for day in (figure.period.end, figure.day))
    stretches = dict.fromkeys(str(end + step) for end in ends for step in (0, -1, 1))
    return [f"article {figure.key}", *stretches]


@lru_cache(maxsize=1024)
def _roundings(amount: Decimal) -> set[Decimal]:
    steps = [Decimal(1).scaleb(amount.adjusted() - kept) for kept in range(7)]
    ways = ("ROUND_DOWN", "ROUND_HALF_UP")
    rounded = {amount.quantize(step, way) for step in steps for way in ways}
    return {amount} | {one for one in rounded if 10 * abs(one - amount) <= abs(amount)}


def _repeats(report: _Report, group: list[_Report]) -> bool:
    """Whether a report whose value is the group's, or that rounded, tells the same fact."""
    first, figure = group[0], report.figure
    is_exact = report.amount == first.amount
    beside = next((one.figure for one in reversed(group) if one.figure.key == figure.key), None)
    if not is_exact:
        has_other_basis = NEVER_MIXED & (set(figure.basis) ^ set(first.figure.basis))
        is_surer = report.confidence > 2 * first.confidence
        # Polls differ by a point or two, so a percentage is only rounded ahead of the exact one.
        is_other_share = figure.unit == "%" and not (
            beside and figure.span < beside.span and abs(report.amount - first.amount) < 1
        )
        if has_other_basis or is_surer or is_other_share:
            return False
    # Parts are misread more often than two long values are equal by chance.
    is_unmistakable = is_exact and report.digits >= _UNMISTAKABLE
    if not is_unmistakable and contradict(report.qualifiers, first.qualifiers):
        return False
    if beside:
        is_same_time = figure.period.overlap(beside.period) > 0
        is_same_time = is_same_time or not _are_both_dated(figure, beside)
        return is_same_time and beside.sentence != figure.sentence
    if not is_exact:
        return figure.period.overlap(first.figure.period) > 0.5
    return figure.period.overlap(first.figure.period) > 0.02 or _is_retold(report, first.figure)


def _is_retold(report: _Report, original: Figure) -> bool:
    """Whether the same value comes again soon after, in an article that does not say when."""
    figure = report.figure
    if report.digits >= _UNMISTAKABLE or "total" in figure.basis:
        days = _RETOLD_WITHIN
    else:
        days = _RETOLD_SOON if report.digits >= 3 else 0
    return abs((figure.day - original.day).days) <= days and not _are_both_dated(figure, original)


def _are_both_dated(*figures: Figure) -> bool:
    return all(one.is_dated and one.period_probability >= _SURE_OF_PERIOD for one in figures)
