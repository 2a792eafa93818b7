"""`topic merge`, `detach`, their undoing, and `topic corrections`."""

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.syntax import Options, Query
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.commands.topic_scope import TopicScope
from kazoe_server.store.corrections import correct
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.topics.corrections import DETACH, MERGE, detached_digest
from kazoe_server.topics.ids import spell_digest


def merge(query: Query, context: Context) -> Result:
    scope, ids = TopicScope(context.snapshot, Options()), fold(query.argument).split()
    if len(ids) != 2:
        message = _("Name two topics by their ids, which topic list shows: topic merge ID ID")
        raise QueryError(message, query.argument_span)
    topics = [_topic(scope, each, query) for each in ids]
    if topics[0] == topics[1]:
        return Result("corrections", [], [_("They are one topic already.")])

    older, newer = sorted(topics)
    key = f"{scope.catalog.topic_id(older)} {scope.catalog.topic_id(newer)}"
    value = " ".join(_anchor(scope, topic) for topic in (older, newer))
    correct(context.snapshot.store, MERGE, key, value)
    note = _("Merged. Either id opens the whole topic. To undo: topic unmerge {ids}")
    return Result("corrections", [_merge_row(scope, key)], [note.format(ids=key)])


def unmerge(query: Query, context: Context) -> Result:
    ids = fold(query.argument).split()
    if not (keys := _merges_naming(context.snapshot, ids)):
        message = _("No merge names {ids}. See: topic corrections")
        raise QueryError(message.format(ids=query.argument), query.argument_span)
    for key in keys:
        correct(context.snapshot.store, MERGE, key, None)
    return Result("corrections", [], [_("Unmerged {ids}.").format(ids=key) for key in keys])


def detach(query: Query, context: Context) -> Result:
    snapshot, article = context.snapshot, query.argument
    scope, key = TopicScope(snapshot, Options()), snapshot.key_of(article)
    if key is None:
        raise QueryError(_("No article has the id {id}.").format(id=article), query.argument_span)
    [row] = scope.articles.rows_of_keys(np.array([key]))
    if row < 0 or scope.catalog.size[scope.catalog.topic[row]] == 1:
        return Result("corrections", [], [_("The article shares a topic with no other.")])

    _forget_merges_of_detached(snapshot, article)
    correct(snapshot.store, DETACH, article, "")
    note = _(
        "Detached as the topic {topic}, which topic merge can join to another. "
        "To undo: topic restore {article}"
    )
    note = note.format(topic=_detached_id(article), article=quote_if_needed(article))
    return Result("corrections", [_detach_row(snapshot, article)], [note])


def restore(query: Query, context: Context) -> Result:
    snapshot, article = context.snapshot, query.argument
    if article not in snapshot.corrections(DETACH):
        message = _("The article {id} has not been detached. See: topic corrections")
        raise QueryError(message.format(id=article), query.argument_span)
    _forget_merges_of_detached(snapshot, article)
    correct(snapshot.store, DETACH, article, None)
    return Result(
        "corrections", [], [_("The article {id} is back in its topic.").format(id=article)]
    )


def corrections(query: Query, context: Context) -> Result:
    snapshot, scope = context.snapshot, TopicScope(context.snapshot, Options())
    rows = [_merge_row(scope, key) for key in snapshot.corrections(MERGE)]
    rows += [_detach_row(snapshot, article) for article in snapshot.corrections(DETACH)]
    return Result("corrections", rows)


def _topic(scope: TopicScope, spelled: str, query: Query) -> int:
    if (topic := scope.catalog.find(spelled)) is None:
        message = _("No topic has the id {id}. To find one by a term, use topic track.")
        raise QueryError(message.format(id=spelled), query.argument_span)
    return topic


def _anchor(scope: TopicScope, topic: int) -> str:
    """The id of the most typical article that indexing itself has put in a topic."""
    catalog, articles = scope.catalog, scope.articles
    rows = catalog.rows_of_topic(topic)
    own = rows[articles.founders(rows) == catalog.founder[topic]]
    own = own[own != catalog.founder[topic]]  # the founder's id is in the key already
    if not len(own):
        return catalog.topic_id(topic)
    best = own[articles.typicality[own].argmax()]
    return f"t{spell_digest(articles.digest.item(best))}"


def _merge_row(scope: TopicScope, key: str) -> Row:
    """Its value is the labels that the merged topic has now."""
    topic = scope.catalog.find(key.split()[0])
    labels = [] if topic is None else scope.summary(topic)["labels"]
    return {"kind": MERGE, "key": key, "value": ", ".join(labels)}


def _detach_row(snapshot: Snapshot, article: str) -> Row:
    """Its value is the article's title."""
    key = snapshot.key_of(article)
    title = "" if key is None else snapshot.headlines([key])[0][-1]
    return {"kind": DETACH, "key": article, "value": title}


def _merges_naming(snapshot: Snapshot, ids: list[str]) -> list[str]:
    return [key for key in snapshot.corrections(MERGE) if ids and set(ids) <= set(key.split())]


def _forget_merges_of_detached(snapshot: Snapshot, article: str) -> None:
    for key in _merges_naming(snapshot, [_detached_id(article)]):
        correct(snapshot.store, MERGE, key, None)


def _detached_id(article: str) -> str:
    return f"t{spell_digest(detached_digest(article))}"
