"""Tables that are drawn while their rows are still arriving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.lines import Block, Part, head, line, padded
from kazoe.render.plot import bar
from kazoe.render.screen import Screen
from kazoe.render.wording import described, spaced

_MEASURED_ROWS = 500
_GAP = "  "
_SHORTEST_BAR, _LONGEST_BAR = 10, 80


class Column(NamedTuple):
    heading: str
    cell: Callable[[Row], str | tuple[str, str]]
    right: bool = False
    shrinks: bool = False
    """Prose may be cut to fit the screen. Ids and figures never are."""


def text_column(field: str, style: str = styles.PLAIN, shrinks: bool = False) -> Column:
    return Column(spaced(field), lambda row: (described(row.get(field)), style), shrinks=shrinks)


def number_column(field: str, form: str = ",") -> Column:
    def cell(row: Row) -> str:
        return "" if row.get(field) is None else format(row[field], form)

    return Column(spaced(field), cell, right=True)


def table(
    screen: Screen,
    rows: Iterable[Row],
    columns: Sequence[Column],
    link: str | None = None,
    bars: str | None = None,
) -> Iterator[Block]:
    """`link` is what a row's number opens, and `bars` the field to draw after each row."""
    rows = iter(rows)
    measured = list(rows if bars else islice(rows, _MEASURED_ROWS))
    if not measured:
        return
    margin = screen.margin if link else line()
    room = screen.width - margin.cell_len
    widths = _widths(measured, columns, room - (_SHORTEST_BAR + len(_GAP) if bars else 0))
    bar_width = min(room - sum(widths) - len(_GAP) * len(widths), _LONGEST_BAR)
    largest = max(row[bars] for row in measured) if bars else 0

    def laid_out(cells: Iterable[Part]) -> Text:
        return line(_GAP).join(
            padded(head(line(cell), width) if column.shrinks else line(cell), width, column.right)
            for cell, column, width in zip(cells, columns, widths, strict=True)
        )

    block = [line(margin, laid_out((column.heading, styles.FAINT) for column in columns))]
    for row in chain(measured, rows):
        number = screen.number(link, row) if link else ""
        drawn = bar(row[bars] / largest, bar_width) if bars and largest else ""
        cells = laid_out(column.cell(row) for column in columns)
        yield [*block, line(number, cells, _GAP, (drawn, styles.BAR))]
        block = []


def _widths(rows: list[Row], columns: Sequence[Column], room: int) -> list[int]:
    widths = [
        max(len(column.heading), *(line(cell).cell_len for cell in set(map(column.cell, rows))))
        for column in columns
    ]
    shrinking = [index for index, column in enumerate(columns) if column.shrinks]
    for _ in range(sum(widths) + len(_GAP) * (len(widths) - 1) - room if shrinking else 0):
        widest = max(shrinking, key=widths.__getitem__)
        if widths[widest] <= 8:
            break
        widths[widest] -= 1
    return widths
