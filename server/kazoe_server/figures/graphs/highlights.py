"""The figures that some articles report, for a story's timeline and the morning's brief."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.graphs.candidates import Candidates, find_candidates, narrowed
from kazoe_server.figures.graphs.catalogue import usual_units
from kazoe_server.figures.graphs.drawing import draw
from kazoe_server.figures.graphs.lookup import load_tables, rejections_of
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.question import parse_question
from kazoe_server.figures.naming import NAMEWORTHY, statistic_name
from kazoe_server.figures.record import Figure
from kazoe_server.figures.units import converts
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology

_MOST_NAMES = 30
_LOOKED_AT, _COMPARED = 400, 8
"""Of a name's candidates: how many of the latest are sorted, and how many of each order scored."""
_PUBLISHED_WITHIN = 45  # days, and as many more as the period has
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

    Those that other days report too come first, and then the articles' main figures. Each costs
    a small graph, so take only as many as are shown.
    """
    ours, tables = set(keys.tolist()), snapshot.cached(load_tables)
    figures = list(filter(_is_recent, figures_of_articles(snapshot, keys)))

    def rank(figure: Figure) -> tuple[bool, tuple[int, int]]:
        days = sum(table.days_by_measure.get(figure.measure, 0) for table in tables)
        return days < 2, figure.span

    units = snapshot.cached(usual_units)
    named: dict[str, list[Figure]] = defaultdict(list)
    for figure in sorted(figures, key=rank):
        name = statistic_name(figure.measure) if figure.confidence >= _WORTH_TELLING else ""
        if name and converts(figure.unit, units[name]):  # a graph has one unit
            named[name].append(figure)
    told: set[tuple[int, tuple[int, int]]] = set()
    for name, own in islice(named.items(), _MOST_NAMES):
        points = _points_near(snapshot, name, max(own, key=lambda one: one.day))
        new = [point for point in points if min(point.figures, key=lambda one: one.day).key in ours]
        new = [one for one in new if one.confidence >= _WORTH_TELLING and _is_recent(one.figure)]
        if not new:
            continue
        point = max(new, key=lambda one: (one.period.end, -one.figure.span[0]))
        if (place := (point.figure.key, point.figure.span)) not in told:
            told.add(place)
            yield _with_previous(name, point, points)


def _is_recent(figure: Figure) -> bool:
    """An anniversary recalls an old toll, which is no news."""
    return (figure.day - figure.period.end).days <= figure.period.length + _PUBLISHED_WITHIN


def _points_near(snapshot: Snapshot, name: str, figure: Figure) -> list[Point]:
    """As much of a name's graph as tells whether a figure is new, and what came before it.

    That is the latest figures up to its day, and of earlier days those that are most like it.
    """
    question = parse_question(name, morphology(snapshot.words))
    found = find_candidates(question, snapshot.cached(load_tables), matcher().lexicon)
    found = narrowed(found, _days(found) <= figure.day.toordinal())
    found = narrowed(found, _greatest(_LOOKED_AT, _days(found)))
    found = narrowed(found, _having(found, "unit", lambda unit: converts(unit, figure.unit)))
    days = _days(found)
    likeness = 3 * _having(found, "measure", lambda measure: statistic_name(measure) == name)
    likeness += _having(found, "owner", figure.owner.__eq__)
    likeness += _having(found, "place", figure.place.__eq__)
    is_earlier = days < figure.day.toordinal()
    kept = _greatest(_COMPARED, days, likeness) | _greatest(_COMPARED, is_earlier, likeness, days)
    matches = matcher().score(question, narrowed(found, kept)).matches
    return draw(question, matches, rejections=rejections_of(snapshot, question)).points


def _days(found: list[Candidates]) -> Array:
    days = (one.table.columns["days"][one.rows, 0] for one in found)
    return np.concatenate([np.empty(0, int), *days])


def _having(found: list[Candidates], field: str, is_wanted: Callable[[str], bool]) -> Array:
    distinct = (one.distinct(field) for one in found)
    flags = (np.array(list(map(is_wanted, texts)))[which] for texts, which in distinct)
    return np.concatenate([np.empty(0, bool), *flags])


def _greatest(count: int, *keys: Array) -> Array:
    """Flags for so many, by the first key and then the next."""
    flags = np.zeros(len(keys[0]), bool)
    flags[np.lexsort(keys[::-1])[-count:]] = True
    return flags


def _with_previous(name: str, point: Point, points: list[Point]) -> NewFigure:
    """Among so few points a line can take in another subject's, so its name is not trusted."""

    def subject(one: Point) -> set[str]:
        return {qualifier.identity for qualifier in one.qualifiers}

    line, own = [one for one in points if one.series == point.series], subject(point)
    earlier = [
        one
        for one in line
        if one.confidence >= _WORTH_TELLING
        and one.period.end < point.period.end
        and (subject(one) <= own or subject(one) >= own)
    ]
    if any(subject(one) != own for one in line):
        point = point._replace(series=" ".join(one.text for one in point.qualifiers) or name)
    return NewFigure(name, point, earlier[-1] if earlier else None)
