"""`kazoe lsp`."""

import argparse
import logging

from kazoe.lsp.corpus_access import CorpusAccess
from kazoe.lsp.features import create_server
from kazoe_query.language import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--stdio", action="store_true", help=_("the only transport; some editors say so anyway")
    )


def run(arguments: argparse.Namespace) -> int:
    # pygls warns whenever a cancellation crosses its reply, which is routine while typing.
    logging.getLogger("pygls").setLevel(logging.ERROR)
    server = create_server(CorpusAccess(arguments.connect or arguments.corpus, arguments.key))
    # pygls closes the stream that it is given, so it gets one of its own.
    with open(1, "wb", closefd=False) as output:
        server.start_io(stdout=output)
    return 0 if server.was_shut_down else 1
