"""What fits at the cursor, from the query text alone.

The REPL and the language server offer the `candidates` at once. Where `lookup` is set, the corpus
has more to offer, and the server's `complete` method answers with it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kazoe_query.commands import COMMANDS, OPTIONS, option_values
from kazoe_query.commands.entry import OPTIONAL_ARGUMENTS, Lookup
from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.fold import fold
from kazoe_query.language import _, translatable
from kazoe_query.lexer import OPERATORS, Token, tokenize
from kazoe_query.parser import command_name

OPERATOR_SUMMARIES = {
    "AND": translatable("Both in one article, like a space."),
    "OR": translatable("Either term."),
    "NOT": translatable("Leave out the articles with this term."),
    "NEAR": translatable("Both in one sentence."),
}
_WITH_OPERATORS = ("pattern", "optional pattern", "patterns", "optional patterns")
_NAME_SEPARATOR = re.compile(r"[,，、=＝]\s*")


class Suggestion(NamedTuple):
    text: str
    """Replaces `query[start:offset]`."""
    start: int
    kind: str
    """From here: command, option, value or operator."""
    detail: str


class Fit(NamedTuple):
    candidates: list[Suggestion]
    lookup: Lookup | None = None
    start: int = 0
    """`query[start:offset]` is what has been typed of the thing to look up."""


def what_fits(query: str, offset: int) -> Fit:
    tokens = tokenize(query[:offset])
    typing = tokens and tokens[-1].span[1] == offset and tokens[-1].kind not in ("open", "close")
    word = tokens.pop() if typing else Token("word", "", (offset, offset))
    candidates = list(_command_words(tokens, word))
    command = command_name(tokens)
    if command is None:
        return Fit(candidates)
    if word.kind == "option":
        return _option_value(command, word)

    rest = tokens[command.count(" ") + 1 :]
    arguments = [token for token in rest if token.kind != "option"]
    takes = COMMANDS[command].argument
    # Before anything is typed, the argument comes first in the user's mind.
    if word.text or ((arguments or takes in OPTIONAL_ARGUMENTS) and command != "ask"):
        candidates += _options(command, rest, word)
    if takes in _WITH_OPERATORS and arguments and arguments[-1].kind in ("word", "close"):
        candidates += _operators(query[word.span[0] : offset], word.span[0])

    return Fit(candidates, *_lookup(command, query[:offset], word, bool(arguments)))


def _lookup(command: str, text: str, word: Token, follows: bool) -> tuple[Lookup | None, int]:
    """What to look up, and from where. `follows` is true if an argument precedes the word."""
    takes, start = COMMANDS[command].argument, word.span[0]
    lookup = COMMANDS[command].lookup
    if lookup == "watch":  # it is completed whole, with its options
        return None if follows else lookup, start
    if takes in (*_WITH_OPERATORS, "term") or (takes == "id and pattern" and follows):
        return "pattern" if word.text and word.kind == "word" else None, start
    if lookup == "statistic":  # several names, or an alias and a name
        separators = list(_NAME_SEPARATOR.finditer(text))
        if separators and separators[-1].end() >= start:
            return lookup, separators[-1].end()
    return None if follows and not word.text else lookup, start


def _command_words(before: list[Token], word: Token) -> Iterator[Suggestion]:
    """Whole command names at the start of a query, and their second words after a verb."""
    if len(before) > 1:
        return
    verb = f"{before[0].text} " if before else ""
    for name, command in COMMANDS.items():
        if name.startswith(verb + word.text):
            yield Suggestion(name.removeprefix(verb), word.span[0], "command", _(command.summary))


def _options(command: str, given: list[Token], word: Token) -> Iterator[Suggestion]:
    used = {token.text.partition(":")[0] for token in given if token.kind == "option"}
    for name in COMMANDS[command].options:
        if name.startswith(word.text) and (OPTIONS[name].repeats or name not in used):
            yield Suggestion(f"{name}:", word.span[0], "option", _(OPTIONS[name].summary))


def _operators(typed: str, start: int) -> Iterator[Suggestion]:
    for operator in OPERATORS:
        if operator.startswith(fold(typed).upper()) and (typed.isupper() or not typed):
            yield Suggestion(operator, start, "operator", _(OPERATOR_SUMMARIES[operator]))


def _option_value(command: str, word: Token) -> Fit:
    name, _, typed = word.text.partition(":")
    start = word.span[0] + len(name) + 1
    if name not in COMMANDS[command].options:
        return Fit([])
    if name == "source":
        return Fit([], "source", start)
    if name == "where":
        field, equals, _value = typed.partition("=")
        if equals:
            return Fit([], "field value", start + len(field) + 1)
        return Fit([], "field", start)
    if name == "series" and "column" in COMMANDS[command].options:  # else a line of a graph
        return Fit([], "series", start)
    taken: tuple[str, ...] = ()
    if name == "by":
        first_key, comma, typed = typed.rpartition(",")
        start += len(first_key + comma)
        taken = PERIOD_KEYS if first_key in PERIOD_KEYS else (first_key,)
    known = option_values(command, name)
    values = [value for value in known if value.startswith(typed) and value not in taken]
    candidates = [Suggestion(value, start, "value", "") for value in values]
    return Fit(candidates, "key" if name == "by" else None, start)
