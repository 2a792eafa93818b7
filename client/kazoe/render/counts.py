"""Totals, counts by period or outlet, and the histogram of `numbers`."""

from collections.abc import Iterator

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import Block, line
from kazoe.render.plot import column_chart
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import counted, figure, last_ordinal, ordinal

_FEW_PERIODS = 12


def total(screen: Screen, answer: Answer) -> Iterator[Block]:
    for row in answer.rows:
        articles = row.get("articles")
        # The number goes last, where it cannot be read as a part of the total.
        number = screen.number("count", row).plain.strip() if row["hits"] else ""
        yield [
            line(
                (counted(row["hits"], "hit"), styles.STRONG),
                "" if articles is None else f" in {counted(articles, 'article')}",
                (f" · type {number} to see the hits" if number else "", styles.FAINT),
            )
        ]


def counts(screen: Screen, answer: Answer) -> Iterator[Block]:
    rows = list(answer.rows)
    if not rows:
        return
    by = answer.query.options.by or "period"
    if by == "source":
        name = Column(by, lambda row: row["source"] or "(none)", shrinks=True)
    else:
        name = text_column("period")._replace(heading=by)
        if len(rows) > _FEW_PERIODS:
            yield _overview(screen, rows, by)
    figures = [number_column("hits"), number_column("articles"), number_column("share", ".1%")]
    present = [column for column in figures if rows[0].get(column.heading) is not None]
    yield from table(screen, rows, [name, *present], link="count", bars="hits")


def _overview(screen: Screen, rows: list[Row], by: str) -> Block:
    """The whole span at a glance, since the rows under it run over several screens."""
    dated = [row for row in rows if row["period"]]
    first, last = ordinal(dated[0]["period"]), last_ordinal(dated[-1]["period"], by)
    chart = column_chart([row["hits"] for row in dated], first, last, screen.width, height=7)
    return [caption("hits", chart.periods_a_column, by), *chart.lines, line()]


def caption(things: str, periods: int, period: str) -> Text:
    return line(
        (f"{things} per {period if periods == 1 else counted(periods, period)}", styles.FAINT)
    )


def numbers(screen: Screen, answer: Answer) -> Iterator[Block]:
    rows = list(answer.rows)
    values = sum(row["count"] for row in rows)
    columns = [
        Column("range", lambda row: (range_name(row), styles.STRONG), right=True),
        Column("commonest", lambda row: _plain(row["commonest"]), right=True),
        number_column("count"),
        Column("share", lambda row: f"{row['count'] / values:.1%}", right=True),
    ]
    return table(screen, rows, columns, link="range", bars="count")


def range_name(row: Row) -> str:
    return "..".join(map(_plain, dict.fromkeys((row["low"], row["high"]))))


def _plain(value: float) -> str:
    """A comma would look wrong in a year."""
    return figure(value) if abs(value) >= 10000 else figure(value).replace(",", "")
