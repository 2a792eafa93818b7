"""An answer written at one go, where no number can be typed back: a shell, or an editor."""

from collections.abc import Mapping
from itertools import chain, islice
from typing import Any

from kazoe.conversation.openings import opened
from kazoe.conversation.steps import next_steps, other_readings
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.remarks import echo, remarks, step_lines
from kazoe.render.screen import Screen
from kazoe.render.views import view

_LINES_A_WRITE = 100


def write_answer(
    answer: Answer, typed: str, out: Screen, aside: Screen, status: Mapping[str, Any] | None = None
) -> None:
    """The rows go to `out`, and all else to `aside`.

    Next steps need the corpus's `status`. Without it, only a question's other readings follow.
    """
    aside.write(echo(aside, answer, typed))
    sentence, answer = opened(answer)
    if sentence:
        aside.say(sentence, styles.STRONG)
    first_row, answer = answer.peeked()
    lines = chain.from_iterable(view(out, answer))
    while batch := list(islice(lines, _LINES_A_WRITE)):
        out.write(batch)
    aside.write(remarks(aside, answer, first_row is None))
    steps = next_steps(answer, first_row, status) if status else other_readings(answer)
    aside.write(step_lines(aside, steps))
