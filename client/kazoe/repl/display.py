"""What is on the REPL's screen: a list, a detail beside it, and the numbers that open things."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from rich.text import Text

from kazoe.conversation.steps import Step, next_steps
from kazoe.render import styles
from kazoe.render.answer import Answer
from kazoe.render.lines import LineBlock
from kazoe.render.remarks import remarks, step_lines
from kazoe.render.screen import Link, Screen
from kazoe.render.views import view
from kazoe.repl.pager import Pager
from kazoe_query.errors import QueryError
from kazoe_query.language import _, ngettext


class Display:
    """Rows are numbered from 1 without a gap. The next steps borrow the numbers after the last row
    on the screen, and give them back when further rows are shown.
    """

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self.listed: Answer | None = None
        """The answer whose rows the numbers stand for."""
        self._list: Pager | None = None
        self._detail: Pager | None = None
        self._steps: Sequence[Step] = ()
        self._first_step = 0

    def show_answer(
        self, above: LineBlock, answer: Answer, status: Mapping[str, Any], beside: bool
    ) -> bool:
        """The first screen, under the lines `above`. Returns whether anything was found.

        An answer `beside` the list leaves its numbers valid, and `more` goes on with the list.
        """
        first_row, answer = answer.peeked()
        if not beside:
            self._clear(answer)
        self._steps = next_steps(answer, first_row, status)
        if answer.kind == "corrections" and beside and self.listed:
            self._steps = [Step(_("The list again"), self.listed.query.text)]
        self._screen.write(above)
        self._reserve(len(above), with_steps=True)
        pager = Pager(self._screen, view(self._screen, answer))
        self._list, self._detail = (self._list, pager) if beside else (pager, None)
        self._page(pager, remarks(self._screen, answer, first_row is None), with_steps=True)
        return first_row is not None and any(first_row.values())

    def show_row(self, answer: Answer) -> None:
        """What a number opened, beside the list."""
        numbers = len(self._screen.links or ())
        self._reserve()
        self._detail = Pager(self._screen, view(self._screen, answer))
        self._page(self._detail, remarks(self._screen, answer, self._detail.is_empty))
        if len(self._screen.links or ()) > numbers:
            self._steps = ()

    def show_page(self, blocks: Callable[[], Iterator[LineBlock]]) -> None:
        """A list that answers no query, such as help."""
        self._clear(None)
        self._reserve()
        self._list = Pager(self._screen, blocks())
        self._page(self._list)

    def show_more(self) -> None:
        if pager := self.unfinished():
            self._reserve(with_steps=pager is self._list)
            self._page(pager, with_steps=pager is self._list)
        else:
            self._screen.say(_("There is no more."), styles.FAINT)

    def unfinished(self) -> Pager | None:
        return next((each for each in (self._detail, self._list) if each and each.has_more), None)

    def link(self, number: int) -> Link:
        links = self._screen.links or []
        if 0 <= number - self._first_step < len(self._steps):
            return Link("query", {"query": self._steps[number - self._first_step].query})
        if 1 <= number <= len(links):
            return links[number - 1]
        last = max(len(links), self._first_step + len(self._steps) - 1 if self._steps else 0)
        message = ngettext(
            "The only number is {last}.", "The numbers so far go up to {last}.", last
        )
        message = message.format(last=last) if last else _("No row has a number.")
        raise QueryError(message, fix=f"search {number}")

    def _clear(self, listed: Answer | None) -> None:
        self._screen.links, self.listed = [], listed
        self._list = self._detail = None
        self._steps = ()

    def _reserve(self, lines: int = 0, with_steps: bool = False) -> None:
        steps = step_lines(self._screen, self._steps if with_steps else (), 1)
        self._screen.reserved = lines + len(steps)

    def _page(self, pager: Pager, below: Sequence[Text] = (), with_steps: bool = False) -> None:
        pager.show(self._screen.room - len(below))
        self._screen.write([*below, *self._footer()])
        if with_steps:
            self._first_step = pager.last_number + 1
            self._screen.write(step_lines(self._screen, self._steps, self._first_step))

    def _footer(self) -> LineBlock:
        pager = self.unfinished()
        if pager is None:
            return []
        if self._detail and pager is self._list:
            text = _("Enter shows more of the list")
        elif self._screen.links and not self._detail:
            text = _("Enter shows more · a number opens its row")
        else:
            text = _("Enter shows more")
        return self._screen.paragraph(text, styles.FAINT)
