"""The `name:value` words of a query."""

import re
from datetime import date, timedelta
from typing import Any

from kazoe_query.commands import COMMANDS, OPTIONS, option_values
from kazoe_query.errors import QueryError
from kazoe_query.lexer import Token, unquote
from kazoe_query.numerals import read_number
from kazoe_query.suggest import corrected
from kazoe_query.syntax import Options

_PERIOD = re.compile(
    r"([0-9]{4})(?:年|(?:[-/.年ー・。]([0-9]{1,2})(?:月|[-/.月ー・。]([0-9]{1,2})日?)?)|([0-9]{2})([0-9]{2}))?"
)
_MOST_ROWS = 10**15  # more than any result has, and well within a machine word
_OTHER_NAMES = {"newest": "date", "見出し": "title", "タイトル": "title", "本文": "body"}


def read_options(command: str, tokens: list[Token], query: str) -> Options:
    """Where an option is given twice the later one counts, except that sources add up."""
    given: dict[str, Any] = {"limit": COMMANDS[command].default_limit}
    for token in tokens:
        name, _, value = token.text.partition(":")
        typed = unquote(query[token.span[0] + len(name) + 1 : token.span[1]])
        if name not in COMMANDS[command].options:
            accepted = ", ".join(f"{option}:" for option in COMMANDS[command].options) or "none"
            fix = (query[: token.span[0]].rstrip() + query[token.span[1] :]).strip()
            raise QueryError(
                f"{command} has no option {name}: (it takes {accepted}).", token.span, fix
            )
        if not typed:
            message = (
                f"{name}: needs a value with no space before it, as in {OPTIONS[name].example}."
            )
            raise QueryError(message, token.span)
        if name in ("since", "until"):
            given[name] = _period(value, token)[name == "until"].isoformat()
        elif name == "source":
            given["sources"] = (*given.get("sources", ()), typed)
        elif name == "limit":
            given[name] = _limit(value, token)
        elif name == "column":
            given[name] = typed
        elif (value := _OTHER_NAMES.get(value, value)) in (values := option_values(command, name)):
            given["field" if name == "in" else name] = value
        else:
            closest = corrected(query, token, [f"{name}:{known}" for known in values])
            raise QueryError(f"{name}: takes one of {', '.join(values)}.", token.span, closest)
    options = Options(**given)
    if options.since and options.until and options.since > options.until:
        last = [token for token in tokens if token.text.startswith(("since:", "until:"))][-1]
        raise QueryError("since: is later than until:, so no day is left.", last.span)
    return options


def _period(value: str, token: Token) -> tuple[date, date]:
    """The first and last day of a year, month or day."""
    written = _PERIOD.fullmatch(unquote(value))
    parts = [int(part) for part in written.groups() if part] if written else []
    try:
        first = date(*(*parts, 1, 1)[:3]) if parts else None
    except ValueError:
        first = None
    if first is None:
        message = "This is no year, month or day. Write 2006, 2006-01 or 2006-01-16."
        raise QueryError(message, token.span)
    if len(parts) == 3:
        return first, first
    if len(parts) == 1 or first.month == 12:
        return first, date(first.year, 12, 31)
    return first, first.replace(month=first.month + 1) - timedelta(days=1)


def _limit(value: str, token: Token) -> int | None:
    if value == "all":
        return None
    number = read_number(value)
    if number is None or number < 0 or not number.is_integer():
        raise QueryError("limit: takes a whole number or `all`, as in limit:50.", token.span)
    return min(int(number), _MOST_ROWS)
