"""The banner and the help pages. Their examples are numbered, and a number runs one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich.cells import cell_len

from kazoe.render import styles
from kazoe.render.lines import Block, hanging, line, padded
from kazoe.render.screen import Screen
from kazoe.render.table import table, text_column
from kazoe.render.wording import DEMO_NOTE, counted
from kazoe.repl.commands import REPL_COMMANDS
from kazoe_query.commands import COMMANDS, OPTIONS, VERBS, option_values
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.version import __version__

HEADLINES = {
    "search [20..40]歳の": "people of 20 to 40, however the number is spelled",
    "topic track ライブドア": "a story, phase by phase",
    "graph 内閣支持率": "a chart drawn from sentences",
}
FIRST_STEPS = {
    "search [20..40]歳の": HEADLINES["search [20..40]歳の"],
    "topic list": "the largest stories",
    "graph": "the statistics that were found",
}
PATTERNS = {
    "search 逮捕": "Any substring, whatever its width or letter case.",
    "search [20..40]歳の": "A number in a range, in any spelling: 25, ２５, 二十五.",
    "search [100億..]円": "An open end. [..] is any number.",
    "search [~150]円": "Within 20%, closest first.",
    'search "2006"': "Exactly these characters, also inside a number.",
    "search 地検*逮捕": "A gap within a sentence.",
    "search ライブドア 逮捕": "Both in one article.",
    "search ライブドア NEAR 逮捕": "Both in one sentence.",
    "search (地震 OR 台風) NOT 津波": "Either, and not the other.",
}
SHORTCUTS = {
    "NUMBER": "Open that row: a hit's article, a topic's timeline, a point's sentence.",
    "OPTIONS": "Refine the last query: since:2006. An empty one (since:) removes it.",
    "TEXT": "Search for it.",
}
KEYS = {
    "Tab": "Complete; on an empty line, take the offered fix.",
    "→": "Take the grey suggestion from the history.",
    "↑ ↓": "Earlier lines.",
    "Ctrl-R": "Search the history.",
    "Ctrl-X Ctrl-E": "Edit the line in $EDITOR. Under kazoe --vi, it is Esc v.",
    "Enter": "On an empty line, the next screen.",
    "Ctrl-C": "Cancel the running query, or drop the line.",
    "Ctrl-D": "Leave.",
}
SUBJECTS = ("patterns", "options", "keys", *dict.fromkeys([*VERBS, *COMMANDS]), *REPL_COMMANDS)


def banner(screen: Screen, figures: Mapping[str, Any]) -> Iterator[Block]:
    about = counted(figures["articles"], "article")
    if figures.get("first"):
        about += f" from {figures['first']} to {figures['last']}"
    yield [line((f"kazoe {__version__}", styles.STRONG), f" · {about}")]
    if figures.get("demo"):
        yield screen.paragraph(DEMO_NOTE)
    yield [line()]
    yield from examples(screen, HEADLINES if figures.get("demo") else FIRST_STEPS)
    advice = "Type a number to run one, any text to search for it, or help."
    yield [line(), *screen.paragraph(advice, styles.FAINT)]


def help_page(screen: Screen, subject: str) -> Iterator[Block]:
    subject = " ".join(fold(subject).split())
    if not subject:
        return _overview(screen)
    if subject == "patterns":
        return examples(screen, PATTERNS)
    if subject == "keys":
        return _definitions(screen, KEYS)
    if subject == "options" or subject.rstrip(":") in OPTIONS:
        return _options(screen, OPTIONS)
    if subject in REPL_COMMANDS:
        return _definitions(screen, _own_commands([subject]))
    if names := [name for name in COMMANDS if subject in (name, name.split()[0])]:
        return (
            block
            for name in names
            for block in _command(screen, name, len(names) == 1 or name == subject)
        )
    subjects = ", ".join([*VERBS, *SUBJECTS[:3]])
    raise QueryError(f"There is help on {subjects}. For the rest, run kazoe --help in a shell.")


def examples(screen: Screen, explained: Mapping[str, str]) -> Iterator[Block]:
    width = max(map(cell_len, explained), default=0) + 2
    for query, remark in explained.items():
        number = screen.number("query", {"query": query})
        lead = line(number, padded(line(query), width))
        yield hanging(lead, line((remark, styles.FAINT)), screen.width)


def saved_list(screen: Screen, saved: Mapping[str, str]) -> Iterator[Block]:
    rows = [{"name": name, "query": query} for name, query in saved.items()]
    columns = [text_column("name", styles.STRONG), text_column("query", shrinks=True)]
    return table(screen, rows, columns, link="query")


def _overview(screen: Screen) -> Iterator[Block]:
    with_examples = {
        command.examples[0]: command.summary
        for name, command in COMMANDS.items()
        if command.examples and name not in ("topic articles", "graph corrections")
    }
    yield from examples(screen, with_examples)
    yield [line()]
    yield from _definitions(screen, {**SHORTCUTS, **_own_commands(REPL_COMMANDS)})


def _command(screen: Screen, name: str, with_options: bool) -> Iterator[Block]:
    command = COMMANDS[name]
    usage = line((f"{name} {command.placeholder}".strip(), styles.STRONG), "  ")
    yield hanging(usage, line(command.summary), screen.width)
    yield from examples(screen, dict.fromkeys(command.examples, ""))
    if with_options:
        yield from _options(screen, command.options, name)


def _options(screen: Screen, names: Iterable[str], command: str = "search") -> Iterator[Block]:
    explained = {}
    for name in names:
        values = option_values(command, name)
        choices = f" One of {', '.join(values)}." if len(values) > 2 else ""
        example = f"{name}:{values[0]}" if name == "sort" else OPTIONS[name].example
        explained[example] = OPTIONS[name].summary + choices
    return _definitions(screen, explained)


def _own_commands(names: Iterable[str]) -> dict[str, str]:
    return {
        f"{name} {REPL_COMMANDS[name].placeholder}": REPL_COMMANDS[name].summary for name in names
    }


def _definitions(screen: Screen, explained: Mapping[str, str]) -> Iterator[Block]:
    width = max(map(cell_len, explained), default=0) + 2
    for term, meaning in explained.items():
        lead = line(screen.margin, padded(line((term, styles.STRONG)), width))
        yield hanging(lead, line(meaning), screen.width)
