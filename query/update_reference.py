"""Write the tables of docs/queries.md from the command table: python query/update_reference.py"""

import re
from collections.abc import Iterable
from pathlib import Path

from kazoe_query.commands import COMMANDS, OPTIONS, Command

PAGE = Path(__file__).resolve().parent.parent / "docs/queries.md"
_MADE = re.compile(
    r"(?P<opening><!-- (?P<name>commands|options): .*? -->\n).*?(?=<!-- end -->)", re.S
)


def updated(page: str) -> str:
    tables = {"commands": _commands(), "options": _options()}
    return _MADE.sub(lambda made: made["opening"] + tables[made["name"]], page)


def _commands() -> str:
    rows = (
        (
            _code(f"{name} {command.placeholder}".strip()),
            command.row or f"(none) {command.summary}",
            _fields(command),
            str(command.default_limit or ""),
            command.page and f"[{command.page}]({command.page}.md)",
        )
        for name, command in COMMANDS.items()
    )
    return _table(("Command", "A row is", "Fields", "Default limit", "More"), rows)


def _fields(command: Command) -> str:
    others = command.other_fields and f"({_code(command.other_fields)})"
    return f"{_code(command.fields)} {others}".strip()


def _options() -> str:
    rows = ((_code(each.example), each.summary, _taken_by(name)) for name, each in OPTIONS.items())
    return _table(("Option", "Meaning", "Commands"), rows)


def _taken_by(option: str) -> str:
    """`ask` takes every option, and is named only for its own."""
    with_options = [name for name, command in COMMANDS.items() if command.options and name != "ask"]
    taking = [name for name in with_options if option in COMMANDS[name].options] or ["ask"]
    others = [name for name in with_options if name not in taking]
    if len(others) < len(taking) / 2:
        exceptions = f", except {', '.join(map(_code, others))}" if others else ""
        return f"All that take options{exceptions}"
    return ", ".join(map(_code, taking))


def _table(header: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> str:
    lines = [f"| {' | '.join(row)} |\n" for row in (header, *rows)]
    return "".join([lines[0], "|---" * len(header) + "|\n", *lines[1:]])


def _code(text: str) -> str:
    return text and f"`{text}`"


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
