"""A line of a query file: its mistake, its help and its answer."""

import io
import math
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from rich.console import Console

from kazoe import Corpus, KazoeError, QueryError
from kazoe.conversation.requests import in_typed_line
from kazoe.conversation.script import Script, check_line, is_refinable
from kazoe.conversation.transcript import write_answer
from kazoe.lsp.card import Card, CardPart, columns
from kazoe.render.answer import Answer
from kazoe.render.errors import error_lines
from kazoe.render.screen import Screen
from kazoe.render.wording import DEMO_NOTE, figure
from kazoe.series import series_files
from kazoe_query.commands import COMMANDS, OPTIONS, option_values
from kazoe_query.completion import OPERATOR_SUMMARIES
from kazoe_query.highlight import coloured_parts
from kazoe_query.language import _, translatable
from kazoe_query.lexer import COMMENT_MARKS, tokenize
from kazoe_query.parser import command_name, parse
from kazoe_query.syntax import Range
from kazoe_query.terms import read_term

MOST_ROWS = 2000
_ANSWER_WIDTH = 100
_SIGNS = {
    "*": translatable("A gap within a sentence."),
    "(": translatable("Groups terms."),
    ")": translatable("Groups terms."),
}


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENT_MARKS)


def is_query(line: str) -> bool:
    return bool(line.strip()) and not is_comment(line)


@lru_cache(maxsize=1 << 14)
def mistake_in(line: str) -> QueryError | None:
    try:
        if is_query(line):
            check_line(line)
    except QueryError as error:
        return error.with_traceback(None)
    return None


def coloured(line: str) -> list[tuple[int, int, str]]:
    return [(0, len(line), "comment")] if is_comment(line) else list(coloured_parts(line))


def help_card(line: str, offset: int) -> Card | None:
    part = next((part for part in coloured(line) if part[0] <= offset < part[1]), None)
    if part is None or is_comment(line):
        return None
    start, end, kind = part
    typed = line[start:end]
    token, command = tokenize(typed)[0], command_name(tokenize(line))
    if kind == "command":
        return _command_card(start, end, command) if command else None
    if kind == "option":
        name = token.text.removesuffix(":")
        values = option_values(command or "search", name)
        examples = [f"{name}:{value}" for value in values] or [OPTIONS[name].example]
        return Card(
            start, end, typed, _(OPTIONS[name].summary), [CardPart(_("Examples"), examples)]
        )
    if kind == "quoted":
        return Card(start, end, typed, _("Exactly these characters, also inside a number."))
    if kind == "operator":
        return Card(start, end, typed, _((OPERATOR_SUMMARIES | _SIGNS)[token.text.upper()]))
    meaning = _range_in_words(line[start : end + 3])
    return Card(start, end, typed, meaning) if meaning else None


def answer_text(corpus: Corpus, lines: list[str], folder: Path) -> str:
    """The answer to the last of the lines, as `kazoe query --file` prints it in that folder."""
    text = io.StringIO()
    screen = Screen(text)
    screen.console = Console(file=text, width=_ANSWER_WIDTH, color_system=None)
    *earlier, typed = _conversation(lines)
    screen.say(f"> {typed}\n")
    script, query = Script(), typed
    try:
        for line in earlier:
            with suppress(QueryError):
                script.note(_answer(corpus, script.query_for(line), folder))
        query = script.query_for(typed)
        answer = _answer(corpus, query, folder).shortened(MOST_ROWS)
        if corpus.info["corpus"]["demo"]:
            answer = answer._replace(notes=[*answer.notes, _(DEMO_NOTE)])
        write_answer(answer, typed, screen, screen)
    except QueryError as error:
        screen.write(error_lines(screen, *in_typed_line(error, query, typed)))
    except KazoeError as error:
        screen.write(error_lines(screen, error))
    return text.getvalue()


def _conversation(lines: list[str]) -> list[str]:
    """The last line, after those that it may refine: 月別に needs the query before it."""
    conversation: list[str] = []
    for line in filter(is_query, reversed(lines)):
        command = command_name(tokenize(line))
        if conversation and command and not is_refinable(command):
            continue
        conversation.insert(0, line.strip())
        if command not in (None, "ask"):
            break
    return conversation


def _answer(corpus: Corpus, query: str, folder: Path) -> Answer:
    return Answer.of(parse(query), corpus.query(query, files=series_files(query, folder)), corpus)


def _command_card(start: int, end: int, name: str) -> Card:
    command = COMMANDS[name]
    options = columns([(f"{option}:", _(OPTIONS[option].summary)) for option in command.options])
    sections = [CardPart(_("Options"), options), CardPart(_("Examples"), command.examples)]
    return Card(start, end, f"{name} {command.placeholder}".strip(), _(command.summary), sections)


def _range_in_words(typed: str) -> str | None:
    """`typed` runs on past the range, since a 万 or 千億 there scales it."""
    try:
        piece = read_term(tokenize(typed)[0], typed).phrases[0][0]
    except QueryError:
        return None
    if not isinstance(piece, Range):
        return None
    meanings = {
        (True, True): _("Any number from {low} up to {high}, in any spelling."),
        (True, False): _("Any number from {low}, in any spelling."),
        (False, True): _("Any number up to {high}, in any spelling."),
        (False, False): _("Any number, in any spelling."),
    }
    meaning = meanings[math.isfinite(piece.low), math.isfinite(piece.high)]
    return meaning.format(low=figure(piece.low), high=figure(piece.high))
