"""The statistics that a corpus holds, under the names that `naming` gave their figures.

No graph is drawn for the list: that takes tens of milliseconds a name.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

import numpy as np

from kazoe_query.time.period import Period
from kazoe_server.figures.graphs.lookup import Graph, find_graph, load_tables
from kazoe_server.figures.graphs.selection import PointSelection
from kazoe_server.figures.graphs.spans import LENGTHS
from kazoe_server.figures.naming import statistic_name
from kazoe_server.store.arrays import Array, unpack_strings
from kazoe_server.store.snapshot import Snapshot

_SURE = 0.9
"""Without one figure of this confidence a name's graph is often empty, so it is not listed."""
_SPELLED = 1000
_NAMED_FIGURE = np.dtype(
    [
        ("statistic", np.int64),
        ("subject", np.uint32),
        ("key", np.int64),
        ("start", np.int32),
        ("end", np.int32),
        ("value", np.float32),
        ("confidence", np.float32),
    ]
)


class ListedStatistic(NamedTuple):
    name: str
    unit: str
    articles: int
    """That give it in just these words and this unit. Its graph takes in other wordings too."""
    period: Period


def statistics(
    snapshot: Snapshot, selection: PointSelection, least_confidence: float | None = None
) -> Iterator[ListedStatistic]:
    """Best first, and each name once: in the unit in which it is best."""
    names, figures = snapshot.cached(_named_figures)
    figures = figures[_is_selected(figures, selection)]
    own = figures["statistic"]
    articles = _count_distinct(own, figures["key"], len(names))
    starts, ends = np.full(len(names), date.max.toordinal()), np.zeros(len(names), np.int64)
    np.minimum.at(starts, own, figures["start"].astype(np.int64))
    np.maximum.at(ends, own, figures["end"].astype(np.int64))
    is_sure = figures["confidence"] >= (_SURE if least_confidence is None else least_confidence)
    has_sure_figure = np.bincount(own[is_sure], minlength=len(names)) > 0
    scores = has_sure_figure * articles * (1 + _steps(figures, len(names)))
    listed = set()
    for number in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        name, unit = names[number]
        if name not in listed:
            listed.add(name)
            period = Period(date.fromordinal(starts[number]), date.fromordinal(ends[number]))
            yield ListedStatistic(name, unit, int(articles[number]), period)


def usual_units(snapshot: Snapshot) -> dict[str, str]:
    """By name, best first, and for the less sure too. Take it from `snapshot.cached`."""
    found = statistics(snapshot, PointSelection(), least_confidence=0)
    return {one.name: one.unit for one in found}


def found_names(snapshot: Snapshot) -> list[str]:
    return list(snapshot.cached(usual_units))


def statistic_names(snapshot: Snapshot) -> list[str]:
    """The user's aliases, and then the names found in the text, best first."""
    return [*snapshot.corrections("alias"), *found_names(snapshot)]


def nearest_names(snapshot: Snapshot, graph: Graph, count: int) -> list[str]:
    """The names that have points and are most like one that has none."""
    closeness: Counter[str] = Counter()
    for match in graph.uncertain:
        closeness[statistic_name(match.figure.measure)] += round(100 * match.confidence)
    alike = get_close_matches(graph.name, statistic_names(snapshot)[:_SPELLED], count, 0.45)
    names = dict.fromkeys([*alike[:2], *(name for name, _ in closeness.most_common(count)), *alike])
    return list(
        islice((name for name in names if name and find_graph(snapshot, name).points), count)
    )


def _named_figures(snapshot: Snapshot) -> tuple[list[tuple[str, str]], Array]:
    """The name and unit of each statistic, and the figures of all tables that have one."""
    numbers: dict[tuple[str, str], int] = {}
    gathered = [np.zeros(0, _NAMED_FIGURE)]
    for table in snapshot.cached(load_tables):
        columns, rows = table.columns, table.columns["named"]
        names = unpack_strings(columns["name_bytes"], columns["name_ends"])
        units = unpack_strings(columns["unit_bytes"], columns["unit_ends"])
        own = [numbers.setdefault(one, len(numbers)) for one in zip(names, units, strict=True)]
        figures = np.zeros(len(rows), _NAMED_FIGURE)
        figures["statistic"] = np.array(own)[columns["statistic"]]
        figures["subject"] = columns["subject"]
        figures["key"], figures["value"] = columns["key"][rows], columns["value"][rows]
        figures["confidence"] = table.confidences[rows]
        _day, figures["start"], figures["end"] = columns["days"][rows].T
        gathered.append(figures)
    return list(numbers), np.concatenate(gathered)


def _is_selected(figures: Array, selection: PointSelection) -> Array:
    selected = np.ones(len(figures), bool)
    if selection.passes:
        selected &= selection.passes(figures["key"])
    if selection.since:
        selected &= figures["end"] >= date.fromisoformat(selection.since).toordinal()
    if selection.until:
        selected &= figures["start"] <= date.fromisoformat(selection.until).toordinal()
    if selection.by:
        selected &= np.isin(figures["end"] - figures["start"] + 1, LENGTHS[selection.by])
    return selected


def _steps(figures: Array, count: int) -> Array:
    """For each statistic, how often a subject comes again with a new period and a new value.

    A published statistic has many such steps, and scattered events have none.
    """
    lines, line_of = np.unique(figures["statistic"] << 32 | figures["subject"], return_inverse=True)
    periods = _count_distinct(line_of, figures["end"], len(lines))
    values = _count_distinct(line_of, figures["value"].view(np.uint32), len(lines))
    return np.bincount(lines >> 32, np.minimum(periods, values) - 1, minlength=count)


def _count_distinct(groups: Array, numbers: Array, count: int) -> Array:
    """For each of `count` groups, how many different numbers it has. They fit in 32 bits."""
    return np.bincount(np.unique(groups << 32 | numbers) >> 32, minlength=count)
