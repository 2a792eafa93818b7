"""A result printed at one go, as `kazoe query` does."""

import sys
from itertools import chain, islice

from kazoe.render.answer import Answer
from kazoe.render.remarks import remarks
from kazoe.render.screen import Screen
from kazoe.render.views import view
from kazoe_query.lexer import tokenize

TERMINAL_ROWS = 200
"""Of the kinds that can run to millions, unless `limit:` says otherwise. A pipe gets them all."""

_ENDLESS_KINDS = ("hits", "assignments")
_LINES_A_WRITE = 100


def print_whole(answer: Answer) -> None:
    out, errors, rows = Screen(sys.stdout), Screen(sys.stderr), iter(answer.rows)
    has_limit = any(token.text.startswith("limit:") for token in tokenize(answer.query.text))
    is_cut = answer.kind in _ENDLESS_KINDS and sys.stdout.isatty() and not has_limit
    shown = answer._replace(rows=islice(rows, TERMINAL_ROWS if is_cut else None))
    lines, is_empty = chain.from_iterable(view(out, shown)), True
    while batch := list(islice(lines, _LINES_A_WRITE)):
        out.write(batch)
        is_empty = False
    notes = list(answer.notes)
    if is_cut and next(rows, None):
        notes.insert(0, f"These are the first {TERMINAL_ROWS} rows. Add limit:all for the rest.")
    errors.write(remarks(errors, answer._replace(notes=notes), is_empty))
