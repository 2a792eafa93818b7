"""`kazoe remove`: take articles out of the corpus, by id or by filter, or take that back."""

import argparse
import sys
from contextlib import closing
from pathlib import Path

from kazoe.cli import ANSWERED, FAILED
from kazoe.cli.manage.console import (
    delete_removed_text,
    progress_bars,
    readable,
    say,
    say_waiting,
    unicode_text,
)
from kazoe.location import corpus_to_write, require_corpus
from kazoe.render.text import printable
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _, ngettext
from kazoe_query.lexer import quote, tokenize
from kazoe_query.options import read_options
from kazoe_query.parser import parse
from kazoe_query.syntax import Options, Pattern
from kazoe_server.indexing.build import build, upgrade
from kazoe_server.indexing.history import removals
from kazoe_server.indexing.parts import is_search_only
from kazoe_server.indexing.remove import keys_by_filter, keys_by_id, remove, undo_removals
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.database import Store
from kazoe_server.store.seal import require_sound_database
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import updating

_PREVIEW = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("ids", nargs="*", type=unicode_text, metavar="ID", help=_("an article's id"))
    option("--since", metavar="DATE", help=_("from this year, month or day on"))
    option("--until", metavar="DATE", help=_("up to and including this year, month or day"))
    option("--source", action="append", default=[], metavar="NAME", help=_("of this outlet"))
    option("--matching", metavar="PATTERN", help=_("in which `search PATTERN` has a hit"))
    option("--yes", action="store_true", help=_("do not ask before removing by filter"))
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--list", action="store_true", help=_("print the ids that have been removed"))
    instead("--undo", action="store_true", help=_("let these ids be indexed again"))


def run(arguments: argparse.Namespace) -> int:
    given = [("since", arguments.since), ("until", arguments.until)]
    given += [("source", source) for source in arguments.source]
    filters = " ".join(f"{name}:{quote(value)}" for name, value in given if value is not None)
    has_filters = bool(filters) or arguments.matching is not None
    folder = corpus_to_write(arguments.corpus)
    if arguments.list or arguments.undo:
        if has_filters or bool(arguments.ids) != arguments.undo:
            raise QueryError(_("Write: kazoe remove --list, or kazoe remove --undo ID..."))
        return _undo(folder, arguments.ids) if arguments.undo else _list(folder)
    if bool(arguments.ids) == has_filters:
        raise QueryError(_("Give either ids, or filters: --since, --until, --source, --matching."))
    with progress_bars() as progress:
        upgrade(folder, progress, say_waiting)
    store = Store(folder)
    require_sound_database(store)
    with closing(Snapshot.open(store)) as snapshot:
        snapshot.verifies_arrays = True
        keys = _chosen(snapshot, arguments, filters)
        if keys is None:
            return FAILED
        if keys:
            _remove(snapshot, keys)
            delete_removed_text(folder)
    print(_("{count:,} removed.").format(count=len(keys)))
    return ANSWERED


def _remove(snapshot: Snapshot, keys: list[int]) -> None:
    with (
        progress_bars() as progress,
        jobs_for(progress) as jobs,
        updating(snapshot.store.folder, say_waiting) as update,
    ):
        # In a corpus that was restored meanwhile, the keys would be other articles'.
        if not update.has_stamp(snapshot.stamp):
            raise KazoeError(_("The articles have changed meanwhile. Nothing was removed."))
        snapshot.close()  # or it would keep their text on the disk
        remove(update, keys)
        build(update, jobs, is_search_only(update.db))


def _list(folder: Path) -> int:
    with readable(folder) as store, closing(Snapshot.open(store)) as snapshot:
        for article_id, _marks in removals(snapshot):
            print(printable(article_id))
    return ANSWERED


def _undo(folder: Path, ids: list[str]) -> int:
    require_corpus(folder)
    with updating(folder, say_waiting) as update:
        undo_removals(update, ids)
    print(_("Undone. The text was not kept: index the articles' files again to bring them back."))
    return ANSWERED


def _chosen(snapshot: Snapshot, arguments: argparse.Namespace, filters: str) -> list[int] | None:
    """None if the user does not agree to them."""
    if arguments.ids:
        return keys_by_id(snapshot, arguments.ids)
    keys = keys_by_filter(snapshot, *_read_filters(filters, arguments.matching))
    if arguments.yes or not keys:
        return keys
    _preview(snapshot, keys)
    if not sys.stdin.isatty():
        say(_("Nothing was removed. To go ahead, add --yes."))
        return None
    print(_("Remove them for good? [y/N]"), end=" ", file=sys.stderr, flush=True)
    if fold(sys.stdin.readline()).strip() in ("y", "yes", "はい"):
        return keys
    say(_("Nothing was removed."))
    return None


def _preview(snapshot: Snapshot, keys: list[int]) -> None:
    message = ngettext(
        "This would remove {count:,} article from {folder}:",
        "This would remove {count:,} articles from {folder}:",
        len(keys),
    )
    say(message.format(count=len(keys), folder=snapshot.store.folder))
    for article in snapshot.articles(keys[:_PREVIEW]):
        opening = (article.title or article.body)[:30]
        say(f"  {article.date or _('undated'):10}  {article.id}  {opening}")
    if len(keys) > _PREVIEW:
        say("  " + _("and {count:,} more").format(count=len(keys) - _PREVIEW))


def _read_filters(filters: str, matching: str | None) -> tuple[Options, Pattern | None]:
    if matching is None:
        return read_options("search", tokenize(filters), filters), None
    query = parse(f"search {matching} {filters}")
    if query.options.limit is not None:
        raise QueryError(_("--matching takes no limit:, as it counts hits and not articles."))
    return query.options, query.pattern
