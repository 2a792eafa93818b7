"""What stands around an answer's rows: its query, its notes and the next steps."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock, hanging, line, padded
from kazoe.render.screen import Screen
from kazoe_query.language import _


def remarks(screen: Screen, answer: Answer, is_empty: bool) -> LineBlock:
    if is_empty and not answer.notes:
        return screen.paragraph(_("Nothing was found."), styles.FAINT)
    return note_lines(screen, answer.notes)


def note_lines(screen: Screen, notes: Iterable[str]) -> LineBlock:
    lead = line((_("note:"), styles.FAINT), " ")
    return [each for note in notes for each in hanging(lead, line(note), screen.width)]


def step_lines(
    screen: Screen, steps: Sequence[tuple[str, str]], first_number: int = 0
) -> LineBlock:
    """Labels with their queries, numbered where a number can be typed back."""
    width = min(max((cell_len(label) for label, _query in steps), default=0), screen.width // 2)
    lines = []
    for number, (label, query) in enumerate(steps, first_number):
        lead = line((f"{number:>3} " if first_number else "", styles.LINK), ("» ", styles.FAINT))
        text = line(padded(line(label), width), "  ", (query, styles.QUERY))
        lines += hanging(lead, text, screen.width)
    return lines


def echo(screen: Screen, answer: Answer, typed: str) -> LineBlock:
    """The query that a question, a number or a saved name stood for."""
    if (query := answer.query.text) == typed:
        return []
    return hanging(line(("→ ", styles.FAINT)), line((query, styles.QUERY)), screen.width)
