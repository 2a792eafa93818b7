"""Results that are plain lists: phrases, similar terms, the status, and anything else."""

from collections.abc import Iterator
from itertools import chain

from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import Block, hanging, line
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import described, spaced
from kazoe_query.fold import fold


def usage(screen: Screen, answer: Answer) -> Iterator[Block]:
    phrase = text_column("text", styles.STRONG, shrinks=True)._replace(heading="phrase")
    example = Column(
        "", lambda row: (_unless_equal(row["example"], row["text"]), styles.FAINT), shrinks=True
    )
    columns = [phrase, example, number_column("count")]
    return table(screen, answer.rows, columns, link="phrase", bars="count")


def _unless_equal(example: str, pattern: str) -> str:
    return "" if fold(example) == fold(pattern) else example


def synonyms(screen: Screen, answer: Answer) -> Iterator[Block]:
    columns = [
        text_column("term", styles.STRONG),
        number_column("score", ".2f"),
        text_column("contexts", styles.FAINT, shrinks=True),
    ]
    return table(screen, answer.rows, columns, link="term")


def fields(screen: Screen, answer: Answer) -> Iterator[Block]:
    """A row as a line a field."""
    for row in answer.rows:
        width = max(map(len, row)) + 2
        for name, value in row.items():
            lead = line((spaced(name).ljust(width), styles.FAINT))
            yield hanging(lead, line(described(value)), screen.width)


def any_rows(screen: Screen, answer: Answer) -> Iterator[Block]:
    rows = iter(answer.rows)
    if first := next(rows, None):
        prose = ("sentence", "title")
        columns = [text_column(field, shrinks=field in prose) for field in first]
        yield from table(screen, chain([first], rows), columns)
