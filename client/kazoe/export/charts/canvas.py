"""A chart's figure, the spots on it that have something to tell, and what all drawings need."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patheffects import AbstractPathEffect, withStroke
from matplotlib.ticker import MaxNLocator
from rich.cells import cell_len

from kazoe.render import styles
from kazoe.render.axes import time_span, time_ticks
from kazoe.render.lines import both_ends, line, wrapped
from kazoe_query.errors import KazoeError
from kazoe_query.language import _

WIDE, NARROW = 10.0, 4.4
"""Inches: for a screen or paper, and for a phone."""
MARKERS = "o^sDv*P."
MAX_LINES = 200
"""Bars, phases or lines of a heat map, one under the other."""
LINE_HEIGHT = 0.19
"""Inches, of a line of text."""
HALO: list[AbstractPathEffect] = [withStroke(linewidth=2, foreground="white", alpha=0.7)]
"""Keeps text legible where it crosses a line."""

_FONT_SIZE = 10
_LONGEST_LABEL = 400
_MOST_PARTED_COLUMNS = 70


class Spot(NamedTuple):
    axes: Axes
    place: tuple[float, float]
    when: str
    what: str
    details: Sequence[str] = ()
    articles: Sequence[str] = ()
    """The ids of its sources."""


class Canvas:
    def __init__(self, width: float) -> None:
        self.width = width
        self.figure = Figure(figsize=(width, min(width * 0.7, 4.6)), layout="constrained")
        self.spots: list[Spot] = []

    def cells(self, share: float = 1, size: float = _FONT_SIZE) -> int:
        """How many half-width letters fit in a share of the width."""
        return int((self.width - 0.2) * share * 72 / (size * 0.54))

    def label(self, text: str, share: float = 1, size: float = _FONT_SIZE) -> str:
        """Wrapped and not cut, since any of its words may be what tells it from another."""
        lines = wrapped(both_ends(line(text), _LONGEST_LABEL), self.cells(share, size))
        return "\n".join(each.plain.rstrip() for each in lines)

    def heighten(self, inches: float) -> None:
        self.figure.set_figheight(self.figure.get_figheight() + inches)

    def title(self, text: str) -> None:
        label = self.label(text, size=14)
        self.figure.suptitle(label, x=0.01, ha="left", fontsize=14)
        self.heighten(0.1 + 1.4 * LINE_HEIGHT * line_count(label))

    def footnote(self, paragraphs: Sequence[str]) -> None:
        label = "\n".join(self.label(text, size=8) for text in paragraphs)
        self.figure.supxlabel(label, x=0.01, ha="left", fontsize=8, color="#555555")
        self.heighten(0.8 * LINE_HEIGHT * line_count(label))

    def legend(self, axes: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
        """Above the axes, in as many columns as fit."""
        labels = [self.label(name, 0.7) for _handle, name in entries]
        widest = max(cell_len(part) for label in labels for part in label.split("\n"))
        columns = max(min(self.cells(0.85) // (widest + 10), len(labels)), 1)
        handles = [handle for handle, _name in entries]
        axes.legend(
            handles, labels, loc="lower left", bbox_to_anchor=(0, 1), ncols=columns, frameon=False
        )
        self.heighten(1.2 * LINE_HEIGHT * math.ceil(sum(map(line_count, labels)) / columns))

    def time_axis(
        self, axes: Axes, days: Sequence[float], periods: Mapping[float, str] = {}
    ) -> None:
        first, last = axes.set_xlim(time_span(days))
        ticks = time_ticks(first, last, self.cells(0.65), periods)
        axes.set_xticks([day for day, _label in ticks], [label for _day, label in ticks])

    def row_labels(self, axes: Axes, names: Sequence[str]) -> float:
        """One at each whole number from the top down. Returns the inches that they need."""
        refuse_beyond(MAX_LINES, len(names))
        labels = [self.label(name, 0.4) for name in names]
        axes.set_yticks(range(len(labels)), labels)
        axes.set_ylim(len(labels) - 0.5, -0.5)
        return len(labels) * (0.1 + LINE_HEIGHT * max(map(line_count, labels)))

    def bars(self, bars: Sequence[tuple[str, float, str]], measure: str) -> Axes:
        """Each has a name, a length and what is written at its end."""
        axes = self.figure.subplots()
        names, lengths, written = zip(*bars, strict=True)
        self.figure.set_figheight(0.7 + self.row_labels(axes, names))
        axes.bar_label(axes.barh(range(len(bars)), lengths, color=styles.BAR), written, padding=4)
        axes.set(xlabel=measure, xticks=[])
        axes.margins(x=0.17 * max(map(cell_len, written)) / self.width)
        axes.grid(visible=False)
        axes.spines["bottom"].set_visible(False)
        return axes


def columns(axes: Axes, edges: Sequence[float], counts: Sequence[float], colour: str) -> Artist:
    drawn: Artist
    if len(counts) <= _MOST_PARTED_COLUMNS:
        middles = [(left + right) / 2 for left, right in pairwise(edges)]
        drawn = axes.bar(middles, counts, 0.8 * (edges[1] - edges[0]), color=colour)[0]
    else:
        # The outline keeps a single day visible on an axis of years.
        drawn = axes.stairs(counts, edges, fill=True, facecolor=colour, edgecolor=colour, lw=0.8)
    axes.grid(visible=False, axis="x")
    axes.set_ylim(0, max(*counts, 1) * 1.08)
    axes.yaxis.set_major_locator(MaxNLocator(nbins="auto", steps=[1, 2, 5, 10], integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return drawn


def line_count(label: str) -> int:
    return label.count("\n") + 1


def refuse_beyond(limit: int, count: int) -> None:
    if count > limit:
        message = _(
            "A chart has room for {limit} of these, not {count:,}. Narrow it, or add limit:."
        )
        raise KazoeError(message.format(limit=limit, count=count))
