"""Points to lines (Yoshida et al., 2.2). A line is one measure, owner and basis.

As in the paper, figures join by name and then by the ratio of their values. Here the name is the
record's parts, and the ratio only decides whether a line that leaves a part unsaid continues one
that says it.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from itertools import product
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.points import NEVER_MIXED, Point
from kazoe_server.figures.graphs.qualifiers import is_piece
from kazoe_server.figures.graphs.spans import DAILY, differs_by_span, span_of

BASIS_NAMES = {
    "total": "累計",
    "new": "新規",
    "close": "終値",
    "intraday": "途中経過",
    "per": "平均",
    "growth": "増減率",
    "parent": "単体",
}
_CONTINUES = 1.5  # the largest ratio of neighbouring values
_REWORDED_CONTINUES = 5
_TOLL_CONTINUES = 10
_MOST_MERGED = 200  # lines; more are scattered events, which continue nothing


class LineKey(NamedTuple):
    identities: frozenset[str]
    bases: frozenset[str]
    span: str = ""


def sort_into_lines(points: list[Point], name: str) -> list[Point]:
    """The points with their `series`, in time order."""
    lines: dict[LineKey, list[Point]] = defaultdict(list)
    for point in sorted(points, key=lambda one: one.period):
        identities = frozenset(one.identity for one in point.qualifiers)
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


def _split_by_span(lines: dict[LineKey, list[Point]]) -> dict[LineKey, list[Point]]:
    """A year's sum is no next step after a month's."""
    points = [point for line in lines.values() for point in line]
    if not points or not any(map(differs_by_span, [points, *lines.values()])):
        return lines
    split: dict[LineKey, list[Point]] = defaultdict(list)
    for key, line in lines.items():
        for point in line:
            # Any sum over a span of time is a total of that span.
            span = span_of(point)
            bases = key.bases if span == DAILY else key.bases - {"total"}
            split[LineKey(key.identities, bases, span)].append(point)
    return {key: sorted(line, key=lambda one: one.period) for key, line in split.items()}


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
    # With more measures than any line has points, each is an event and not a wording.
    longest = max(map(len, lines.values()), default=0)
    are_scattered = list(parts.values()).count("measure") > longest
    merged: dict[LineKey, list[Point]] = {}
    for key, line in sorted(lines.items(), key=lambda item: -len(item[1])):
        # These do not go without saying.
        subjects = {one for one in _telling(line) if are_scattered or parts[one] != "measure"}
        homes = {
            other: {parts[one] for one in other.identities ^ key.identities}
            for other in merged
            if _has_all(other, subjects) and _differ_only_in_silence(key, other, parts)
        }
        continued = [home for home in homes if _continues(line, merged[home], homes[home])]
        # The longest line of the same owner and place is the likeliest home of all.
        alike = [home for home in continued if homes[home] <= {"measure"}]
        continued = alike[:1] or continued
        if len(continued) == 1:
            [home] = continued
            merged[home] = sorted(merged[home] + line, key=lambda one: one.period)
        else:
            merged[key] = line
    return merged


def _telling(line: list[Point]) -> set[str]:
    return {one.identity for point in line for one in point.qualifiers if one.is_telling}


def _has_all(key: LineKey, subjects: set[str]) -> bool:
    return all(any(is_piece(one, own) for own in key.identities) for one in subjects)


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


def _continues(line: list[Point], home: list[Point], unsaid: set[str]) -> bool:
    """No time has both, and each value is near that of a neighbour.

    `unsaid` has the parts that only one of the two says. Where they differ only by a basis, a
    second article may give a time another value: a toll rises.
    """
    if len(home) == 1 and unsaid - {"measure"}:
        return False  # that one value is near another does not say whose it is
    ratio = _REWORDED_CONTINUES if unsaid <= {"measure"} else _CONTINUES
    periods = [point.period for point in home]
    by_article: dict[int, list[Period]] = defaultdict(list)
    for point in home:
        by_article[point.figure.key].append(point.period)
    for point in line:
        at = bisect_left(periods, point.period)
        neighbours = home[max(at - 1, 0) : at + 1]
        is_rival = any(point.period.overlap(one.period) > 0.5 for one in neighbours)
        is_beside = any(map(point.period.overlap, by_article[point.figure.key]))
        is_near = any(_are_near(point, one, ratio) for one in neighbours)
        if is_beside or not is_near or (is_rival and unsaid):
            return False
    return True


def _are_near(one: Point, other: Point, ratio: float) -> bool:
    low, high = sorted((abs(one.value), abs(other.value)))
    earlier, later = sorted((one, other), key=lambda point: (point.period.end, point.value))
    is_toll = "total" in one.figure.basis + other.figure.basis and earlier.value <= later.value
    return high <= low * (_TOLL_CONTINUES if is_toll else ratio)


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
