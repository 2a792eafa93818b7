"""Totals, counts by period, outlet or field, and the histogram of `numbers`."""

from collections.abc import Iterator

from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer, grouped
from kazoe.render.crosstab import Counts, days_of, percent, share_tick, shown_label
from kazoe.render.headings import heading
from kazoe.render.heatmap import heat_map
from kazoe.render.lines import LineBlock, flowed, line
from kazoe.render.plot import MARKERS, Curve, column_chart, line_chart
from kazoe.render.screen import Screen
from kazoe.render.table import Column, number_column, table
from kazoe.render.wording import counted, described, figure, range_name, total_sentence
from kazoe_query.language import _

_FEW_PERIODS = 12
_ROOM_A_KEY = 20
_OVERLAY_MARKER = "○"


def total(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    for row in answer.rows:
        yield screen.paragraph(total_sentence(row), styles.STRONG)


def counts(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    whole = Counts.of(answer)
    counts = whole.without_empty_labels()
    if not counts.rows:
        return
    if counts.is_over_time:
        yield from _over_time(screen, counts)
    if len(counts.keys) > 1 and not counts.is_ranked:
        yield from heat_map(screen, counts)
    else:
        columns = _columns(counts, is_crowded=screen.width < _ROOM_A_KEY * (len(counts.keys) + 1))
        yield from table(screen, counts.rows, columns, link="count", bars=counts.measure)
    if len(counts.rows) < len(whole.rows):
        yield screen.paragraph(_("Values without hits are not shown."), styles.FAINT)


def _columns(counts: Counts, is_crowded: bool) -> list[Column]:
    def label(key: str) -> Column:
        return Column(counts.heading(key), lambda row: shown_label(row[key]), wraps=key != "period")

    def overlay(name: str) -> Column:
        return Column(name, lambda row: described(row[name]), right=True)

    figures: dict[str, Column] = {
        field: number_column(field) for field in ("hits", "articles") if field in counts.rows[0]
    }
    figures["share"] = Column(heading("share"), lambda row: percent(row["share"]), right=True)
    shown = [figures[counts.measure]] if is_crowded else figures.values()
    return [*map(label, counts.keys), *shown, *map(overlay, counts.overlays)]


def _over_time(screen: Screen, counts: Counts) -> Iterator[LineBlock]:
    """The whole span at a glance, since the rows under it may run over several screens."""
    periods = counts.labels("period")
    if len(periods) > 1 and (counts.overlays or "term" in counts.keys):
        for overlay in counts.overlays or [""]:
            yield _lines(screen, counts, overlay)
    elif len(periods) > _FEW_PERIODS:
        first = days_of(periods[0], counts.period_key).start.toordinal()
        last = days_of(periods[-1], counts.period_key).end.toordinal()
        values = [row[counts.measure] for row in counts.rows]
        chart = column_chart(values, first, last, screen.width, 6, counts.period_names())
        yield [caption(counts.measure, chart.periods_a_column, counts.period_key), *chart.lines]


def _lines(screen: Screen, counts: Counts, overlay: str) -> LineBlock:
    """A line for each term, and that of one series against an axis on the right."""
    is_compared = "term" in counts.keys
    terms = grouped(counts.rows, "term") if is_compared else {counts.measure_name: counts.rows}
    curves, legend = [], []
    for number, (term, rows) in enumerate(terms.items()):
        look = number % len(MARKERS)
        marker, colour = MARKERS[look], styles.PALETTE[look]
        curves.append(Curve(marker, colour, counts.places(rows, counts.measure)))
        legend.append(line((f"{marker} ", colour), (term, styles.STRONG)))
    second = None
    if overlay and (places := counts.places(counts.rows, overlay)):
        second = Curve(_OVERLAY_MARKER, styles.FAINT, places)
        name = _("{series} (right axis)").format(series=overlay)
        legend.append(line((f"{_OVERLAY_MARKER} ", styles.FAINT), name))
    if is_compared:
        legend.append(line((counts.measure_name, styles.FAINT)))
    height = min(max(screen.room - 4, 9), 16)
    label = share_tick if is_compared else figure
    chart = line_chart(
        curves, screen.width, height, label=label, second=second, periods=counts.period_names()
    )
    return [*flowed(legend, screen.width), *chart]


def caption(field: str, periods: int, period_key: str) -> Text:
    """As in "hits per month" or "articles per 3 days"."""
    period = heading(period_key) if periods == 1 else counted(periods, period_key)
    text = _("{things} per {period}").format(things=heading(field), period=period)
    return line((text, styles.FAINT))


def numbers(screen: Screen, answer: Answer) -> Iterator[LineBlock]:
    rows = list(answer.rows)
    values = sum(row["count"] for row in rows)

    def commonest(row: Row) -> str:
        return range_name({"low": row["commonest"], "high": row["commonest"]})

    columns = [
        Column(heading("range"), lambda row: (range_name(row), styles.STRONG), right=True),
        Column(heading("commonest"), commonest, right=True),
        number_column("count"),
        Column(heading("share"), lambda row: f"{row['count'] / values:.1%}", right=True),
    ]
    return table(screen, rows, columns, link="range", bars="count")
