"""An answer printed at one go. Its rows go to standard output, and all else to standard error."""

import sys
from pathlib import Path

from kazoe.conversation.transcript import write_answer
from kazoe.export import Exported
from kazoe.render.answer import Answer
from kazoe.render.remarks import echo, note_lines
from kazoe.render.screen import Screen
from kazoe.render.wording import counted
from kazoe_query.language import _

TERMINAL_ROWS = 200
"""Of the kinds that can run to millions, unless `limit:` says otherwise. A pipe gets them all."""


def print_whole(answer: Answer, typed: str) -> None:
    """A script gets every row and no advice."""
    assert answer.corpus is not None
    status = None
    if sys.stdout.isatty():
        status = answer.corpus.info["corpus"]
        answer = answer.shortened(TERMINAL_ROWS)
    write_answer(answer, typed, Screen(sys.stdout), Screen(sys.stderr), status)


def print_reading(answer: Answer, typed: str) -> None:
    """For an answer that goes into a file: how its line was read, and its notes."""
    screen = Screen(sys.stderr)
    screen.write(echo(screen, answer, typed))
    screen.write(note_lines(screen, answer.notes))


def print_written(path: Path, written: Exported) -> None:
    screen = Screen(sys.stderr)
    screen.say(_("Wrote {path}: {rows}.").format(path=path, rows=counted(written.rows, "row")))
    screen.write(note_lines(screen, written.notes))
