"""`topic list`, `track`, `show` and `articles`."""

from collections.abc import Iterator

import numpy as np

from kazoe_query.language import _, ngettext
from kazoe_query.lexer import quote_if_needed
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.topic_finding import Found
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.commands.topic_timeline import timeline
from kazoe_server.store.arrays import Array
from kazoe_server.topics.features.vectors import descending, distinct, is_in, values_at
from kazoe_server.topics.ranking import rise
from kazoe_server.topics.timeline import most_telling

OTHER_TOPICS = 5
_READ_AT_ONCE = 250


def list_topics(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    found = scope.find(query.argument)
    topics = _in_order(scope, query, found.ranking.topics if query.argument else None)
    notes = scope.notes or ([] if len(topics) else [_why_none(query, scope, found)])
    return Result("topics", (scope.summary(int(topic)) for topic in topics), notes)


def track(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    found = scope.find(query.argument)
    ranked, story = found.ranking
    if not len(story):
        notes = scope.notes or [_why_none(query, scope, found)]
        return Result("timeline", [], notes, {"others": []})

    rows = scope.within(story)
    prominence = values_at(rows, found.mentioning, found.prominence).astype(float)
    shown = most_telling(scope.articles, rows, prominence)
    phases, meta = timeline(scope, rows[shown], query.argument, prominence[shown])
    told = distinct(scope.catalog.topic[rows[shown]])
    leading = ranked[: len(told) + OTHER_TOPICS]
    others = leading[~is_in(leading, told)][:OTHER_TOPICS].tolist()
    coverage = {
        "mentioning": len(found.mentioning),
        "covered": int(np.count_nonzero(prominence[shown])),
    }
    meta |= {"others": list(map(scope.summary, others)), "coverage": coverage}
    notes = scope.notes + _notes_on_reading(query.argument, found, coverage, len(told))
    if len(shown) < len(rows):
        note = _("It is a selection from {size:,} articles. For all: topic show {topic}")
        notes.append(note.format(size=len(rows), topic=scope.catalog.topic_id(ranked[0])))
    return Result("timeline", phases, notes, meta)


def show(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    topic = scope.catalog.find(query.argument)
    if topic is None:
        note = _("No topic has the id {id}. To find one by a term, use topic track.")
        return Result("timeline", [], [note.format(id=query.argument)], {"others": []})
    if not len(rows := scope.within(scope.catalog.rows_of_topic(topic))):
        note = _("The topic has no article within these filters.")
        return Result("timeline", [], [*scope.notes, note], {"others": []})
    phases, meta = timeline(scope, rows)
    return Result("timeline", phases, scope.notes, meta | {"others": []})


def articles(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    return Result("assignments", _assignments(scope), scope.notes)


def _notes_on_reading(typed: str, found: Found, coverage: dict[str, int], topics: int) -> list[str]:
    term, notes = found.read_as or typed, []
    if found.read_as:
        note = _("No story has {typed} as it is written, so it was read as {term}.")
        notes.append(note.format(typed=typed, term=term))
    note = ngettext(
        "This timeline has {covered:,} of the {mentioning:,} article that mentions {term}.",
        "This timeline has {covered:,} of the {mentioning:,} articles that mention {term}.",
        coverage["mentioning"],
    )
    notes.append(note.format(term=term, **coverage))
    if topics > 1:
        note = _("It joins {count:,} topics. To see them apart: topic list {quoted}")
        notes.append(note.format(count=topics, quoted=quote_if_needed(typed)))
    return notes


def _in_order(scope: TopicScope, query: Query, matching: Array | None) -> Array:
    """The topics that match, or else all within the filters, as `sort:` wants them."""
    catalog, options = scope.catalog, query.options
    if options.sort not in ("date", "rising") and not scope.is_filtered:
        if matching is None:
            return catalog.largest_first
        return np.asarray(matching[descending(catalog.size[matching])])

    rows, day = scope.rows(), scope.articles.day
    merit = np.bincount(catalog.topic.take(rows), minlength=len(catalog.size))
    topics = np.flatnonzero(merit > 0) if matching is None else matching
    if options.sort == "date":
        merit[catalog.topic[rows]] = 0
        np.maximum.at(merit, catalog.topic[rows], rows)
    elif options.sort == "rising" and len(rows):
        # Whether a topic is new depends on the time before `since:` too.
        history = TopicScope(scope.snapshot, options._replace(since=None)).rows()
        first, last = day.item(rows[0]), day.item(rows[-1])
        merit = rise(catalog.topic[history], day[history], first, last, len(merit))
        topics = topics[merit[topics] > 0]
    return np.asarray(topics[descending(merit[topics])])


def _why_none(query: Query, scope: TopicScope, found: Found) -> str:
    if found.absent:
        reason = _("No article has {words}.").format(words=", ".join(found.absent))
    elif query.options.sort == "rising" and (len(found.ranking.topics) or not query.argument):
        return _("No such topic is rising.")
    elif scope.is_filtered:
        return _("No such topic was found within these filters.")
    else:
        reason = _("No topic is about {term}.").format(term=query.argument)
    advice = _("To see the stories that there are: topic list")
    if len(found.mentioning):
        advice = _("Try: {query}").format(query=f"search {quote_if_needed(query.argument)}")
    elif found.suggestion:
        advice = _("Try: {query}").format(
            query=f"{query.command} {quote_if_needed(found.suggestion)}"
        )
    return f"{reason} {advice}"


def _assignments(scope: TopicScope) -> Iterator[Row]:
    """Whole days at a time, since a day's articles go by their ids."""
    catalog, rows = scope.catalog, scope.rows()
    day = scope.articles.day[rows]
    for stretch in np.split(rows, distinct(day.searchsorted(day[::_READ_AT_ONCE]))[1:]):
        cluster_of = dict(zip(stretch.tolist(), catalog.cluster_ids(stretch), strict=True))
        ordered = scope.in_reading_order(stretch)
        for row, article in zip(ordered.tolist(), scope.headlines(ordered), strict=True):
            topic = catalog.topic_id(catalog.topic[row])
            yield {"article": article["id"], "cluster": cluster_of[row], "topic": topic}
