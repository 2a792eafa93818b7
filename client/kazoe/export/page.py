"""A chart as one HTML page, on which a point shows its sentence.

The page has no script and loads nothing: the drawing and the letters that it uses are inside it.
"""

import base64
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from io import BytesIO
from string import Template
from typing import BinaryIO

from fontTools import subset

from kazoe.export.chart import Spot
from kazoe.export.picture import FONT_FILE, save_svg
from kazoe.render.answer import Answer
from kazoe.render.text import printable
from kazoe.render.wording import joined

_DETAILS_IN_A_TIP = 6


def write_page(answers: Iterable[Answer], file: BinaryIO) -> int:
    (answer,) = answers
    drawing = BytesIO()
    chart = save_svg(answer, drawing)
    spots = [_with_citations(spot, answer) for spot in chart.spots]
    content = {
        "title": _text(answer.query.text),
        "notes": "".join(f"<p>{_text(note)}</p>" for note in answer.notes),
        "spots": "\n".join(_spot(spot, number) for number, spot in enumerate(spots, 1)),
        "rows": "\n".join(_row(spot, number) for number, spot in enumerate(spots, 1)),
    }
    template = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    font = _font_for("".join(content.values()))
    page = template.substitute(content, drawing=_base64(drawing), font=_base64(font))
    file.write(page.encode())
    return chart.rows


def _with_citations(spot: Spot, answer: Answer) -> Spot:
    citations = [
        joined(*(article[field] for field in ("title", "source", "date", "id", "url")))
        for article in map(answer.article, spot.articles)
    ]
    return spot._replace(details=[*spot.details, *citations])


def _spot(spot: Spot, number: int) -> str:
    figure = spot.axes.figure
    across, up = (spot.axes.transData + figure.transSubfigure.inverted()).transform(spot.place)
    # A tip opens toward the middle, where there is room for it.
    sides = f"{'left' if across > 0.5 else 'right'} {'above' if up < 0.5 else 'below'}"
    heading = _text(f"{spot.when} · {spot.what}")
    details = "".join(f"<span>{_text(each)}</span>" for each in spot.details[:_DETAILS_IN_A_TIP])
    return (
        f'<a class="spot" href="#row{number}" style="left:{across:.3%};bottom:{up:.3%}">'
        f'<span class="tip {sides}"><b>{heading}</b>{details}</span></a>'
    )


def _row(spot: Spot, number: int) -> str:
    cells = (_text(spot.when), _text(spot.what), "<br>".join(map(_text, spot.details)))
    return f'<tr id="row{number}">{"".join(f"<td>{each}</td>" for each in cells)}</tr>'


def _font_for(text: str) -> BytesIO:
    options, reduced = subset.Options(flavor="woff", hinting=False, layout_features=[]), BytesIO()
    subsetter = subset.Subsetter(options)
    subsetter.populate(text=text)
    with subset.load_font(FONT_FILE, options, dontLoadGlyphNames=True) as font:
        subsetter.subset(font)
        subset.save_font(font, reduced, options)
    return reduced


def _text(text: str) -> str:
    return escape(printable(text))


def _base64(data: BytesIO) -> str:
    return base64.b64encode(data.getvalue()).decode()
