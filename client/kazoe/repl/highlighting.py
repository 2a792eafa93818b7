"""Colours for the line being typed, with a mistake underlined."""

import re
from collections.abc import Callable
from itertools import groupby

from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer

from kazoe.render import styles
from kazoe.render.text import printable
from kazoe.repl.commands import REPL_COMMANDS
from kazoe_query.commands import VERBS
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold_characters
from kazoe_query.lexer import QUOTED, tokenize
from kazoe_query.parser import MAX_QUERY_CHARACTERS, command_name

STYLES = {
    "command": f"bold {styles.BLUE}",
    "option": styles.GREEN,
    "operator": f"bold {styles.PURPLE}",
    "range": styles.ORANGE,
    "quoted": styles.TEAL,
    "mistake": f"underline {styles.RED}",
}
_INSIDE_A_WORD = re.compile(
    rf"(?P<quoted>{QUOTED})|(?P<range>[\[「][^\[\]「」]*(?:\.\.|。。|~)[^\[\]「」]*[\]」])|(?P<operator>\*)"
)


class Highlighter(Lexer):
    def __init__(self, mistake_in: Callable[[str], QueryError | None]) -> None:
        self._mistake_in = mistake_in

    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda number: highlighted(text := document.lines[number], self._mistake_in(text))


def highlighted(text: str, mistake: QueryError | None) -> StyleAndTextTuples:
    classes = [""] * len(text)

    def paint(start: int, end: int, name: str) -> None:
        classes[start:end] = [f"class:{name}"] * len(classes[start:end])

    tokens = tokenize(text[:MAX_QUERY_CHARACTERS])
    command_words = (command_name(tokens) or "").count(" ") + 1
    has_command = bool(tokens) and tokens[0].text in (*VERBS, *REPL_COMMANDS)
    for index, (kind, word, (start, end)) in enumerate(tokens):
        if has_command and index < command_words:
            paint(start, end, "command")
        elif kind == "option":
            paint(start, start + word.index(":") + 1, "option")
        elif kind != "word":
            paint(start, end, "operator")
        else:
            for found in _INSIDE_A_WORD.finditer(fold_characters(text[start:end])):
                paint(start + found.start(), start + found.end(), str(found.lastgroup))
    if mistake and mistake.span:
        paint(*mistake.span, "mistake")
    runs = groupby(zip(classes, printable(text), strict=True), key=lambda pair: pair[0])
    return [(style, "".join(character for _, character in run)) for style, run in runs]
