"""Which parts of a query get a colour, in the REPL and in editors."""

import re
from collections.abc import Collection, Iterator

from kazoe_query.commands import VERBS
from kazoe_query.fold import fold_characters
from kazoe_query.lexer import QUOTED, tokenize
from kazoe_query.parser import MAX_QUERY_CHARACTERS, command_name

_INSIDE_A_WORD = re.compile(
    rf"(?P<quoted>{QUOTED})|(?P<range>[\[「][^\[\]「」]*(?:\.\.|。。|~)[^\[\]「」]*[\]」])|(?P<operator>\*)"
)


def coloured_parts(text: str, verbs: Collection[str] = VERBS) -> Iterator[tuple[int, int, str]]:
    """Start, end and one of command, option, operator, range and quoted, from left to right."""
    tokens = tokenize(text[:MAX_QUERY_CHARACTERS])
    command_words = (command_name(tokens) or "").count(" ") + 1
    has_command = bool(tokens) and tokens[0].text in verbs
    for index, (kind, word, (start, end)) in enumerate(tokens):
        if has_command and index < command_words:
            yield start, end, "command"
        elif kind == "option":
            yield start, start + word.index(":") + 1, "option"
        elif kind != "word":
            yield start, end, "operator"
        else:
            for found in _INSIDE_A_WORD.finditer(fold_characters(text[start:end])):
                yield start + found.start(), start + found.end(), str(found.lastgroup)
