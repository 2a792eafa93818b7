"""Lists of topics, and a topic's timeline under its articles over time."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain

from rich.cells import cell_len
from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.counts import caption
from kazoe.render.lines import Block, hanging, head, line
from kazoe.render.plot import column_chart
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import counted, ordinal, period

_CHART_HEIGHT = 4

LABELS = Column("labels", lambda row: (labels_of(row), styles.LABELS), shrinks=True)


def labels_of(row: Row) -> str:
    return ", ".join(row["labels"])


def labels_within(row: Row, width: int) -> str:
    """Whole labels: the first, and as many more as fit."""
    lists = accumulate(row["labels"], "{}, {}".format)
    return max((each for each in lists if cell_len(each) <= width), key=len, default=labels_of(row))


def id_column(screen: Screen, field: str) -> list[Column]:
    """In the REPL a row's number does the id's work, so the id shows only if there is room."""
    crowded = screen.is_interactive and screen.width < 100
    return [] if crowded else [text_column(field, styles.FAINT)]


def topics(screen: Screen, answer: Answer) -> Iterator[Block]:
    columns = [
        *id_column(screen, "topic"),
        Column("period", lambda row: period(row["start"], row["end"])),
        number_column("size")._replace(heading="articles"),
        LABELS,
    ]
    return table(screen, answer.rows, columns, link="topic")


def relations(screen: Screen, answer: Answer) -> Iterator[Block]:
    columns = [
        *id_column(screen, "topic"),
        number_column("correlation", "+.2f"),
        number_column("lag")._replace(heading=f"lag in {answer.meta.get('lag_unit', 'period')}s"),
        Column("p", lambda row: _significance(row["p"]), right=True),
        LABELS,
    ]
    return table(screen, answer.rows, columns, link="topic")


def _significance(p: float) -> tuple[str, str]:
    return "<0.001" if p < 0.001 else f"{p:.3f}", styles.STRONG if p < 0.05 else styles.FAINT


def predictions(screen: Screen, answer: Answer) -> Iterator[Block]:
    themes = [
        *id_column(screen, "topic"),
        number_column("effect", "+.3f"),
        LABELS._replace(heading="themes that a rise follows"),
    ]
    learned = [*chain.from_iterable(table(screen, answer.meta.get("themes", []), themes, "topic"))]
    polarity = answer.meta.get("polarity", {})
    for name, sign in (("toward a rise: ", 1), ("toward a fall: ", -1)):
        strongest_first = sorted(polarity, key=lambda word: -sign * polarity[word])
        if words := [word for word in strongest_first if sign * polarity[word] > 0]:
            learned += hanging(line((name, styles.FAINT)), line(", ".join(words)), screen.width)
    if learned:
        yield [*learned, line()]
    columns = [
        *id_column(screen, "article"),
        number_column("probability", ".1%"),
        text_column("date", styles.FAINT),
        text_column("title", shrinks=True),
    ]
    yield from table(screen, answer.rows, columns, link="article")


def articles_a_day(phases: list[Row]) -> Counter[int]:
    return Counter(ordinal(each["date"]) for phase in phases for each in phase["articles"])


def timeline(screen: Screen, answer: Answer) -> Iterator[Block]:
    phases, others = list(answer.rows), answer.meta.get("others", [])
    if not (days := articles_a_day(phases)):
        return
    overview = _overview(screen, phases, days)
    yield overview
    most = None
    if screen.is_interactive and len(phases) > 1:
        # The whole story comes before its details: a phase lists what the screen has room for.
        room = screen.room - len(overview) - len(answer.notes) - len(others) - bool(others)
        sizes = [len(phase["articles"]) for phase in phases]
        fitting = (n for n in range(room, 0, -1) if sum(min(size, n) + 1 for size in sizes) <= room)
        most = next(fitting, 0)
    for phase in phases:
        yield from _phase(screen, phase, most)
    if others:
        yield [line(("Other topics that match", styles.FAINT))] + [
            _summary(
                screen.number("topic", row),
                "○",
                row,
                row["size"],
                _id(screen, row["topic"]),
                screen.width,
            )
            for row in others
        ]


def phase(screen: Screen, answer: Answer) -> Iterator[Block]:
    """One phase with all its articles."""
    return (block for row in answer.rows for block in _phase(screen, row, None))


def _phase(screen: Screen, row: Row, most: int | None) -> Iterator[Block]:
    articles = row["articles"]
    shown = articles[:most]
    number = screen.number("phase", row) if len(shown) < len(articles) else screen.margin
    title = line() if shown or screen.width < 120 else line("  ", articles[0]["title"])
    block = [line(_summary(number, "●", row, len(articles), line(), screen.width), title)]
    for article in shown:
        lead = line(
            screen.number("article", {"article": article["id"]}),
            (f"│ {article['date']} ", styles.FAINT),
        )
        yield [
            *block,
            _fitted(lead, line(article["title"]), _id(screen, article["id"]), screen.width),
        ]
        block = []
    if block:
        yield block


def _summary(number: Text, bullet: str, row: Row, size: int, end: Text, width: int) -> Text:
    lead = line(
        number,
        (f"{bullet} ", styles.GREEN),
        (f"{period(row['start'], row['end']):<17}", styles.STRONG),
        (f" {counted(size, 'article'):<11} ", styles.FAINT),
    )
    labels = labels_within(row, width - lead.cell_len - end.cell_len)
    return _fitted(lead, line((labels, styles.LABELS)), end, width)


def _fitted(lead: Text, middle: Text, end: Text, width: int) -> Text:
    room = width - lead.cell_len
    return line(lead, head(middle, max(room - end.cell_len, room // 2)), end)


def _id(screen: Screen, text: str) -> Text:
    return line("" if screen.is_interactive else (f"  {text}", styles.FAINT))


def _overview(screen: Screen, phases: list[Row], days: Counter[int]) -> Block:
    first, last = min(days), max(days)
    summary = f"{counted(days.total(), 'article')} in {counted(len(phases), 'phase')}"
    about = line((summary, styles.STRONG), (f" · topic {phases[0]['topic']}", styles.FAINT))
    if first == last:
        return [about]
    counts = [days[day] for day in range(first, last + 1)]
    chart = column_chart(counts, first, last, screen.width, _CHART_HEIGHT)
    scale = caption("articles", chart.periods_a_column, "day")
    return [line(about, (" · ", styles.FAINT), scale), *chart.lines]
