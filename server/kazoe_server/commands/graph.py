"""`graph`: the points of statistics, the list of them, and the user's corrections."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.numerals import plain_number
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.figures.lookup import (
    Graph,
    best_graphs,
    find_graph,
    nearest_names,
    require_graphs,
    statistic_names,
)
from kazoe_server.figures.series import Point
from kazoe_server.figures.tables import report_by_id
from kazoe_server.store.corrections import Corrections, Kind
from kazoe_server.store.snapshot import Snapshot

_STATISTICS = 20
_MOST_NAMES = 12
_LONGEST_NAME = 100
_SUGGESTED = 5
_COMMA = re.compile("[,，、､]")
_KINDS: tuple[Kind, ...] = ("reject", "alias")


def graph(query: Query, context: Context) -> Result:
    snapshot, options = context.snapshot, query.options
    names = list(dict.fromkeys(filter(None, map(str.strip, _COMMA.split(query.argument)))))
    if not names:
        return _statistics(query, snapshot)
    if len(names) > _MOST_NAMES or max(map(len, names)) > _LONGEST_NAME:
        message = f"graph takes up to {_MOST_NAMES} names of up to {_LONGEST_NAME} characters."
        raise QueryError(message, query.argument_span)
    graphs = [find_graph(snapshot, name, options) for name in names]
    points = [(one.name, point) for one in graphs for point in one.points]
    if options.sort in ("value", "largest"):
        points.sort(key=lambda pair: pair[1].value, reverse=options.sort == "largest")
    else:
        points.sort(key=lambda pair: pair[1].period)
    rows = (_point_row(snapshot, name, point, len(names) > 1) for name, point in points)
    return Result("points", rows, [note for one in graphs for note in _notes(one, snapshot)])


def _point_row(snapshot: Snapshot, name: str, point: Point, among_others: bool) -> Row:
    report = point.reports[0]
    [article] = snapshot.articles([report.key])
    needs_name = among_others and not point.series.startswith(name)
    return {
        "point": report.id,
        "series": f"{name} {point.series}" if needs_name else point.series,
        "name": name,
        "start": str(point.period.start),
        "end": str(point.period.end),
        "value": plain_number(point.value),
        "unit": point.unit,
        "article": report.article,
        "sentence": f"{article.title}\n{article.body}"[slice(*report.sentence)].strip(),
        "sources": list(dict.fromkeys(one.article for one in point.reports)),
    }


def _notes(found: Graph, snapshot: Snapshot) -> Iterator[str]:
    name, choice = found.name, found.choice
    if not choice.matches:
        nearest = nearest_names(snapshot, found, _SUGGESTED)
        if nearest:
            yield f"No statistic matches {name}. The nearest: {', '.join(nearest)}."
        else:
            some = ", ".join(statistic_names(snapshot)[:_SUGGESTED])
            yield f"No statistic matches {name}." + (f" The corpus has: {some}." if some else "")
    elif not found.points:
        yield f"{name} has points, but the options or your rejections leave none."
    if choice.breakdowns:
        parts = _commonest(
            next(chain((one.text for one in match.qualifiers), match.shades))
            for match in choice.breakdowns
        )
        yield f"Left out of {name}: figures for {', '.join(parts)}. Name one to see them."
    if choice.other_units:
        units = _commonest(match.report.unit or "no unit" for match in choice.other_units)
        yield f"Left out of {name}: figures in other units ({', '.join(units)})."


def _commonest(texts: Iterable[str]) -> list[str]:
    return [text for text, _ in Counter(texts).most_common(_SUGGESTED)]


def _statistics(query: Query, snapshot: Snapshot) -> Result:
    require_graphs(snapshot)
    rows = (
        {
            "name": one.name,
            "unit": one.points[0].unit,
            "points": len(one.points),
            "start": str(one.points[0].period.start),
            "end": str(max(point.period.end for point in one.points)),
        }
        for one in best_graphs(snapshot, query.options)
    )
    # `limit:all` and no limit at all both leave the option empty.
    return Result("statistics", rows if "limit:" in fold(query.text) else islice(rows, _STATISTICS))


def reject(query: Query, context: Context) -> Result:
    snapshot, point = context.snapshot, fold(query.argument)
    require_graphs(snapshot)
    report = report_by_id(snapshot, point)
    if report is None:
        message = f"There is no point {point}. Its id is the `point` of a row of `graph NAME`."
        raise QueryError(message, query.argument_span)
    figure = f"{report.head.text} {plain_number(report.value)}{report.unit} ({report.article})"
    Corrections(snapshot.store).put("reject", point, figure)
    note = f"Rejected. To undo: graph restore {point}"
    return Result("corrections", [_correction("reject", point, figure)], [note])


def restore(query: Query, context: Context) -> Result:
    return _forget("reject", query, context, "Restored {}.", "No point {} has been rejected.")


def alias(query: Query, context: Context) -> Result:
    sides = [side.strip() for side in re.split("[=＝]", query.argument)]
    if len(sides) != 2 or not all(sides) or _COMMA.search(query.argument):
        message = "Write one alias and one name, as in: graph alias 支持 = 内閣支持率"
        raise QueryError(message, query.argument_span)
    stored = Corrections(context.snapshot.store)
    short, name = fold(sides[0]), stored.all("alias").get(fold(sides[1]), sides[1])
    found = find_graph(context.snapshot, name)
    stored.put("alias", short, name)
    notes = [] if found.points else list(_notes(found, context.snapshot))
    return Result("corrections", [_correction("alias", short, name)], notes)


def unalias(query: Query, context: Context) -> Result:
    return _forget("alias", query, context, "Forgot the alias {}.", "There is no alias {}.")


def corrections(query: Query, context: Context) -> Result:
    stored = Corrections(context.snapshot.store)
    rows = [_correction(kind, *item) for kind in _KINDS for item in stored.all(kind).items()]
    return Result("corrections", rows)


def _forget(kind: Kind, query: Query, context: Context, done: str, unknown: str) -> Result:
    stored, key = Corrections(context.snapshot.store), fold(query.argument)
    if key not in stored.all(kind):
        raise QueryError(f"{unknown.format(key)} See: graph corrections", query.argument_span)
    stored.delete(kind, key)
    return Result("corrections", [], [done.format(key)])


def _correction(kind: Kind, key: str, value: str) -> Row:
    return {"kind": kind, "key": key, "value": value}
