"""What a hover says, as Markdown or as plain text.

Text from articles and from the user stands only inside code, where no editor acts on it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from kazoe.render.text import printable


class CardPart(NamedTuple):
    heading: str
    """In kazoe's own words."""
    lines: Sequence[str]


class Card(NamedTuple):
    start: int
    end: int
    subject: str
    summary: str
    """In kazoe's own words."""
    sections: Sequence[CardPart] = ()


def as_markdown(card: Card) -> str:
    subject = printable(card.subject)
    marks = _fence(subject, 1)
    padded = f" {subject} " if "`" in subject else subject
    blocks = [f"{marks}{padded}{marks} {card.summary}"]
    blocks += [f"**{each.heading}**\n{code_block(each.lines)}" for each in _filled(card)]
    return "\n\n".join(blocks)


def as_plain_text(card: Card) -> str:
    blocks = [f"{printable(card.subject)}  {card.summary}"]
    for heading, lines in _filled(card):
        blocks.append("\n  ".join([heading, *map(printable, lines)]))
    return "\n\n".join(blocks)


def code_block(lines: Sequence[str]) -> str:
    text = "\n".join(map(printable, lines))
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def columns(rows: Sequence[Sequence[str]], right: Sequence[int] = ()) -> list[str]:
    """Rows lined up by cells; the columns numbered in `right` keep to the right."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        blanks = " " * (widths[index] - cell_len(cell))
        return blanks + cell if index in right else cell + blanks

    return ["  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows]


def _filled(card: Card) -> list[CardPart]:
    return [section for section in card.sections if section.lines]


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
