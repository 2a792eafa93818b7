"""Where views draw: its size, whether it shows styles, and the numbers beside rows."""

from collections.abc import Iterable
from typing import IO, NamedTuple

from rich.console import Console
from rich.segment import Segment, Segments
from rich.text import Text

from kazoe import Row
from kazoe.render import styles
from kazoe.render.lines import LineBlock, head, line, wrapped

NARROWEST = 40
_LINES_AROUND_A_RESULT = 5  # the typed line, the footer, a blank, the prompt and the status bar


class Link(NamedTuple):
    """What a number on the screen stands for."""

    kind: str
    row: Row


class Screen:
    def __init__(self, stream: IO[str], links: list[Link] | None = None) -> None:
        self.console = Console(file=stream, legacy_windows=False)
        self.links = links
        """None where nobody can type a number back."""
        self.reserved = 0
        """The lines that stand around the present view: its opening sentence, the next steps."""

    @property
    def width(self) -> int:
        return max(self.console.width, NARROWEST)

    @property
    def room(self) -> int:
        """The lines that a view may take without scrolling the first of its answer away."""
        return self.console.height - _LINES_AROUND_A_RESULT - self.reserved

    @property
    def is_styled(self) -> bool:
        return self.console.color_system is not None

    @property
    def has_colours(self) -> bool:
        return self.is_styled and not self.console.no_color

    @property
    def is_interactive(self) -> bool:
        return self.links is not None

    def number(self, kind: str, row: Row) -> Text:
        """The number that opens a row, with a blank after it. Empty outside the REPL."""
        if self.links is None:
            return line()
        self.links.append(Link(kind, row))
        return line((f"{len(self.links):>3} ", styles.LINK))

    @property
    def margin(self) -> Text:
        """The blank under a number."""
        return line("    " if self.is_interactive else "")

    def marked(self, text: str) -> Text:
        """A match, told from its context in whatever way this screen can."""
        if not self.is_styled:
            return line(f"«{text}»")
        return line((text, styles.MATCH if self.has_colours else "bold reverse"))

    def write(self, lines: Iterable[Text]) -> None:
        width, segments = self.width, list[Segment]()
        for each in lines:
            each.rstrip()
            segments += head(each, width).render(self.console, end="\n")
        # Console.print would turn a closed pipe into an exit status of its own.
        with self.console.capture() as capture:
            self.console.print(Segments(segments), crop=False, end="")
        self.console.file.write(capture.get())
        self.console.file.flush()

    def paragraph(self, text: str, style: str = styles.PLAIN) -> LineBlock:
        parts = text.split("\n")
        return [each for part in parts for each in wrapped(line((part, style)), self.width)]

    def say(self, text: str, style: str = styles.PLAIN) -> None:
        self.write(self.paragraph(text, style))
