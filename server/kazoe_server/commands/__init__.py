"""Syntax tree to rows."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from itertools import islice
from threading import Thread

from kazoe_query.commands import COMMANDS
from kazoe_query.parser import parse
from kazoe_query.syntax import Query
from kazoe_server.commands.cost import is_cheap
from kazoe_server.commands.result import Context, Result
from kazoe_server.commands.status import describe
from kazoe_server.search.index.index import Index
from kazoe_server.store.snapshot import Snapshot

__all__ = ["describe", "execute", "is_cheap", "load_pages", "warm"]


def execute(query: Query, context: Context) -> Result:
    result = _handler(query.command)(query, context)
    limit = query.options.limit
    return result if limit is None else result._replace(rows=islice(result.rows, limit))


def warm(snapshot: Snapshot) -> None:
    """Load the search index and its kernels, compiling them on the first run."""
    for text in (
        "search [..] limit:1",
        "search の limit:1",
        "count 子供 by:year,source",
        "count 子供",
        'count スーパ-で20~30万円 OR "10 000"',  # compiles the rarer rules of folding and numerals
    ):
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
