"""The statistics that a corpus holds, under names that its own text gives them."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_query.scripts import HIRAGANA
from kazoe_server.figures.graphs.lookup import Graph, find_graph, load_tables, require_figures
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.selection import PointSelection
from kazoe_server.figures.record import PARTS
from kazoe_server.figures.table import FigureTable
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot

NAMEWORTHY = 0.6
"""The confidence from which a figure's wording may name a statistic."""

_ENDS_NAMES = 0.6  # the share of a term's uses in typed names in which it comes last
_LONGEST_ENDING = 8
_NOUN = re.compile(f"[^{HIRAGANA}0-9].*")
_COUNTED_PEOPLE = re.compile(".+[者客]")
_COMPARED = 24
_SPELLED = 1000


class _Names(NamedTuple):
    names: list[str]
    numbers: list[Array]
    """For each table, the number of each figure's name, or -1."""


def statistic_name(measure: str) -> str:
    """What to type for a measure as an article words it; empty if nothing in it reads as a name."""
    phrases = [one for one in measure.split() if _NOUN.fullmatch(one)]
    for at, phrase in reversed(list(enumerate(phrases))):
        name = f"{phrase}数" if _COUNTED_PEOPLE.fullmatch(phrase) else phrase
        if ending := _ending(fold_characters(name)):
            if len(name) > max(len(ending), 2) or len(ending) > 3:
                return name
            # 価格 and 割合 say nothing alone.
            return f"{phrases[at - 1]}の{name}" if at and len(name) > 1 else ""
    return ""


def _ending(phrase: str) -> str:
    endings = (phrase[-length:] for length in range(_LONGEST_ENDING, 0, -1))
    return next((ending for ending in endings if ending in _endings()), "")


@cache
def _endings() -> frozenset[str]:
    """The terms that typed names end in, such as 率 and 価格."""
    typed = matcher().lexicon.typed
    return frozenset(term for term, shares in typed.items() if shares[len(PARTS)] >= _ENDS_NAMES)


def statistic_names(snapshot: Snapshot) -> list[str]:
    """The user's aliases, and then the names found in the text, best first."""
    return [*snapshot.corrections("alias"), *found_names(snapshot)]


def found_names(snapshot: Snapshot) -> list[str]:
    return snapshot.cached(_all_ranked)


def best_graphs(snapshot: Snapshot, selection: PointSelection) -> Iterator[Graph]:
    """A graph for each name, but for those that mostly repeat an earlier one."""
    require_figures(snapshot)
    graphs = (find_graph(snapshot, name, selection) for name in _ranked(snapshot, selection))
    shown: set[tuple[int, tuple[int, int]]] = set()
    # Names are ranked before any graph is drawn up, so only roughly.
    while batch := list(islice(graphs, _COMPARED)):
        if not any(graph.points for graph in batch):
            return  # the options leave nothing, and the later names are poorer still
        for graph in sorted(batch, key=_merit, reverse=True):
            figures = {(point.figure.key, point.figure.span) for point in graph.points}
            if 2 * len(figures - shown) > len(figures):
                shown |= figures
                yield graph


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


def _merit(graph: Graph) -> float:
    """Many different values and times, in few lines."""
    periods, values, lines = (
        len({getattr(point, field) for point in graph.points})
        for field in ("period", "value", "series")
    )
    return min(periods, values) / math.sqrt(lines or 1)


def _names(snapshot: Snapshot) -> _Names:
    known = {"": -1}
    numbers = []
    for table in snapshot.cached(load_tables):
        measures = table.text_column("measure")
        is_sure = table.confidences >= NAMEWORTHY
        of_text = np.full(len(table.texts), -1)
        for text in np.unique(measures[is_sure]).tolist():
            of_text[text] = known.setdefault(statistic_name(table.texts[text]), len(known) - 1)
        numbers.append(np.where(is_sure, of_text[measures], -1))
    return _Names(list(known)[1:], numbers)


def _all_ranked(snapshot: Snapshot) -> list[str]:
    return _ranked(snapshot, PointSelection())


def _ranked(snapshot: Snapshot, selection: PointSelection) -> list[str]:
    """By the number of different days that the selected figures end on."""
    names, numbers = snapshot.cached(_names)
    name_days = [np.zeros(0, np.int64)]
    for table, own in zip(snapshot.cached(load_tables), numbers, strict=True):
        rows = np.flatnonzero((own >= 0) & _selected(table, selection))
        name_days.append(own[rows] << 32 | table.columns["days"][rows, 2])
    days = np.bincount(np.unique(np.concatenate(name_days)) >> 32, minlength=len(names)).tolist()
    order = sorted(
        (-count, len(name), name) for name, count in zip(names, days, strict=True) if count
    )
    return [name for _, _, name in order]


def _selected(table: FigureTable, selection: PointSelection) -> Array:
    _day, start, end = table.columns["days"].T
    selected = (
        selection.passes(table.columns["key"]) if selection.passes else np.ones(len(table), bool)
    )
    if selection.since:
        selected = selected & (end >= date.fromisoformat(selection.since).toordinal())
    if selection.until:
        selected = selected & (start <= date.fromisoformat(selection.until).toordinal())
    return selected
