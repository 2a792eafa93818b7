"""Reports to points, and points to series (Yoshida et al., 2.2).

As in the paper, figures join by name and then by the ratio of their values, and a series never has
two values for one time. The paper merges clusters bottom-up; one pass in time order is linear, and
follows a series that drifts. Repeats of a figure are first made one point.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from kazoe_server.graphs.choosing import Match
from kazoe_server.graphs.reports import Report
from kazoe_server.graphs.units import base_unit
from kazoe_server.text.period import Period

_RETOLD_WITHIN = timedelta(days=45)
_LEAST_SIMILARITY = 0.05


class Point(NamedTuple):
    series: str
    period: Period
    value: float
    unit: str
    reports: list[Report]
    """The one that gives it best, and then the rest in the order of their days."""


def points_of(name: str, matches: Sequence[Match]) -> list[Point]:
    """In time order."""
    if not matches:
        return []
    [(unit, _)] = Counter(match.report.unit for match in matches).most_common(1)
    groups: dict[str, list[Point]] = defaultdict(list)
    for first, *rest in _repeats(matches):
        report = first.report
        others = sorted((match.report for match in rest), key=lambda one: (one.day, one.id))
        value = float(_amount(report) / base_unit(unit)[1])
        label = _label(first) or name
        groups[label].append(Point(label, report.period, value, unit, [report, *others]))
    points = [point for group in groups.values() for point in _cluster(group)]
    return sorted(points, key=lambda point: (point.period, point.series))


def _amount(report: Report) -> Decimal:
    return (Decimal(repr(report.value)) * base_unit(report.unit)[1]).normalize()


def _digits(report: Report) -> int:
    return len(_amount(report).as_tuple().digits)


def _label(match: Match) -> str:
    head = match.report.head
    words = [part.text for part in match.qualifiers if part is not head or part.is_label]
    if match.report.occasion and match.report.unit == "%":
        words = [part.text for part in match.qualifiers if part is not head]
    return " ".join(filter(None, [*words[:2], match.report.occasion]))


def _repeats(matches: Sequence[Match]) -> list[list[Match]]:
    """Groups of reports of one figure, each led by the most exact."""

    def exactness(match: Match) -> tuple[object, ...]:
        report = match.report
        return (
            -_digits(report),
            not report.is_dated,
            report.period.length,
            report.day,
            report.offset,
        )

    groups: list[list[Match]] = []
    by_rounding: dict[Decimal, list[list[Match]]] = defaultdict(list)
    for match in sorted(matches, key=exactness):
        amount = _amount(match.report)
        group = next((g for g in by_rounding[amount] if _is_repeat(match, g[0])), None)
        if group:
            group.append(match)
            continue
        groups.append([match])
        for rounded in _roundings(amount):
            by_rounding[rounded].append(groups[-1])
    return groups


def _roundings(amount: Decimal) -> set[Decimal]:
    steps = [Decimal(1).scaleb(amount.adjusted() - kept) for kept in range(1, 7)]
    ways = ("ROUND_DOWN", "ROUND_HALF_UP")
    return {amount, *(amount.quantize(step, way) for step in steps for way in ways)}


def _is_repeat(match: Match, first: Match) -> bool:
    report, original = match.report, first.report
    exact = _amount(report) == _amount(original)
    own, other = ({tuple(part.terms) for part in one.qualifiers} for one in (match, first))
    if _digits(report) < 3 or not exact:
        rivals = report.occasion and original.occasion and report.occasion != original.occasion
        if rivals or (own and other and own.isdisjoint(other)):
            return False
    elif report.key == original.key and own and other and own.isdisjoint(other):
        return False
    if report.period.overlap(original.period) > (0 if exact else 0.5):
        return True
    is_vague = not (report.is_dated and original.is_dated) or report.key == original.key
    return (
        exact
        and is_vague
        and _digits(report) >= 3
        and abs(report.day - original.day) <= _RETOLD_WITHIN
    )


def similarity(one: float, other: float) -> float:
    low, high = sorted((abs(one), abs(other)))
    return low / high if high else 1.0


def _cluster(points: list[Point]) -> list[Point]:
    """Split the points of one label into series, and number all but the longest."""
    by_period: dict[Period, list[Point]] = defaultdict(list)
    for point in points:
        by_period[point.period].append(point)
    clusters: list[list[Point]] = []
    for period in sorted(by_period):
        waiting = dict(enumerate(by_period[period]))
        pairs = [
            (similarity(point.value, cluster[-1].value), index, cluster)
            for index, point in waiting.items()
            for cluster in clusters
        ]
        for score, index, cluster in sorted(pairs, key=lambda pair: -pair[0]):
            if index in waiting and cluster[-1].period != period and score >= _LEAST_SIMILARITY:
                cluster.append(waiting.pop(index))
        clusters += [[point] for point in waiting.values()]
    clusters.sort(key=len, reverse=True)
    return [
        point._replace(series=f"{point.series} ({number})") if number > 1 else point
        for number, cluster in enumerate(clusters, 1)
        for point in cluster
    ]
