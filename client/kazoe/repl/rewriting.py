"""Queries made from the last one: with other options, or for one of its rows.

Text from the corpus goes into them only through the quoting helpers, so it stays text.
"""

from datetime import date

from kazoe import KazoeError, Row
from kazoe.render.screen import Link
from kazoe.render.wording import last_ordinal, ordinal
from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import Token, quote, quote_if_needed, tokenize
from kazoe_query.parser import parse
from kazoe_query.syntax import (
    Piece,
    Query,
    Range,
    Term,
    Text,
    ranges_of,
    reported_range,
    wanted_terms,
)
from kazoe_query.terms import spell_literal, spell_range

_ARTICLE_FILTERS = ("since", "until", "source")
_FILTERS = (*_ARTICLE_FILTERS, "in")
_LONGEST_MARKED_SENTENCE = 200


def refined(last: str, typed: str) -> tuple[str, str]:
    """What is kept of the last query, and the typed options that follow it.

    An option replaces the one of the same name, and one without a value only removes it.
    """
    query, options = parse(last), tokenize(typed)
    names = {_name(option) for option in options}
    command = "count" if query.command == "search" and "by" in names else query.command
    kept = [name for name in COMMANDS[command].options if name not in names]
    if command != query.command:
        kept = [name for name in kept if name in _FILTERS]
    valued = [typed[slice(*option.span)] for option in options if option.text.partition(":")[2]]
    prefix = _joined(command, _words(query), _options(query, *kept))
    return f"{prefix} ", typed if len(valued) == len(options) else " ".join(valued)


def total_of(search: Query) -> str:
    return _joined("count", _words(search), _options(search, *_FILTERS))


def query_for(link: Link, query: Query) -> str:
    """The query that a row of the result of `query` stands for."""
    row, filters = link.row, _options(query, *_FILTERS)
    match link.kind:
        case "hit":
            return _joined("show", quote_if_needed(row["article"]), _words(query))
        case "sentence":
            sentence = row.get("sentence", "").strip()[:_LONGEST_MARKED_SENTENCE]
            return _joined("show", quote_if_needed(row["article"]), sentence and quote(sentence))
        case "article":
            return f"show {quote_if_needed(row['article'])}"
        case "count":
            return _joined("search", _words(query), _part_of_count(row, query))
        case "range":
            return _joined("search", _within(query, row["low"], row["high"]), filters)
        case "phrase":
            return _joined("search", row["text"], filters)  # the row's text is a pattern
        case "term":
            return _joined("search", spell_literal(row["term"]), filters)
        case "topic":
            return f"topic show {quote_if_needed(row['topic'])}"
        case "statistic":
            return _joined("graph", _statistic(row["name"]), _options(query, *_ARTICLE_FILTERS))
    raise AssertionError(f"No query opens a {link.kind}.")


def _statistic(name: str) -> str:
    return quote(name) if f"graph {name.lower()}" in COMMANDS else quote_if_needed(name)


def _part_of_count(row: Row, query: Query) -> str:
    options = query.options
    if row.get("source") == "":
        raise KazoeError("No option picks out the articles without a source.")
    if "source" in row:
        return _joined(
            f"source:{quote_if_needed(row['source'])}", _options(query, "since", "until", "in")
        )
    if "period" not in row:
        return _options(query, *_FILTERS)
    since = until = row["period"]
    first = date.fromordinal(ordinal(since)).isoformat()
    last = date.fromordinal(last_ordinal(until, options.by)).isoformat()
    if options.by == "week":
        until = last
    # The count's own dates may cut its first and last period short.
    if options.since and options.since > first:
        since = options.since
    if options.until and options.until < last:
        until = options.until
    return _joined(f"since:{since} until:{until}", _options(query, "source", "in"))


def _within(query: Query, low: float, high: float) -> str:
    """The pattern with the range that `numbers` reports on narrowed."""
    assert query.pattern is not None
    term = next(filter(ranges_of, wanted_terms(query.pattern)))
    narrowed = _narrowed(term, ranges_of(term)[reported_range(query.pattern)], low, high)
    return _words(parse(query.text[: term.span[0]] + narrowed + query.text[term.span[1] :]))


def _narrowed(term: Term, reported: Range, low: float, high: float) -> str:
    def spelled(piece: Piece) -> str:
        if isinstance(piece, Range):
            return (
                spell_range(low, high) if piece is reported else spell_range(piece.low, piece.high)
            )
        if isinstance(piece, Text):
            return quote(piece.text) if piece.quoted else spell_literal(piece.text)
        return piece.text

    return "*".join("".join(map(spelled, phrase)) for phrase in term.phrases)


def _words(query: Query) -> str:
    """The argument as it was typed, without the options among it."""
    text, at = "", None
    for token in tokenize(query.text)[query.command.count(" ") + 1 :]:
        if token.kind != "option":
            text += ("" if at in (None, token.span[0]) else " ") + query.text[slice(*token.span)]
            at = token.span[1]
    return text


def _options(query: Query, *names: str) -> str:
    options = (token for token in tokenize(query.text) if token.kind == "option")
    return " ".join(query.text[slice(*token.span)] for token in options if _name(token) in names)


def _name(option: Token) -> str:
    return option.text.partition(":")[0]


def _joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
