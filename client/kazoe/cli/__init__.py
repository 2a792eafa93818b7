"""The `kazoe` command.

A subcommand is a module with `add_arguments(parser)` and `run(arguments) -> int`. Only the chosen
one is imported, so that `kazoe query` starts without the server's libraries or the REPL's.
"""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from kazoe.cli.arguments import translate_argparse
from kazoe.render.text import printable
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.language import _, translatable
from kazoe_query.version import __version__

ANSWERED, FAILED, BAD_USAGE, INTERRUPTED = 0, 1, 2, 130


class Subcommand(NamedTuple):
    module: str
    summary: str
    is_client: bool = False


SUBCOMMANDS = {
    "query": Subcommand(
        "kazoe.cli.query",
        translatable("Answer a question or query and exit. So does: kazoe QUESTION"),
        is_client=True,
    ),
    "index": Subcommand(
        "kazoe.cli.manage.index", translatable("Add files and folders to the corpus.")
    ),
    "remove": Subcommand(
        "kazoe.cli.manage.remove", translatable("Take articles out of the corpus.")
    ),
    "dump": Subcommand(
        "kazoe.cli.manage.dump", translatable("Write the articles out as JSON Lines.")
    ),
    "check": Subcommand("kazoe.cli.manage.check", translatable("Check the corpus for damage.")),
    "words": Subcommand(
        "kazoe.cli.manage.words", translatable("Manage the corpus's own dictionary words.")
    ),
    "serve": Subcommand(
        "kazoe.cli.manage.serve", translatable("Run the server in the foreground.")
    ),
    "stop": Subcommand("kazoe.cli.manage.stop", translatable("Stop the corpus's server.")),
    "keys": Subcommand(
        "kazoe.cli.manage.keys", translatable("Make keys for serving over a network.")
    ),
    "lsp": Subcommand(
        "kazoe.lsp.command", translatable("Run the language server."), is_client=True
    ),
    "mcp": Subcommand(
        "kazoe.mcp.command",
        translatable("Serve read-only tools to an assistant, over MCP."),
        is_client=True,
    ),
}


def main(argv: Sequence[str] | None = None) -> int:
    translate_argparse()
    load = _import_for_good if argv is None else import_module  # a caller's process is not ours
    words = list(sys.argv[1:] if argv is None else argv)
    chosen = SUBCOMMANDS.get(words[0]) if words else None
    parser = _subcommand_parser(words.pop(0), chosen) if chosen else _repl_parser()
    try:
        if chosen:
            module = load(chosen.module)
            module.add_arguments(parser)
            arguments = parser.parse_args(words)
        else:
            arguments, unknown = parser.parse_known_args(words)
            if unknown and _is_query(unknown[0]):
                return main(["query", *words])
            if unknown:
                parser.error(_advice(unknown[0]))
            module = load("kazoe.cli.interactive")
        status: int = module.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has all it wants. Python flushes once more at exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ANSWERED
    except (KazoeError, OSError) as error:
        print(f"kazoe: {printable(str(error), keep_lines=True)}", file=sys.stderr)
        return exit_status(error)
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _import_for_good(module: str) -> ModuleType:
    """Modules are never garbage, so the collector is kept from searching them, also at the exit."""
    atexit.register(gc.freeze)
    gc.disable()
    try:
        return import_module(module)
    finally:
        gc.freeze()
        gc.enable()


def exit_status(error: Exception) -> int:
    return BAD_USAGE if isinstance(error, QueryError) else FAILED


def _subcommand_parser(name: str, subcommand: Subcommand) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"kazoe {name}", description=_(subcommand.summary))
    _add_location(parser, subcommand.is_client)
    return parser


def _repl_parser() -> argparse.ArgumentParser:
    listing = "".join(f"  {name:<8}{_(each.summary)}\n" for name, each in SUBCOMMANDS.items())
    about = _(
        "Search Japanese news by text and by number, track its stories and graph its\n"
        "statistics. Without a command, opens the REPL."
    )
    parser = argparse.ArgumentParser(
        prog="kazoe",
        usage="kazoe [COMMAND] [OPTIONS]",
        description=f"{about}\n\n{_('commands:')}\n{listing}",
        epilog=_("`kazoe COMMAND --help` describes a command."),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "--version",
        action="version",
        version=f"kazoe {__version__}",
        help=_("show the version and exit"),
    )
    parser.add_argument("--vi", action="store_true", help=_("edit the line with vi's keys"))
    _add_location(parser, is_client=True)
    return parser


def _is_query(word: str) -> bool:
    """Any other English word is likelier a mistyped subcommand."""
    from kazoe_query.commands import VERBS

    return word.partition(" ")[0] in VERBS or not word.isascii()


def _advice(word: str) -> str:
    from difflib import get_close_matches

    if word.startswith("-"):
        return _("unrecognized option {option}").format(option=word)
    if word in SUBCOMMANDS:
        return _("the command comes first: kazoe {command} --corpus DIR ...").format(command=word)
    closest = get_close_matches(word, SUBCOMMANDS, n=1) or SUBCOMMANDS
    return _("{word} is no command. Try: {commands}").format(word=word, commands=", ".join(closest))


def _add_location(parser: argparse.ArgumentParser, is_client: bool) -> None:
    place = parser.add_mutually_exclusive_group()
    place.add_argument(
        "--corpus",
        metavar="DIR",
        type=Path,
        help=_("the corpus folder (default: KAZOE_CORPUS, else your default corpus)"),
    )
    if is_client:
        place.add_argument(
            "--connect", metavar="ENDPOINT", type=_endpoint, help=_("a running server instead")
        )
        parser.add_argument(
            "--key", metavar="FILE", type=Path, help=_("your secret key, if not the usual one")
        )


def _endpoint(text: str) -> str:
    if "://" not in text:
        raise argparse.ArgumentTypeError(_("an endpoint is tcp://HOST:PORT or ipc://PATH"))
    return text
