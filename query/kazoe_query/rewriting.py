"""The parts of a query as they were typed, for making another query from it."""

from datetime import date

from kazoe_query.lexer import Token, as_typed, tokenize
from kazoe_query.syntax import Query
from kazoe_query.time.written import spell_ends


def argument_as_typed(query: Query) -> str:
    """With its quote marks, and without the options among it."""
    tokens = tokenize(query.text)[query.command.count(" ") + 1 :]
    return as_typed([token for token in tokens if token.kind != "option"], query.text)


def options_as_typed(query: Query, *names: str) -> str:
    """Those of its options that have one of these names."""
    options = (token for token in tokenize(query.text) if token.kind == "option")
    return joined(*(query.text[slice(*each.span)] for each in options if name_of(each) in names))


def spell_period(period: tuple[date | None, date | None]) -> str:
    """`since:` and `until:` for a first and a last day, either of which may be open."""
    since, until = spell_ends(*period)
    return joined(since and f"since:{since}", until and f"until:{until}")


def name_of(option: Token) -> str:
    return option.text.partition(":")[0]


def joined(*parts: str) -> str:
    """The parts of a query, of which some may be empty."""
    return " ".join(filter(None, parts))
