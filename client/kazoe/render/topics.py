"""Lists of topics, and a topic's timeline under its articles over time."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.counts import caption
from kazoe.render.lines import LineBlock, cut, hanging, head, line
from kazoe.render.plot import column_chart
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import amount, counted, joined, listing, ordinal, period
from kazoe_query.language import _, translatable

_CHART_HEIGHT = 4
_HEADINGS = {
    "person": translatable("People"),
    "body": translatable("Bodies"),
    "place": translatable("Places"),
}
_LAG_HEADINGS = {
    "day": translatable("lag in days"),
    "week": translatable("lag in weeks"),
    "month": translatable("lag in months"),
    "year": translatable("lag in years"),
}


def labels_of(row: Row) -> str:
    return listing(row["labels"])


def labels_within(row: Row, width: int) -> str:
    """Whole labels: the first, and as many more as fit."""
    lists = (listing(row["labels"][: last + 1]) for last in range(len(row["labels"])))
    return max((each for each in lists if cell_len(each) <= width), key=len, default=labels_of(row))


def _labels_column(heading: str) -> Column:
    return Column(heading, lambda row: (labels_of(row), styles.LABELS), shrinks=True)


def id_column(screen: Screen, field: str) -> list[Column]:
    """In the REPL a row's number does the id's work, so the id shows only if there is room."""
    crowded = screen.is_interactive and screen.width < 140
    return [] if crowded else [text_column(field, styles.FAINT)]


def topics(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    width = screen.width // 5
    columns = [
        *id_column(screen, "topic"),
        Column(_("period"), lambda row: period(row["start"], row["end"])),
        number_column("size")._replace(heading=_("articles")),
        Column(_("labels"), lambda row: (labels_within(row, width), styles.LABELS), shrinks=True),
        Column(_("headline"), lambda row: row["headline"], shrinks=True),
    ]
    return table(screen, answer.rows, columns, link="topic")


def relations(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    columns = [
        *id_column(screen, "topic"),
        number_column("correlation", "+.2f"),
        number_column("lag")._replace(heading=_(_LAG_HEADINGS[answer.meta.get("lag_unit", "day")])),
        Column("p", lambda row: _significance(row["p"]), right=True),
        _labels_column(_("labels")),
    ]
    return table(screen, answer.rows, columns, link="topic")


def _significance(p: float) -> tuple[str, str]:
    return "<0.001" if p < 0.001 else f"{p:.3f}", styles.STRONG if p < 0.05 else styles.FAINT


def predictions(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    themes = [
        *id_column(screen, "topic"),
        number_column("effect", "+.3f"),
        _labels_column(_("themes that a rise follows")),
    ]
    learned = [*chain.from_iterable(table(screen, answer.meta.get("themes", []), themes, "topic"))]
    polarity = answer.meta.get("polarity", {})
    for name, sign in ((_("toward a rise:"), 1), (_("toward a fall:"), -1)):
        strongest_first = sorted(polarity, key=lambda word: -sign * polarity[word])
        if words := [word for word in strongest_first if sign * polarity[word] > 0]:
            learned += hanging(line((name, styles.FAINT), " "), line(listing(words)), screen.width)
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


def timeline(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    """The whole story first, a line a phase. Where no line can be opened, the articles follow."""
    phases = list(answer.rows)
    if not (days := articles_a_day(phases)):
        return
    is_one_year = phases[0]["start"][:4] == phases[-1]["end"][:4]
    of_date = slice(5 if is_one_year else 0, None)
    outline, cast = _outline(screen, phases, of_date), _cast(screen, answer.meta, of_date)
    others = answer.meta.get("others", [])
    needed = len(outline) + len(cast) + len(answer.notes) + len(others) + bool(others)
    has_room = not screen.is_interactive or screen.room > needed + _CHART_HEIGHT + 2
    yield _overview(screen, phases, answer.meta, days, has_room)
    # Where the articles follow, the outline of a lone phase would only repeat their heading.
    yield (outline if screen.is_interactive or len(phases) > 1 else []) + cast
    if not screen.is_interactive:
        for row in phases:
            yield [line()]
            yield from _articles(screen, row)
    if others:
        lines = [_other_topic(screen, row) for row in others]
        yield [line((_("Other topics that match"), styles.FAINT)), *lines]


def phase(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    """One phase with all its articles."""
    return (block for row in answer.rows for block in _articles(screen, row))


def _overview(
    screen: Screen, phases: list[Row], meta: Mapping[str, Any], days: Counter[int], has_room: bool
) -> LineBlock:
    topic_id = phases[0]["topic"] if meta.get("topics", 1) == 1 else None
    title = line((listing(meta.get("labels", [])[:4]), styles.STRONG))
    first, last = min(days), max(days)
    if first == last or not has_room:
        return [line(title, "  ", (joined(topic_id), styles.FAINT))]
    counts = [days[day] for day in range(first, last + 1)]
    chart = column_chart(counts, first, last, screen.width, _CHART_HEIGHT)
    scale = caption("articles", chart.periods_a_column, "day")
    return [
        line(title, "  ", (f"{topic_id} · " if topic_id else "", styles.FAINT), scale),
        *chart.lines,
    ]


def _outline(screen: Screen, phases: list[Row], of_date: slice) -> LineBlock:
    """The headline has the first claim on a line, and whole labels fill the rest."""
    sizes = [counted(len(row["articles"]), "article") for row in phases]
    width, lines = max(map(cell_len, sizes)), []
    for row, size in zip(phases, sizes, strict=True):
        lead = line(
            screen.number("phase", row),
            ("● ", styles.GREEN),
            (row["start"][of_date], styles.STRONG),
            (f" {cut(size, width)} ", styles.FAINT),
        )
        told = head(line(lead, row["headline"]["title"]), screen.width)
        room = screen.width - told.cell_len - 2
        labels = labels_within(row, room)
        lines.append(
            line(told, (f"  {labels}", styles.LABELS)) if cell_len(labels) <= room else told
        )
    return lines


def _cast(screen: Screen, meta: Mapping[str, Any], of_date: slice) -> LineBlock:
    """A line for each kind of name, each with the day of its first mention, and the figures."""
    names = meta.get("names", [])
    items = {
        _(heading): [
            (each["name"], each["first"]["date"][of_date]) for each in names if each["kind"] == kind
        ]
        for kind, heading in _HEADINGS.items()
    }
    items[_("Figures")] = [
        (f"{each['name']} {amount(each)}", each["date"][of_date])
        for each in meta.get("figures", [])
    ]
    width, lines = max(map(cell_len, items)), []
    for heading, dated in items.items():
        if not dated:
            continue
        text = line(screen.margin, (cut(heading, width), styles.FAINT))
        for name, day in dated:
            longer = line(text, f"  {name} ", (day, styles.FAINT))
            text = longer if longer.cell_len <= screen.width else text
        lines.append(text)
    return lines


def _articles(screen: Screen, row: Row) -> Iterator[LineBlock]:
    yield [_summary(screen.margin, "●", row, len(row["articles"]), line(), screen.width)]
    is_timed = any(article["time"] for article in row["articles"])
    for article in row["articles"]:
        when = f"{article['date']} {article['time']:5}" if is_timed else article["date"]
        lead = line(
            screen.number("article", {"article": article["id"]}), (f"│ {when} ", styles.FAINT)
        )
        yield [_fitted(lead, line(article["title"]), _id(screen, article["id"]), screen.width)]


def _other_topic(screen: Screen, row: Row) -> Text:
    number, end = screen.number("topic", row), _id(screen, row["topic"])
    return _summary(number, "○", row, row["size"], end, screen.width)


def _summary(number: Text, bullet: str, row: Row, size: int, end: Text, width: int) -> Text:
    lead = line(
        number,
        (f"{bullet} ", styles.GREEN),
        (cut(period(row["start"], row["end"]), 22), styles.STRONG),
        (f" {cut(counted(size, 'article'), 14)}", styles.FAINT),
    )
    labels = labels_within(row, width - lead.cell_len - end.cell_len)
    return _fitted(lead, line((labels, styles.LABELS)), end, width)


def _fitted(lead: Text, middle: Text, end: Text, width: int) -> Text:
    room = width - lead.cell_len
    return line(lead, head(middle, max(room - end.cell_len, room // 2)), end)


def _id(screen: Screen, text: str) -> Text:
    return line("" if screen.is_interactive else (f"  {text}", styles.FAINT))
