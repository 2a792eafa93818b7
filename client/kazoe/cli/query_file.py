"""A file of queries: one a line, with comments that head them in a report."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kazoe.export import Heading
from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.lexer import COMMENT_MARKS

_MARKS = "".join(COMMENT_MARKS)


class QueryLine(NamedTuple):
    number: int
    """0 for a query that is in no file."""
    text: str


def read_query_file(path: Path | None) -> Iterator[QueryLine | Heading]:
    """Standard input if there is no path. No line is read before the last query is answered.

    Of comment lines that follow each other, the first is a heading and the others are its text.
    """
    comments: list[str] = []
    is_at_the_top = True
    for number, text in _lines(path):
        if text.startswith(COMMENT_MARKS):
            comments += filter(None, [text.lstrip(_MARKS).strip()])
            continue
        if comments:
            yield Heading(comments[0], comments[1:], is_title=is_at_the_top and not text)
        is_at_the_top = is_at_the_top and not comments and not text
        comments = []
        if text:
            yield QueryLine(number, text)
    if comments:
        yield Heading(comments[0], comments[1:])


def _lines(path: Path | None) -> Iterator[tuple[int, str]]:
    with path.open("rb") if path and str(path) != "-" else sys.stdin.buffer as file:
        for number, line in enumerate(file, start=1):
            try:
                yield number, line.decode("utf-8-sig").strip()
            except UnicodeDecodeError:
                message = _("Line {number} is not UTF-8. Save the queries as UTF-8.")
                raise KazoeError(message.format(number=number)) from None
