"""Tables that are drawn while their rows are still arriving."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.headings import heading
from kazoe.render.lines import LineBlock, Styled, head, line, padded, wrapped
from kazoe.render.plot import bar
from kazoe.render.screen import Screen
from kazoe.render.wording import described

_MEASURED_ROWS = 500
_GAP = "  "
_NARROWEST_COLUMN = 8
_SHORTEST_BAR, _LONGEST_BAR = 10, 80


class Column(NamedTuple):
    heading: str
    cell: Callable[[Row], str | tuple[str, str]]
    right: bool = False
    shrinks: bool = False
    """Prose may be cut to fit the screen. Ids and figures never are."""
    wraps: bool = False
    """A name goes on in the next line instead: its end may be all that tells it from another."""


def text_column(field: str, style: str = styles.PLAIN, shrinks: bool = False) -> Column:
    return Column(heading(field), lambda row: (described(row.get(field)), style), shrinks=shrinks)


def number_column(field: str, form: str = ",") -> Column:
    def cell(row: Row) -> str:
        return "" if row.get(field) is None else format(row[field], form)

    return Column(heading(field), cell, right=True)


def table(
    screen: Screen,
    rows: Iterable[Row],
    columns: Sequence[Column],
    link: str | None = None,
    bars: str | None = None,
) -> Iterator[LineBlock]:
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

    def laid_out(cells: Iterable[Styled]) -> LineBlock:
        parts = map(_fitted, map(line, cells), columns, widths)
        levels = zip_longest(*parts, fillvalue=line())
        to_the_right = [column.right for column in columns]
        return [line(_GAP).join(map(padded, level, widths, to_the_right)) for level in levels]

    headings = laid_out((column.heading, styles.FAINT) for column in columns)
    block = [line(margin, each) for each in headings]
    for row in chain(measured, rows):
        number = screen.number(link, row) if link else ""
        drawn = bar(row[bars] / largest, bar_width) if bars and largest else ""
        first, *rest = laid_out(column.cell(row) for column in columns)
        block.append(line(number, first, _GAP, (drawn, styles.BAR)))
        yield block + [line(margin, each) for each in rest]
        block = []


def _fitted(cell: Text, column: Column, width: int) -> LineBlock:
    if column.wraps and cell.cell_len > width:
        return wrapped(cell, width)
    return [head(cell, width) if column.shrinks else cell]


def _widths(rows: list[Row], columns: Sequence[Column], room: int) -> list[int]:
    widths = []
    for column in columns:
        cells = {column.heading, *map(column.cell, rows)}
        widths.append(max(line(cell).cell_len for cell in cells))
    shrinking = [index for index, column in enumerate(columns) if column.shrinks or column.wraps]
    excess = sum(widths) + len(_GAP) * (len(widths) - 1) - room
    for _ in range(excess if shrinking else 0):
        widest = max(shrinking, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST_COLUMN:
            break
        widths[widest] -= 1
    return widths
