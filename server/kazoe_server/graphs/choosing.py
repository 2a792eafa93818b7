"""The reports that make the graph of a name.

Words decide first. Then, as in the paper, values have a say: a shortened name (失業率 for 完全失業率)
is taken where its value continues the series, and a value far off a steady series is dropped.
"""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from kazoe_server.graphs.matching import Wanted, match_table
from kazoe_server.graphs.model import Forest, band
from kazoe_server.graphs.reports import FIRM, Qualifier, Report
from kazoe_server.graphs.terms import CLASSES
from kazoe_server.graphs.units import base_unit

_ACCEPTED = 0.4
_ARGUABLE = 0.2
_FAINT = 0.05
_OUTCLASSED = 0.1
_LEAST_LIKELIHOOD = 0.4
_LEAST_TIMED = 0.3
_MOSTLY = 0.6
_NEIGHBOURS = 3  # on each side in time
_STEADY = math.log(1.25)
_FAR = math.log(3)


class Match(NamedTuple):
    report: Report
    probability: float
    qualifiers: tuple[Qualifier, ...]
    """What the report says that the query does not: a place, a company, a group."""

    @property
    def score(self) -> float:
        """The probability that it is a level, and of this statistic."""
        return self.probability * self.report.likelihood


class Choice(NamedTuple):
    matches: list[Match]
    breakdowns: list[Match]
    other_units: list[Match]
    near: list[Match]
    """The reports that share a term with the name and are not taken."""


def choose(wanted: Wanted, reports: Sequence[Report], forest: Forest) -> Choice:
    probabilities = forest.probabilities(match_table(wanted, reports)).tolist()
    matches = [
        Match(report, probability, _qualifiers(wanted, report))
        for report, probability in zip(reports, probabilities, strict=True)
    ]
    sound, unsound = _split(matches, lambda match: _is_sound(wanted, match.report))
    accepted, doubtful = _split(sound, lambda match: _is_accepted(wanted, match))
    shortened, near = _split(doubtful, lambda match: _may_be_shortened(wanted, match))
    if not accepted:
        accepted, shortened = _split(
            shortened,
            lambda match: (
                match.score >= _ARGUABLE and _names_all(wanted, match.report, ("proper",))
            ),
        )
    unit = _main_unit(accepted)
    accepted, other_units = _split(accepted, lambda match: base_unit(match.report.unit)[0] == unit)
    accepted, breakdowns = _without_breakdowns(wanted, accepted)
    trend = _Trend(accepted)
    accepted, outliers = _split(accepted, lambda match: not trend.is_outlier(match.report))
    continuing, shortened = _split(
        shortened,
        lambda match: base_unit(match.report.unit)[0] == unit and trend.is_continued(match.report),
    )
    accepted, outclassed = _without_outclassed(accepted + continuing)
    near += unsound + shortened + outliers + outclassed
    return Choice(accepted, breakdowns, other_units, near)


def _split(matches: list[Match], keep: Callable[[Match], bool]) -> tuple[list[Match], list[Match]]:
    kept: list[Match] = []
    rest: list[Match] = []
    for match in matches:
        (kept if keep(match) else rest).append(match)
    return kept, rest


def _is_sound(wanted: Wanted, report: Report) -> bool:
    """A likely level with a likely period, and no sibling such as 最大瞬間風速 for 最大風速."""
    return (
        report.likelihood >= _LEAST_LIKELIHOOD
        and report.timed >= _LEAST_TIMED
        and CLASSES["contrast"].intersection(report.head.terms) <= set(wanted.terms)
    )


def _is_accepted(wanted: Wanted, match: Match) -> bool:
    return match.score >= _ACCEPTED and _names_all(
        wanted, match.report, ("place", "proper", "contrast")
    )


def _names_all(wanted: Wanted, report: Report, kinds: tuple[str, ...]) -> bool:
    """Whether the text around the figure has each of the name's terms of these kinds."""
    return all(
        term in report.setting or term in report.keys or report.terms.get(term, 0) >= _FAINT
        for term, kind in wanted.kinds.items()
        if kind in kinds
    )


def _qualifiers(wanted: Wanted, report: Report) -> tuple[Qualifier, ...]:
    firm = (one for one in report.qualifiers if one.probability >= (0.2 if one.is_label else FIRM))
    return tuple(one for one in (*firm, report.head) if wanted.lacks(one.terms))


def _is_pointed(qualifier: Qualifier) -> bool:
    return qualifier.is_label or qualifier.kind == "place"


def _may_be_shortened(wanted: Wanted, match: Match) -> bool:
    """Its head is a piece of the name, it has nothing that the name lacks, and no place is missing."""
    report = match.report
    is_long = report.head.text in wanted.name and 3 * len(report.head.text) >= 2 * len(wanted.name)
    return (
        any(term in wanted.content for term in report.head.terms)
        and (not match.qualifiers or (is_long and not any(map(_is_pointed, match.qualifiers))))
        and not any(term in report.keys for term in CLASSES["shade"].difference(wanted.terms))
        and _names_all(wanted, report, ("place", "contrast"))
        and (is_long or match.probability >= _FAINT)
    )


def _main_unit(matches: list[Match]) -> str:
    votes: dict[str, dict[int, float]] = defaultdict(dict)
    for report, probability, _ in matches:
        articles = votes[base_unit(report.unit)[0]]
        articles[report.key] = max(articles.get(report.key, 0), probability) + 0.01
    return max(votes, key=lambda unit: sum(votes[unit].values()), default="")


def _without_breakdowns(wanted: Wanted, matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """Where most articles give the statistic as a whole, leave out its regions and groups."""

    def is_apart(one: Qualifier) -> bool:
        """安倍内閣 only says which 内閣, and a pollster is no part of anything."""
        return one.kind != "outlet" and not any(term in wanted.content for term in one.terms)

    def is_whole(match: Match) -> bool:
        return not any(is_apart(one) and _is_pointed(one) for one in match.qualifiers)

    def is_plain(match: Match) -> bool:
        entities = (one for one in match.report.qualifiers if one.kind in ("place", "proper"))
        return is_whole(match) and not any(
            is_apart(one) and wanted.lacks(one.terms) for one in entities
        )

    articles = {match.report.key for match in matches}
    plain = {match.report.key for match in matches if is_plain(match)}
    return _split(matches, is_whole) if len(plain) >= _MOSTLY * len(articles) else (matches, [])


def _without_outclassed(matches: list[Match]) -> tuple[list[Match], list[Match]]:
    """An article gives one value for one thing and time. If it seems to give two, one is amiss."""

    def slot(match: Match) -> tuple[object, ...]:
        report, pointed = match.report, filter(_is_pointed, match.qualifiers)
        return report.key, report.period, report.occasion, *(one.text for one in pointed)

    best: dict[tuple[object, ...], float] = defaultdict(float)
    for match in matches:
        best[slot(match)] = max(best[slot(match)], match.score)
    return _split(matches, lambda match: match.score >= best[slot(match)] - _OUTCLASSED)


class _Trend:
    """The accepted values in time order. Days, months and years are apart, since sums differ."""

    def __init__(self, matches: list[Match]) -> None:
        self._lines: dict[int, list[tuple[int, float, int]]] = defaultdict(list)
        for report in sorted((match.report for match in matches), key=lambda one: one.period.end):
            if report.value > 0:
                self._lines[_grain(report)].append(_position(report))
        steps = [step for match in matches if (step := self._step(match.report)) is not None]
        self._is_steady = len(steps) >= 5 and median(steps) < _STEADY

    def _step(self, report: Report, own_article: bool = False) -> float | None:
        """How far it is from the nearest value among its neighbours in time, as a log ratio."""
        if report.value <= 0:
            return None
        line, (day, level, key) = self._lines[_grain(report)], _position(report)
        at = bisect_left(line, (day,))
        around = line[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        steps = [abs(level - other) for _, other, source in around if own_article or source != key]
        return min(steps) if len(steps) >= (1 if own_article else 2) else None

    def is_outlier(self, report: Report) -> bool:
        return self._is_steady and (self._step(report) or 0) > _FAR and not self._is_remote(report)

    def _is_remote(self, report: Report) -> bool:
        """A figure from years before the article may well be that different."""
        return (report.day - report.period.end).days > 400

    def is_continued(self, report: Report) -> bool:
        step = self._step(report, own_article=True)
        return step is not None and step < _STEADY


def _grain(report: Report) -> int:
    return 0 if report.unit in ("%", "倍", "") else band(report.period.length, (20, 60, 300))


def _position(report: Report) -> tuple[int, float, int]:
    level = math.log(report.value * base_unit(report.unit)[1])
    return report.period.end.toordinal(), level, report.key
