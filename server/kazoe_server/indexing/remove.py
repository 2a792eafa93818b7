"""Takes articles out of the corpus, so that they stay out; and takes that back."""

from collections.abc import Iterable, Sequence

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.syntax import Options, Pattern
from kazoe_server.indexing.history import History, Marks, histories, put_histories
from kazoe_server.indexing.identity import first_ids
from kazoe_server.search.filters import passing_keys, scope_of
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.matching import tally
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import Update

_BATCH = 1000


def keys_by_id(snapshot: Snapshot, ids: Iterable[str]) -> list[int]:
    """All or none: one id that is not known suggests the wrong corpus or the wrong list."""
    keys = {each: snapshot.key_of(each) for each in ids}
    if unknown := [each for each, key in keys.items() if key is None]:
        message = _("No article has the id {ids}. Nothing was removed.")
        raise KazoeError(message.format(ids=first_ids(unknown)))
    return [key for key in keys.values() if key is not None]


def keys_by_filter(snapshot: Snapshot, options: Options, pattern: Pattern | None) -> list[int]:
    """Just the articles that `search` would show, newest first."""
    if pattern is None:
        return list(passing_keys(snapshot, options).tolist())
    index, scope = snapshot.cached(Index.load), scope_of(snapshot, options)
    return list(index.keys[scope.first : scope.last][tally(index, pattern, scope) > 0].tolist())


def remove(update: Update, keys: Sequence[int]) -> None:
    for start in range(0, len(keys), _BATCH):
        batch = keys[start : start + _BATCH]
        articles = update.articles(batch)
        if update.remove_articles(batch) != len(batch):
            raise KazoeError(_("The articles have changed meanwhile. Nothing was removed."))
        known = histories(update, (article.id for article in articles))
        removed = {
            article.id: known.get(article.id, History())._replace(removed=Marks.of_removed(article))
            for article in articles
        }
        put_histories(update, removed)


def undo_removals(update: Update, ids: Sequence[str]) -> None:
    """The articles come back when their files are next indexed."""
    known = histories(update, ids)
    if unknown := [each for each in ids if not known.get(each, History()).removed]:
        message = _("No article with the id {ids} has been removed. See: kazoe remove --list")
        raise KazoeError(message.format(ids=first_ids(unknown)))
    put_histories(update, dict.fromkeys(ids))
