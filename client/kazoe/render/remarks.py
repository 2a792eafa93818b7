"""What a result says about itself: its notes, and the figures in `meta`."""

from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import Block, hanging, line
from kazoe.render.screen import Screen
from kazoe.render.wording import described, spaced

_DRAWN_BY_VIEWS = ("others", "themes", "polarity", "lag_unit")


def remarks(screen: Screen, answer: Answer, is_empty: bool) -> Block:
    lines = [line(("No rows.", styles.FAINT))] if is_empty and not answer.notes else []
    figures = [
        (spaced(name), described(value))
        for name, value in answer.meta.items()
        if name not in _DRAWN_BY_VIEWS
    ]
    for name, text in [*figures, *(("note", note) for note in answer.notes)]:
        if text:
            lines += hanging(line((f"{name}: ", styles.FAINT)), line(text), screen.width)
    return lines
