"""`brief`: the newest day's stories and figures, and the hits of what is watched."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.parser import parse
from kazoe_query.rewriting import joined, options_as_typed
from kazoe_query.syntax import Options, Query
from kazoe_server.commands.articles import matching_rows
from kazoe_server.commands.graph import new_figure_rows
from kazoe_server.commands.hints import filter_notes
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.selection import select
from kazoe_server.commands.topic_scope import stories_of_period
from kazoe_server.commands.watch import watched
from kazoe_server.search.filters import articles_in, passing_keys, scope_of
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import iso_day
from kazoe_server.search.index.ordering import ordered_hits, split_at_undated
from kazoe_server.store.progress import progress_note
from kazoe_server.store.snapshot import Snapshot

SECTION_ROWS = {"new": 10, "continuing": 10, "figure": 5, "watch": 5}


def brief(query: Query, context: Context) -> Result:
    snapshot, notes = context.snapshot, filter_notes(context.snapshot, query.options)
    options = _with_period(snapshot, query.options)
    if options is None:
        return Result("brief", (), notes or [_("No dated article passes these filters.")])

    sections: list[tuple[str, Iterable[Row]]] = []
    totals: dict[str, int | None] = {}
    if snapshot.built_at("topics") is None:
        never_built = _("Stories and figures need kazoe index without --only search.")
        notes.append(progress_note(snapshot.store) or never_built)
    else:
        new, continuing = stories_of_period(snapshot, options)
        sections += [("new", new.rows), ("continuing", continuing.rows)]
        totals |= {"new": new.total, "continuing": continuing.total}
    if has_figures := snapshot.built_at("figures") is not None:
        sections.append(("figure", new_figure_rows(snapshot, passing_keys(snapshot, options))))
    if sections and (snapshot.is_behind("topics") or snapshot.is_behind("figures")):
        notes.append(_("The stories and figures leave out the latest articles."))
        notes += filter(None, [progress_note(snapshot.store)])
    watches = []
    for pattern in watched(snapshot):
        try:
            count, rows = _watch(snapshot, pattern, options)
        except KazoeError as error:
            message = _("The watch {pattern} is left out. {reason}")
            notes.append(message.format(pattern=pattern, reason=error))
        else:
            watches.append({"pattern": pattern, "articles": count})
            sections.append(("watch", rows))

    meta: Row = {
        "since": options.since,
        "until": options.until,
        "totals": totals,
        "watches": watches,
    }
    if options_as_typed(query, "limit"):
        return Result(
            "brief", chain.from_iterable(_labelled(*each) for each in sections), notes, meta
        )
    shown, cut = _first_rows(sections)
    if has_figures:  # each costs a graph, so those that are not shown are not counted
        figures = sum(row["section"] == "figure" for row in shown)
        totals["figure"] = None if "figure" in cut else figures
    if cut:
        meta["offers"] = [joined(query.text.strip(), "limit:all")]
        message = _("Only the first rows of each section are shown. For all: {query}")
        notes.append(message.format(query=meta["offers"][0]))
    return Result("brief", shown, notes, meta)


def _with_period(snapshot: Snapshot, options: Options) -> Options | None:
    """It ends on the last day that has an article, and without `since:` begins on it too."""
    index, options = (
        snapshot.cached(Index.load),
        options._replace(until=options.until or options.today),
    )
    dated, _undated = split_at_undated(index, scope_of(snapshot, options))
    if not len(articles := articles_in(dated)):
        return None
    last = iso_day(int(index.days[articles[0]]))
    return options._replace(since=options.since or last, until=last)


def _watch(snapshot: Snapshot, pattern: str, options: Options) -> tuple[int, Iterator[Row]]:
    """How many articles it has within the brief's filters and its own, and their rows."""
    query = parse(f"search {pattern}")
    assert query.pattern is not None
    selection = select(snapshot, query.options._replace(since=options.since, until=options.until))
    allowed = scope_of(snapshot, options).allowed
    scope = selection.scope.only(allowed) if len(allowed) else selection.scope
    _hits, count = matching.count(selection.index, query.pattern, scope)
    rows = matching_rows(selection, ordered_hits(selection.index, query.pattern, scope, "date"))
    return count, ({"pattern": pattern, "articles": count, **row} for row in rows)


def _first_rows(sections: list[tuple[str, Iterable[Row]]]) -> tuple[list[Row], set[str]]:
    """The rows that fit on a morning's page, and the sections that have more."""
    shown: list[Row] = []
    cut = set()
    for section, rows in sections:
        labelled = _labelled(section, rows)
        shown += islice(labelled, SECTION_ROWS[section])
        if next(labelled, None):
            cut.add(section)
    return shown, cut


def _labelled(section: str, rows: Iterable[Row]) -> Iterator[Row]:
    return ({"section": section, **row} for row in rows)
