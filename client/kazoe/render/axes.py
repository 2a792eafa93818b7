"""Where the ticks of a chart go."""

import math
from collections.abc import Mapping, Sequence
from datetime import date
from itertools import count


def value_ticks(low: float, high: float, most: int) -> list[float]:
    """At most `most` round values, three or more, that enclose `low` and `high`."""
    if high - low <= abs(high) * 1e-9:
        margin = abs(high) / 10 or 1
        low, high = low - margin, high + margin
    exponents = count(math.floor(math.log10((high - low) / most)))
    steps = (digit * 10.0**exponent for exponent in exponents for digit in (1, 2, 5))
    step = next(each for each in steps if math.ceil(high / each) - math.floor(low / each) < most)
    return [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]


def power_ticks(low: float, high: float, most: int) -> list[float]:
    """The same for a logarithmic axis: powers of ten."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    step = math.ceil((last - first) / (most - 1))
    return [10.0**power for power in range(first, last + step, step)]


def time_span(days: Sequence[float]) -> tuple[float, float]:
    """The ends of an axis for these day ordinals, with a little room around them."""
    margin = max((max(days) - min(days)) * 0.02, 1)
    return max(min(days) - margin, 1), min(max(days) + margin, date.max.toordinal())


def time_ticks(
    first: float, last: float, columns: int, periods: Mapping[float, str] = {}
) -> Sequence[tuple[float, str]]:
    """Round days between two ordinals, with labels that have room in `columns` cells.

    The names of `periods` take their place, lest a year's value seem to lie between two years.
    """
    days_a_column = (last - first) / columns
    if periods:
        return _spaced(periods, days_a_column * (max(map(len, periods.values())) + 2))
    start, end = math.ceil(first), math.floor(last)
    for days in (1, 2, 7, 14):
        if days >= days_a_column * 13:
            return [(day, date.fromordinal(day).isoformat()) for day in range(start, end + 1, days)]
    months, length = next(
        (months, length)
        for months, length in [(each, 7) for each in (1, 2, 3, 6)]
        + [(12 * years, 4) for years in (1, 2, 5, 10, 20, 50, 100, 500, 1000, 5000)]
        if months * 30 >= days_a_column * (length + 3)
    )
    first_month = date.fromordinal(start).year * 12
    firsts = (
        date(month // 12, month % 12 + 1, 1)
        for month in range(first_month, date.fromordinal(end).year * 12 + 12)
        if month % months == 0
    )
    return [
        (day.toordinal(), day.isoformat()[:length])
        for day in firsts
        if start <= day.toordinal() <= end
    ]


def _spaced(periods: Mapping[float, str], days: float) -> list[tuple[float, str]]:
    ticks: list[tuple[float, str]] = []
    for middle in sorted(periods):
        if not ticks or middle - ticks[-1][0] >= days:
            ticks.append((middle, periods[middle]))
    return ticks
