"""Figures to points: a fact is one point, however often and however roughly it was reported."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.qualifiers import Qualifier, Qualifiers, contradict
from kazoe_server.figures.reading.quantities import significant_digits
from kazoe_server.figures.record import Figure
from kazoe_server.figures.units import base_unit

NEVER_MIXED = frozenset(["intraday", "new", "growth", "parent"])
"""The bases that make another line."""
_RETOLD_WITHIN = timedelta(days=45)
_UNMISTAKABLE = 4  # significant digits: two such values are not equal by chance
_SURE_OF_PERIOD = 0.8


class Point(NamedTuple):
    period: Period
    value: float
    unit: str
    confidence: float
    qualifiers: list[Qualifier]
    figures: list[Figure]
    """The one that gives it best, and then the rest in the order of their days."""
    series: str = ""

    @property
    def figure(self) -> Figure:
        return self.figures[0]


class _Report(NamedTuple):
    figure: Figure
    confidence: float
    qualifiers: list[Qualifier]
    amount: Decimal
    digits: int


def points_of(matches: Sequence[Match], unit: str, qualifiers: Qualifiers) -> list[Point]:
    """The matches are all in units that convert to `unit`."""
    reports = [
        _Report(
            figure,
            confidence,
            qualifiers.of(figure),
            _amount(figure),
            significant_digits(figure.value),
        )
        for figure, confidence in matches
    ]
    return [_point(repeats, unit) for repeats in _group_repeats(reports)]


def _amount(figure: Figure) -> Decimal:
    return (Decimal(repr(figure.value)) * base_unit(figure.unit)[1]).normalize()


def _point(repeats: list[_Report], unit: str) -> Point:
    best, *rest = repeats
    # A lead gives the period more plainly than a later, more exact sentence does.
    surest = max(
        repeats, key=lambda one: one.confidence + 0.1 * one.figure.is_dated + 0.1 * (one is best)
    )
    others = sorted((one.figure for one in rest), key=lambda one: (one.day, one.article, one.span))
    return Point(
        period=surest.figure.period,
        value=float(best.amount / base_unit(unit)[1]),
        unit=unit,
        confidence=max(one.confidence for one in repeats),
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
            -round(report.confidence, 1),
            figure.day,
            figure.article,
            figure.span,
        )

    groups: list[list[_Report]] = []
    by_rounding: dict[tuple[Decimal, int], list[list[_Report]]] = defaultdict(list)
    for report in sorted(reports, key=exactness):
        year = report.figure.period.end.year
        near = (group for step in (0, -1, 1) for group in by_rounding[report.amount, year + step])
        if group := next((one for one in near if _repeats(report, one)), None):
            group.append(report)
        else:
            groups.append([report])
            for rounded in _roundings(report.amount):
                by_rounding[rounded, year].append(groups[-1])
    return groups


def _roundings(amount: Decimal) -> set[Decimal]:
    steps = [Decimal(1).scaleb(amount.adjusted() - kept) for kept in range(7)]
    ways = ("ROUND_DOWN", "ROUND_HALF_UP")
    rounded = {amount.quantize(step, way) for step in steps for way in ways}
    return {amount} | {one for one in rounded if 10 * abs(one - amount) <= abs(amount)}


def _repeats(report: _Report, group: list[_Report]) -> bool:
    """Whether a report whose value is the group's, or that rounded, tells the same fact."""
    first = group[0]
    if report.confidence > 2 * first.confidence and report.amount != first.amount:
        return False  # a doubtful figure does not take a sure one's place
    is_exact = report.amount == first.amount
    figure = report.figure
    beside = next((one.figure for one in group if one.figure.key == figure.key), None)
    other = beside or first.figure
    if is_exact and report.digits >= _UNMISTAKABLE and not beside:
        return figure.period.overlap(other.period) > 0 or not _are_both_dated(figure, other)
    if (
        NEVER_MIXED.intersection(figure.basis) != NEVER_MIXED.intersection(other.basis)
        and not is_exact
    ):
        return False
    if contradict(report.qualifiers, first.qualifiers) or (
        beside and beside.sentence == figure.sentence
    ):
        return False
    if beside:
        return figure.period.overlap(other.period) > 0 or not _are_both_dated(figure, other)
    if not is_exact:
        return figure.period.overlap(other.period) > 0.5
    is_retold = abs(figure.day - other.day) <= _RETOLD_WITHIN and not _are_both_dated(figure, other)
    is_same_event = report.digits >= 3 or "total" in figure.basis
    return figure.period.overlap(other.period) > 0.02 or (is_retold and is_same_event)


def _are_both_dated(*figures: Figure) -> bool:
    return all(one.is_dated and one.period_probability >= _SURE_OF_PERIOD for one in figures)
