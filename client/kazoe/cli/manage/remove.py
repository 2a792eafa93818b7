"""`kazoe remove`: take articles out of the corpus, by id or by filter."""

import argparse
import sys

from kazoe.cli import ANSWERED, FAILED
from kazoe.cli.manage.console import progress_bars, say, say_waiting, unicode_text
from kazoe.location import corpus_to_write
from kazoe.render.wording import counted
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import quote, tokenize
from kazoe_query.options import read_options
from kazoe_query.parser import parse
from kazoe_query.syntax import Options, Pattern
from kazoe_server.indexing.build import build, is_search_only, upgrade
from kazoe_server.indexing.remove import keys_by_filter, keys_by_id
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating

_PREVIEW = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("ids", nargs="*", type=unicode_text, metavar="ID", help="an article's id")
    option("--since", metavar="DATE", help="from this year, month or day on")
    option("--until", metavar="DATE", help="up to and including this year, month or day")
    option("--source", action="append", default=[], metavar="NAME", help="of this outlet")
    option("--matching", metavar="PATTERN", help="in which `search PATTERN` has a hit")
    option("--yes", action="store_true", help="do not ask before removing by filter")


def run(arguments: argparse.Namespace) -> int:
    given = [("since", arguments.since), ("until", arguments.until)]
    given += [("source", source) for source in arguments.source]
    filters = " ".join(f"{name}:{quote(value)}" for name, value in given if value is not None)
    if bool(arguments.ids) == bool(filters or arguments.matching is not None):
        raise QueryError("Give either ids, or filters: --since, --until, --source, --matching.")
    folder = corpus_to_write(arguments.corpus)
    upgrade(folder)
    keys = _chosen(Snapshot.open(Store(folder)), arguments, filters)
    if keys is None:
        return FAILED
    if keys:
        with (
            progress_bars() as progress,
            jobs_for(progress) as jobs,
            updating(folder, say_waiting) as update,
        ):
            before = update.db.total_changes
            update.remove_articles(keys)
            if update.db.total_changes - before != len(keys):
                raise KazoeError("The articles have changed meanwhile. Nothing was removed.")
            build(update, jobs, is_search_only(update))
    print(f"{len(keys):,} removed.")
    return ANSWERED


def _chosen(snapshot: Snapshot, arguments: argparse.Namespace, filters: str) -> list[int] | None:
    """None if the user does not agree to them."""
    if arguments.ids:
        return keys_by_id(snapshot, arguments.ids)
    keys = keys_by_filter(snapshot, *_read_filters(filters, arguments.matching))
    if arguments.yes or not keys:
        return keys
    say(f"This would remove {counted(len(keys), 'article')} from {snapshot.store.folder}:")
    for article in snapshot.articles(keys[:_PREVIEW]):
        opening = (article.title or article.body)[:30]
        say(f"  {article.date or 'undated':10}  {article.id}  {opening}")
    if len(keys) > _PREVIEW:
        say(f"  and {len(keys) - _PREVIEW:,} more")
    if not sys.stdin.isatty():
        say("Nothing was removed. To go ahead, add --yes.")
        return None
    print("Remove them for good? [y/N] ", end="", file=sys.stderr, flush=True)
    if fold(sys.stdin.readline()).strip() in ("y", "yes"):
        return keys
    say("Nothing was removed.")
    return None


def _read_filters(filters: str, matching: str | None) -> tuple[Options, Pattern | None]:
    if matching is None:
        return read_options("search", tokenize(filters), filters), None
    query = parse(f"search {matching} {filters}")
    if query.options.limit is not None:
        raise QueryError("--matching takes no limit:, as it counts hits and not articles.")
    return query.options, query.pattern
