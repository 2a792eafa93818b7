"""Rejected points. A rejection names a fact, so it outlasts edits and a new model."""

import json
import math
from collections.abc import Iterable
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.question import plain_name
from kazoe_server.figures.record import Figure
from kazoe_server.figures.units import base_unit


class Rejection(NamedTuple):
    article: str
    value: float
    unit: str
    name: str
    """Of the graph that it is left out of; empty for every graph."""
    series: str
    start: str
    """Empty, like `end`, where the period is not known."""
    end: str

    @staticmethod
    def of(point: Point, name: str) -> "Rejection":
        start, end = map(str, point.period)
        return Rejection(
            point.figure.article, point.value, point.unit, name, point.series, start, end
        )

    @staticmethod
    def of_figure(figure: Figure, name: str) -> "Rejection":
        start, end = map(str, figure.period)
        return Rejection(figure.article, figure.value, figure.unit, name, "", start, end)

    @staticmethod
    def decode(text: str) -> "Rejection":
        return Rejection(**json.loads(text))

    def encode(self) -> str:
        return json.dumps(self._asdict(), ensure_ascii=False)

    def likeness(self, point: Point) -> int:
        """0 unless the point may be this fact; else more, the more of it agrees."""
        unit, multiple = base_unit(self.unit)
        same_amount = [
            figure
            for figure in point.figures
            for figure_unit, figure_multiple in [base_unit(figure.unit)]
            if figure_unit == unit
            and math.isclose(abs(figure.value) * figure_multiple, abs(self.value) * multiple)
        ]
        if not same_amount:
            return 0
        in_article = any(figure.article == self.article for figure in same_amount)
        periods = [point.period, *(figure.period for figure in same_amount)]
        in_period = bool(self.start) and any(map(self._period().overlap, periods))
        in_series = point.series == self.series
        # A new model may read the period or the line otherwise, and an edit may change the id.
        if in_article + (in_period or not self.start) + in_series < 2:
            return 0
        return 2 * in_article + in_period + in_series

    def _period(self) -> Period:
        return Period(date.fromisoformat(self.start), date.fromisoformat(self.end))


def point_id(figure: Figure, name: str) -> str:
    """It carries the graph's name, since what is wrong in one graph is right in another."""
    digest = blake2b(f"{figure.article} {figure.span[0]} {figure.value}".encode(), digest_size=4)
    return f"{digest.hexdigest()}@{plain_name(name).replace(' ', '_')}"


def rejected_points(points: list[Point], rejections: Iterable[Rejection]) -> dict[Rejection, Point]:
    """For each rejection that fits a point, the one that is most like it."""
    rejected = {}
    for rejection in rejections:
        likenesses = [rejection.likeness(point) for point in points]
        if any(likenesses):
            rejected[rejection] = points[likenesses.index(max(likenesses))]
    return rejected
