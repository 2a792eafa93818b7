"""Query text to a `Query`: the command, its argument or pattern, and its options."""

import re

from kazoe_query.commands import COMMANDS, VERBS
from kazoe_query.errors import QueryError
from kazoe_query.lexer import Token, tokenize, unquote
from kazoe_query.options import read_options
from kazoe_query.patterns import read_pattern
from kazoe_query.suggest import corrected
from kazoe_query.syntax import Query, Term

MAX_QUERY_CHARACTERS = 10_000
_SURROGATE = re.compile("[\ud800-\udfff]")


def parse(text: str) -> Query:
    """Raises `QueryError`, with the place and where possible the fix."""
    if len(text) > MAX_QUERY_CHARACTERS:
        message = f"A query may be at most {MAX_QUERY_CHARACTERS:,} characters long."
        raise QueryError(message, (MAX_QUERY_CHARACTERS, len(text)), code="limit")
    if broken := _SURROGATE.search(text):
        raise QueryError("The query is not valid Unicode. Is the terminal UTF-8?", broken.span())
    tokens = tokenize(text)
    name = command_name(tokens)
    if name is None:
        raise _unknown_command(tokens, text)
    command, rest = COMMANDS[name], tokens[name.count(" ") + 1 :]
    options = read_options(name, [token for token in rest if token.kind == "option"], text)
    words = [token for token in rest if token.kind != "option"]
    span = (words[0].span[0], words[-1].span[1]) if words else (len(text), len(text))

    if words and command.argument == "none":
        raise QueryError(f"{name} takes no argument.", span, text[: span[0]].rstrip())
    if not words and command.argument not in ("none", "optional text"):
        example = f", as in: {command.examples[0]}" if command.examples else "."
        raise QueryError(f"{name} needs {command.placeholder}{example}", span)

    pattern = None
    if command.argument == "id and pattern":
        words, marked = words[:1], words[1:]
        pattern = read_pattern(marked, text) if marked else None
    elif command.argument in ("pattern", "term"):
        pattern = read_pattern(words, text)
        if command.argument == "term" and not isinstance(pattern, Term):
            message = f"{name} takes one term, without operators. Quote it if it holds a space."
            raise QueryError(message, span)
    return Query(text, name, _argument(words, text), span, pattern, options)


def command_name(tokens: list[Token]) -> str | None:
    """The key in `COMMANDS` that the tokens begin with."""
    if len(tokens) > 1 and (both := f"{tokens[0].text} {tokens[1].text}") in COMMANDS:
        return both
    return tokens[0].text if tokens and tokens[0].text in COMMANDS else None


def _argument(words: list[Token], text: str) -> str:
    parts, previous_end = [], words[0].span[0] if words else 0
    for _, _, (start, end) in words:
        parts += [" " if start > previous_end else "", unquote(text[start:end])]
        previous_end = end
    return "".join(parts)


def _unknown_command(tokens: list[Token], text: str) -> QueryError:
    if not tokens:
        return QueryError("The query is empty. Try: search [20..40]歳の", (0, len(text)))
    verb = tokens[0]
    if verb.text not in VERBS:
        fix = corrected(text, verb, VERBS) or f"search {text.strip()}"
        return QueryError(f"A query begins with one of {', '.join(VERBS)}.", verb.span, fix)
    actions = [name.split()[1] for name in COMMANDS if name.startswith(f"{verb.text} ")]
    message = f"{verb.text} is followed by one of {', '.join(actions)}."
    if len(tokens) == 1:
        return QueryError(message, verb.span, f"{verb.text} {actions[0]}")
    tracked = f"{verb.text} track {text[tokens[1].span[0] :]}"
    return QueryError(message, tokens[1].span, corrected(text, tokens[1], actions) or tracked)
