"""The figures that some articles report, for a story's timeline and the morning's brief."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.graphs.catalogue import NAMEWORTHY, statistic_name
from kazoe_server.figures.graphs.lookup import find_graph, load_tables
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.selection import EVERY_LINE, PointSelection
from kazoe_server.figures.record import Figure
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot

_MOST_NAMES = 30
_WORTH_TELLING = 0.7  # confidence: a brief is read without its sentences


class NewFigure(NamedTuple):
    name: str
    point: Point
    previous: Point | None
    """The point before it in its line."""


def figures_of_articles(snapshot: Snapshot, keys: Array) -> list[Figure]:
    """Their sure levels, by day and then in the order of the text. Repeats are not merged."""
    figures = []
    for table in snapshot.cached(load_tables):
        rows = np.flatnonzero(np.isin(table.columns["key"], keys))
        is_sure = table.confidences[rows] >= NAMEWORTHY
        figures += table.figures(rows[is_sure])
    return sorted(figures, key=lambda figure: (figure.day, figure.article, figure.span))


def new_figures(snapshot: Snapshot, keys: Array) -> Iterator[NewFigure]:
    """For each statistic that the articles name, the latest point that they were first to give.

    The articles' main figures come first. Each costs a graph, so take only as many as are shown.
    """
    ours = set(keys.tolist())
    figures = sorted(figures_of_articles(snapshot, keys), key=lambda figure: figure.span)
    names = dict.fromkeys(filter(None, (statistic_name(figure.measure) for figure in figures)))
    told: set[tuple[int, tuple[int, int]]] = set()
    for name in list(names)[:_MOST_NAMES]:
        points = find_graph(snapshot, name, PointSelection(series=(EVERY_LINE,))).points
        points = [point for point in points if point.confidence >= _WORTH_TELLING]
        new = [point for point in points if min(point.figures, key=lambda one: one.day).key in ours]
        if not new:
            continue
        point = max(new, key=lambda one: (one.period.end, -one.figure.span[0]))
        if (place := (point.figure.key, point.figure.span)) not in told:
            told.add(place)
            line = [one for one in points if one.series == point.series]
            earlier = [one for one in line if one.period.end < point.period.end]
            yield NewFigure(name, point, earlier[-1] if earlier else None)
