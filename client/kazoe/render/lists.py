"""Results that are plain lists: phrases, terms, watches, the status, and anything else."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, groupby, permutations

from rich.cells import cell_len

from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.headings import heading
from kazoe.render.lines import LineBlock, hanging, line, padded
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import described, listing
from kazoe_query.fold import fold
from kazoe_query.language import _


def usage(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    example = Column(
        "", lambda row: (_unless_equal(row["example"], row["text"]), styles.FAINT), shrinks=True
    )
    columns = [text_column("text", styles.STRONG, shrinks=True), example, number_column("count")]
    return table(screen, answer.rows, columns, link="phrase", bars="count")


def _unless_equal(example: str, pattern: str) -> str:
    return "" if fold(example) == fold(pattern) else example


def synonyms(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    columns = [
        text_column("term", styles.STRONG),
        number_column("score", ".2f"),
        text_column("contexts", styles.FAINT, shrinks=True),
    ]
    for is_opposite, rows in groupby(answer.rows, lambda row: row.get("opposite")):
        term = columns[0]._replace(heading=_("opposites")) if is_opposite else columns[0]
        yield from table(screen, rows, [term, *columns[1:]], link="term")


def keywords(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    return table(screen, answer.rows, _ranked_terms(answer), link="query", bars="score")


def related(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    """With each term, its neighbours in the network that a picture draws."""
    neighbours = defaultdict(list)
    for link in sorted(answer.meta.get("links", []), key=lambda link: -link["jaccard"]):
        for one, other in permutations(link["terms"]):
            neighbours[one].append(other)
    linked = Column(
        _("often with"), lambda row: (listing(neighbours[row["term"]]), styles.FAINT), shrinks=True
    )
    return table(screen, answer.rows, [*_ranked_terms(answer), linked], link="query")


def _ranked_terms(answer: Answer) -> list[Column]:
    return [
        text_column("term", styles.STRONG)._replace(wraps=True),
        number_column("articles"),
        number_column("score", ",.1f")._replace(heading=score_name(answer)),
    ]


def score_name(answer: Answer) -> str:
    return _("log-likelihood") if answer.kind == "keywords" else "logDice"


def watches(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    pattern = text_column("pattern", styles.STRONG)._replace(wraps=True)
    rows = (row | {"query": f"articles {row['pattern']}"} for row in answer.rows)
    return table(screen, rows, [pattern], link="query")


def fields(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    """A row as a line a field."""
    for row in answer.rows:
        width = max(cell_len(heading(name)) for name in row) + 2
        for name, value in row.items():
            if text := described(value):
                lead = padded(line((heading(name), styles.FAINT)), width)
                yield hanging(lead, line(text), screen.width)


def any_rows(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    rows = iter(answer.rows)
    if first := next(rows, None):
        prose = ("sentence", "title")
        columns = [text_column(field, shrinks=field in prose) for field in first]
        yield from table(screen, chain([first], rows), columns)
