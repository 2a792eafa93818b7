"""An answer as a section of a page: its opening sentence, its chart or rows, and its sources."""

import base64
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO
from typing import NamedTuple

from kazoe import Row
from kazoe.conversation.openings import opened
from kazoe.export import listings
from kazoe.export.charts import DRAWINGS, draw
from kazoe.export.charts.canvas import NARROW, WIDE, Canvas, Spot
from kazoe.export.charts.fonts import drawing_style
from kazoe.export.citing import default_title, query_line, sources_line
from kazoe.export.markup import Html, citation, element, fragment
from kazoe.export.picture import save
from kazoe.render.answer import Answer
from kazoe.render.wording import joined
from kazoe_query.errors import KazoeError
from kazoe_query.language import _

PAGE_ROWS = 50
"""Of the kinds that can run to millions, unless `limit:` says otherwise."""
_DETAILS_IN_A_TIP = 6
_MOST_SPOTS = 2000


class Section(NamedTuple):
    html: Html
    rows: int
    notes: list[str]
    """What the section could not hold."""


def section(answer: Answer, anchors: Iterator[int], most: int = PAGE_ROWS) -> Section:
    """`anchors` numbers the cited rows across the page."""
    sentence, answer = opened(answer)
    shown = answer.shortened(most)
    rows, notes = list(shown.rows), [note for note in shown.notes if note not in answer.notes]
    answer = answer._replace(rows=rows)
    if not rows:
        content = element("p", _("Nothing was found."))
    elif answer.kind in DRAWINGS:
        content = _chart_with_rows(answer, anchors, notes)
    else:
        content = listings.listing_of(answer)
    parts = [
        element("p.opening", sentence) if sentence else "",
        content,
        *(element("p.note", note) for note in (*notes, *answer.notes, query_line(answer))),
    ]
    return Section(element("section", *parts), len(rows), notes)


def _chart_with_rows(answer: Answer, anchors: Iterator[int], notes: list[str]) -> Html:
    """The chart is drawn twice, since one made for paper cannot be read on a phone."""
    look_up = cache(answer.article)
    try:
        with drawing_style():
            wide, narrow = draw(answer, WIDE), draw(answer, NARROW)
            drawings = [_drawing(canvas, default_title(answer), notes) for canvas in (wide, narrow)]
    except KazoeError as refusal:
        notes.append(str(refusal))
        return fragment([listings.table(answer), element("p.note", sources_line(answer, []))])
    cited = dict.fromkeys(article for spot in wide.spots for article in spot.articles)
    ids = [f"row{next(anchors)}" if cited else "" for _spot in wide.spots]
    figure = element(
        "figure",
        element("div.wide", drawings[0], _spots(wide.spots, ids, look_up)),
        element("div.narrow", drawings[1], _spots(narrow.spots if cited else [], ids, look_up)),
        element("figcaption", sources_line(answer, list(map(look_up, cited)))),
    )
    if cited:
        rows = (_cited_row(*pair, look_up) for pair in zip(wide.spots, ids, strict=True))
        return fragment([figure, element("table.cited", *rows)])
    return fragment(
        [figure, element("details", element("summary", _("The rows")), listings.table(answer))]
    )


def _drawing(canvas: Canvas, description: str, notes: list[str]) -> Html:
    drawing = BytesIO()
    notes += [note for note in save(canvas, drawing, "svg") if note not in notes]
    source = f"data:image/svg+xml;base64,{base64.b64encode(drawing.getvalue()).decode()}"
    return element("img", src=source, alt=description)


def _spots(spots: list[Spot], ids: list[str], look_up: Callable[[str], Row]) -> Html:
    """Beyond some number they would lie on top of each other."""
    shown = spots if len(spots) <= _MOST_SPOTS else []
    return fragment(_spot(spot, row_id, look_up) for spot, row_id in zip(shown, ids, strict=False))


def _spot(spot: Spot, row_id: str, look_up: Callable[[str], Row]) -> Html:
    figure = spot.axes.figure
    across, up = (spot.axes.transData + figure.transSubfigure.inverted()).transform(spot.place)
    articles = map(look_up, spot.articles)
    details = [
        *spot.details,
        *(joined(each["title"], each["source"], each["date"]) for each in articles),
    ]
    # A tip opens toward the middle, where there is room for it.
    tip = element(
        f"span.tip.{'left' if across > 0.5 else 'right'}.{'above' if up < 0.5 else 'below'}",
        element("b", joined(spot.when, spot.what)),
        *(element("span", each) for each in details[:_DETAILS_IN_A_TIP]),
    )
    link = {"href": f"#{row_id}"} if row_id else {}
    return element("a.spot", tip, style=f"left:{across:.3%};bottom:{up:.3%}", **link)


def _cited_row(spot: Spot, row_id: str, look_up: Callable[[str], Row]) -> Html:
    details = [
        *(element("div", each) for each in spot.details),
        *map(citation, map(look_up, spot.articles)),
    ]
    cells = element("td", spot.when), element("td", spot.what), element("td", *details)
    return element("tr", *cells, id=row_id)
