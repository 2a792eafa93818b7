"""Charts in characters: bars, columns over time, and lines in Braille dots.

plotext draws such charts too, but importing it takes most of the time that a whole query may.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from rich.text import Text

from kazoe.render import styles
from kazoe.render.axes import power_ticks, time_span, time_ticks, value_ticks
from kazoe.render.lines import LineBlock, line, padded
from kazoe.render.wording import figure

MARKERS = "●▲■◆▼★+·"
"""One for each colour of the palette."""

_EIGHTHS_WIDE = " ▏▎▍▌▋▊▉"
_EIGHTHS_HIGH = " ▁▂▃▄▅▆▇█"
_BRAILLE_BLANK = 0x2800
_BRAILLE_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_WIDEST_COLUMN = 6


class Curve(NamedTuple):
    marker: str
    style: str
    points: list[tuple[float, float]]
    """Day ordinals, ascending, and values."""


class Columns(NamedTuple):
    lines: LineBlock
    periods_a_column: int


def bar(share: float, width: int) -> str:
    """Anything above zero shows."""
    whole, eighths = divmod(math.ceil(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS_WIDE[eighths]).rstrip()


def column_chart(
    counts: Sequence[int],
    first_day: int,
    last_day: int,
    width: int,
    height: int,
    periods: Mapping[float, str] = {},
) -> Columns:
    """Counts of consecutive periods. Neighbours are added up where there are too many to show."""
    room = width - len(f"{sum(counts):,}") - 3
    merged = math.ceil(len(counts) / room)
    sums = [sum(counts[at : at + merged]) for at in range(0, len(counts), merged)]
    step = min(room // len(sums), _WIDEST_COLUMN)
    thickness = step - 1 if step > 2 else step
    top = max(*sums, 1)
    height = min(height, top)
    heights = [math.ceil(each / top * height * 8) for each in sums]
    gutter = len(f"{top:,}")
    lines = []
    for level in reversed(range(height)):
        blocks = (_EIGHTHS_HIGH[min(max(each - 8 * level, 0), 8)] for each in heights)
        axis = f"{top:,} ┤" if level == height - 1 else " " * gutter + " │"
        drawn = "".join((block * thickness).ljust(step) for block in blocks)
        lines.append(line((axis, styles.FAINT), (drawn, styles.BAR)))
    columns = step * len(sums)
    days_a_column = (last_day + 1 - first_day) / len(counts) * merged / step
    span = max(round((last_day - first_day) / days_a_column), 1)
    ticks = time_ticks(first_day, last_day, span, periods)
    lines += _time_axis(ticks, lambda day: (day - first_day) / days_a_column, gutter, columns)
    return Columns(lines, merged)


def line_chart(
    curves: Sequence[Curve],
    width: int,
    height: int,
    is_log: bool = False,
    label: Callable[[float], str] = figure,
    second: Curve | None = None,
    periods: Mapping[float, str] = {},
) -> LineBlock:
    """Each curve as markers joined by a dotted line. It is at most `height` lines high.

    `label` writes a value of the axis. The `second` curve has an axis of its own on the right.
    """
    days, values = zip(*(point for curve in curves for point in curve.points), strict=True)
    most = max((height - 1) // 2, 3)
    ticks = (power_ticks if is_log else value_ticks)(min(values), max(values), most)
    right_ticks = []
    if second:
        means = [value for _day, value in second.points]
        right_ticks = value_ticks(min(means), max(means), most)
        tick_count = max(len(ticks), len(right_ticks))
        ticks, right_ticks = _continued(ticks, tick_count), _continued(right_ticks, tick_count)
    rows_a_tick = max((height - 3) // (len(ticks) - 1), 1)
    rows = rows_a_tick * (len(ticks) - 1) + 1

    def axis(marks: list[float], write: Callable[[float], str]) -> dict[int, Text]:
        return {
            rows - 1 - index * rows_a_tick: line((write(float(f"{mark:.12g}")), styles.FAINT))
            for index, mark in enumerate(marks)
        }

    left, right = axis(ticks, label), axis(right_ticks, figure)
    gutter = max(each.cell_len for each in left.values())
    columns = width - gutter - 3 - max((each.cell_len + 2 for each in right.values()), default=0)
    first, last = time_span(days)

    def column_of(day: float) -> float:
        return (day - first) / (last - first) * (columns - 1) + 0.5

    def placed(curve: Curve, marks: list[float]) -> Curve:
        scale = math.log if is_log else float
        low, high = scale(marks[0]), scale(marks[-1])
        points = [
            (column_of(day), (high - scale(value)) / (high - low) * (rows - 1) + 0.5)
            for day, value in curve.points
        ]
        return curve._replace(points=points)

    grid = _Dots(columns, rows)
    on_left = [placed(curve, ticks) for curve in curves]
    grid.draw([*on_left, placed(second, right_ticks)] if second else on_left)
    lines = [
        line(
            padded(left.get(row, line()), gutter, right=True),
            (" ┤" if row in left else " │", styles.FAINT),
            *grid.runs(row),
            ("├ " if row in right else "│" if right else "", styles.FAINT),
            right.get(row, ""),
        )
        for row in range(rows)
    ]
    return lines + _time_axis(time_ticks(first, last, columns, periods), column_of, gutter, columns)


def _continued(ticks: list[float], count: int) -> list[float]:
    return [ticks[0] + (ticks[1] - ticks[0]) * index for index in range(count)]


class _Dots:
    """Cells of two by four dots. Coordinates count cells."""

    def __init__(self, columns: int, rows: int) -> None:
        self.cells = [[(" ", styles.PLAIN)] * columns for _ in range(rows)]

    def draw(self, curves: list[Curve]) -> None:
        """The first curves matter most, so they go on top."""
        for curve in reversed(curves):
            for start, end in pairwise(curve.points):
                self._join(start, end, curve.style)
        for curve in reversed(curves):
            # With more points than columns, a marker on each would hide the line.
            step = math.ceil(len(curve.points) / 8) if len(curve.points) > len(self.cells[0]) else 1
            for x, y in curve.points[::step]:
                self.cells[int(y)][int(x)] = (curve.marker, curve.style)

    def _join(self, start: tuple[float, float], end: tuple[float, float], style: str) -> None:
        across, down = end[0] - start[0], end[1] - start[1]
        steps = math.ceil(max(abs(across) * 2, abs(down) * 4))
        for step in range(steps):
            x, y = start[0] + across * step / steps, start[1] + down * step / steps
            dots = max(ord(self.cells[int(y)][int(x)][0]), _BRAILLE_BLANK)
            dots |= _BRAILLE_DOTS[int(y * 4) % 4][int(x * 2) % 2]
            self.cells[int(y)][int(x)] = (chr(dots), style)

    def runs(self, row: int) -> list[tuple[str, str]]:
        runs = groupby(self.cells[row], key=lambda cell: cell[1])
        return [("".join(character for character, _ in run), style) for style, run in runs]


def _time_axis(
    ticks: Sequence[tuple[float, str]],
    column_of: Callable[[float], float],
    gutter: int,
    columns: int,
) -> LineBlock:
    rule, labels, origin = ["─"] * columns, "", gutter + 2
    for day, label in ticks:
        column = min(int(column_of(day)), columns - 1)
        start = max(min(origin + column - len(label) // 2, origin + columns - len(label)), 0)
        if not labels or start > len(labels):
            rule[column] = "┬"
            labels = labels.ljust(start) + label
    return [line((" " * gutter + " └" + "".join(rule), styles.FAINT)), line((labels, styles.FAINT))]
