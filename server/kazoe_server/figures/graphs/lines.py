"""Points to lines (Yoshida et al., 2.2). A line is one measure, owner and basis.

As in the paper, figures join by name and then by the ratio of their values. Here the name is the
record's parts, and the ratio only decides whether a line that leaves a part unsaid continues one
that says it.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import product
from statistics import median
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.points import NEVER_MIXED, Point
from kazoe_server.figures.graphs.qualifiers import is_piece
from kazoe_server.figures.units import unit_class

BASIS_NAMES = {
    "total": "累計",
    "new": "新規",
    "close": "終値",
    "intraday": "途中経過",
    "per": "平均",
    "growth": "増減率",
    "parent": "単体",
}
_SPANS = {3: "日別", 13: "週間", 45: "月間", 100: "四半期", 340: "数か月", 10**9: "年間"}
"""The name of a period of at most so many days."""
_YEAR_TO_DATE = "年初来累計"
_NOT_SUMMED = frozenset(["%", "倍", "歳", "rate", ""])
_FEW_POINTS = 3
_ANOTHER_SCALE = 1.7
_CONTINUES = 1.5  # the largest ratio of neighbouring values
_TOLL_CONTINUES = 10
_MOST_MERGED = 200  # lines; more are scattered events, which continue nothing


class LineKey(NamedTuple):
    identities: frozenset[str]
    bases: frozenset[str]
    span: str = ""


def sort_into_lines(points: list[Point], name: str) -> list[Point]:
    """The points with their `series`, in time order."""
    lines: dict[LineKey, list[Point]] = defaultdict(list)
    common = _common_wordings(points)
    for point in sorted(points, key=lambda one: one.period):
        identities = frozenset(one.identity for one in point.qualifiers) - common
        lines[LineKey(identities, frozenset(point.figure.basis))].append(point)
    lines = _merge_unsaid(_split_by_span(lines))
    marks = _marks(lines)
    named = [
        point._replace(series=series)
        for key, line in lines.items()
        for series in [" ".join([*(_wordings(key, line) or [name]), *marks[key]])]
        for point in line
    ]
    return sorted(named, key=lambda point: (point.period, point.series, point.figure.day))


def _common_wordings(points: list[Point]) -> set[str]:
    """A phrase of most points' measures tells none apart: the 地震 of a graph of magnitudes."""
    phrases = Counter(phrase for point in points for phrase in point.figure.measure.split())
    return {
        one.identity
        for point in points
        for one in point.qualifiers
        if one.part == "measure" and phrases[one.text] > max(len(points) / 2, _FEW_POINTS)
    }


def _span(point: Point) -> str:
    period = point.period
    span = next(name for days, name in _SPANS.items() if period.length <= days)
    is_january_to_march = span == "四半期" and period.end.month == 3
    is_so_far = span in ("四半期", "数か月") and (
        not is_january_to_march or "total" in point.figure.basis
    )
    return _YEAR_TO_DATE if is_so_far and (period.start.month, period.start.day) == (1, 1) else span


def _split_by_span(lines: dict[LineKey, list[Point]]) -> dict[LineKey, list[Point]]:
    """A year's sum is no next step after a month's."""
    points = [point for line in lines.values() for point in line]
    if not any(map(_differs_by_span, [points, *lines.values()])):
        return lines
    split: dict[LineKey, list[Point]] = defaultdict(list)
    for key, line in lines.items():
        for point in line:
            # Any sum over a span of time is a total of that span.
            span = _span(point)
            bases = key.bases if span == "日別" else key.bases - {"total"}
            split[LineKey(key.identities, bases, span)].append(point)
    return {key: sorted(line, key=lambda one: one.period) for key, line in split.items()}


def _differs_by_span(points: list[Point]) -> bool:
    by_span: dict[str, list[Point]] = defaultdict(list)
    for point in points:
        if point.period.length > 3:  # a day's figure is mostly a stock, or one that is undated
            by_span[_span(point)].append(point)
    if len(by_span) < 2 or unit_class(points[0].unit) in _NOT_SUMMED:
        return False
    if _YEAR_TO_DATE in by_span:
        return True
    in_order = sorted(by_span.values(), key=lambda some: some[0].period.length)
    shortest, longest = (median(abs(one.value) for one in in_order[at]) for at in (0, -1))
    is_one_line = len({one.identity for point in points for one in point.qualifiers}) <= 1
    return is_one_line and longest > _ANOTHER_SCALE * shortest


def _merge_unsaid(lines: dict[LineKey, list[Point]]) -> dict[LineKey, list[Point]]:
    """ニューヨークのダウ and ダウ are one line, but 男性の失業率 and 失業率 are two."""
    if len(lines) > _MOST_MERGED:
        return lines
    parts = {
        one.identity: one.part
        for line in lines.values()
        for point in line
        for one in point.qualifiers
    }
    merged: dict[LineKey, list[Point]] = {}
    for key, line in sorted(lines.items(), key=lambda item: -len(item[1])):
        homes = [
            other
            for other in merged
            if _differ_only_in_silence(key, other, parts)
            and _continues(line, merged[other], key.identities == other.identities)
        ]
        # The longest line of the same owner and place is the likeliest home of all.
        alike = [
            home
            for home in homes
            if all(parts[one] == "measure" for one in home.identities ^ key.identities)
        ]
        homes = alike[:1] or homes
        if len(homes) == 1:
            merged[homes[0]] = sorted(merged[homes[0]] + line, key=lambda one: one.period)
        else:
            merged[key] = line
    return merged


def _differ_only_in_silence(key: LineKey, other: LineKey, parts: dict[str, str]) -> bool:
    """True if whatever one line says and the other does not may have gone without saying."""
    has_other_basis = NEVER_MIXED & (key.bases ^ other.bases)
    if (
        key.span != other.span
        or has_other_basis
        or (key.bases - other.bases and other.bases - key.bases)
    ):
        return False
    ours, theirs = key.identities - other.identities, other.identities - key.identities
    # クリア・ポリティクス is only a piece of リアル・クリア・ポリティクス.
    pieces = {name for pair in product(ours, theirs) if is_piece(*pair) for name in pair}
    we_say, they_say = ({parts[name] for name in some - pieces} for some in (ours, theirs))
    return "group" not in we_say | they_say and not we_say & they_say


def _continues(line: list[Point], home: list[Point], is_of_the_same: bool) -> bool:
    """No time has both, and each value is near that of a neighbour.

    Where only a basis is unsaid, a second article may give that time another value: a toll rises.
    """
    periods = [point.period for point in home]
    by_article: dict[int, list[Period]] = defaultdict(list)
    for point in home:
        by_article[point.figure.key].append(point.period)
    for point in line:
        at = bisect_left(periods, point.period)
        neighbours = home[max(at - 1, 0) : at + 1]
        is_rival = any(point.period.overlap(one.period) > 0.5 for one in neighbours)
        is_beside = any(map(point.period.overlap, by_article[point.figure.key]))
        is_near = any(_are_near(point, one) for one in neighbours)
        if is_beside or not is_near or (is_rival and not is_of_the_same):
            return False
    return True


def _are_near(one: Point, other: Point) -> bool:
    low, high = sorted((abs(one.value), abs(other.value)))
    earlier, later = sorted((one, other), key=lambda point: (point.period.end, point.value))
    is_toll = "total" in one.figure.basis + other.figure.basis and earlier.value <= later.value
    return high <= low * (_TOLL_CONTINUES if is_toll else _CONTINUES)


def _wordings(key: LineKey, line: list[Point]) -> list[str]:
    """Each of the line's qualifiers, as its articles most often write it."""
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for point in line:
        for one in point.qualifiers:
            if one.identity in key.identities:
                texts[one.identity][one.text] += 1
    return [counts.most_common(1)[0][0] for counts in texts.values()]


def _marks(lines: dict[LineKey, list[Point]]) -> dict[LineKey, list[str]]:
    """A basis or span is named where it tells lines apart."""
    has_closes = any("close" in key.bases for key in lines)
    has_spans = len({key.span for key in lines}) > 1
    siblings: dict[tuple[frozenset[str], str], list[frozenset[str]]] = defaultdict(list)
    for key in lines:
        siblings[key.identities, key.span].append(key.bases)
    marks = {}
    for key in lines:
        shared = frozenset.intersection(*siblings[key.identities, key.span])
        if has_closes:  # even of another market, beside which it would pass for one
            shared -= {"intraday"}
        marks[key] = [name for basis, name in BASIS_NAMES.items() if basis in key.bases - shared]
        if has_spans:
            marks[key].append(key.span)
    return marks
