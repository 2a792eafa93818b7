"""What a graph says about itself: why it is empty, and what it left out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kazoe_query.language import _, ngettext
from kazoe_query.syntax import Query
from kazoe_server.figures.graphs.catalogue import found_names, nearest_names
from kazoe_server.figures.graphs.lookup import Graph, find_graph
from kazoe_server.figures.graphs.spans import LENGTHS
from kazoe_server.figures.naming import statistic_name
from kazoe_server.store.snapshot import Snapshot

_LISTED = 5
_WORTH_A_LOOK = 0.25  # confidence
_JOINT = re.compile(r"\s+|と|および|及び")


def graph_notes(snapshot: Snapshot, graph: Graph, query: Query) -> Iterator[str]:
    name = graph.name
    if names := _joined_names(snapshot, graph):
        note = _("That is read as one name. For a line each, write: {query}")
        yield note.format(query=f"{query.command} {', '.join(names)}")
    elif not graph.exists:
        yield _no_match(snapshot, graph)
    elif not graph.points and not graph.other_lines:
        yield _("{name} has points, but the options or your rejections leave none.").format(
            name=name
        )
    if graph.points and graph.unmet:
        note = _(
            "The figures of {name} do not mention {words}. Check that they are what you meant."
        )
        yield note.format(name=name, words=", ".join(graph.unmet))
    by = query.options.by
    if by and any(point.period.length not in LENGTHS[by] for point in graph.points):
        note = _("{name} has no figure for a period of by:{period}, so all its points are shown.")
        yield note.format(name=name, period=by)
    if graph.other_lines:
        note = _("Other lines of {name}: {lines}. Choose with series:NAME, or series:all.")
        yield note.format(name=name, lines=_commonest(point.series for point in graph.other_lines))
    if graph.other_units:
        units = _commonest(one.figure.unit or _("no unit") for one in graph.other_units)
        yield _("Left out of {name}: figures in other units ({units}).").format(
            name=name, units=units
        )
    if doubtful := {one.figure.value for one in graph.uncertain if one.confidence >= _WORTH_A_LOOK}:
        note = ngettext(
            "Left out of {name}: {count} uncertain figure. To see it, add confidence:{least}",
            "Left out of {name}: {count} uncertain figures. To see them, add confidence:{least}",
            len(doubtful),
        )
        yield note.format(name=name, count=len(doubtful), least=_WORTH_A_LOOK)


def _joined_names(snapshot: Snapshot, graph: Graph) -> list[str]:
    """The two names of 売上高と営業利益, which are not the parts of one as in トヨタ 売上高."""
    names = _JOINT.split(graph.name)
    are_names = len(names) > 1 and all(map(statistic_name, names))
    return names if are_names and any(find_graph(snapshot, one).points for one in names) else []


def _no_match(snapshot: Snapshot, graph: Graph) -> str:
    if nearest := nearest_names(snapshot, graph, _LISTED):
        note = _("No statistic matches {name}. The nearest: {names}.")
        return note.format(name=graph.name, names=", ".join(nearest))
    if some := found_names(snapshot)[:_LISTED]:
        note = _("No statistic matches {name}. The corpus has: {names}.")
        return note.format(name=graph.name, names=", ".join(some))
    return _("No statistic matches {name}.").format(name=graph.name)


def _commonest(texts: Iterable[str]) -> str:
    counts = Counter(texts)
    listed = [text for text, _count in counts.most_common(_LISTED)]
    return ", ".join(listed + ["…"] * (len(counts) > _LISTED))
