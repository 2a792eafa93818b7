"""Reports to points, and points to series (Yoshida et al., 2.2).

As in the paper, figures join by name and then by the ratio of their values, and a series never has
two values for one time. The paper merges clusters bottom-up; one pass in time order is linear, and
follows a series that drifts. Repeats of a figure are first made one point.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from statistics import median
from typing import NamedTuple

from kazoe_server.figures.matching import Match
from kazoe_server.figures.quantities import significant_digits
from kazoe_server.figures.reports import Report
from kazoe_server.figures.trend import grain
from kazoe_server.figures.units import base_unit
from kazoe_server.text.period import Period

_RETOLD_WITHIN = timedelta(days=45)
_HONORIFICS = ("氏", "さん")
_GRAINS = ("日", "月間", "数か月", "年間")
_ANOTHER_SCALE = 2.5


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
        label = _label(first, name)
        groups[label].append(Point(label, report.period, value, unit, [report, *others]))
    points = [
        point for group in groups.values() for part in _by_scale(group) for point in _cluster(part)
    ]
    return sorted(points, key=lambda point: (point.period, point.series))


def _amount(report: Report) -> Decimal:
    return (Decimal(repr(report.value)) * base_unit(report.unit)[1]).normalize()


def _label(match: Match, name: str) -> str:
    """Whose figure it is and on what occasion; else the name itself."""
    report = match.report
    whose = _whose(match)
    if report.occasion and report.unit == "%":
        return " ".join([*whose, report.occasion])
    shades = [shade for shade in match.shades if shade not in "".join(whose)]
    return " ".join(filter(None, [*(whose or [name]), *shades, report.occasion]))


def _whose(match: Match) -> list[str]:
    """Its own clause goes first, then the title, then a name nearby but for a person's."""
    label = next((one for one in match.qualifiers if one.is_label), None)
    if label and match.owner and label.kind not in ("place", "proper", "foreign"):
        return [label.text] if match.owner in label.text else [match.owner, label.text]
    if label or match.owner:
        return [label.text if label else match.owner]
    return [one.text for one in match.qualifiers if not one.text.endswith(_HONORIFICS)][:1]


def _repeats(matches: Sequence[Match]) -> list[list[Match]]:
    """Groups of reports of one figure, each led by the most exact."""

    def exactness(match: Match) -> tuple[object, ...]:
        report = match.report
        return (
            -significant_digits(report.value),
            not report.is_dated,
            report.period.length,
            report.day,
            report.offset,
            report.id,
        )

    groups: list[list[Match]] = []
    by_rounding: dict[tuple[Decimal, int], list[list[Match]]] = defaultdict(list)
    for match in sorted(matches, key=exactness):
        amount, year = _amount(match.report), match.report.period.end.year
        alike = (
            group for near in (year, year - 1, year + 1) for group in by_rounding[amount, near]
        )
        if group := next((one for one in alike if _is_repeat(match, one[0])), None):
            group.append(match)
            continue
        groups.append([match])
        for rounded in _roundings(amount):
            by_rounding[rounded, year].append(groups[-1])
    return groups


def _roundings(amount: Decimal) -> set[Decimal]:
    steps = [Decimal(1).scaleb(amount.adjusted() - kept) for kept in range(1, 7)]
    ways = ("ROUND_DOWN", "ROUND_HALF_UP")
    return {amount, *(amount.quantize(step, way) for step in steps for way in ways)}


def _is_repeat(match: Match, first: Match) -> bool:
    """Whether a report whose value is the first's, or that rounded, is of the same figure."""
    report, original = match.report, first.report
    overlap = report.period.overlap(original.period)
    is_same_article = report.key == original.key
    is_telling = significant_digits(report.value) >= 3 and _amount(report) == _amount(original)
    if is_telling and not is_same_article:
        is_undated = not (report.is_dated and original.is_dated)
        return overlap > 0 or (is_undated and abs(report.day - original.day) <= _RETOLD_WITHIN)
    own, other = ({one.text for one in some.qualifiers} for some in (match, first))
    if own and other and own.isdisjoint(other):
        return False
    if report.occasion and original.occasion and report.occasion != original.occasion:
        return False
    if is_telling:
        return overlap > 0 or abs(report.period.end - original.period.end).days <= 3
    return overlap > (0 if _amount(report) == _amount(original) else 0.5)


def _by_scale(points: list[Point]) -> list[list[Point]]:
    """A year's sum is no next step after a month's, so it goes to a series named for its period."""
    by_grain: dict[int, list[Point]] = defaultdict(list)
    for point in points:
        by_grain[grain(point.reports[0])].append(point)
    usual = max(by_grain, key=lambda one: (len(by_grain[one]), -one))
    parts = [by_grain.pop(usual)]
    sizes = [abs(point.value) for point in parts[0]]
    for length, others in by_grain.items():
        size = median(abs(point.value) for point in others)
        is_apart = (
            size > max(sizes) * _ANOTHER_SCALE
            if length > usual
            else size < min(sizes) / _ANOTHER_SCALE
        )
        if is_apart:
            series = f"{others[0].series} {_GRAINS[length]}"
            parts.append([point._replace(series=series) for point in others])
        else:
            parts[0] += others
    return parts


def _similarity(one: Point, other: Point) -> float:
    """The paper's ratio of the smaller value to the larger."""
    if one.unit == "%":
        return 1 / (1 + abs(one.value - other.value))  # a rate may pass through zero
    low, high = sorted((abs(one.value), abs(other.value)))
    return low / high if high else 1.0


def _cluster(points: list[Point]) -> list[Point]:
    """Split the points of one label where they share a period, and number all but the longest."""
    by_period: dict[Period, list[Point]] = defaultdict(list)
    for point in points:
        by_period[point.period].append(point)
    clusters: list[list[Point]] = []
    for period in sorted(by_period):
        # One stray value starts no series for later points to follow.
        is_alone = len(by_period[period]) == 1
        free = [one for one in clusters if len(one) > 1 or not is_alone] or clusters[:1]
        free.sort(key=lambda cluster: cluster[-1].value)
        for point in sorted(by_period[period], key=lambda one: -_nearest(one, free)[0]):
            if free:
                free.pop(_nearest(point, free)[1]).append(point)
            else:
                clusters.append([point])
    clusters.sort(key=len, reverse=True)
    return [
        point._replace(series=f"{point.series} ({number})") if number > 1 else point
        for number, cluster in enumerate(clusters, 1)
        for point in cluster
    ]


def _nearest(point: Point, free: list[list[Point]]) -> tuple[float, int]:
    """The similarity and index of the series that a point would continue best."""
    after = bisect_left(free, point.value, key=lambda cluster: cluster[-1].value)
    around = range(max(after - 1, 0), min(after + 1, len(free)))
    return max(((_similarity(point, free[at][-1]), at) for at in around), default=(0.0, 0))
