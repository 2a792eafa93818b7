"""Spans of days, and steps from one to another."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

_DAY = timedelta(days=1)


class Period(NamedTuple):
    start: date
    end: date
    """Inclusive."""

    @property
    def length(self) -> int:
        return (self.end - self.start).days + 1

    def overlap(self, other: "Period") -> float:
        """The days in both as a share of the days that they span together."""
        shared = (min(self.end, other.end) - max(self.start, other.start)).days + 1
        return max(shared, 0) / (self.length + other.length - shared)


def days(first: date, count: int = 1) -> Period:
    return Period(first, first + timedelta(days=count - 1))


def months(year: int, month: int, count: int = 1) -> Period:
    """`month` may lie outside 1 to 12: month 0 is the December before."""
    last = _first_day(year, month + count - 1)
    return Period(_first_day(year, month), last.replace(day=monthrange(last.year, last.month)[1]))


def _first_day(year: int, month: int) -> date:
    return date(year + (month - 1) // 12, (month - 1) % 12 + 1, 1)


class Shift(NamedTuple):
    months: int = 0
    days: int = 0
    lengths: int = 0
    """Steps of the period's own length, as in 前期."""

    def reversed(self) -> "Shift":
        return Shift(-self.months, -self.days, -self.lengths)

    def move(self, day: date) -> date:
        month = months(day.year, day.month + self.months)
        return month.start.replace(day=min(day.day, month.end.day)) + timedelta(days=self.days)

    def apply(self, period: Period) -> Period:
        step = self
        if self.lengths:
            step = Shift(months=self.lengths * max(round(period.length / 30.4), 1))
        start = step.move(period.start)
        # Moving the day after the end keeps whole months whole.
        return Period(start, max(start, step.move(period.end + _DAY) - _DAY))
