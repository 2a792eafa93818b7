"""Stop the server of a corpus."""

import argparse

from kazoe.location import corpus_to_read, demo_corpus
from kazoe.server_lock import ServerLock
from kazoe_query.language import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none but the corpus."""


def run(arguments: argparse.Namespace) -> int:
    folder = corpus_to_read(arguments.corpus)
    # The demo's server may still run from before anything was indexed.
    folders = [folder] if arguments.corpus else dict.fromkeys([folder, demo_corpus()])
    stopped = [each for each in folders if ServerLock.of(each).stop()]
    for each in stopped:
        print(_("Stopped the server of {folder}.").format(folder=each))
    if not stopped:
        print(_("No server runs for {folder}.").format(folder=folder))
    return 0
