"""The statistics that a corpus holds, under names that its own text gives them."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_query.scripts import HIRAGANA
from kazoe_server.figures.graphs.lookup import Graph, find_graph, load_tables, require_figures
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.points import Point, by_line
from kazoe_server.figures.graphs.selection import PointSelection
from kazoe_server.figures.record import PARTS
from kazoe_server.figures.table import FigureTable
from kazoe_server.store.arrays import Array
from kazoe_server.store.snapshot import Snapshot

NAMEWORTHY = 0.6
"""The confidence from which a figure's wording may name a statistic."""

_ENDS_NAMES = 0.6  # the share of a term's uses in typed names in which it comes last
_LONGEST_ENDING = 8
_CLAUSE = re.compile(f"^.*[るた](?=[^{HIRAGANA}])")  # the 占める of 占める割合
# It may end as 高さ and 売り上げ do, but not as the 殺さ of 殺された, or as 平均的.
_NOUN = re.compile(f"(?![{HIRAGANA}0-9]).*(?:[^{HIRAGANA}的]|[高深長重広速厚き]さ|[りげ])")
_COUNTED_PEOPLE = re.compile(".+[者客]")
_COMPARED = 24
_SPELLED = 1000


class _Names(NamedTuple):
    names: list[str]
    numbers: list[Array]
    """For each table, the number of each figure's name, or -1."""


@lru_cache(maxsize=1 << 17)  # so that an update does not name every measure again
def statistic_name(measure: str) -> str:
    """What to type for a measure as an article words it; empty if nothing in it reads as a name."""
    phrases = [_CLAUSE.sub("", one) for one in measure.split()]
    phrases = [one for one in phrases if _NOUN.fullmatch(one)]
    for at, phrase in reversed(list(enumerate(phrases))):
        name = f"{phrase}数" if _COUNTED_PEOPLE.fullmatch(phrase) else phrase
        if ending := _ending(fold_characters(name)):
            if len(name) > max(len(ending), 2) or len(ending) > 3:
                return name
            # 価格 and 割合 say nothing alone.
            subject = phrases[at - 1] if at else ""
            return f"{subject}の{name}" if len(subject) > 1 and len(name) > 1 else ""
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
    """A long line that is much of the graph, where scattered events make many short ones."""
    longest = max(map(_steps, by_line(graph.points).values()), default=0)
    return longest * longest / (len(graph.points) or 1)


def _steps(line: list[Point]) -> int:
    """A period or a value that comes again adds nothing to a line."""
    periods, values = {one.period for one in line}, {one.value for one in line}
    return min(len(periods), len(values))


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
    """First those whose figures recur in the same words, as a published statistic's do."""
    names, numbers = snapshot.cached(_names)
    name_days = [np.zeros(0, np.int64)]
    recurring = np.zeros(len(names), np.int64)
    for table, own in zip(snapshot.cached(load_tables), numbers, strict=True):
        rows = np.flatnonzero((own >= 0) & _selected(table, selection))
        name_days.append(own[rows] << 32 | table.columns["days"][rows, 2])
        recurring += _most_days_alike(table, rows, own[rows], len(names))
    days = np.bincount(np.unique(np.concatenate(name_days)) >> 32, minlength=len(names))
    scores = (recurring**2 / np.sqrt(np.maximum(days, 1))).tolist()
    order = sorted(
        (-score, len(name), name) for name, score in zip(names, scores, strict=True) if score
    )
    return [name for _, _, name in order]


def _most_days_alike(table: FigureTable, rows: Array, names: Array, count: int) -> Array:
    """For each name, the days of its longest run of figures with one measure and owner."""
    measures, owners = (table.text_column(part)[rows].astype(np.int64) for part in PARTS[:2])
    _runs, firsts, runs = np.unique(measures << 32 | owners, return_index=True, return_inverse=True)
    lengths = np.bincount(np.unique(runs << 32 | table.columns["days"][rows, 2]) >> 32)
    longest = np.zeros(count, np.int64)
    np.maximum.at(longest, names[firsts], lengths)
    return longest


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
