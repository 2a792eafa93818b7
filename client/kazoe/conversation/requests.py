"""What a typed line asks for: a query, a question, or one of the REPL's own words."""

import re
from typing import NamedTuple

from kazoe.conversation import phrases
from kazoe.conversation.rewriting import refined
from kazoe.export import FORMATS
from kazoe_query.asking import ask_query
from kazoe_query.commands import COMMANDS, VERBS
from kazoe_query.errors import QueryError
from kazoe_query.language import _, translatable
from kazoe_query.lexer import Token, tokenize
from kazoe_query.parser import parse
from kazoe_query.patterns import read_pattern
from kazoe_query.suggest import corrected


class ReplCommand(NamedTuple):
    placeholder: str
    summary: str

    def explained(self) -> str:
        return _(self.summary).format(extensions=" ".join(FORMATS))


REPL_COMMANDS = {
    "more": ReplCommand("", translatable("The next screen. So do 次 and Enter alone.")),
    "back": ReplCommand("", translatable("The result before this one. So does 戻る.")),
    "export": ReplCommand(
        "FILE [title:TEXT]",
        translatable("Every row, the chart or a page: {extensions}."),
    ),
    "save": ReplCommand("NAME [QUERY]", translatable("Keep a query, by default the last one.")),
    "saved": ReplCommand("", translatable("The saved queries.")),
    "run": ReplCommand("NAME [OPTIONS]", translatable("Run a saved query.")),
    "forget": ReplCommand("NAME", translatable("Delete a saved query.")),
    "help": ReplCommand(
        "[SUBJECT]", translatable("A command, questions, patterns, options or keys, with examples.")
    ),
    "clear": ReplCommand("", translatable("Clear the screen.")),
    "quit": ReplCommand("", translatable("Leave. So do 終了, exit and Ctrl-D.")),
}
_ALIASES = {"exit": "quit", "\\q": "quit", ":q": "quit", "?": "help"}
_LONE_ALIASES = {"next": "more", "bye": "quit"}
_SHELL_WORDS = ("kazoe", "index")
_ROW_NUMBER = re.compile("[0-9]{1,9}")
_ENGLISH_REQUEST = re.compile(
    "(?:show (?:me|us|all|the|articles|news|stories)|more than) ", re.IGNORECASE
)
"""These only begin like a command."""


class TypedRequest(NamedTuple):
    action: str
    """A key of `REPL_COMMANDS`, "open" with a row's number, or "query" with a query."""
    argument: str = ""
    guess: str | None = None
    """For a line that is asked: the command that it may have been meant to be."""


def understood(text: str, last_query: str | None) -> TypedRequest:
    """Raises `QueryError`, whose span and fix are those of `text` as typed."""
    tokens = tokenize(text)
    if not tokens:
        return TypedRequest("more")
    first = tokens[0]
    if _ENGLISH_REQUEST.match(text.lstrip()):
        return TypedRequest("query", _checked(ask_query(text.strip(), last_query), text))
    if first.text in VERBS:
        query = parse(text)
        if query.command == "ask" and query.options.after is None:
            return TypedRequest("query", ask_query(text[first.span[1] :].strip(), last_query))
        return TypedRequest("query", text.strip())
    if request := _said_in_short(text, tokens):
        return request
    if (word := _ALIASES.get(first.text, first.text)) in REPL_COMMANDS:
        return _own_command(word, text, first)
    if all(token.kind == "option" for token in tokens):
        if last_query is None:
            message = _("Options alone refine the last query, and there is none yet.")
            raise QueryError(message, first.span)
        return TypedRequest("query", _checked("".join(refined(last_query, text)), text))
    return _question(text, tokens, last_query)


def in_typed_line(error: QueryError, query: str, typed: str) -> tuple[QueryError, str]:
    """The error with the text that it points into: the typed line, if the query ends with that."""
    typed = typed.strip()
    if not query.endswith(typed):
        return error, query
    prefix, fix = query.removesuffix(typed), error.fix
    start, end = (max(at - len(prefix), 0) for at in error.span or (0, 0))
    if fix and prefix.startswith("ask "):
        fix = fix.removeprefix(prefix)
    return QueryError(error.message, error.span and (start, end), fix, error.code), typed


def _said_in_short(text: str, tokens: list[Token]) -> TypedRequest | None:
    if len(tokens) == 1 and _ROW_NUMBER.fullmatch(tokens[0].text):
        return TypedRequest("open", tokens[0].text)
    if len(tokens) == 1 and tokens[0].text in _LONE_ALIASES:
        return TypedRequest(_LONE_ALIASES[tokens[0].text])
    if (subject := phrases.help_subject(text)) in (*COMMANDS, *VERBS, *REPL_COMMANDS):
        return TypedRequest("help", subject)
    said = phrases.own_word(text)
    return TypedRequest(*said) if said else None


def _question(text: str, tokens: list[Token], last_query: str | None) -> TypedRequest:
    first = tokens[0]
    if text[slice(*first.span)] in _SHELL_WORDS and len(tokens) > 1:
        message = _(
            "This belongs in a shell. The REPL can stay open: it sees new articles at once."
        )
        raise QueryError(message, first.span)
    if extension := phrases.wanted_extension(text):
        raise QueryError(_("The file needs a name."), fix=f"export kazoe.{extension}")
    slip = _slip(text, tokens)
    if slip and len(tokens) > 1:
        message = _("This is no command. To search for it, put search before it.")
        raise QueryError(message, first.span, slip)
    if "[" in text:  # no question has one, so this is a pattern, and can be checked as it is typed
        read_pattern([token for token in tokens if token.kind != "option"], text)
    query = _checked(ask_query(text.strip(), last_query), text)
    lacks_its_verb = f"topic {text[slice(*first.span)]}" in COMMANDS
    return TypedRequest("query", query, f"topic {text.strip()}" if lacks_its_verb else slip)


def _slip(text: str, tokens: list[Token]) -> str | None:
    """The line with its first word made a command, if a slip of the fingers would explain it."""
    first = tokens[0]
    is_prose = sum(token.kind == "word" and token.text.isascii() for token in tokens[1:]) > 1
    if is_prose or not text[slice(*first.span)].islower():
        return None
    own = [name for name, each in REPL_COMMANDS.items() if each.placeholder or len(tokens) == 1]
    near = [name for name in (*VERBS, *own) if abs(len(name) - len(first.text)) <= 1]
    return corrected(text, first, near)


def _own_command(word: str, text: str, first: Token) -> TypedRequest:
    argument, placeholder = text[first.span[1] :].strip(), REPL_COMMANDS[word].placeholder
    if argument and not placeholder:
        span = (text.index(argument, first.span[1]), len(text.rstrip()))
        message = _("{command} takes no argument.").format(command=word)
        raise QueryError(message, span, f"search {text.strip()}")
    if not argument and placeholder[:1].isalpha():
        message = _("{command} needs {argument}.").format(command=word, argument=placeholder)
        raise QueryError(message, (len(text), len(text)))
    return TypedRequest(word, argument)


def _checked(query: str, typed: str) -> str:
    """A query that was made of the typed line."""
    query = query.strip()
    try:
        parse(query)
    except QueryError as error:
        moved, text = in_typed_line(error, query, typed)
        if moved.span and text == typed.strip():
            indent = typed.index(text)
            moved.span = (moved.span[0] + indent, moved.span[1] + indent)
        else:
            moved.span = None
        raise moved from None
    return query
