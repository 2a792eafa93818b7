"""A chart as PNG or SVG, with its title and sources. SVG holds its letters as shapes."""

from collections.abc import Sequence
from typing import BinaryIO

from kazoe.export import Document, Exported
from kazoe.export.charts import DRAWINGS, draw
from kazoe.export.charts.canvas import Canvas
from kazoe.export.charts.fonts import borrow_letters, drawing_style
from kazoe.export.citing import default_title, query_line, sources_line
from kazoe.render.wording import listing
from kazoe_query.language import _


def write_png(document: Document, file: BinaryIO) -> Exported:
    return _write(document, file, "png")


def write_svg(document: Document, file: BinaryIO) -> Exported:
    return _write(document, file, "svg")


def _write(document: Document, file: BinaryIO, form: str) -> Exported:
    (answer,) = document.answers()
    rows = list(answer.rows) if answer.kind in DRAWINGS else []
    with drawing_style():
        canvas = draw(answer._replace(rows=rows))
        canvas.title(document.title or default_title(answer))
        cited = dict.fromkeys(article for spot in canvas.spots for article in spot.articles)
        sources = sources_line(answer, list(map(answer.article, cited)))
        return Exported(len(rows), save(canvas, file, form, [sources, query_line(answer)]))


def save(canvas: Canvas, file: BinaryIO, form: str, footnotes: Sequence[str] = ()) -> list[str]:
    """Returns a note if a letter cannot be drawn. The picture says so too."""
    if footnotes:
        canvas.footnote(footnotes)
    notes = []
    if lacking := borrow_letters(canvas.figure):
        note = _("No font on this machine has {letters}, so the chart shows a box there.")
        codes = [f"U+{ord(letter):04X}" for letter in lacking]
        canvas.footnote([*footnotes, note.format(letters=listing(codes))])
        notes.append(note.format(letters=listing(map("{} ({})".format, lacking, codes))))
    metadata = {"Date": None} if form == "svg" else None
    canvas.figure.savefig(file, format=form, dpi=150, metadata=metadata)
    return notes
