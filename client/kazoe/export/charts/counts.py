"""Counts as columns, lines, bars or a heat map, and the bars of `numbers` and `keywords`."""

import math

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from rich.cells import cell_len

from kazoe import Row
from kazoe.export.charts.canvas import LINE_HEIGHT, MARKERS, Canvas, Spot, columns, refuse_beyond
from kazoe.render import styles
from kazoe.render.answer import Answer, grouped
from kazoe.render.counts import caption
from kazoe.render.crosstab import Counts, Grid, days_of, grids, percent, share_tick, shown_label
from kazoe.render.headings import heading
from kazoe.render.lists import score_name
from kazoe.render.wording import counted, figure, joined, range_name
from kazoe_query.language import _

_MOST_COLUMNS = 60
"""Of a heat map, unless they are periods, which need no label each."""
_MOST_MARKED = 40
_DASHES = ("-", "--", ":")
_PALE_BAR = "#9ccdee"
_OVERLAY = "#333333"


def counts(canvas: Canvas, answer: Answer) -> None:
    counts = Counts.of(answer).without_empty_labels()
    if counts.is_over_time and len(counts.labels("period")) > 1:
        _over_time(canvas, counts)
    elif len(counts.keys) > 1 and not counts.is_ranked:
        _heat_maps(canvas, counts)
    else:
        values = [row[counts.measure] for row in counts.rows]
        names = map(counts.name_of, counts.rows)
        bars = list(zip(names, values, map(counts.written, values), strict=True))
        axes = canvas.bars(bars, counts.measure_name)
        for level, row in enumerate(counts.rows):
            canvas.spots.append(_spot(axes, (values[level], level), counts, row))


def numbers(canvas: Canvas, answer: Answer) -> None:
    bars = [(range_name(row), row["count"], f"{row['count']:,}") for row in answer.rows]
    canvas.bars(bars, heading("count"))


def keywords(canvas: Canvas, answer: Answer) -> None:
    bars = [
        (row["term"], row["score"], f"{row['score']:,.0f} ({counted(row['articles'], 'article')})")
        for row in answer.rows
    ]
    canvas.bars(bars, score_name(answer))


def _spot(axes: Axes, place: tuple[float, float], counts: Counts, row: Row) -> Spot:
    figures = [counted(row[f"{noun}s"], noun) for noun in ("hit", "article") if f"{noun}s" in row]
    means = [f"{name} {figure(row[name])}" for name in counts.overlays if row[name] is not None]
    return Spot(axes, place, counts.name_of(row), joined(*figures, percent(row["share"])), means)


def _over_time(canvas: Canvas, counts: Counts) -> None:
    """Each series is laid over the counts in a panel of its own, since their scales differ."""
    overlays = counts.overlays or [""]
    canvas.heighten(2.8 * (len(overlays) - 1))
    panels = canvas.figure.subplots(len(overlays), sharex=True, squeeze=False)[:, 0]
    periods = [days_of(label, counts.period_key) for label in counts.labels("period")]
    edges = [period.start.toordinal() - 0.5 for period in periods]
    edges.append(periods[-1].end.toordinal() + 0.5)
    for axes, overlay in zip(panels, overlays, strict=True):
        if "term" in counts.keys:
            legend = _lines(axes, counts)
        else:
            values = [row[counts.measure] for row in counts.rows]
            name = caption(counts.measure, 1, counts.period_key).plain
            legend = [(columns(axes, edges, values, _PALE_BAR if overlay else styles.BAR), name)]
            axes.set_ylabel(name)
        if overlay and (places := counts.places(counts.rows, overlay)):
            legend.append(_overlay(axes, places, overlay))
        if len(legend) > 1:
            canvas.legend(axes, legend)
    canvas.time_axis(panels[-1], edges, counts.period_names())
    for row in counts.rows:
        if row[counts.measure]:
            place = (counts.middle(row["period"]), row[counts.measure])
            canvas.spots.append(_spot(panels[0], place, counts, row))


def _lines(axes: Axes, counts: Counts) -> list[tuple[Artist, str]]:
    legend: list[tuple[Artist, str]] = []
    for number, (term, rows) in enumerate(grouped(counts.rows, "term").items()):
        dashes, look = divmod(number, len(MARKERS))
        (drawn,) = axes.plot(
            *zip(*counts.places(rows, "share"), strict=True),
            color=styles.PALETTE[look],
            linestyle=_DASHES[dashes],
            linewidth=1.4,
            marker=MARKERS[look],
            markersize=5,
            clip_on=False,
            markevery=math.ceil(len(rows) / _MOST_MARKED),
        )
        legend.append((drawn, term))
    axes.set_ylim(bottom=0)
    axes.set_ylabel(counts.measure_name)
    axes.yaxis.set_major_formatter(lambda share, _place: share_tick(float(share)))
    return legend


def _overlay(axes: Axes, places: list[tuple[float, float]], name: str) -> tuple[Artist, str]:
    right = axes.twinx()
    marker = "." if len(places) <= _MOST_MARKED else ""
    days, values = zip(*places, strict=True)
    (drawn,) = right.plot(
        days, values, color=_OVERLAY, linewidth=1.2, linestyle="--", marker=marker
    )
    right.grid(visible=False)
    right.spines["right"].set_visible(True)
    right.yaxis.set_major_formatter(lambda value, _place: figure(round(float(value), 10)))
    return drawn, _("{series} (right axis)").format(series=name)


def _heat_maps(canvas: Canvas, counts: Counts) -> None:
    """Periods run across, and else the key with fewer labels. All share one scale."""
    across, down = sorted(
        counts.keys[:2], key=lambda key: (key != "period", len(counts.labels(key)))
    )
    row_labels, column_labels = counts.labels(down), counts.labels(across)
    if across != "period":
        refuse_beyond(_MOST_COLUMNS, len(column_labels))
    found = grids(counts, down, across)
    panels = canvas.figure.subplots(len(found), squeeze=False)[:, 0]
    canvas.figure.set_figheight(0.3)
    for axes, grid in zip(panels, found, strict=True):
        canvas.heighten(0.5 + canvas.row_labels(axes, [*map(shown_label, row_labels)]))
        axes.set_title(
            canvas.label(joined(grid.term, counts.measure_name), 0.55), loc="left", size=10
        )
        _heat_map(canvas, axes, counts, grid, row_labels, column_labels)


def _heat_map(
    canvas: Canvas, axes: Axes, counts: Counts, grid: Grid, down: list[str], across: list[str]
) -> None:
    largest = max(row[counts.measure] for row in counts.rows) or 1
    cells = [[grid.cells.get((label, column)) for column in across] for label in down]
    values = [[row[counts.measure] if row else math.nan for row in line] for line in cells]
    edges = ([place - 0.5 for place in range(len(labels) + 1)] for labels in (across, down))
    mesh = axes.pcolormesh(*edges, values, cmap="Blues", vmin=0, vmax=largest)
    axes.grid(visible=False)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    widest_label = min(max(cell_len(shown_label(label)) for label in down), canvas.cells(0.4))
    room = (canvas.cells() - widest_label - 3) / len(across)
    _column_labels(canvas, axes, across, room, may_skip="period" in counts.keys)
    if room < len(counts.written(largest)):
        scale = canvas.figure.colorbar(mesh, ax=axes, pad=0.02)
        scale.ax.yaxis.set_major_formatter(lambda value, _place: counts.written(value))
        return
    for level, line in enumerate(cells):
        for place, row in enumerate(line):
            if row:
                value = row[counts.measure]
                colour = "white" if value > 0.6 * largest else "black"
                text = counts.written(value)
                axes.text(place, level, text, ha="center", va="center", color=colour, size=9)
                canvas.spots.append(_spot(axes, (place, level), counts, row))


def _column_labels(
    canvas: Canvas, axes: Axes, names: list[str], room: float, may_skip: bool
) -> None:
    """`room` is a column's width in letters. Labels that need more stand upright."""
    labels = [canvas.label(shown_label(name), 0.5) for name in names]
    widest = max(cell_len(part) for label in labels for part in label.split("\n"))
    is_upright = widest + 1 > room
    step = math.ceil(3 / room) if may_skip else 1
    axes.set_xticks(range(0, len(names), step), labels[::step], rotation=90 if is_upright else 0)
    canvas.heighten(LINE_HEIGHT * (widest * 0.4 if is_upright else 1))
