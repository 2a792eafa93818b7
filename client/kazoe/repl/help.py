"""The banner and the help pages. Their examples are numbered, and a number runs one."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from rich.cells import cell_len

from kazoe.conversation.openings import corpus_sentence
from kazoe.conversation.requests import REPL_COMMANDS, understood
from kazoe.render import styles
from kazoe.render.lines import LineBlock, hanging, line, padded, wrapped
from kazoe.render.screen import Screen
from kazoe.render.table import table, text_column
from kazoe.render.wording import DEMO_NOTE, listing
from kazoe_query.commands import COMMANDS, OPTIONS, VERBS, option_values
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _, translatable
from kazoe_query.version import __version__

_BY_AGE = translatable("people of 20 to 40, however the number is spelled")
HEADLINES = {
    "search [20..40]歳の": _BY_AGE,
    "topic track ライブドア": translatable("a story, phase by phase"),
    "graph 内閣支持率": translatable("a chart drawn from sentences"),
    "ライブドアの記事は何件？": translatable("a question in your own words"),
    "値上げと不況を年別に比べて": translatable("one line for each term, as a share of articles"),
    "暖冬の件数を地域別に": translatable("shopkeepers' voices, by region"),
    "brief": translatable("the latest day's stories and figures"),
}
FIRST_STEPS = {
    "brief": translatable("what is new"),
    "topic list": translatable("the largest stories"),
    "graph": translatable("the statistics that were found"),
    "search [20..40]歳の": _BY_AGE,
}
QUESTIONS = {
    "ライブドアの記事は何件？": translatable("How many."),
    "内閣支持率の推移": translatable("A statistic's trend."),
    "ライブドア事件の経緯": translatable("A story."),
    "2006年1月のニュース": translatable("The news of a period."),
    "上昇と下落を月別に比べて": translatable("A comparison."),
    "暖冬の件数を地域別に": translatable("Counted by a column of your files."),
    "2008年の特徴語": translatable("The words of a period."),
    "100億円以上の記事": translatable("A quantity."),
    "上昇の類義語": translatable("Words and their usage."),
}
FOLLOW_UPS = {
    "去年は？": translatable("The same for another period."),
    "台風は？": translatable("The same for another subject."),
    "月別に": translatable("Counted by month."),
    "多い順に": translatable("In another order."),
    "グラフにして": translatable("As a chart."),
    "3番を詳しく": translatable("Open row 3."),
}
PATTERNS = {
    "search 逮捕": translatable("Any substring, whatever its width or letter case."),
    "search 上がる as:word": translatable("A whole word, in any inflection or spelling."),
    "search [20..40]歳の": translatable("A number in a range, in any spelling: 25, ２５, 二十五."),
    "search [100億..]円": translatable("An open end. [..] is any number."),
    "search [~150]円": translatable("Within 20%, closest first."),
    'search "2006"': translatable("Exactly these characters, also inside a number."),
    "search 地検*逮捕": translatable("A gap within a sentence."),
    "search ライブドア 逮捕": translatable("Both in one article."),
    "search ライブドア NEAR 逮捕": translatable("Both in one sentence."),
    "search (地震 OR 台風) NOT 津波": translatable("Either, and not the other."),
}
SHORTCUTS = {
    "TEXT": translatable("A question is answered, and a word is searched for: see help questions."),
    "NUMBER": translatable("Open that row, or take that next step."),
    "OPTIONS": translatable("Refine the last query: since:2006. An empty one (since:) removes it."),
}
KEYS = {
    "Tab": translatable("Complete; on an empty line, take the offered fix."),
    "→": translatable("Take the grey suggestion from the history."),
    "↑ ↓": translatable("Earlier lines."),
    "Ctrl-R": translatable("Search the history."),
    "Ctrl-X Ctrl-E": translatable("Edit the line in $EDITOR. Under kazoe --vi, it is Esc v."),
    "Enter": translatable("On an empty line, the next screen."),
    "Ctrl-C": translatable("Cancel the running query, or drop the line."),
    "Ctrl-D": translatable("Leave."),
}
_PAGES = {"質問": "questions", "パターン": "patterns", "オプション": "options", "キー": "keys"}
SUBJECTS = (*_PAGES.values(), *dict.fromkeys([*VERBS, *COMMANDS]), *REPL_COMMANDS)
_WIDEST_EXAMPLE = 32
_SELDOM_NEEDED = ("topic articles", "graph corrections", "topic corrections")


def banner(screen: Screen, status: Mapping[str, Any]) -> Iterator[LineBlock]:
    name = line((f"kazoe {__version__}", styles.STRONG), " · ")
    yield wrapped(line(name, corpus_sentence(status)), screen.width)
    if status.get("demo"):
        yield screen.paragraph(_(DEMO_NOTE))
    yield [line()]
    yield from examples(screen, HEADLINES if status.get("demo") else FIRST_STEPS)
    advice = _("Type a number to run one, a question, a word to search for, or help.")
    yield [line(), *screen.paragraph(advice, styles.FAINT)]


def help_page(screen: Screen, subject: str) -> Iterator[LineBlock]:
    subject = " ".join(fold(subject).split())
    subject = _PAGES.get(subject, subject)
    if subject in ("questions", "ask"):
        return _questions(screen)
    if not subject:
        return _overview(screen)
    if subject == "patterns":
        return examples(screen, PATTERNS)
    if subject == "keys":
        return _definitions(screen, _translated(KEYS))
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
    subjects = ", ".join([*VERBS, *_PAGES.values()])
    message = _("There is help on {subjects}. For the rest, run kazoe --help in a shell.")
    raise QueryError(message.format(subjects=subjects))


def examples(screen: Screen, explained: Mapping[str, str]) -> Iterator[LineBlock]:
    """Queries or questions, each with a remark that is yet to be translated."""
    width = min(max(map(cell_len, explained), default=0), screen.width // 2 - 6, _WIDEST_EXAMPLE)
    for text, remark in explained.items():
        number = screen.number("query", {"query": understood(text, None).argument})
        lead, said = (
            line(number, padded(line(text), width), "  "),
            line((remark and _(remark), styles.FAINT)),
        )
        if cell_len(text) <= width:
            yield hanging(lead, said, screen.width)
        else:
            below = wrapped(said, screen.width, len(number) + width + 2) if remark else []
            yield hanging(number, line(text), screen.width) + below


def saved_list(screen: Screen, saved: Mapping[str, str]) -> Iterator[LineBlock]:
    if not saved:
        return iter([screen.paragraph(_("No query is saved. `save NAME` keeps the last one."))])
    rows = [{"name": name, "query": query} for name, query in saved.items()]
    columns = [text_column("name", styles.STRONG), text_column("query")._replace(wraps=True)]
    return table(screen, rows, columns, link="query")


def _overview(screen: Screen) -> Iterator[LineBlock]:
    with_examples = {
        command.examples[0]: command.summary
        for name, command in COMMANDS.items()
        if command.examples and name not in _SELDOM_NEEDED
    }
    yield screen.paragraph(
        _("Ask in your own words, as in ライブドアの記事は何件？, or use a command:")
    )
    yield from examples(screen, with_examples)
    yield [line()]
    yield from _definitions(screen, {**_translated(SHORTCUTS), **_own_commands(REPL_COMMANDS)})


def _questions(screen: Screen) -> Iterator[LineBlock]:
    yield screen.paragraph(_("A question is turned into a query, which is shown and then run:"))
    yield from examples(screen, QUESTIONS)
    yield [line(), *screen.paragraph(_("After an answer, you can go on with:"))]
    yield from _definitions(screen, _translated(FOLLOW_UPS))


def _translated(explained: Mapping[str, str]) -> dict[str, str]:
    return {term: _(meaning) for term, meaning in explained.items()}


def _command(screen: Screen, name: str, with_options: bool) -> Iterator[LineBlock]:
    command = COMMANDS[name]
    usage = line((f"{name} {command.placeholder}".strip(), styles.STRONG), "  ")
    yield hanging(usage, line(_(command.summary)), screen.width)
    yield from examples(screen, dict.fromkeys(command.examples, ""))
    if with_options:
        yield from _options(screen, command.options, name)


def _options(screen: Screen, names: Iterable[str], command: str = "search") -> Iterator[LineBlock]:
    explained = {}
    for name in names:
        values = option_values(command, name)
        wording = _("One of {values}.") if name == "sort" else _("Such as {values}.")
        choices = wording.format(values=listing(values)) if len(values) > 2 else ""
        example = f"{name}:{values[0]}" if name == "sort" else OPTIONS[name].example
        explained[example] = f"{_(OPTIONS[name].summary)} {choices}".rstrip()
    return _definitions(screen, explained)


def _own_commands(names: Iterable[str]) -> dict[str, str]:
    return {
        f"{name} {REPL_COMMANDS[name].placeholder}": REPL_COMMANDS[name].explained()
        for name in names
    }


def _definitions(screen: Screen, explained: Mapping[str, str]) -> Iterator[LineBlock]:
    width = max(map(cell_len, explained), default=0) + 2
    for term, meaning in explained.items():
        lead = line(screen.margin, padded(line((term, styles.STRONG)), width))
        yield hanging(lead, line(meaning), screen.width)
