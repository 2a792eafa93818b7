"""The `name:value` words of a query."""

import re
from datetime import date, timedelta
from typing import Any, NamedTuple

from kazoe_query.commands import COMMANDS, OPTIONS, option_values
from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.lexer import QUOTED, Token, unquote
from kazoe_query.numerals import read_number
from kazoe_query.suggest import corrected
from kazoe_query.syntax import Options
from kazoe_query.time.japan import today_in_japan
from kazoe_query.time.period import Period
from kazoe_query.time.written import read_period

_MOST_ROWS = 10**15  # more than any result has, and well within a machine word
_OTHER_NAMES = {"newest": "date", "見出し": "title", "タイトル": "title", "本文": "body"}
_FIELD_OF_OPTION = {"source": "sources", "topic": "topics", "in": "field", "by": "keys"}
_FIELD_OF_OPTION |= {"as": "whole_words", "vs": "versus"}
_BETWEEN_ENDS = re.compile(r"\.\.|。。|~")
_DAYS_BACK = re.compile("[0-9]+[dwmy]")
_KEY = re.compile(rf"(?:{QUOTED}|[^,，、])+")
_FIELD_AND_VALUE = re.compile(rf"((?:{QUOTED}|[^=＝])++)[=＝](.+)", re.DOTALL)


class _Given(NamedTuple):
    """One option of a query."""

    token: Token
    query: str

    @property
    def name(self) -> str:
        return self.token.text.partition(":")[0]

    @property
    def written(self) -> str:
        """The value as typed, with any quote marks."""
        return self.query[self.token.span[0] + len(self.name) + 1 : self.token.span[1]]

    @property
    def folded(self) -> str:
        return fold(unquote(self.written))

    def refusal(self, message: str, fix: str | None = None) -> QueryError:
        return QueryError(message, self.token.span, fix)


def read_options(
    command: str, tokens: list[Token], query: str, today: date | None = None
) -> Options:
    """Relative dates count from `today:`, else from `today`, else from today in Japan."""
    all_given = [_Given(token, query) for token in tokens]
    for given in all_given:
        _check_name(command, given)
    today = today or today_in_japan()
    for given in all_given:
        if given.name == "today":
            today = _day(given, today)

    values: dict[str, Any] = {"limit": COMMANDS[command].default_limit}
    for given in all_given:
        field, value = _FIELD_OF_OPTION.get(given.name, given.name), _value(command, given, today)
        values[field] = (*values.get(field, ()), value) if OPTIONS[given.name].repeats else value
    options = Options(**values)
    if options.since and options.until and options.since > options.until:
        last = [given for given in all_given if given.name in ("since", "until")][-1]
        raise last.refusal(_("since: is later than until:, so no day is left."))
    return options


def _check_name(command: str, given: _Given) -> None:
    name, accepted = given.name, COMMANDS[command].options
    if name not in accepted:
        if accepted:
            message = _("{command} has no option {name}: (it takes {options}).")
        else:
            message = _("{command} takes no options.")
        options = ", ".join(f"{option}:" for option in accepted)
        start, end = given.token.span
        fix = (given.query[:start].rstrip() + given.query[end:]).strip()
        raise given.refusal(message.format(command=command, name=name, options=options), fix)
    if not unquote(given.written):
        message = _("{name}: needs a value with no space before it, as in {example}.")
        raise given.refusal(message.format(name=name, example=OPTIONS[name].example))


def _value(command: str, given: _Given, today: date) -> object:
    match given.name:
        case "since":
            return _period(given, today).start.isoformat()
        case "until":
            return _last_day(given, today).isoformat()
        case "vs":
            return tuple(day.isoformat() for day in _period(given, today))
        case "today":
            return today.isoformat()
        case "source" | "column" | "series" | "topic" | "after":
            return unquote(given.written)
        case "where":
            return _field_and_value(given)
        case "by":
            return _keys(given)
        case "limit":
            return _limit(given)
        case "confidence":
            return _confidence(given)
        case "as":
            return _choice(command, given) == "word"
        case _:
            return _choice(command, given)


def _choice(command: str, given: _Given) -> str:
    name, known = given.name, option_values(command, given.name)
    if (value := _OTHER_NAMES.get(given.folded, given.folded)) in known:
        return value
    closest = corrected(given.query, given.token, [f"{name}:{each}" for each in known])
    message = _("{name}: takes one of {values}.").format(name=name, values=", ".join(known))
    raise given.refusal(message, closest)


def _period(given: _Given, today: date) -> Period:
    """One period, or from the first to the second of 2005..2006."""
    try:
        ends = [read_period(end, today) for end in _BETWEEN_ENDS.split(given.folded, maxsplit=1)]
    except ValueError:
        raise given.refusal(_("This date is not in the calendar.")) from None
    first, last = ends[0], ends[-1]
    if first is None or last is None:
        raise given.refusal(
            _("This is no period. Write 2006, 2006-01, 2006-01-16, 平成17年度, 先月 or 7d.")
        )
    if first.start > last.end:
        raise given.refusal(_("This period runs backwards."))
    return Period(first.start, last.end)


def _last_day(given: _Given, today: date) -> date:
    """`until:7d` is seven days ago, so that it leaves what `since:7d` does not."""
    period = _period(given, today)
    if _DAYS_BACK.fullmatch(given.folded):
        return period.start - timedelta(days=1)
    return period.end


def _day(given: _Given, today: date) -> date:
    start, end = _period(given, today)
    if start != end:
        raise given.refusal(_("today: takes a single day, as in today:2006-02-15."))
    return start


def _field_and_value(given: _Given) -> tuple[str, str]:
    """Either side may be quoted, or the whole."""
    for written in (given.written, unquote(given.written)):
        if sides := _FIELD_AND_VALUE.fullmatch(written):
            return unquote(sides[1]), unquote(sides[2])
    raise given.refusal(_("where: takes a field and a value, as in where:地域=沖縄."))


def _keys(given: _Given) -> tuple[str, ...]:
    """Whether a key that the language does not know is a field, only the corpus can say."""
    typed = [unquote(key) for key in _KEY.findall(given.written)]
    keys = [fold(key) if fold(key) in OPTIONS["by"].values else key for key in typed]
    periods = [key for key in keys if key in PERIOD_KEYS]
    if len(keys) not in (1, 2) or len(set(keys)) < len(keys) or len(periods) > 1:
        raise given.refusal(
            _("by: takes one key or two, of which one at most is a period, as in by:year,source.")
        )
    return tuple(keys)


def _limit(given: _Given) -> int | None:
    if given.folded == "all":
        return None
    number = read_number(given.folded)
    if number is None or number < 0 or not number.is_integer():
        raise given.refusal(_("limit: takes a whole number or `all`, as in limit:50."))
    return min(int(number), _MOST_ROWS)


def _confidence(given: _Given) -> float:
    number = 0.0 if given.folded == "all" else read_number(re.sub(r"^\.", "0.", given.folded))
    if number is None or not 0 <= number <= 1:
        raise given.refusal(
            _("confidence: takes a number from 0 to 1 or `all`, as in confidence:0.8.")
        )
    return number
