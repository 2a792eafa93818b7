"""The words that the REPL answers itself, and what a typed line asks for."""

import re
from typing import NamedTuple

from kazoe.repl.rewriting import refined
from kazoe_query.commands import COMMANDS, VERBS
from kazoe_query.errors import QueryError
from kazoe_query.lexer import Token, tokenize
from kazoe_query.parser import parse
from kazoe_query.suggest import corrected


class ReplCommand(NamedTuple):
    placeholder: str
    summary: str


REPL_COMMANDS = {
    "more": ReplCommand("", "The next screen. Enter alone does the same."),
    "back": ReplCommand("", "The result before this one."),
    "export": ReplCommand("FILE", "Every row or the chart: .csv .xlsx .jsonl .png .svg .html."),
    "save": ReplCommand("NAME [QUERY]", "Keep a query, by default the last one."),
    "saved": ReplCommand("", "The saved queries."),
    "run": ReplCommand("NAME [OPTIONS]", "Run a saved query."),
    "forget": ReplCommand("NAME", "Delete a saved query."),
    "help": ReplCommand("[SUBJECT]", "A command, patterns, options or keys, with examples."),
    "clear": ReplCommand("", "Clear the screen."),
    "quit": ReplCommand("", "Leave. So do exit and Ctrl-D."),
}
_ALIASES = {"exit": "quit", "\\q": "quit", ":q": "quit", "?": "help"}
_SHELL_WORDS = ("kazoe", "index")
_ROW_NUMBER = re.compile("[0-9]{1,9}")


class Request(NamedTuple):
    action: str
    """A key of `REPL_COMMANDS`, "open" with a row's number, or "query" with a query."""
    argument: str = ""
    guess: str | None = None
    """For one word that is searched for: the command that it may have been meant to be."""


def understood(text: str, last_query: str | None) -> Request:
    """Raises `QueryError`, whose span and fix are those of `text` as typed."""
    tokens = tokenize(text)
    if not tokens:
        return Request("more")
    first = tokens[0]
    if len(tokens) == 1 and _ROW_NUMBER.fullmatch(first.text):
        return Request("open", first.text)
    if (word := _ALIASES.get(first.text, first.text)) in REPL_COMMANDS:
        return _own_command(word, text, first)
    if first.text in VERBS:
        return Request("query", parse(text).text.strip())
    if all(token.kind == "option" for token in tokens):
        if last_query is None:
            message = "Options alone refine the last query, and there is none yet."
            raise QueryError(message, first.span)
        return _with_prefix(refined(last_query, text), text)
    if text[slice(*first.span)] in _SHELL_WORDS and len(tokens) > 1:
        message = "This belongs in a shell. The REPL can stay open: it sees new articles at once."
        raise QueryError(message, first.span)
    guess = _guess(text, tokens)
    if guess and len(tokens) > 1:
        message = "This is no command. To search for it, put search before it."
        raise QueryError(message, first.span, guess)
    return _with_prefix(("search ", text), text)._replace(guess=guess)


def _guess(text: str, tokens: list[Token]) -> str | None:
    """The line with its first word made a command, if a slip would explain it."""
    if f"topic {text[slice(*tokens[0].span)]}" in COMMANDS:
        return f"topic {text.strip()}"
    own = [name for name, each in REPL_COMMANDS.items() if each.placeholder or len(tokens) == 1]
    near = [name for name in (*VERBS, *own) if abs(len(name) - len(tokens[0].text)) <= 1]
    return corrected(text, tokens[0], near) if text[slice(*tokens[0].span)].islower() else None


def _own_command(word: str, text: str, first: Token) -> Request:
    argument, placeholder = text[first.span[1] :].strip(), REPL_COMMANDS[word].placeholder
    if argument and not placeholder:
        span = (text.index(argument, first.span[1]), len(text.rstrip()))
        raise QueryError(f"{word} takes no argument.", span, f"search {text.strip()}")
    if not argument and placeholder[:1].isalpha():
        raise QueryError(f"{word} needs {placeholder}.", (len(text), len(text)))
    return Request(word, argument)


def _with_prefix(parts: tuple[str, str], typed: str) -> Request:
    """The query made of words that the user did not type, followed by those that they did."""
    prefix, rest = parts
    try:
        return Request("query", parse(prefix + rest).text.strip())
    except QueryError as error:
        start, end = (max(at - len(prefix), 0) for at in error.span or (0, 0))
        span = (start, end) if rest == typed else None
        raise QueryError(error.message, span, error.fix, error.code) from None
