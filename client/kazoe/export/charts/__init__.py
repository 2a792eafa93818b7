"""An answer drawn with matplotlib."""

from collections.abc import Callable

from kazoe.export.charts import counts, over_time
from kazoe.export.charts.canvas import WIDE, Canvas
from kazoe.render.answer import Answer
from kazoe_query.errors import KazoeError
from kazoe_query.language import _


def _network(canvas: Canvas, answer: Answer) -> None:
    from kazoe.export.charts.network import network  # networkx is slow to import

    network(canvas, answer)


DRAWINGS: dict[str, Callable[[Canvas, Answer], None]] = {
    "points": over_time.points,
    "figures": over_time.points,
    "timeline": over_time.timeline,
    "counts": counts.counts,
    "numbers": counts.numbers,
    "keywords": counts.keywords,
    "related": _network,
}


def draw(answer: Answer, width: float = WIDE) -> Canvas:
    """Call it within `fonts.drawing_style`. `width` is in inches."""
    if answer.kind not in DRAWINGS:
        raise KazoeError(
            _(
                "This result has no chart: graph, count with by:, numbers, keywords, related and "
                "topic track have one. Use .html, .xlsx, .csv or .jsonl."
            )
        )
    if not (rows := list(answer.rows)):
        raise KazoeError(" ".join([_("There are no rows to draw."), *answer.notes]))
    canvas = Canvas(width)
    DRAWINGS[answer.kind](canvas, answer._replace(rows=rows))
    return canvas
