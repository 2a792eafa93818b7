"""What other parts ask of graphs: the points of a name, and the names that there are."""

import math
from collections import defaultdict
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice
from typing import NamedTuple

from kazoe_query.errors import KazoeError
from kazoe_query.fold import fold
from kazoe_query.syntax import Options
from kazoe_server.figures import tables
from kazoe_server.figures.choosing import Choice, choose
from kazoe_server.figures.matching import Wanted
from kazoe_server.figures.model import shipped_forest
from kazoe_server.figures.series import Point, points_of
from kazoe_server.store.corrections import Corrections
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.text.morphology import morphology

_REMEMBERED = 256  # names
_COMPARED = 30
_SPELLED = 1000
_EVERYTHING = Options()


class Graph(NamedTuple):
    name: str
    points: list[Point]
    """In time order, without those that the user has rejected."""
    choice: Choice


def require_graphs(snapshot: Snapshot) -> None:
    if snapshot.built_at("graphs") is None:
        raise KazoeError(
            "This corpus was indexed for search only. To add graphs, index it again without --only."
        )


def find_graph(snapshot: Snapshot, name: str, options: Options = _EVERYTHING) -> Graph:
    """`since` and `until` keep the points whose period reaches into them."""
    require_graphs(snapshot)
    corrections = Corrections(snapshot.store)
    meant = corrections.all("alias").get(fold(name), name)
    choice, points = _read(snapshot, meant)
    rejected = corrections.all("reject")
    if rejected:
        points = [point for point in points if not any(one.id in rejected for one in point.reports)]
    if options.sources:
        sources = set(map(fold, options.sources))
        points = [
            point._replace(reports=reports)
            for point in points
            if (reports := [one for one in point.reports if fold(one.source) in sources])
        ]
    if options.since:
        points = [point for point in points if str(point.period.end) >= options.since]
    if options.until:
        points = [point for point in points if str(point.period.start) <= options.until]
    return Graph(name, points, choice)


def _memory(snapshot: Snapshot) -> dict[str, tuple[Choice, list[Point]]]:
    return {}


def _read(snapshot: Snapshot, name: str) -> tuple[Choice, list[Point]]:
    memory = snapshot.cached(_memory)
    if name not in memory:
        if len(memory) == _REMEMBERED:
            del memory[next(iter(memory))]
        wanted = Wanted.named(fold(name), morphology(snapshot.words))
        choice = choose(wanted, tables.reports_under(snapshot, wanted.content), shipped_forest())
        memory[name] = choice, points_of(name, choice.matches)
    return memory[name]


def _ranked_names(snapshot: Snapshot) -> list[str]:
    if snapshot.built_at("graphs") is None:
        return []
    sql = f"""SELECT name FROM graphs_names WHERE {snapshot.live} GROUP BY name, unit
        ORDER BY min(count(DISTINCT period), count(DISTINCT value)) * avg(quality) DESC, name"""
    return list(dict.fromkeys(name for (name,) in snapshot.db.execute(sql)))


def statistic_names(snapshot: Snapshot) -> list[str]:
    """The user's aliases, and then the names found in the text, best first."""
    return [*Corrections(snapshot.store).all("alias"), *snapshot.cached(_ranked_names)]


def _distinct_names(snapshot: Snapshot) -> Iterator[str]:
    """平均視聴率 would only draw the graph of 視聴率 again."""
    names = snapshot.cached(_ranked_names)
    known, seen = set(names), set()
    for short in names:
        name = f"{short}価格" if f"{short}価格" in known else short
        wanted = Wanted.named(fold(name), morphology(snapshot.words))
        if (meaning := (wanted.content, wanted.measure)) not in seen:
            seen.add(meaning)
            yield name


def best_graphs(snapshot: Snapshot, options: Options) -> Iterator[Graph]:
    """A graph for each name, but for those that mostly repeat an earlier one."""
    require_graphs(snapshot)
    graphs = (find_graph(snapshot, name, options) for name in _distinct_names(snapshot))
    shown: set[str] = set()
    # Names are ranked before any graph is drawn up, so only roughly.
    while batch := list(islice(graphs, _COMPARED)):
        for graph in sorted(batch, key=_merit, reverse=True):
            ids = {point.reports[0].id for point in graph.points}
            if 2 * len(ids - shown) > len(ids):
                shown |= ids
                yield graph


def _merit(graph: Graph) -> float:
    """Many different values and times, in few series."""
    periods, values, series = (
        len({getattr(point, field) for point in graph.points})
        for field in ("period", "value", "series")
    )
    return min(periods, values) / math.sqrt(series or 1)


def nearest_names(snapshot: Snapshot, graph: Graph, count: int) -> list[str]:
    closeness: dict[str, float] = defaultdict(float)
    for match in graph.choice.near:
        for name in match.report.names[-1:]:
            closeness[name] += match.score
    nearest = sorted(closeness, key=lambda name: -closeness[name])
    # 内閣不支持率 shares no term with 支持率, but it is spelled alike.
    alike = get_close_matches(graph.name, statistic_names(snapshot)[:_SPELLED], count, 0.5)
    return list(dict.fromkeys([*alike[:2], *nearest, *alike]))[:count]
