"""`kazoe check`: verify the corpus, and rebuild damaged indexes from the articles."""

import argparse

from kazoe.cli import ANSWERED
from kazoe.cli.manage.console import progress_bars, say_waiting
from kazoe.location import corpus_to_write
from kazoe.render.text import printable
from kazoe_query.language import _
from kazoe_server.indexing.check import check


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help=_("rebuild sound indexes as well"))


def run(arguments: argparse.Namespace) -> int:
    with progress_bars() as progress:
        mended = check(corpus_to_write(arguments.corpus), progress, say_waiting, arguments.rebuild)
    for finding in mended:
        print(printable(finding))
    print(_("Repaired, with no article lost.") if mended else _("The corpus is sound."))
    return ANSWERED
