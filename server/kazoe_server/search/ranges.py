"""Values to the ranges that they fall into, by a Dirichlet process mixture (Yoshida and others).

Each component is a Gaussian of fixed spread on a logarithmic scale. The paper searches for the most
probable partition greedily; on a line its clusters are intervals, so dynamic programming finds it
exactly and always the same. A logarithm alone lumps too much together, so:

- negative values, zero and positive values never share a range;
- years lie on a linear stretch of the scale;
- `histogram` looks again, more closely, at a range that holds much of the data, and widens the
  components where values are scattered over more ranges than fit on a screen.
"""

import math
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index.compiled import kernel
from kazoe_server.store.arrays import Array

CONCENTRATION = 1.0
FINE, COARSE, COARSEST = 0.1, 0.17, 0.3
"""Spreads in powers of ten. A range spans up to about five of them."""
PRIOR_SPREAD = 30.0
"""How far the components' means scatter, in spreads."""
WIDEST = 12.0
CELL = 0.2
"""Values within this part of a spread stay together, which bounds the work."""

YEARS, YEAR_UNIT = (1850, 2100), "年"
YEARS_A_SPREAD = 5.0
SCREENFUL = 30
CROWDED_SHARES, CROWDED_VALUES = (0.3, 0.6), 8
"""A range is crowded with thrice an even share of the values, kept within these bounds."""
SPREADS_A_DEVIATION = 4.0


class ValueRange(NamedTuple):
    low: float
    high: float
    size: int
    commonest: float


def histogram(values: Array, years: bool = False) -> list[ValueRange]:
    """The ranges in ascending order, each shrunk to the values seen."""
    distinct, counts = np.unique(values, return_counts=True)
    if not len(distinct):
        return []
    for spread in (FINE, COARSE, COARSEST):
        starts = _partition(_scale(distinct, counts, spread, years), counts)
        if len(starts) <= SCREENFUL:
            break
    while len(cuts := _look_closer(distinct, counts, starts)):
        starts = np.union1d(starts, cuts)
    return [
        ValueRange(float(part[0]), float(part[-1]), int(sizes.sum()), float(part[sizes.argmax()]))
        for part, sizes in zip(
            np.split(distinct, starts[1:]), np.split(counts, starts[1:]), strict=True
        )
    ]


def range_numbers(values: Array, years: bool = False) -> Array:
    """For each value, the number of its range. Coarse, as suits the numbers within a phrase."""
    distinct, counts = np.unique(values, return_counts=True)
    starts = _partition(_scale(distinct, counts, COARSE, years), counts)
    return distinct[starts].searchsorted(values, "right") - 1


def _scale(values: Array, counts: Array, spread: float, years: bool) -> Array:
    """Ascending values as places on a line whose unit is a component's spread."""
    sizes = abs(values)
    # Adding a unit keeps 1 beside 2, as 101 is beside 102. Small fractions get a smaller unit.
    unit = min(sizes.max(), 1.0) or 1.0
    places = np.sign(values) * (np.log10(sizes + unit) - math.log10(unit)) / spread
    places += np.sign(values) * 2 * WIDEST
    if years or _look_like_years(values, counts):
        places += values.clip(*YEARS) * (FINE / spread / YEARS_A_SPREAD)
    return np.asarray(places)


def _look_like_years(values: Array, counts: Array) -> bool:
    """Prices and head counts of that size are mostly round, and have neighbours outside."""
    first, last = values.searchsorted((YEARS[0] / 2, YEARS[1] * 2))
    if last - first < 2:
        return False
    near, sizes = values[first:last], counts[first:last]
    is_year = (near >= YEARS[0]) & (near <= YEARS[1]) & (near % 1 == 0)
    is_round = near % 10 == 0
    return bool(2 * sizes[is_year & ~is_round].sum() > sizes.sum())


def _look_closer(values: Array, counts: Array, starts: Array) -> Array:
    """Where to cut the largest range again, on a linear scale of its own, if it is crowded."""
    sizes = np.add.reduceat(counts, starts)
    first, last = np.append(starts, len(values))[sizes.argmax() :][:2]
    crowded = sizes.max() / sizes.sum() > np.clip(3 / len(starts), *CROWDED_SHARES)
    if not crowded or last - first < CROWDED_VALUES:
        return starts[:0]
    values, counts = values[first:last], counts[first:last]
    places = (values - values[0]) / (values[-1] - values[0])
    places *= SPREADS_A_DEVIATION / math.sqrt(np.cov(places, fweights=counts))
    return np.asarray(first + _partition(places, counts)[1:])


def _partition(places: Array, counts: Array) -> Array:
    """The index at which each range starts."""
    previous = np.empty(len(places) + 1, np.int64)
    _most_probable_partition(places, counts, np.zeros(len(previous)), previous)
    starts = [previous[-1]]
    while starts[-1]:
        starts.append(previous[starts[-1]])
    return np.array(starts[::-1])


@kernel
def _most_probable_partition(places: Array, counts: Array, best: Array, previous: Array) -> None:
    """`best[end]` is the log probability of the values up to `end`, last cut at `previous[end]`."""
    for end in range(1, len(places) + 1):
        if end < len(places) and places[end] // CELL == places[end - 1] // CELL:
            best[end] = -math.inf
            continue
        best[end], previous[end] = -math.inf, end - 1
        size = total = squares = 0.0
        for start in range(end - 1, -1, -1):
            distance = places[end - 1] - places[start]
            if distance > WIDEST:
                break
            size += counts[start]
            total += counts[start] * distance
            squares += counts[start] * distance * distance
            if best[start] > -math.inf:
                seating = math.log(CONCENTRATION) + math.lgamma(size)
                fit = squares - total * total / size + math.log(1 + size * PRIOR_SPREAD**2)
                probability = best[start] + seating - fit / 2
                if probability > best[end]:
                    best[end], previous[end] = probability, start
