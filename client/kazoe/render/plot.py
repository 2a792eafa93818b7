"""Charts in characters: bars, columns over time, and lines in Braille dots.

plotext draws such charts too, but importing it takes most of the time that a whole query may.
"""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from kazoe.render import styles
from kazoe.render.axes import power_ticks, time_span, time_ticks, value_ticks
from kazoe.render.lines import Block, line, padded
from kazoe.render.wording import figure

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
    lines: Block
    periods_a_column: int


def bar(share: float, width: int) -> str:
    """Anything above zero shows."""
    whole, eighths = divmod(math.ceil(share * width * 8), 8)
    return ("█" * whole + _EIGHTHS_WIDE[eighths]).rstrip()


def column_chart(
    counts: Sequence[int], first_day: int, last_day: int, width: int, height: int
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
    ticks = time_ticks(first_day, last_day, max(round((last_day - first_day) / days_a_column), 1))
    lines += _time_axis(ticks, lambda day: (day - first_day) / days_a_column, gutter, columns)
    return Columns(lines, merged)


def line_chart(curves: Sequence[Curve], width: int, height: int, is_log: bool = False) -> Block:
    """Each curve as markers joined by a dotted line. It is at most `height` lines high."""
    days, values = zip(*(point for curve in curves for point in curve.points), strict=True)
    most = max((height - 1) // 2, 3)
    ticks = (power_ticks if is_log else value_ticks)(min(values), max(values), most)
    rows_a_tick = max((height - 3) // (len(ticks) - 1), 1)
    rows = rows_a_tick * (len(ticks) - 1) + 1
    labels = {
        rows - 1 - index * rows_a_tick: line((figure(float(f"{tick:.12g}")), styles.FAINT))
        for index, tick in enumerate(ticks)
    }
    gutter = max(label.cell_len for label in labels.values())
    columns = width - gutter - 3
    first, last = time_span(days)

    def column_of(day: float) -> float:
        return (day - first) / (last - first) * (columns - 1) + 0.5

    def row_of(value: float) -> float:
        low, at, high = (math.log(v) if is_log else v for v in (ticks[0], value, ticks[-1]))
        return (high - at) / (high - low) * (rows - 1) + 0.5

    grid = _Grid(columns, rows)
    placed = [[(column_of(x), row_of(y)) for x, y in curve.points] for curve in curves]
    for curve, points in zip(curves, placed, strict=True):
        for start, end in pairwise(points):
            grid.join(start, end, curve.style)
    # The first curves matter most, so their markers go on top.
    for curve, points in reversed(list(zip(curves, placed, strict=True))):
        for x, y in points:
            grid.cells[int(y)][int(x)] = (curve.marker, curve.style)
    lines = [
        line(
            padded(labels.get(row, line()), gutter, right=True),
            (" ┤" if row in labels else " │", styles.FAINT),
            *grid.runs(row),
        )
        for row in range(rows)
    ]
    return lines + _time_axis(time_ticks(first, last, columns), column_of, gutter, columns)


class _Grid:
    """Cells of two by four dots. Coordinates count cells."""

    def __init__(self, columns: int, rows: int) -> None:
        self.cells = [[(" ", styles.PLAIN)] * columns for _ in range(rows)]

    def join(self, start: tuple[float, float], end: tuple[float, float], style: str) -> None:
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
    ticks: list[tuple[int, str]], column_of: Callable[[float], float], gutter: int, columns: int
) -> Block:
    rule, labels, origin = ["─"] * columns, "", gutter + 2
    for day, label in ticks:
        column = min(int(column_of(day)), columns - 1)
        start = max(min(origin + column - len(label) // 2, origin + columns - len(label)), 0)
        if not labels or start > len(labels):
            rule[column] = "┬"
            labels = labels.ljust(start) + label
    return [line((" " * gutter + " └" + "".join(rule), styles.FAINT)), line((labels, styles.FAINT))]
