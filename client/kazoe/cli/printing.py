"""An answer printed at one go. Its rows go to standard output, and all else to standard error."""

import sys
from collections.abc import Mapping
from itertools import chain, islice
from pathlib import Path
from typing import Any

from kazoe.conversation.openings import opened
from kazoe.conversation.steps import next_steps, other_readings
from kazoe.export import Written
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.remarks import echo, note_lines, remarks, step_lines
from kazoe.render.screen import Screen
from kazoe.render.views import view
from kazoe.render.wording import counted
from kazoe_query.language import _

TERMINAL_ROWS = 200
"""Of the kinds that can run to millions, unless `limit:` says otherwise. A pipe gets them all."""

_LINES_A_WRITE = 100


def print_whole(answer: Answer, typed: str, status: Mapping[str, Any]) -> None:
    out, errors = Screen(sys.stdout), Screen(sys.stderr)
    if answer.query.text != typed:
        errors.write(echo(errors, answer.query.text))
    sentence, answer = opened(answer)
    if sentence:
        errors.say(sentence, styles.STRONG)
    first_row, answer = answer.peeked()
    rows, is_cut = iter(answer.rows), answer.is_endless and sys.stdout.isatty()
    shown = answer._replace(rows=islice(rows, TERMINAL_ROWS if is_cut else None))
    lines = chain.from_iterable(view(out, shown))
    while batch := list(islice(lines, _LINES_A_WRITE)):
        out.write(batch)
    notes = list(answer.notes)
    if is_cut and next(rows, None):
        note = _("These are the first {rows} rows. Add limit:all for the rest.")
        notes.insert(0, note.format(rows=TERMINAL_ROWS))
    errors.write(remarks(errors, answer._replace(notes=notes), first_row is None))
    # A script needs no advice, but it is told if its question has another reading.
    steps = next_steps(answer, first_row, status) if sys.stdout.isatty() else other_readings(answer)
    errors.write(step_lines(errors, steps))


def print_reading(answer: Answer, typed: str) -> None:
    """For an answer that goes into a file: how its line was read, and its notes."""
    screen = Screen(sys.stderr)
    screen.write(echo(screen, answer.query.text) if answer.query.text != typed else [])
    screen.write(note_lines(screen, answer.notes))


def print_written(path: Path, written: Written) -> None:
    screen = Screen(sys.stderr)
    screen.say(_("Wrote {path}: {rows}.").format(path=path, rows=counted(written.rows, "row")))
    screen.write(note_lines(screen, written.notes))
