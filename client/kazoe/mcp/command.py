"""`kazoe mcp`."""

import argparse
from functools import cache
from importlib.util import find_spec

from kazoe import Corpus, KazoeError, connect
from kazoe_query.language import _


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It speaks over stdin and stdout, and has only the options that every client has."""


def run(arguments: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise KazoeError(_("This needs the MCP SDK. Install it with: pip install 'kazoe[mcp]'"))
    from kazoe.mcp.tools import create_server

    @cache
    def corpus() -> Corpus:
        """Reached at the first call, since a server that has to start would stall the greeting."""
        return connect(arguments.connect or arguments.corpus, key=arguments.key)

    create_server(corpus).run("stdio")
    return 0
