"""The period that a figure is for.

The paper takes times by patterns alone. Here patterns find the expressions, and the network points
at two for each figure: its *own* (前年同月, 9月, or none), and the *base* that this counts from
(another expression, or the article's day).
"""

from collections import defaultdict
from datetime import date, timedelta

import numpy as np

from kazoe_query.time.period import Period, Shift, days, months
from kazoe_server.figures.reading.tokens import TimeExpression
from kazoe_server.store.arrays import Array
from kazoe_server.text.periods import read_length

_LEAST_SHARE = 0.02
_A_YEAR = 360  # days
_A_MONTH = 28


def combine(own: TimeExpression | None, base: TimeExpression | None, day: date) -> Period | None:
    """None where the two do not go together."""
    period = base.mention.meaning if base else days(day)
    if not isinstance(period, Period):
        return None
    try:
        return _counted_from(own, period, is_stated=base is not None) if own else period
    except (ValueError, OverflowError):  # it left the calendar
        return None


def likeliest_period(
    times: list[TimeExpression], own: Array, base: Array, day: date
) -> tuple[Period | None, bool, float]:
    """The period, whether the text states it, and its probability.

    `own` and `base` have a probability for no expression, and then one for each of `times`.
    """
    choices = [None, *times]
    shares: dict[Period, float] = defaultdict(float)
    for own_at in np.flatnonzero(own >= _LEAST_SHARE).tolist():
        for base_at in np.flatnonzero(base >= _LEAST_SHARE).tolist():
            period = combine(choices[own_at], choices[base_at], day)
            if period and (period.start - day).days <= 1:
                shares[period] += float(own[own_at] * base[base_at])
    if not shares:
        return None, False, 0.0
    best = max(shares, key=shares.__getitem__)
    agreeing = sum(share for period, share in shares.items() if _agree(period, best))
    return best, best != days(day) or float(own[0] * base[0]) < shares[best] / 2, agreeing


def _agree(one: Period, other: Period) -> bool:
    """As 今週 and 13日時点 may, or a day and its eve."""
    return one.overlap(other) > 0.1 or one.end == other.end or _days_apart(one, other) <= 1


def _days_apart(one: Period, other: Period) -> int:
    return max(abs(one.start - other.start), abs(one.end - other.end)).days


def _counted_from(own: TimeExpression, base: Period, is_stated: bool) -> Period | None:
    meaning, kind = own.mention.meaning, own.mention.kind
    if isinstance(meaning, Shift):
        return _shifted(own, meaning, base)
    if kind == "length":  # the 1週間 that ended on the base
        first = read_length(own.text).reversed().move(base.end + timedelta(days=1))
        return Period(min(first, base.end), base.end)
    if meaning is None:
        return None
    if not is_stated:  # ことしに入って runs up to the article's day
        return (
            Period(meaning.start, min(meaning.end, base.end))
            if meaning.start <= base.end
            else meaning
        )
    if meaning.length >= _A_YEAR > base.length:
        if meaning.start <= base.end <= meaning.end:  # ことしに入って 先月まで
            return Period(meaning.start, base.end)
        return _moved_into(base, meaning)  # 去年の, beside a figure for April
    if base.length >= _A_YEAR > meaning.length and not kind.startswith(("year", "near_year")):
        return _moved_into(meaning, base)  # 9月, in a sentence about 2008年
    if kind.startswith("day") and not base.start <= meaning.start <= base.end:
        years, month = base.end.year - meaning.end.year, base.end.month - meaning.end.month
        return Shift(months=12 * years + month).apply(meaning)  # 18日, in one about 3月
    if own.is_start and 0 < (base.end - meaning.end).days < _A_YEAR:  # 5月に始まって 先週まで
        return Period(meaning.start, base.end)
    return meaning


def _shifted(own: TimeExpression, shift: Shift, base: Period) -> Period:
    period = shift.apply(base)
    if own.text.endswith("末") and base.length >= _A_MONTH:
        return days(period.end)
    # 3年前 and 前月, counted from a day, are not that exact.
    is_rough = own.mention.kind == "ago" or shift.months % 12
    if base.length < _A_MONTH and shift.months and is_rough:
        year, month = period.end.year, period.end.month
        return months(year, month) if shift.months % 12 else months(year, 1, 12)
    return period


def _moved_into(period: Period, year: Period) -> Period:
    years = year.start.year - period.end.year + (period.end.month < year.start.month)
    return Shift(months=12 * years).apply(period)
