"""Hits lined up on the match."""

from collections.abc import Iterator
from itertools import groupby, islice

from rich.cells import cell_len
from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock, both_ends, cut, line
from kazoe.render.screen import Screen
from kazoe.render.wording import figure, joined
from kazoe_query.language import _

_MEASURED_HITS = 50
_FEW_HITS = 20
_DATE_WIDTH = 11
_WIDEST_CONTEXT = 110
_VALUES_WIDTH = 8


def hits(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    rows = iter(answer.rows)
    batch, id_width = list(islice(rows, _MEASURED_HITS)), 0
    is_narrow = screen.width - len(screen.margin) - _DATE_WIDTH < _WIDEST_CONTEXT
    if screen.is_interactive and is_narrow and len(batch) <= _FEW_HITS:
        yield from _with_headlines(screen, batch)
        return
    while batch:
        # Without numbers, the id is the way to an article.
        if not screen.is_interactive:
            widths = (cell_len(row["article"]) + 1 for row in batch)
            id_width = max([id_width, *(each for each in widths if each <= screen.width // 3)])
        for row in batch:
            yield [_hit(screen, row, id_width)]
        batch = list(islice(rows, _MEASURED_HITS))


def _with_headlines(screen: Screen, rows: list[Row]) -> Iterator[LineBlock]:
    """A few hits are read for what they are about, and many for their wording."""
    for origin, group in groupby(rows, _origin):
        under = [line(screen.margin, " " * _DATE_WIDTH, (f"└ {origin}", styles.FAINT))]
        yield [_hit(screen, row, 0) for row in group] + (under if origin else [])


def _origin(row: Row) -> str:
    return joined(row["title"], row["source"])


def _values(row: Row) -> Text:
    """Under NEAR, the numbers of the hit's sentence: the ages of `[80..]歳 NEAR 死亡`."""
    if "sentence_values" not in row:
        return line()
    first, *others = row["values"] or row["sentence_values"] or [None]
    text = "" if first is None else figure(first) + ("…" if others else "")
    return line((cut(text, max(_VALUES_WIDTH, cell_len(text)), right=True), styles.STRONG), " ")


def _hit(screen: Screen, row: Row, id_width: int) -> Text:
    number, indent = screen.number("hit", row), len(screen.margin)
    lead = f"{cut(row['article'], id_width - 1)} " if id_width else ""
    values = _values(row)
    room = screen.width - indent - id_width - _DATE_WIDTH - values.cell_len
    context = room if room < _WIDEST_CONTEXT else min(room - 32, _WIDEST_CONTEXT)
    left = context * 2 // 5
    # The two sides of a gap are what was asked for.
    match = both_ends(screen.marked(row["match"]), context - left - 1)
    return line(
        number,
        (lead + cut(row["date"] or _("undated"), _DATE_WIDTH), styles.FAINT),
        values,
        # The match stays put when the numbers grow a digit.
        cut(row["left"], left - (len(number) - indent), right=True),
        match,
        cut(row["right"], context - left - match.cell_len),
        (f"  {_origin(row)}" if context < room else "", styles.FAINT),
    )
