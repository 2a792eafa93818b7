"""Colours for the line being typed, with a mistake underlined."""

from collections.abc import Callable
from itertools import groupby

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

from kazoe.conversation.requests import REPL_COMMANDS
from kazoe.render import styles
from kazoe.render.text import printable
from kazoe_query.commands import VERBS
from kazoe_query.errors import QueryError
from kazoe_query.highlight import coloured_parts

STYLES = {
    "command": f"bold {styles.BLUE}",
    "option": styles.GREEN,
    "operator": f"bold {styles.PURPLE}",
    "range": styles.ORANGE,
    "quoted": styles.TEAL,
    "mistake": f"underline {styles.RED}",
}


class Highlighter(Lexer):
    def __init__(self, mistake_in: Callable[[str], QueryError | None]) -> None:
        self._mistake_in = mistake_in

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: highlighted(text := document.lines[number], self._mistake_in(text))


def highlighted(text: str, mistake: QueryError | None) -> StyleAndTextTuples:
    classes = [""] * len(text)

    def paint(start: int, end: int, name: str) -> None:
        classes[start:end] = [f"class:{name}"] * len(classes[start:end])

    for part in coloured_parts(text, (*VERBS, *REPL_COMMANDS)):
        paint(*part)
    if mistake and mistake.span:
        paint(*mistake.span, "mistake")
    runs = groupby(zip(classes, printable(text), strict=True), key=lambda pair: pair[0])
    return [(style, "".join(character for _, character in run)) for style, run in runs]
