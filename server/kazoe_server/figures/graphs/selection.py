"""Which of a name's points a query wants."""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.drawing import CERTAIN
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.points import Point
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import same_name

EVERY_LINE = "all"
_NEAR_THE_BEST = 0.8  # of its confidence
_MAIN_SHARE = 0.6  # of the articles


class Selection(NamedTuple):
    since: str | None = None
    """With `until`, it keeps the points whose period reaches into those days."""
    until: str | None = None
    passes: Callable[[Array], Array] | None = None
    """For articles' keys, whether their figures count."""
    series: tuple[str, ...] = ()
    """Words of the lines that are wanted, or `EVERY_LINE`. Without any, the main lines."""
    confidence: float = CERTAIN


def within(points: list[Point], selection: Selection) -> list[Point]:
    if selection.since or selection.until:
        points = [point for point in points if _is_in_time(point.period, selection)]
    if selection.passes and points:
        keys = np.unique([figure.key for point in points for figure in point.figures])
        passing = set(keys[selection.passes(keys)].tolist())
        points = [
            point.as_given_by(figures)
            for point in points
            if (figures := [figure for figure in point.figures if figure.key in passing])
        ]
    return points


def matches_within(matches: list[Match], selection: Selection) -> list[Match]:
    if selection.passes and matches:
        passing = selection.passes(np.array([match.figure.key for match in matches]))
        matches = list(compress(matches, passing))
    return [match for match in matches if _is_in_time(match.figure.period, selection)]


def _is_in_time(period: Period, selection: Selection) -> bool:
    is_too_early = selection.since and str(period.end) < selection.since
    is_too_late = selection.until and str(period.start) > selection.until
    return not (is_too_early or is_too_late)


def chosen_lines(points: list[Point], wanted: tuple[str, ...]) -> set[str]:
    names = {point.series for point in points}
    if EVERY_LINE in wanted:
        return names
    if not wanted:
        return _main_lines(points)
    return {line for one in wanted for line in _lines_named(fold(one), names)}


def _lines_named(wanted: str, lines: set[str]) -> list[str]:
    """The line of just that name if there is one, so that 京都 does not bring 東京都."""
    tests: list[Callable[[str], bool]] = [
        lambda line: line == wanted,
        lambda line: any(same_name(wanted, word) for word in line.split()),
        lambda line: all(word in line for word in wanted.split()),
    ]
    matching = ([line for line in lines if test(fold(line))] for test in tests)
    return next(filter(None, matching), [])


def _main_lines(points: list[Point]) -> set[str]:
    """A line is left to `series:` if it only ever stands beside a point that answers better."""
    by_article: dict[int, list[Point]] = defaultdict(list)
    for point in points:
        for key in {figure.key for figure in point.figures}:
            by_article[key].append(point)
    with_whole = sum(any(map(_is_whole, own)) for own in by_article.values())
    is_mostly_whole = with_whole >= _MAIN_SHARE * len(by_article)
    main = set()
    for own in by_article.values():
        best = max(own, key=lambda point: point.confidence)
        has_whole = is_mostly_whole and any(map(_is_whole, own))
        for point in own:
            is_breakdown = has_whole and not _is_whole(point)
            is_sibling = (
                point.confidence < _NEAR_THE_BEST * best.confidence
                and point.period.overlap(best.period)
            )
            if not (is_breakdown or is_sibling):
                main.add(point.series)
    return main


def _is_whole(point: Point) -> bool:
    return not any(qualifier.part in ("place", "group") for qualifier in point.qualifiers)
