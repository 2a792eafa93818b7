"""The points of a statistic, and the phases of a story."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes

from kazoe import Row
from kazoe.export.charts.canvas import HALO, MARKERS, WIDE, Canvas, Spot, columns, refuse_beyond
from kazoe.render import styles
from kazoe.render.answer import Answer, grouped
from kazoe.render.counts import caption
from kazoe.render.series import (
    OWN_LOOKS,
    GraphLine,
    charts_of,
    compared_points,
    needs_log_scale,
    place_of,
    year_names,
)
from kazoe.render.topics import articles_a_day, labels_within
from kazoe.render.wording import amount, figure, joined, listing, ordinal, period
from kazoe_query.language import _

MAX_UNITS = 8
_WIDEST_NAME = 28
_MOST_LABELLED = 10
"""Points of a chart that can each have its value written above it."""


def points(canvas: Canvas, answer: Answer) -> None:
    charts = charts_of(rows := list(answer.rows))
    if len(charts) == 1 and (compared := compared_points(*charts.values())):
        _bars(canvas, compared)
        return
    refuse_beyond(MAX_UNITS, len(charts))
    canvas.heighten(2.5 * (len(charts) - 1))
    panels = canvas.figure.subplots(len(charts), sharex=True, squeeze=False)[:, 0]
    for axes, (unit, chart) in zip(panels, charts.items(), strict=True):
        legend: dict[int, tuple[Artist, str]] = {}
        for series in chart:
            is_shared = series.look == OWN_LOOKS and OWN_LOOKS in legend
            name = _("other series") if is_shared else series.name
            legend[series.look] = (_line(canvas, axes, series), name)
        canvas.legend(axes, list(legend.values()))
        if len(rows) <= _MOST_LABELLED and canvas.width == WIDE:
            _write_values(axes, chart)
        if needs_log_scale(chart):
            axes.set_yscale("log", subs=[])
        axes.set_ylabel(canvas.label(unit, 0.15), rotation=0, ha="right", y=1)
        axes.yaxis.set_major_formatter(lambda value, _place: figure(round(float(value), 10)))
    canvas.time_axis(panels[-1], [spot.place[0] for spot in canvas.spots], year_names(rows))


def _line(canvas: Canvas, axes: Axes, series: GraphLine) -> Artist:
    colour, marker = styles.PALETTE[series.look], MARKERS[series.look]
    for stretch in series.stretches():
        days, values = zip(*stretch, strict=True)
        (drawn,) = axes.plot(days, values, color=colour, marker=marker, lw=1.2, markersize=5)
    canvas.spots += [_spot(axes, place_of(point), point) for point in series.points]
    return drawn


def _write_values(axes: Axes, chart: list[GraphLine]) -> None:
    axes.margins(y=0.1)
    for series in chart:
        for point in series.points:
            axes.annotate(
                amount(point),
                place_of(point),
                (0, 6),
                textcoords="offset points",
                ha="center",
                size=9,
                color=styles.PALETTE[series.look],
                path_effects=HALO,
            )


def _bars(canvas: Canvas, points: list[Row]) -> None:
    periods = [period(point["start"], point["end"]) for point in points]
    shared = periods[0] if len(set(periods)) == 1 else ""
    bars = [
        (joined(point["series"], "" if shared else when), point["value"], amount(point))
        for point, when in zip(points, periods, strict=True)
    ]
    axes = canvas.bars(bars, shared)
    canvas.spots += [_spot(axes, (it["value"], level), it) for level, it in enumerate(points)]


def _spot(axes: Axes, place: tuple[float, float], point: Row) -> Spot:
    when, what = period(point["start"], point["end"]), f"{point['series']} {amount(point)}"
    return Spot(axes, place, when, what, [point["sentence"]], point["sources"])


def timeline(canvas: Canvas, answer: Answer) -> None:
    phases = list(answer.rows)
    above, below = canvas.figure.subplots(2, sharex=True)
    height = canvas.row_labels(
        below, [phase["headline"]["title"] or listing(phase["labels"]) for phase in phases]
    )
    canvas.figure.set_figheight(2.2 + height)
    if grid := above.get_gridspec():
        grid.set_height_ratios([1.6, height])
    days = articles_a_day(phases)
    span = range(min(days), max(days) + 2)
    edges = [day - 0.5 for day in span]
    columns(above, edges, [days[day] for day in span[:-1]], styles.BAR)
    above.set_ylabel(caption("articles", 1, "day").plain)
    for level, phase in enumerate(phases):
        dated = grouped(phase["articles"], "date")
        places = [(ordinal(day), level) for day in dated]
        below.plot(*zip(*places, strict=True), color=styles.GREEN, marker="o", markersize=6)
        for (day, articles), place in zip(dated.items(), places, strict=True):
            ids = [article["id"] for article in articles]
            canvas.spots.append(
                Spot(below, place, day, labels_within(phase, _WIDEST_NAME), [], ids)
            )
    canvas.time_axis(below, edges)
