"""Counts by two keys as a table whose cells are shaded by their value."""

import math
from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from kazoe.render import styles
from kazoe.render.crosstab import Counts, Grid, grids, shown_label
from kazoe.render.lines import LineBlock, hanging, line, padded, wrapped
from kazoe.render.screen import Screen
from kazoe.render.wording import described

_SHADES = " ░▒▓█"
"""For a screen without colours."""
_WIDEST_HEADING = 12
"""A longer one is wrapped, not cut: its end may be all that tells it from the next."""


def heat_map(screen: Screen, counts: Counts) -> Iterator[LineBlock]:
    """Columns that do not fit beside each other follow in a table of their own."""
    layouts = [_Layout(screen, counts, *keys) for keys in (counts.keys[:2], counts.keys[1::-1])]
    layout = min(layouts[:1] if counts.is_over_time else layouts, key=lambda it: len(it.panels))
    for grid in grids(counts, layout.down, layout.across):
        for columns in layout.panels:
            yield from layout.panel(grid, columns)


class _Layout:
    def __init__(self, screen: Screen, counts: Counts, down: str, across: str) -> None:
        self._screen, self._counts, self.down, self.across = screen, counts, down, across
        self._largest = max(row[counts.measure] for row in counts.rows)
        self._row_labels = counts.labels(down)
        self._value_width = 2 + max(len(counts.written(row[counts.measure])) for row in counts.rows)
        self._overlays = counts.overlays if down == "period" else []
        self._overlay_rows = {row[down]: row for row in counts.rows}
        self._room = screen.width - screen.margin.cell_len - 1
        self._room -= sum(map(self._overlay_width, self._overlays))
        names, columns = [counts.heading(down), *self._row_labels], counts.labels(across)
        spare = max(self._room - sum(map(self._width, columns)), screen.width // 3)
        self._label_width = min(max(cell_len(shown_label(name)) for name in names), spare)
        self.panels = self._split(columns)
        """The labels of the columns that stand side by side."""

    def panel(self, grid: Grid, columns: list[str]) -> Iterator[LineBlock]:
        screen, counts = self._screen, self._counts
        caption = " · ".join(filter(None, [grid.term, counts.measure_name]))
        block = [] if counts.is_over_time else screen.paragraph(caption, styles.FAINT)
        block += self._headings(columns)
        for label in self._row_labels:
            opens = {self.down: label} | ({"term": grid.term} if grid.term else {})
            number = screen.number("count", opens)
            first, *rest = hanging(
                number, line(shown_label(label)), len(number) + self._label_width
            )
            cells = [self._cell(grid, label, column) for column in columns]
            means = [
                padded(
                    line(described(self._overlay_rows[label][name])),
                    self._overlay_width(name),
                    True,
                )
                for name in self._overlays
            ]
            lead = padded(first, len(number) + self._label_width + 1)
            yield [*block, line(lead, *cells, *means), *rest]
            block = []

    def _split(self, labels: list[str]) -> list[list[str]]:
        room = self._room - self._label_width
        panels: list[list[str]] = [[]]
        used = 0
        for label in labels:
            if panels[-1] and used + self._width(label) > room:
                panels.append([])
                used = 0
            panels[-1].append(label)
            used += self._width(label)
        return panels

    def _width(self, label: str) -> int:
        return max(min(cell_len(shown_label(label)), _WIDEST_HEADING) + 1, self._value_width)

    def _overlay_width(self, name: str) -> int:
        return max(min(cell_len(name), _WIDEST_HEADING), 8) + 2

    def _headings(self, columns: list[str]) -> LineBlock:
        names = [self._counts.heading(self.down), *map(shown_label, columns), *self._overlays]
        widths = [self._label_width + 1, *map(self._width, columns)]
        widths += map(self._overlay_width, self._overlays)
        parts = [wrapped(line(name), width - 1) for name, width in zip(names, widths, strict=True)]
        lines = []
        for level in zip_longest(*parts, fillvalue=line()):
            cells = (padded(part, widths[at], right=at > 0) for at, part in enumerate(level))
            lines.append(line(self._screen.margin, *cells))
            lines[-1].stylize(styles.FAINT)
        return lines

    def _cell(self, grid: Grid, label: str, column: str) -> Text:
        width = self._width(column)
        if (row := grid.cells.get((label, column))) is None:
            return line(" " * width)
        value = row[self._counts.measure]
        level = math.ceil(value / self._largest * len(styles.HEAT)) if value else 0
        text = self._counts.written(value)
        if self._screen.has_colours:
            return line((text.rjust(width), styles.HEAT[level - 1] if level else styles.FAINT))
        shade = _SHADES[math.ceil(level / len(styles.HEAT) * (len(_SHADES) - 1))]
        return line(f"{text}{shade}".rjust(width))
