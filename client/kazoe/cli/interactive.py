"""`kazoe` alone: the REPL."""

import argparse
import io
import sys
from contextlib import suppress

from kazoe import connect
from kazoe.cli import ANSWERED
from kazoe.render import styles
from kazoe.render.screen import Screen
from kazoe.render.waiting import Waiting
from kazoe.repl.session import Session
from kazoe_query.language import _


def run(arguments: argparse.Namespace) -> int:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    where, waiting = arguments.connect or arguments.corpus, Waiting(sys.stdout)
    with waiting:
        corpus = connect(where, key=arguments.key, on_wait=waiting.tell)
    with corpus, suppress(EOFError):
        session = Session(corpus, Screen(sys.stdout, links=[]), waiting)
        session.greet()
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            for text in sys.stdin:
                session.screen.say(f"kazoe> {text.strip()}")
                session.handle(text)
            return ANSWERED
        # Only now, so that the greeting shows while prompt-toolkit is imported.
        from kazoe.repl.completer import QueryCompleter
        from kazoe.repl.prompt import Prompt

        completer = QueryCompleter(
            lambda: connect(where, key=arguments.key),
            lambda: session.refinable_query,
        )
        prompt = Prompt(session, completer, arguments.vi)
        while True:
            with suppress(KeyboardInterrupt):
                _survive(session, prompt.read())
    return ANSWERED


def _survive(session: Session, typed: str) -> None:
    """Even a bug should not cost the user their session."""
    try:
        session.handle(typed)
    except EOFError:
        raise
    except Exception as error:
        message = _("kazoe failed with {kind}: {reason}")
        session.screen.say(message.format(kind=type(error).__name__, reason=error), styles.ERROR)
