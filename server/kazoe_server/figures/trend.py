"""What the values of a statistic say about one more report."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from statistics import median

from kazoe_server.figures.model import band
from kazoe_server.figures.reports import Report
from kazoe_server.figures.units import base_unit

_NEIGHBOURS = 3  # on each side in time
_STEADY = math.log(1.25)
_FAR = math.log(3)


class Trend:
    """The accepted values in time order. Days, months and years are apart, since sums differ."""

    def __init__(self, reports: Sequence[Report]) -> None:
        self._lines: dict[int, list[tuple[int, float, int]]] = defaultdict(list)
        for report in sorted(reports, key=lambda one: one.period.end):
            if report.value > 0:
                self._lines[grain(report)].append(_position(report))
        steps = [step for report in reports if (step := self._step(report)) is not None]
        self.is_steady = len(steps) >= 5 and median(steps) < _STEADY

    def _step(self, report: Report, own_article: bool = False) -> float | None:
        """How far it is from the nearest value among its neighbours in time, as a log ratio."""
        if report.value <= 0:
            return None
        line, (day, level, key) = self._lines[grain(report)], _position(report)
        at = bisect_left(line, (day,))
        around = line[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS + 1]
        steps = [abs(level - other) for _, other, source in around if own_article or source != key]
        return min(steps) if len(steps) >= (1 if own_article else 2) else None

    def is_outlier(self, report: Report) -> bool:
        return self.is_steady and (self._step(report) or 0) > _FAR and not self._is_remote(report)

    def _is_remote(self, report: Report) -> bool:
        """A figure from years before the article may well be that different."""
        return (report.day - report.period.end).days > 400

    def is_continued(self, report: Report) -> bool:
        step = self._step(report, own_article=True)
        return step is not None and step < _STEADY


def grain(report: Report) -> int:
    """Days, a month, some months or a year; all one for a ratio or an index."""
    return 0 if report.unit in ("%", "倍", "") else band(report.period.length, (20, 60, 300))


def _position(report: Report) -> tuple[int, float, int]:
    level = math.log(report.value * base_unit(report.unit)[1])
    return report.period.end.toordinal(), level, report.key
