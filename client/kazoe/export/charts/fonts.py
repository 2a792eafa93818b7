"""The look of charts, and their letters. The Japanese font comes with kazoe."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

import matplotlib.style
import matplotlib_fontja
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

FONT_FILE: str = matplotlib_fontja.get_font_ttf_path()

_FAMILIES = ["IPAexGothic", "DejaVu Sans"]
_REGULAR = 400
_STYLE = {
    "font.family": _FAMILIES,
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
        warnings.filterwarnings("ignore", "Glyph .* missing")  # `borrow_letters` tells of these
        log = logging.getLogger(font_manager.__name__)
        level = log.level
        log.setLevel(logging.ERROR)  # it warns of each font tried that has no exact regular weight
        try:
            yield
        finally:
            log.setLevel(level)


def borrow_letters(figure: Figure) -> list[str]:
    """Draw what kazoe's fonts lack, such as 𠮷, in one of this machine's. Returns what none has."""
    lacking: set[str] = set()
    for text in figure.findobj(Text):
        families = {
            letter: _family_with(letter) for letter in set(text.get_text().replace("\n", ""))
        }
        text.set_fontfamily(
            [*_FAMILIES, *sorted(set(filter(None, families.values())) - {*_FAMILIES})]
        )
        lacking.update(letter for letter, family in families.items() if family is None)
    return sorted(lacking)


def _family_with(letter: str) -> str | None:
    return next((name for name in _families() if ord(letter) in _code_points(name)), None)


def _families() -> Iterator[str]:
    """kazoe's, then the machine's: Japanese before Chinese forms, and sans-serif first."""
    yield from _FAMILIES
    regular = (font for font in font_manager.fontManager.ttflist if font.weight == _REGULAR)
    names = {font.name for font in regular if "Last Resort" not in font.name}  # that has only boxes
    yield from sorted(names, key=lambda name: ("JP" not in name, "Sans" not in name, name))


@cache
def _code_points(family: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError, ValueError):  # a font that has gone, or has only bitmaps
        path = font_manager.findfont(
            font_manager.FontProperties(family=[family]), fallback_to_default=False
        )
        return frozenset(font_manager.get_font(path).get_charmap())
    return frozenset()
