"""The points of a graph, sorted into series and charts. The terminal and exports agree on these."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import grouped
from kazoe.render.wording import ordinal, period

OWN_LOOKS = len(styles.PALETTE) - 1
"""So many series have a colour and a marker of their own. The smaller ones share the last."""
_YEAR = 366
_MOST_BARS = 40
_FLATTENED = 30
"""Beside a value this many times the median, half of the points would lie on the floor."""

Coordinates = tuple[float, float]
"""A day ordinal and a value."""


class GraphLine(NamedTuple):
    name: str
    unit: str
    look: int
    """An index into the palette and the markers."""
    points: list[Row]
    """From left to right."""

    def stretches(self) -> list[list[Coordinates]]:
        """The runs of points that a line joins: none crosses a long silence.

        That is more than a year, or in a slower series twice its usual interval.
        """
        gaps = [ordinal(b["start"]) - ordinal(a["end"]) for a, b in pairwise(self.points)]
        usual = sorted(gaps)[(len(gaps) - 1) // 2] if len(gaps) > 2 else 0
        runs = [[place_of(self.points[0])]]
        for point, gap in zip(self.points[1:], gaps, strict=True):
            if gap > max(_YEAR, 2 * usual):
                runs.append([])
            runs[-1].append(place_of(point))
        return runs


def place_of(point: Row) -> Coordinates:
    """A period stands at its middle."""
    return (ordinal(point["start"]) + ordinal(point["end"])) / 2, point["value"]


def year_names(points: Iterable[Row]) -> dict[float, str]:
    """For an axis, by each period's middle, if every point is of a whole year."""
    names = {}
    for point in points:
        if not _YEAR - 2 <= ordinal(point["end"]) - ordinal(point["start"]) < _YEAR:
            return {}
        names[place_of(point)[0]] = period(point["start"], point["end"])
    return names


def compared_points(chart: list[GraphLine]) -> list[Row]:
    """Largest first, if each series has one point and all are of one year: that makes bars."""
    points = [point for series in chart for point in series.points]
    days = [place_of(point)[0] for point in points]
    if 1 < len(points) == len(chart) <= _MOST_BARS and max(days) - min(days) < _YEAR - 2:
        return sorted(points, key=lambda point: -point["value"])
    return []


def needs_log_scale(chart: list[GraphLine]) -> bool:
    if compared_points(chart):
        return False
    values: list[float] = sorted(point["value"] for series in chart for point in series.points)
    return values[0] > 0 and values[-1] > _FLATTENED * values[len(values) // 2]


def charts_of(points: list[Row]) -> dict[str, list[GraphLine]]:
    """By unit, since one axis cannot show yen and percent."""
    groups = [
        group
        for named in grouped(points, "series").values()
        for group in grouped(named, "unit").values()
    ]
    groups.sort(key=len, reverse=True)
    charts: dict[str, list[GraphLine]] = {}
    for rank, group in enumerate(groups):
        unit = group[0]["unit"] or ""
        in_order = sorted(group, key=place_of)
        charts.setdefault(unit, []).append(
            GraphLine(group[0]["series"], unit, min(rank, OWN_LOOKS), in_order)
        )
    return charts


def value_span(point: Row) -> tuple[int, int]:
    """Where the figure stands in its sentence."""
    start, length = point["mark"]
    return start, start + length
