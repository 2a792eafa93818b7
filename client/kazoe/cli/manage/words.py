"""`kazoe words`: list or change the names that are to be kept whole."""

import argparse
from pathlib import Path

from kazoe.cli import ANSWERED
from kazoe.cli.manage.console import progress_bars, readable, say_waiting
from kazoe.location import corpus_to_write, require_corpus
from kazoe.render.text import printable
from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_server.indexing.build import build
from kazoe_server.indexing.contents import contents_of
from kazoe_server.indexing.parts import is_search_only
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.indexing.words import change_words
from kazoe_server.readers.word_lists import read_word_list
from kazoe_server.store.update import updating


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("action", nargs="?", choices=["list", "add", "remove"], default="list")
    option("words", nargs="*", metavar="WORD")
    option("--file", type=Path, help=_("a word a line, or the first column of a table"))


def run(arguments: argparse.Namespace) -> int:
    folder = corpus_to_write(arguments.corpus)
    words = arguments.words + (read_word_list(arguments.file) if arguments.file else [])
    if (arguments.action == "list") == bool(words):
        raise QueryError(
            _("Write: kazoe words, kazoe words add WORD..., or kazoe words remove WORD...")
        )
    if arguments.action == "list":
        with readable(folder) as store, contents_of(store) as contents:
            for word in contents.manifest.words:
                print(printable(word))
        return ANSWERED
    if arguments.action == "remove":
        require_corpus(folder)
    add, remove = (words, ()) if arguments.action == "add" else ((), words)
    with (
        progress_bars() as progress,
        jobs_for(progress) as jobs,
        updating(folder, say_waiting) as update,
    ):
        only_search = is_search_only(update.db)
        if changed := change_words(update, add, remove):
            build(update, jobs, only_search)
    print((_("{count:,} added.") if add else _("{count:,} removed.")).format(count=changed))
    return ANSWERED
