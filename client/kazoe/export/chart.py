"""A result drawn with matplotlib, and the spots of the drawing that have something to tell."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from kazoe import Row
from kazoe.render import styles
from kazoe.render.answer import Answer, grouped
from kazoe.render.axes import time_span, time_ticks
from kazoe.render.counts import range_name
from kazoe.render.lines import head, line
from kazoe.render.series import OWN_LOOKS, charts_of, needs_log_scale, place_of
from kazoe.render.topics import articles_a_day, labels_of, labels_within
from kazoe.render.wording import counted, figure, last_ordinal, ordinal, period
from kazoe_query.errors import KazoeError

MAX_LINES = 200
"""Bars or phases, one under the other."""
MAX_UNITS = 8

_WIDTH = 10
_LINE_HEIGHT = 0.3
_MARKERS = "o^sDv*P."


class Spot(NamedTuple):
    axes: Axes
    place: tuple[float, float]
    when: str
    what: str
    details: list[str]
    articles: Sequence[str] = ()
    """The ids of its sources."""


class Chart(NamedTuple):
    figure: Figure
    spots: list[Spot]
    rows: int


def draw(answer: Answer) -> Chart:
    """Call it within `picture.drawing_style`."""
    if answer.kind not in _DRAWINGS:
        raise KazoeError(
            "This result has no chart: graph, count with by:, numbers and topic track have one. "
            "Use .csv, .xlsx or .jsonl."
        )
    rows = list(answer.rows)
    if not rows:
        raise KazoeError(" ".join(["There are no rows to draw.", *answer.notes]))
    canvas = Figure(figsize=(_WIDTH, 5.5), layout="constrained")
    canvas.suptitle(
        _label(answer.query.text.removeprefix("graph "), 90), x=0.01, ha="left", fontsize=14
    )
    return Chart(canvas, _DRAWINGS[answer.kind](canvas, rows, answer), len(rows))


def _points(canvas: Figure, rows: list[Row], answer: Answer) -> list[Spot]:
    charts, spots = charts_of(rows), []
    _refuse_beyond(MAX_UNITS, len(charts), "units")
    canvas.set_figheight(2.5 + 3 * len(charts))
    panels = canvas.subplots(len(charts), sharex=True, squeeze=False)[:, 0]
    for axes, (unit, chart) in zip(panels, charts.items(), strict=True):
        legend = {}
        for series in chart:
            look = {"color": styles.PALETTE[series.look], "marker": _MARKERS[series.look]}
            for stretch in series.stretches():
                (drawn,) = axes.plot(*zip(*stretch, strict=True), lw=1.2, markersize=5, **look)
            is_shared = series.look == OWN_LOOKS and OWN_LOOKS in legend
            legend[series.look] = (drawn, "other series" if is_shared else _label(series.name))
            for point in series.points:
                when, sentence = period(point["start"], point["end"]), point["sentence"]
                what = f"{series.name} {figure(point['value'])}{unit}"
                spots.append(Spot(axes, place_of(point), when, what, [sentence], point["sources"]))
        handles, names = zip(*legend.values(), strict=True)
        axes.legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False)
        if needs_log_scale(chart):
            axes.set_yscale("log", subs=[])
        axes.set_ylabel(_label(unit), rotation=0, ha="right", y=1)
        axes.yaxis.set_major_formatter(lambda value, _: figure(round(float(value), 10)))
    _time_axis(panels[-1], [spot.place[0] for spot in spots])
    return spots


def _counts(canvas: Figure, rows: list[Row], answer: Answer) -> list[Spot]:
    by = answer.query.options.by
    if by == "source":
        return _bars(canvas, [(row["source"] or "(none)", row["hits"]) for row in rows], "hit")
    axes, spots = canvas.subplots(), []
    edges = [ordinal(row["period"]) for row in rows]
    edges.append(last_ordinal(rows[-1]["period"], by) + 1)
    _columns(axes, edges, [row["hits"] for row in rows], f"hits per {by}")
    _time_axis(axes, edges)
    for row, start, end in zip(rows, edges, edges[1:], strict=False):
        if row["hits"]:
            details = [f"{counted(row['articles'], 'article')}, {row['share']:.1%} of the {by}'s"]
            place = ((start + end) / 2, row["hits"])
            spots.append(Spot(axes, place, row["period"], counted(row["hits"], "hit"), details))
    return spots


def _numbers(canvas: Figure, rows: list[Row], answer: Answer) -> list[Spot]:
    return _bars(canvas, [(range_name(row), row["count"]) for row in rows], "value")


def _timeline(canvas: Figure, rows: list[Row], answer: Answer) -> list[Spot]:
    _refuse_beyond(MAX_LINES, len(rows), "phases")
    height = _LINE_HEIGHT * len(rows) + 0.4
    canvas.set_figheight(3 + height)
    above, below = canvas.subplots(2, sharex=True, height_ratios=(2, height))
    days, spots = articles_a_day(rows), []
    span = range(min(days), max(days) + 2)
    edges = [day - 0.5 for day in span]
    _columns(above, edges, [days[day] for day in span[:-1]], "articles per day")
    for level, phase in enumerate(rows):
        dated = grouped(phase["articles"], "date")
        places = [(ordinal(day), level) for day in dated]
        below.plot(*zip(*places, strict=True), color=styles.GREEN, marker="o", markersize=6)
        for (day, articles), place in zip(dated.items(), places, strict=True):
            ids = [article["id"] for article in articles]
            spots.append(Spot(below, place, day, labels_of(phase), [], ids))
    below.set_yticks(range(len(rows)), [_label(labels_within(phase, 44), 44) for phase in rows])
    below.set_ylim(len(rows) - 0.5, -0.5)
    _time_axis(below, edges)
    return spots


def _bars(canvas: Figure, counts: list[tuple[str, int]], thing: str) -> list[Spot]:
    _refuse_beyond(MAX_LINES, len(counts), "bars")
    canvas.set_figheight(1.4 + _LINE_HEIGHT * len(counts))
    axes, levels = canvas.subplots(), range(len(counts))
    bars = axes.barh(levels, [count for _, count in counts], color=styles.BAR)
    axes.bar_label(bars, fmt="{:,.0f}", padding=8)
    axes.set_yticks(levels, [_label(name) for name, _ in counts])
    axes.set(xlabel=f"{thing}s", ylim=(len(counts) - 0.4, -0.6))
    axes.xaxis.set_major_locator(_whole_ticks())
    axes.grid(visible=False, axis="y")
    return [
        Spot(axes, (count, level), name, counted(count, thing), [])
        for level, (name, count) in enumerate(counts)
    ]


def _columns(axes: Axes, edges: Sequence[float], counts: list[int], label: str) -> None:
    # The outline keeps a single day visible on an axis of years.
    axes.stairs(counts, edges, fill=True, facecolor=styles.BAR, edgecolor=styles.BAR, linewidth=0.8)
    axes.set(ylabel=label, ylim=(0, max(*counts, 1) * 1.08))
    axes.yaxis.set_major_locator(_whole_ticks())


def _time_axis(axes: Axes, days: Sequence[float]) -> None:
    first, last = axes.set_xlim(time_span(days))
    ticks = time_ticks(first, last, columns=80)
    axes.set_xticks([day for day, _ in ticks], [label for _, label in ticks])


def _whole_ticks() -> MaxNLocator:
    return MaxNLocator(nbins="auto", steps=[1, 2, 5, 10], integer=True)


def _label(text: str, cells: int = 36) -> str:
    return head(line(text), cells).plain


def _refuse_beyond(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise KazoeError(
            f"A chart holds {limit} {things}, not {count:,}. Narrow it, or add limit:."
        )


_DRAWINGS: dict[str, Callable[[Figure, list[Row], Answer], list[Spot]]] = {
    "points": _points,
    "counts": _counts,
    "numbers": _numbers,
    "timeline": _timeline,
}
