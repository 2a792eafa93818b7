"""`graph` and `figures`: the points of statistics, and the list of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.numerals import plain_number
from kazoe_query.rewriting import options_as_typed
from kazoe_query.syntax import Options, Query
from kazoe_server.commands.graph_notes import graph_notes
from kazoe_server.commands.hints import filter_notes
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.figures.graphs.catalogue import statistics
from kazoe_server.figures.graphs.drawing import CERTAIN
from kazoe_server.figures.graphs.highlights import new_figures
from kazoe_server.figures.graphs.lookup import Graph, find_graph, require_figures
from kazoe_server.figures.graphs.points import Point
from kazoe_server.figures.graphs.rejections import point_id
from kazoe_server.figures.graphs.selection import EVERY_LINE, PointSelection
from kazoe_server.figures.graphs.spans import LENGTHS
from kazoe_server.figures.record import text_at
from kazoe_server.figures.units import USUAL, base_unit
from kazoe_server.search.filters import passes
from kazoe_server.store.arrays import Array
from kazoe_server.store.article import Article
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot

COMMA = re.compile("[,，、､]")
_ARTICLES_AT_HAND = 16
_STATISTICS = 20
_MOST_NAMES = 12
_LONGEST_NAME = 100


def graph(query: Query, context: Context) -> Result:
    snapshot = context.snapshot
    require_figures(snapshot)
    selection = _selection(snapshot, query.options)
    names = _names(query)
    if not names:
        return _statistics(query, snapshot, selection)
    graphs = [find_graph(snapshot, name, selection) for name in names]
    rows = (row for row, _article in _rows(snapshot, graphs, query.options))
    return Result("points", rows, _notes(snapshot, graphs, query))


def figures(query: Query, context: Context) -> Result:
    snapshot = context.snapshot
    require_figures(snapshot)
    selection = _selection(snapshot, query.options)
    selection = selection._replace(series=selection.series or (EVERY_LINE,))
    graphs = [find_graph(snapshot, name, selection) for name in _names(query)]
    notes = _notes(snapshot, graphs, query)
    in_range = [one._replace(points=_in_range(one, query)) for one in graphs]
    for whole, cut in zip(graphs, in_range, strict=True):
        if whole.points and not cut.points:
            values = [point.value for point in whole.points]
            note = _(
                "No figure of {name} is in that range. They run from {low:,} to {high:,}{unit}."
            )
            low, high = plain_number(min(values)), plain_number(max(values))
            notes.append(
                note.format(name=whole.name, low=low, high=high, unit=whole.points[0].unit)
            )
    rows = (
        row
        | {
            "date": article.date,
            "title": article.title,
            "source": article.source,
            "url": article.url,
        }
        for row, article in _rows(snapshot, in_range, query.options)
    )
    return Result("figures", rows, notes)


def new_figure_rows(snapshot: Snapshot, keys: Array) -> Iterator[Row]:
    """The points that some articles were the first to give, each with the value before it."""
    for name, point, previous in new_figures(snapshot, keys):
        [article] = snapshot.articles([point.figure.key])
        yield point_row(name, point, article) | {
            "previous": previous and plain_number(previous.value),
            "previous_start": previous and str(previous.period.start),
            "previous_end": previous and str(previous.period.end),
        }


def point_row(graph_name: str, point: Point, article: Article, meant: str = "") -> Row:
    """`article` is that of the point's figure, and `meant` the name that an alias stands for."""
    figure = point.figure
    sentence = text_at(article, *figure.sentence)
    start, end = figure.span
    indent = len(sentence) - len(sentence.lstrip())
    return {
        "point": point_id(figure, meant or graph_name),
        "series": point.series,
        "name": graph_name,
        "start": str(point.period.start),
        "end": str(point.period.end),
        "value": plain_number(point.value),
        "unit": point.unit,
        "owner": figure.owner,
        "basis": " ".join(figure.basis),
        "confidence": point.confidence,
        "article": figure.article,
        "sentence": sentence.strip(),
        "mark": [start - figure.sentence[0] - indent, end - start],
        "sources": list(dict.fromkeys(one.article for one in point.figures)),
    }


def _names(query: Query) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(str.strip, COMMA.split(query.argument)))))
    if len(names) > _MOST_NAMES or any(len(name) > _LONGEST_NAME for name in names):
        message = _("{command} takes up to {names} names of up to {length} characters.")
        message = message.format(command=query.command, names=_MOST_NAMES, length=_LONGEST_NAME)
        raise QueryError(message, query.argument_span)
    return names


def _selection(snapshot: Snapshot, options: Options) -> PointSelection:
    """Dates choose among the points' periods, and the other filters among their articles."""
    if options.keys and options.keys not in [(key,) for key in LENGTHS]:
        message = _("A graph's by: takes one period, such as by:year. Choose lines with series:.")
        raise QueryError(message)
    undated = options._replace(since=None, until=None)
    stories = _story_keys(snapshot, options.topics) if options.topics else None

    def passing(keys: Array) -> Array:
        passed = passes(snapshot, undated, keys)
        return passed if stories is None else passed & np.isin(keys, stories)

    return PointSelection(
        since=options.since,
        until=options.until,
        passes=passing if options.sources or options.where or options.topics else None,
        series=options.series,
        confidence=CERTAIN if options.confidence is None else options.confidence,
        by=options.by,
    )


def _story_keys(snapshot: Snapshot, topics: tuple[str, ...]) -> Array:
    # Imported late, so that a graph without topic: does not wait for the topics' libraries.
    from kazoe_server.commands.topic_scope import story_keys

    return np.concatenate([story_keys(snapshot, topic) for topic in topics])


def _in_range(found: Graph, query: Query) -> list[Point]:
    if query.bounds is None or not found.points:
        return found.points
    own = found.points[0].unit
    typed = USUAL.get(fold(query.unit), query.unit) or own
    (typed_base, typed_multiple), (base, multiple) = base_unit(typed), base_unit(own)
    if fold(typed_base) != fold(base):
        message = _("{name} is counted in {unit}, not in {typed}.")
        message = message.format(name=found.name, unit=own or _("plain numbers"), typed=query.unit)
        raise QueryError(message, query.argument_span)
    low, high = (bound * typed_multiple / multiple for bound in query.bounds[:2])
    return [point for point in found.points if low <= point.value <= high]


def _rows(
    snapshot: Snapshot, graphs: list[Graph], options: Options
) -> Iterator[tuple[Row, Article]]:
    points = [(one, point) for one in graphs for point in one.points]
    if options.sort in ("value", "largest"):
        points.sort(key=lambda pair: pair[1].value, reverse=options.sort == "largest")
    else:
        points.sort(key=lambda pair: pair[1].period)
    article_of = lru_cache(maxsize=_ARTICLES_AT_HAND)(lambda key: snapshot.articles([key])[0])
    for found, point in points:
        article = article_of(point.figure.key)
        row = point_row(found.name, point, article, found.question.name)
        if len(graphs) > 1 and not point.series.startswith(found.name):
            row["series"] = f"{found.name} {point.series}"
        yield row, article


def _notes(snapshot: Snapshot, graphs: list[Graph], query: Query) -> list[str]:
    notes = [note for one in graphs for note in graph_notes(snapshot, one, query)]
    if snapshot.is_behind("figures"):
        behind = _(
            "The figures leave out articles. Run kazoe index without --only search to update them."
        )
        notes.insert(0, progress_note(snapshot.store) or behind)
    return [*filter_notes(snapshot, query.options._replace(since=None, until=None)), *notes]


def _statistics(query: Query, snapshot: Snapshot, selection: PointSelection) -> Result:
    rows = (
        {
            "name": one.name,
            "unit": one.unit,
            "articles": one.articles,
            "start": str(one.period.start),
            "end": str(one.period.end),
        }
        for one in statistics(snapshot, selection, query.options.confidence)
    )
    notes = _notes(snapshot, [], query)
    if unused := options_as_typed(query, "series"):
        notes.append(_("Without a name, {options} has no effect.").format(options=unused))
    # `limit:all` and no limit at all both leave the option empty.
    shown = rows if options_as_typed(query, "limit") else islice(rows, _STATISTICS)
    return Result("statistics", shown, notes)
