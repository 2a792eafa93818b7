"""Styled lines, measured in terminal cells.

Every line is made by `line`, so no text reaches the terminal as markup or with a control in it.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate

from rich.cells import cell_len, chop_cells, get_character_cell_size
from rich.text import Text

from kazoe.render.text import printable

Styled = str | tuple[str, str] | Text
LineBlock = list[Text]
"""Lines that stay together on a screen."""

# What a line is not broken inside: a Latin or katakana word, a figure or one character, with the
# brackets before it and the punctuation and combining marks after it.
_UNBREAKABLE = re.compile(
    r"[「『（【［]{0,3}(?:(?:[!-~０-９]|(?<=\d)[，．万億兆])+|[ァ-ヺ][ァ-ヺー]*|.)"
    r"[、。，．」』）】］％ー\u0300-\u036f\u3099\u309aﾞﾟ\ufe0f]{0,4} *"
)


def line(*parts: Styled) -> Text:
    """Of plain strings, (string, style) pairs and other lines."""
    text = Text()
    for part in parts:
        if isinstance(part, Text):
            text.append_text(part)
        elif isinstance(part, str):
            text.append(printable(part))
        else:
            text.append(printable(part[0]), part[1])
    return text


def head(text: Text, width: int) -> Text:
    """As much of the beginning as fits."""
    if text.cell_len <= width:
        return text
    return line(text[: _fitting(text.plain, width - 1)], "…" if width > 0 else "")


def tail(text: Text, width: int) -> Text:
    """As much of the end as fits."""
    if text.cell_len <= width:
        return text
    kept = _fitting(text.plain[::-1], width - 1)
    start = len(text) - kept
    # The end of 10日 would read as 0日.
    while start < len(text) and text.plain[start - 1 : start + 1].isdecimal():
        start += 1
    return line("…" if width > 0 else "", text[start:] if start < len(text) else "")


def both_ends(text: Text, width: int) -> Text:
    """As much as fits, without the middle."""
    if text.cell_len <= width:
        return text
    start = text[: _fitting(text.plain, width // 3)]
    return line(start, tail(text, width - start.cell_len))


def around(before: Text, middle: Text, after: Text, width: int) -> Text:
    """The middle, with as much on either side as fits."""
    room = width - middle.cell_len
    before = tail(before, max(room - after.cell_len, room // 2))
    return line(before, middle, head(after, room - before.cell_len))


def cut(text: str, width: int, right: bool = False) -> str:
    """Plain text in exactly `width` cells. If it is set to the right, its beginning gives way."""
    step = -1 if right else 1
    text = printable(text)[::step]
    if _fitting(text, width) < len(text):
        text = text[: _fitting(text, width - 1)] + "…" * (width > 0)
    return (text + " " * (width - cell_len(text[::step])))[::step]


def padded(text: Text, width: int, right: bool = False) -> Text:
    blanks = " " * (width - text.cell_len)
    return line(blanks, text) if right else line(text, blanks)


def hanging(lead: Text, text: Text, width: int) -> LineBlock:
    """`text` wrapped beside `lead`. Japanese breaks anywhere but before its punctuation."""
    indent = lead.cell_len
    first, *rest = text.divide(_breaks(text.plain, max(width - indent, 4)))
    return [line(lead, first), *(line(" " * indent, each) for each in rest)]


def wrapped(text: Text, width: int, indent: int = 0) -> LineBlock:
    return hanging(line(" " * indent), text, width)


def flowed(entries: Iterable[Text], width: int) -> LineBlock:
    """The entries of a legend, as many to a line as fit. None is cut."""
    lines: LineBlock = []
    for entry in entries:
        if lines and lines[-1].cell_len + 3 + entry.cell_len <= width:
            lines[-1] = line(lines[-1], "   ", entry)
        else:
            lines += wrapped(entry, width)
    return lines


def _fitting(text: str, width: int) -> int:
    """How many characters fit."""
    ends = accumulate(map(get_character_cell_size, text[: 4 * max(width, 0)]))
    return bisect_right(list(ends), width)


def _breaks(text: str, width: int) -> Iterator[int]:
    at = used = 0
    for unit in _UNBREAKABLE.findall(text):
        for piece in chop_cells(unit, width) if cell_len(unit.rstrip()) > width else [unit]:
            if used and used + cell_len(piece.rstrip()) > width:
                yield at
                used = 0
            at, used = at + len(piece), used + cell_len(piece)
