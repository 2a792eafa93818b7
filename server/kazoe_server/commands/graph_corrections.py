"""`graph reject`, `restore`, `alias`, `unalias` and `corrections`."""

import re

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.numerals import plain_number
from kazoe_query.syntax import Query
from kazoe_server.commands.graph import COMMA
from kazoe_server.commands.graph_notes import graph_notes
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.figures.graphs.candidates import find_candidates
from kazoe_server.figures.graphs.lookup import find_graph, load_tables
from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.graphs.rejections import Rejection, point_id
from kazoe_server.figures.graphs.selection import EVERY_LINE, PointSelection
from kazoe_server.store.corrections import correct
from kazoe_server.store.snapshot import Snapshot


def reject(query: Query, context: Context) -> Result:
    snapshot, wanted = context.snapshot, fold(query.argument)
    if (rejection := snapshot.corrections("reject").get(wanted)) is None:
        if (found := _rejection(snapshot, wanted)) is None:
            text = _("There is no point {point}. Its id is the `point` of a row of `graph NAME`.")
            raise QueryError(text.format(point=wanted), query.argument_span)
        rejection = found.encode()
        correct(snapshot.store, "reject", wanted, rejection)
    note = _("Rejected. To undo: graph restore {point}").format(point=wanted)
    return Result("corrections", [_row("reject", wanted, rejection)], [note])


def restore(query: Query, context: Context) -> Result:
    unknown = _("No point {key} has been rejected. See: graph corrections")
    return _forget("reject", query, context, _("Restored {key}."), unknown)


def alias(query: Query, context: Context) -> Result:
    snapshot = context.snapshot
    sides = [side.strip() for side in re.split("[=＝]", query.argument)]
    if len(sides) != 2 or not all(sides) or COMMA.search(query.argument):
        message = _("Write one alias and one name, as in: graph alias 支持 = 内閣支持率")
        raise QueryError(message, query.argument_span)
    found = find_graph(snapshot, sides[1])
    correct(snapshot.store, "alias", fold(sides[0]), found.question.name)
    notes = (
        [] if found.points else list(graph_notes(snapshot, found, query._replace(command="graph")))
    )
    return Result("corrections", [_row("alias", fold(sides[0]), found.question.name)], notes)


def unalias(query: Query, context: Context) -> Result:
    unknown = _("There is no alias {key}. See: graph corrections")
    return _forget("alias", query, context, _("Forgot the alias {key}."), unknown)


def corrections(query: Query, context: Context) -> Result:
    stored = context.snapshot.corrections
    rows = [_row(kind, *item) for kind in ("reject", "alias") for item in stored(kind).items()]
    return Result("corrections", rows)


def _rejection(snapshot: Snapshot, wanted: str) -> Rejection | None:
    """The id may be that of any report of the point, since a filter can bring another forward."""
    name = wanted.partition("@")[2].replace("_", " ")
    graph = find_graph(snapshot, name, PointSelection(series=(EVERY_LINE,)))
    for point in graph.points:
        if any(point_id(figure, name) == wanted for figure in point.figures):
            return Rejection.of(point, name)
    # What the default graph leaves out is in no line.
    for found in find_candidates(graph.question, snapshot.cached(load_tables), matcher().lexicon):
        for figure in found.table.figures(found.rows):
            if point_id(figure, name) == wanted:
                return Rejection.of_figure(figure, name)
    return None


def _forget(kind: str, query: Query, context: Context, done: str, unknown: str) -> Result:
    key = fold(query.argument)
    if key not in context.snapshot.corrections(kind):
        raise QueryError(unknown.format(key=key), query.argument_span)
    correct(context.snapshot.store, kind, key, None)
    return Result("corrections", [], [done.format(key=key)])


def _row(kind: str, key: str, value: str) -> Row:
    if kind == "reject":
        fact = Rejection.decode(value)
        value = f"{fact.series} {plain_number(fact.value)}{fact.unit} ({fact.article})".strip()
    return {"kind": kind, "key": key, "value": value}
