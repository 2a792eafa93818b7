"""Syntax tree to rows."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import islice
from threading import Thread

from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
from kazoe_query.syntax import Query, Term
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.status import describe
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.ordering import order_of
from kazoe_server.store.snapshot import Snapshot

__all__ = ["describe", "execute", "is_cheap", "load_pages", "warm"]

CHEAP_HITS = 1_000_000
"""About a millisecond of counting."""
_FILTERED_HIT, _CHECKED_HIT = 5, 20
"""What a hit weighs that must pass a filter, and a candidate that must be checked."""


def execute(query: Query, context: Context) -> Result:
    result = _handler(query.command)(query, context)
    limit = query.options.limit
    return result if limit is None else result._replace(rows=islice(result.rows, limit))


def is_cheap(query: Query, snapshot: Snapshot) -> bool:
    """Whether a small page of the answer takes a few milliseconds at most."""
    pattern, options = query.pattern, query.options
    cost = COMMANDS[query.command].cost
    if cost != "by hits" or not isinstance(pattern, Term):
        return cost == "instant"
    is_plain = not (options.by or options.where or options.whole_words or len(query.patterns) > 1)
    if not is_plain or len(pattern.phrases) > 1 or len(query.text) > 200:
        return False
    if query.command == "search" and order_of(pattern, options.sort) != "date":
        return False
    index = snapshot.cached(Index.load)
    hits, checked = index.estimate(pattern.phrases[0], index.everything)
    if options.only and not (checked or options.sources or options.field):
        return True
    is_filtered = options.sources or options.field or options.since or options.until
    return (_FILTERED_HIT if is_filtered else 1) * hits + _CHECKED_HIT * checked <= CHEAP_HITS


def warm(snapshot: Snapshot) -> None:
    """Load the search index and its kernels, compiling them on the first run."""
    for text in ("search [..] limit:1", "search の limit:1", "count 子供"):
        list(execute(parse(text), Context(snapshot)).rows)


def load_pages(snapshot: Snapshot) -> None:
    """Bring the search index into memory, in the background since it may come from a slow disk."""
    Thread(target=snapshot.cached(Index.load).load_pages, daemon=True).start()


@cache
def _handler(command: str) -> Callable[[Query, Context], Result]:
    """Imported on first use, so that the socket loop and the first answer wait only for search."""
    module, function = COMMANDS[command].handler.rsplit(".", 1)
    handler: Callable[[Query, Context], Result] = getattr(
        import_module(f"{__name__}.{module}"), function
    )
    return handler
