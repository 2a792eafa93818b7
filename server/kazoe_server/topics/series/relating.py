"""Which topics' coverage moves with a series.

Two series that both drift correlate by chance. So each loses its trend and whatever its own last
values predict, and the surprises that remain are correlated. The p-value is the share of shuffles
of the series in which any topic, at any lag, correlates as strongly (Westfall and Young's max-T).
"""

from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array

LEAST_PERIODS = 8
MOST_PERIODS = 1500
SHUFFLES = 999
OUTLIER = 2.5
"""Surprises are cut at so many standard deviations, or one coincidence would outweigh years."""
FILLED = 0.6
"""The share of days, weeks or months that must have figures and articles, to compare by them."""
LONGEST_GAP = 3
"""Articles in a gap of the series count toward its next figure, if that is so near."""


class CommonPeriods(NamedTuple):
    unit: str
    values: Array
    """The series's mean in each period that has a figure."""
    of_article: Array
    """-1 for an article that falls in none."""


class Relations(NamedTuple):
    """Columns with a row a topic."""

    lag: Array
    """CommonPeriods by which the coverage comes first."""
    correlation: Array
    p: Array


def common_periods(figure_day: Array, figures: Array, article_day: Array) -> CommonPeriods:
    """Figures and articles by the finest unit that both fill. Both must be in time order."""
    for unit in ("day", "week", "month", "year"):
        figure, article = _period_numbers(figure_day, unit), _period_numbers(article_day, unit)
        first, last = max(figure[0], article[0]), min(figure[-1], article[-1])
        inside = (figure >= first) & (figure <= last)
        periods, period = np.unique(figure[inside], return_inverse=True)
        written = np.count_nonzero(np.diff(article[(article >= first) & (article <= last)])) + 1
        span = last - first + 1
        filled = min(len(periods), written) >= FILLED * span and span <= MOST_PERIODS
        # Scattered figures, such as polls, are best taken by month, unless they are yearly.
        if filled or (unit == "month" and (len(periods) < 2 or np.median(np.diff(periods)) < 12)):
            break
    following = np.searchsorted(periods, article)
    near = np.append(periods, np.inf)[following] - article <= LONGEST_GAP
    values = np.bincount(period, figures[inside]) / np.bincount(period)
    return CommonPeriods(unit, values, np.where(near & (article >= first), following, -1))


def relate(periods: CommonPeriods, group: Array, groups: int) -> Relations:
    """`group` numbers each article's topic or theme, or is -1."""
    length, dated = len(periods.values), periods.of_article >= 0
    cells = (periods.of_article * groups + group)[dated & (group >= 0)]
    counts = np.bincount(cells, minlength=length * groups).reshape(length, groups)
    totals = np.bincount(periods.of_article[dated], minlength=length).clip(1)
    coverage = _surprises(np.sqrt(counts / totals[:, None]), memory=1)
    series = _surprises(periods.values[:, None], memory=1 if length < 30 else 2)[:, 0]

    reach = min(3, length // LEAST_PERIODS)
    lags = np.array(sorted(range(-reach, reach + 1), key=abs))
    trials = np.vstack([series, _shuffles(series)])
    observed, strongest = np.empty((len(lags), groups)), np.zeros(SHUFFLES)
    for index, lag in enumerate(lags):
        later, earlier = max(lag, 0), max(-lag, 0)
        correlations = trials[:, later : length - earlier] @ coverage[earlier : length - later]
        observed[index] = correlations[0]
        strongest = np.maximum(strongest, np.abs(correlations[1:]).max(axis=1, initial=0))
    best = np.abs(observed).argmax(axis=0)
    correlation = observed[best, np.arange(groups)]
    as_strong = SHUFFLES - np.searchsorted(np.sort(strongest), np.abs(correlation) - 1e-6)
    return Relations(lags[best], correlation, (1 + as_strong) / (1 + SHUFFLES))


def _period_numbers(day: Array, unit: str) -> Array:
    if unit == "week":
        return np.asarray((day + 3) // 7)  # day 0 was a Thursday
    code = {"day": "D", "month": "M", "year": "Y"}[unit]
    return day.astype("datetime64[D]").astype(f"datetime64[{code}]").astype(int)


def _surprises(columns: Array, memory: int) -> Array:
    """What a line and a column's last values leave unexplained, scaled to length one."""
    length = len(columns)
    columns = columns / np.abs(columns).max(axis=0).clip(1e-300)
    surprises = np.zeros(columns.shape, np.float32)
    for index, column in enumerate(columns.T):
        past = (column[memory - back : length - back] for back in range(1, memory + 1))
        known = np.column_stack(
            [np.ones(length - memory), np.linspace(0, 1, length - memory), *past]
        )
        left = column[memory:] - known @ np.linalg.lstsq(known, column[memory:])[0]
        if left.std() > 1e-9:
            left = left.clip(-OUTLIER * left.std(), OUTLIER * left.std())
            surprises[memory:, index] = (left - left.mean()) / np.linalg.norm(left - left.mean())
    return surprises


def _shuffles(series: Array) -> Array:
    """In blocks, which keeps short spells of turbulence together."""
    random, length = np.random.default_rng(0), len(series)
    block = np.arange(length) // max(round(length ** (1 / 3)) - 1, 1)
    order = np.argsort(random.random((SHUFFLES, block[-1] + 1))[:, block], kind="stable")
    return np.asarray(series[(order + random.integers(length, size=(SHUFFLES, 1))) % length])
