"""Hits lined up on the match, and an article with its hits marked."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice

from rich.cells import cell_len
from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import Block, both_ends, cut, line, wrapped
from kazoe.render.screen import Screen
from kazoe.render.wording import joined

_MEASURED_HITS = 50
_FEW_HITS = 20
_DATE_WIDTH = 11
_WIDEST_CONTEXT = 110
_WIDEST_PROSE = 100
_PIECE = 20_000


def hits(screen: Screen, answer: Answer) -> Iterator[Block]:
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


def _with_headlines(screen: Screen, rows: list[Row]) -> Iterator[Block]:
    """A few hits are read for what they are about, and many for their wording."""
    for origin, group in groupby(rows, _origin):
        under = [line(screen.margin, " " * _DATE_WIDTH, (f"└ {origin}", styles.FAINT))]
        yield [_hit(screen, row, 0) for row in group] + (under if origin else [])


def _origin(row: Row) -> str:
    return joined(row["title"], row["source"])


def _hit(screen: Screen, row: Row, id_width: int) -> Text:
    number, indent = screen.number("hit", row), len(screen.margin)
    lead = f"{cut(row['article'], id_width - 1)} " if id_width else ""
    room = screen.width - indent - id_width - _DATE_WIDTH
    context = room if room < _WIDEST_CONTEXT else min(room - 32, _WIDEST_CONTEXT)
    left = context * 2 // 5
    # The two sides of a gap are what was asked for.
    match = both_ends(screen.marked(row["match"]), context - left - 1)
    return line(
        number,
        (lead + (row["date"] or "undated").ljust(_DATE_WIDTH), styles.FAINT),
        # The match stays put when the numbers grow a digit.
        cut(row["left"], left - (len(number) - indent), right=True),
        match,
        cut(row["right"], context - left - match.cell_len),
        (f"  {_origin(row)}" if context < room else "", styles.FAINT),
    )


def article(screen: Screen, answer: Answer) -> Iterator[Block]:
    for row in answer.rows:
        width = min(screen.width, _WIDEST_PROSE)
        title = _with_marks(screen, row, "title")
        for each in title:
            each.stylize_before(styles.STRONG)
        about = joined(row["date"] or "undated", row["source"], row["id"])
        yield [
            *(part for each in title if each for part in wrapped(each, width)),
            *wrapped(line((about, styles.FAINT)), width),
            *(screen.paragraph(row["url"], styles.FAINT) if row["url"] else []),
            line(),
        ]
        for paragraph in _with_marks(screen, row, "body"):
            # In pieces, so that the first screen of an endless paragraph comes at once.
            for piece in paragraph.divide(range(_PIECE, len(paragraph), _PIECE)):
                yield from ([each] for each in wrapped(piece, width))


def _with_marks(screen: Screen, row: Row, field: str) -> list[Text]:
    """The paragraphs of a field."""
    text, paragraphs, at = row[field], [line()], 0
    spans = [
        (mark["offset"], mark["offset"] + mark["length"])
        for mark in row.get("marks", ())
        if mark["field"] == field
    ]
    for start, end in [*_merged(spans), (len(text), len(text))]:
        for piece, is_mark in ((text[at:start], False), (text[start:end], True)):
            for index, part in enumerate(piece.split("\n")):
                if index:
                    paragraphs.append(line())
                paragraphs[-1].append_text(screen.marked(part) if is_mark and part else line(part))
        at = end
    return paragraphs


def _merged(spans: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
