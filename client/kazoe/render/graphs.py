"""A graph with its source sentences under it, and the list of statistics."""

from collections.abc import Iterator

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock, flowed, hanging, head, line, padded, tail, wrapped
from kazoe.render.plot import MARKERS, Curve, line_chart
from kazoe.render.screen import Screen
from kazoe.render.series import (
    OWN_LOOKS,
    GraphLine,
    charts_of,
    compared_points,
    needs_log_scale,
    value_span,
    year_names,
)
from kazoe.render.table import Column, number_column, table, text_column
from kazoe.render.wording import amount, counted, period
from kazoe_query.language import _

_MOST_CHARTS = 3


def statistics(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    columns = [
        text_column("name", styles.STRONG, shrinks=True),
        text_column("unit"),
        number_column("articles"),
        Column(_("period"), lambda row: period(row["start"], row["end"])),
    ]
    return table(screen, answer.rows, columns, link="statistic")


def figures(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    columns = [
        Column(_("period"), lambda row: (period(row["start"], row["end"]), styles.FAINT)),
        Column(_("value"), lambda row: (amount(row), styles.STRONG), right=True),
        text_column("series", shrinks=True),
        text_column("title", shrinks=True),
        text_column("source", styles.FAINT, shrinks=True),
    ]
    return table(screen, answer.rows, columns, link="point")


def points(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    rows = list(answer.rows)
    if not rows:
        return
    charts = list(charts_of(rows).values())
    # Numbered before anything shows, so that a point's details can go on counting after them.
    numbers = [screen.number("point", row) for row in rows]
    drawn = [chart for chart in charts if sum(len(each.points) for each in chart) > 1]
    height = min(max(screen.room - 6, 9), 20) if len(drawn) == 1 else 9
    for chart in charts:
        block = _legend(chart, screen.width)
        if compared := compared_points(chart):
            block += _bars(screen, compared)
        elif chart in drawn[:_MOST_CHARTS]:
            years = year_names(point for series in chart for point in series.points)
            curves, is_log = [*_curves(chart)], needs_log_scale(chart)
            block += line_chart(curves, screen.width, height, is_log, periods=years)
        yield block
    looks = {id(row): each.look for chart in charts for each in chart for row in each.points}
    periods = [line((period(row["start"], row["end"]), styles.FAINT)) for row in rows]
    values = [line((amount(row), styles.STRONG)) for row in rows]
    period_width, value_width = (
        max(each.cell_len for each in texts) for texts in (periods, values)
    )
    for row, number, when, value in zip(rows, numbers, periods, values, strict=True):
        lead = line(
            number,
            _marker(looks[id(row)]),
            padded(when, period_width + 1),
            padded(value, value_width, right=True),
            "  ",
        )
        # The smaller series share a marker, so their points say which they belong to.
        name = f"{row['series']}: " if looks[id(row)] == OWN_LOOKS else ""
        yield _with_source(screen, answer, lead, line((name, styles.FAINT)), row)


def point(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    """One point in full, with the articles that report it."""
    for row in answer.rows:
        about = f"  {period(row['start'], row['end'])}  {row['series']}"
        yield [
            *wrapped(line((amount(row), styles.STRONG), about), screen.width),
            *wrapped(line(*_sentence(screen, row)), min(screen.width, 100), indent=2),
            *screen.paragraph(
                _("If it is wrong: graph reject {point}").format(point=row["point"]), styles.FAINT
            ),
        ]
        for article in map(answer.article, row["sources"]):
            link = screen.number(
                "sentence", {"article": article["id"], "sentence": row["sentence"]}
            )
            date = (f"{article['date'] or _('undated')} ", styles.FAINT)
            source = (f"  {article['source']}", styles.FAINT)
            yield [line(link, date, article["title"] or article["id"], source)]


def _bars(screen: Screen, points: list[Row]) -> LineBlock:
    """A loss has no bar."""
    rows = [point | {"length": max(point["value"], 0)} for point in points]
    columns = [text_column("series")._replace(wraps=True), Column(_("value"), amount, right=True)]
    return [each for block in table(screen, rows, columns, bars="length") for each in block]


def _with_source(screen: Screen, answer: Answer, lead: Text, name: Text, row: Row) -> LineBlock:
    if lead.cell_len > screen.width // 2:
        return [lead, *_with_source(screen, answer, line(screen.margin, "  "), name, row)]
    before, value, after = _sentence(screen, row)
    if not screen.is_interactive:
        ids = ("  " + _("{article} · point {point}").format_map(row), styles.FAINT)
        return hanging(lead, line(name, before, value, after, ids), screen.width)
    # Two lines at most, around the value: the point's number gives the rest.
    room = 2 * (screen.width - lead.cell_len) - 8 - value.cell_len - name.cell_len
    before = tail(before, max(room - after.cell_len, room * 3 // 4))
    after = head(after, room - before.cell_len)
    # A short sentence seldom says what it is about: 負債総額は約50億円。
    spare = room - before.cell_len - after.cell_len
    title = answer.article(row["article"])["title"] if spare > room // 3 else ""
    headline = head(line((title and f" — {title}", styles.FAINT)), spare)
    return hanging(lead, line(name, before, value, after, headline), screen.width)


def _sentence(screen: Screen, row: Row) -> tuple[Text, Text, Text]:
    text, (start, end) = row["sentence"], value_span(row)
    return line(text[:start]), screen.marked(text[start:end]), line(text[end:])


def _marker(look: int) -> Text:
    return line((f"{MARKERS[look]} ", styles.PALETTE[look]))


def _curves(chart: list[GraphLine]) -> Iterator[Curve]:
    for series in chart:
        for stretch in series.stretches():
            yield Curve(MARKERS[series.look], styles.PALETTE[series.look], stretch)


def _legend(chart: list[GraphLine], width: int) -> LineBlock:
    entries = [
        line(_marker(series.look), (series.name, styles.STRONG))
        for series in chart
        if series.look < OWN_LOOKS
    ]
    if rest := [series.name for series in chart if series.look == OWN_LOOKS]:
        name = rest[0] if len(rest) == 1 else _("{count} more series").format(count=len(rest))
        entries.append(line(_marker(OWN_LOOKS), name))
    size = counted(sum(len(series.points) for series in chart), "point")
    if chart[0].unit:
        size = _("{points} in {unit}").format(points=size, unit=chart[0].unit)
    if needs_log_scale(chart):
        size = _("{points}, log scale").format(points=size)
    entries.append(line((size, styles.FAINT)))
    return flowed(entries, width)
