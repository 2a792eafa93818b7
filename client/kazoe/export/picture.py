"""A chart as PNG or SVG. The Japanese font comes with kazoe; SVG holds its letters as shapes."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import BinaryIO

import matplotlib.style
import matplotlib_fontja

from kazoe.export.chart import Chart, draw
from kazoe.render.answer import Answer

FONT_FILE: str = matplotlib_fontja.get_font_ttf_path()

_STYLE = {
    "font.family": ["IPAexGothic", "DejaVu Sans"],
    "text.parse_math": False,  # $5 and $10 in a label are no formula
    "svg.hashsalt": "kazoe",  # the same chart is the same file
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e4e4e4",
}


@contextmanager
def drawing_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def write_png(answers: Iterable[Answer], file: BinaryIO) -> int:
    (answer,) = answers
    with drawing_style():
        chart = draw(answer)
        chart.figure.savefig(file, format="png", dpi=150)
    return chart.rows


def write_svg(answers: Iterable[Answer], file: BinaryIO) -> int:
    (answer,) = answers
    return save_svg(answer, file).rows


def save_svg(answer: Answer, file: BinaryIO) -> Chart:
    with drawing_style():
        chart = draw(answer)
        chart.figure.savefig(file, format="svg", metadata={"Date": None})
    return chart
