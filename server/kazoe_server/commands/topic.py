"""`topic list`, `track`, `show` and `articles`."""

from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np

from kazoe_query.fold import fold
from kazoe_query.syntax import Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.store.arrays import Array
from kazoe_server.topics.catalog import date_of, day_of
from kazoe_server.topics.clustering.labels import refrain
from kazoe_server.topics.ranking import about, rise

OTHER_TOPICS = 5


def list_topics(query: Query, context: Context) -> Result:
    scope, options = TopicScope(context.snapshot, query.options), query.options
    catalog, rows, notes = scope.catalog, scope.rows(), scope.notes
    sizes = np.bincount(catalog.topic[rows], minlength=len(catalog.size))
    topics = _matching(scope, query.argument) if query.argument else np.flatnonzero(sizes)
    merit = sizes
    if options.sort == "date":
        merit = np.zeros(len(sizes), int)
        np.maximum.at(merit, catalog.topic[rows], rows)
    elif options.sort == "rising" and len(rows):
        # Whether a topic is new depends on the time before `since:` too.
        history = TopicScope(context.snapshot, options._replace(since=None)).rows()
        first, last = catalog.day[rows[[0, -1]]]
        first = day_of(options.since) if options.since else first
        merit = rise(catalog.topic[history], catalog.day[history], first, last, len(sizes))
        topics = topics[merit[topics] > 0]
    if not len(topics) and not notes:
        notes = [_nothing_found(query)]
    ordered = topics[np.argsort(-merit[topics], kind="stable")]
    return Result("topics", (_summary(scope, int(topic)) for topic in ordered), notes)


def track(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    topics = _matching(scope, query.argument)[: 1 + OTHER_TOPICS].tolist()
    if not topics:
        return Result("timeline", [], scope.notes or [_nothing_found(query)], {"others": []})
    others = [_summary(scope, topic) for topic in topics[1:]]
    return Result("timeline", _phases(scope, topics[0]), scope.notes, {"others": others})


def show(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    topic = scope.catalog.find(query.argument)
    if topic is None:
        note = f"No topic has the id {query.argument}. To find one by a term, use topic track."
        return Result("timeline", [], [note], {"others": []})
    if not len(scope.rows_of_topic(topic)):
        scope.notes.append("The topic has no article within these filters.")
    return Result("timeline", _phases(scope, topic), scope.notes, {"others": []})


def articles(query: Query, context: Context) -> Result:
    scope = TopicScope(context.snapshot, query.options)
    return Result("assignments", _assignments(scope), scope.notes)


def _matching(scope: TopicScope, term: str) -> Array:
    """The topics about a term, best first."""
    rows, prominences = scope.mentions(term)
    return about(scope.catalog, fold(term), rows, prominences)


def _nothing_found(query: Query) -> str:
    options = query.options
    what = "is rising" if options.sort == "rising" else "was found"
    subject = f" about {query.argument}" if query.argument else ""
    filtered = " within these filters" if options.since or options.until or options.sources else ""
    return f"No topic{subject} {what}{filtered}."


def _summary(scope: TopicScope, topic: int) -> Row:
    catalog, rows = scope.catalog, scope.rows_of_topic(topic)
    return {
        "topic": catalog.topic_id(topic),
        "labels": catalog.labels(rows),
        "start": date_of(catalog.day[rows[0]]),
        "end": date_of(catalog.day[rows[-1]]),
        "size": len(rows),
    }


def _phases(scope: TopicScope, topic: int) -> Iterator[Row]:
    catalog, rows = scope.catalog, scope.rows_of_topic(topic)
    # A filter may have cut off a cluster's beginning.
    _, first, phase = np.unique(catalog.cluster[rows], return_index=True, return_inverse=True)
    rows = rows[np.argsort(first[phase], kind="stable")]
    topic_id, headings = catalog.topic_id(topic), scope.headings(rows)
    common = refrain(catalog.words(rows))
    for cluster, run in groupby(catalog.cluster[rows].tolist()):
        members = [
            {"id": article, "date": date, "title": title}
            for article, date, title in islice(headings, len(list(run)))
        ]
        yield {
            "topic": topic_id,
            "cluster": catalog.cluster_id(cluster),
            "start": members[0]["date"],
            "end": members[-1]["date"],
            "labels": sorted(catalog.cluster_labels(cluster), key=common.__contains__),
            "articles": members,
        }


def _assignments(scope: TopicScope) -> Iterator[Row]:
    catalog, rows = scope.catalog, scope.rows()
    for row, (article, _, _) in zip(rows, scope.headings(rows), strict=True):
        yield {
            "article": article,
            "cluster": catalog.cluster_id(catalog.cluster[row]),
            "topic": catalog.topic_id(catalog.topic[row]),
        }
