"""A line of a query file: its mistake, its help and its answer."""

import io
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path

from rich.console import Console

from kazoe import Corpus, KazoeError, QueryError
from kazoe.lsp.card import Card, Section, columns
from kazoe.render.answer import Answer
from kazoe.render.errors import error_lines
from kazoe.render.remarks import remarks
from kazoe.render.screen import Screen
from kazoe.render.views import view
from kazoe.render.wording import DEMO_NOTE, figure
from kazoe.series import series_file
from kazoe_query.commands import COMMANDS, OPTIONS, option_values
from kazoe_query.completion import OPERATOR_SUMMARIES
from kazoe_query.highlight import coloured_parts
from kazoe_query.lexer import COMMENT_MARKS, tokenize
from kazoe_query.parser import command_name, parse
from kazoe_query.syntax import Range
from kazoe_query.terms import read_term

MOST_ROWS = 2000
_ANSWER_WIDTH = 100
_SIGNS = {
    "*": "A gap within a sentence.",
    "(": "Groups terms.",
    ")": "Groups terms.",
}


def is_comment(line: str) -> bool:
    return line.lstrip().startswith(COMMENT_MARKS)


def is_query(line: str) -> bool:
    return bool(line.strip()) and not is_comment(line)


@lru_cache(maxsize=1 << 14)
def mistake_in(line: str) -> QueryError | None:
    try:
        if is_query(line):
            parse(line)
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
        return Card(start, end, typed, OPTIONS[name].summary, [Section("As in", examples)])
    if kind == "quoted":
        return Card(start, end, typed, "Exactly these characters, also inside a number.")
    if kind == "operator":
        return Card(start, end, typed, (OPERATOR_SUMMARIES | _SIGNS)[token.text.upper()])
    meaning = _range_in_words(line[start : end + 3])
    return Card(start, end, typed, meaning) if meaning else None


def answer_text(corpus: Corpus, line: str, folder: Path) -> str:
    """As `kazoe query` prints it in that folder, under the query itself."""
    text = io.StringIO()
    screen = Screen(text)
    screen.console = Console(file=text, width=_ANSWER_WIDTH, color_system=None)
    screen.say(f"> {line}\n")
    try:
        with corpus.query(line, files=series_file(line, folder)) as rows:
            answer = Answer.of(parse(line), rows)
            shown = list(islice(rows, MOST_ROWS))
            notes = [*answer.notes, *[DEMO_NOTE] * corpus.info["corpus"]["demo"]]
            if next(rows, None):
                notes.append(f"These are the first {MOST_ROWS:,} rows. kazoe query gives them all.")
        screen.write(chain.from_iterable(view(screen, answer._replace(rows=shown))))
        screen.write(remarks(screen, answer._replace(notes=notes), is_empty=not shown))
    except KazoeError as error:
        screen.write(error_lines(screen, error, line))
    return text.getvalue()


def _command_card(start: int, end: int, name: str) -> Card:
    command = COMMANDS[name]
    options = columns([(f"{option}:", OPTIONS[option].summary) for option in command.options])
    sections = [Section("Options", options), Section("Examples", command.examples)]
    return Card(start, end, f"{name} {command.placeholder}".strip(), command.summary, sections)


def _range_in_words(typed: str) -> str | None:
    """`typed` runs on past the range, since a 万 or 千億 there scales it."""
    try:
        piece = read_term(tokenize(typed)[0], typed).phrases[0][0]
    except QueryError:
        return None
    if not isinstance(piece, Range):
        return None
    ends = [("from", piece.low), ("up to", piece.high)]
    bounds = [f"{word} {figure(end)}" for word, end in ends if abs(end) != float("inf")]
    return f"{' '.join(['Any number', *bounds])}, in any spelling."
