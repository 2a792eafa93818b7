"""Which of a name's points a query wants."""

from collections import defaultdict
from collections.abc import Callable
from itertools import compress
from statistics import fmean
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.drawing import CERTAIN
from kazoe_server.figures.graphs.matching import Match
from kazoe_server.figures.graphs.points import Point, by_line
from kazoe_server.figures.graphs.spans import LENGTHS
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import same_name

EVERY_LINE = "all"
_CENTRAL = 0.5
_AS_CENTRAL = 0.1  # a difference
_FEWEST_PLAIN, _PLAIN_SHARE = 5, 0.4  # of the points
_NEAR_THE_BEST = 0.8  # of its confidence


class PointSelection(NamedTuple):
    since: str | None = None
    """With `until`, it keeps the points whose period reaches into those days."""
    until: str | None = None
    passes: Callable[[Array], Array] | None = None
    """For articles' keys, whether their figures count."""
    series: tuple[str, ...] = ()
    """Words of the lines that are wanted, or `EVERY_LINE`. Without any, the main lines."""
    confidence: float = CERTAIN
    by: str | None = None
    """One of `LENGTHS`, for the points whose periods are so long."""


def within(points: list[Point], selection: PointSelection) -> list[Point]:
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


def of_length(points: list[Point], by: str | None) -> list[Point]:
    """Where none is that long, all: a poll is never a year's, but can be read year by year."""
    fitting = [point for point in points if by and point.period.length in LENGTHS[by]]
    return fitting or points


def matches_within(matches: list[Match], selection: PointSelection) -> list[Match]:
    if selection.passes and matches:
        passing = selection.passes(np.array([match.figure.key for match in matches]))
        matches = list(compress(matches, passing))
    return [match for match in matches if _is_in_time(match.figure.period, selection)]


def _is_in_time(period: Period, selection: PointSelection) -> bool:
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
    """Those that answer the name itself. Subgroups and mere siblings are left to `series:`."""
    every = list(by_line(points).values())
    lines = [line for line in every if _centrality(line) >= _CENTRAL]
    plain = [point for line in lines if _is_plain(line) for point in line]
    if not plain:  # without the whole, its regions are the best answer
        lines += filter(_is_of_region, every)
    elif len(plain) >= max(_FEWEST_PLAIN, _PLAIN_SHARE * sum(map(len, lines))):
        # The name is a statistic by itself, so a line that fits it less well is a part of that.
        least = _centrality(plain) - _AS_CENTRAL
        lines = [line for line in lines if _is_plain(line) or _centrality(line) >= least]
    return {line[0].series for line in lines} & _not_only_siblings(points)


def _is_plain(line: list[Point]) -> bool:
    """Whether most of its points say no more than the name does."""
    return 2 * sum(not point.qualifiers for point in line) > len(line)


def _is_of_region(line: list[Point]) -> bool:
    parts = {qualifier.part for qualifier in line[0].qualifiers}
    return "place" in parts and "group" not in parts


def _centrality(line: list[Point]) -> float:
    return fmean([one.centrality for one in line], weights=[one.confidence for one in line])


def _not_only_siblings(points: list[Point]) -> set[str]:
    """The lines that do not always stand beside a point that answers better."""
    by_article: dict[int, list[Point]] = defaultdict(list)
    for point in points:
        for key in {figure.key for figure in point.figures}:
            by_article[key].append(point)
    names = set()
    for own in by_article.values():
        best = max(own, key=lambda point: point.confidence)
        names |= {point.series for point in own if not _is_outdone(point, best)}
    return names


def _is_outdone(point: Point, best: Point) -> bool:
    is_its_whole = best.centrality < _CENTRAL and point.value > best.value
    is_weaker = point.confidence < _NEAR_THE_BEST * best.confidence
    is_beside = point.period.overlap(best.period) > 0
    return is_weaker and is_beside and not is_its_whole and not _are_of_one_list(point, best)


def _are_of_one_list(point: Point, other: Point) -> bool:
    """Whether a sentence gives each for an owner or place of its own, as two makers' shares."""
    sentences = {(figure.key, figure.sentence) for figure in point.figures}
    if all((figure.key, figure.sentence) not in sentences for figure in other.figures):
        return False
    ours, theirs = (
        {one.identity for one in it.qualifiers if one.part in ("owner", "place")}
        for it in (point, other)
    )
    return bool(ours and theirs) and ours.isdisjoint(theirs)
