"""Queries made from the last one: with other options, or for one of its rows.

Text from the corpus goes into them only through the quoting helpers, so it stays text.
"""

import re
from datetime import date

from kazoe import Row
from kazoe.render.answer import Answer
from kazoe.render.crosstab import days_of
from kazoe_query.commands import COMMANDS
from kazoe_query.commands.entry import ARTICLE_FILTERS
from kazoe_query.commands.options import PERIOD_KEYS
from kazoe_query.fold import fold
from kazoe_query.lexer import quote, quote_if_needed, tokenize
from kazoe_query.parser import parse
from kazoe_query.rewriting import argument_as_typed, joined, name_of, options_as_typed, spell_period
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

FILTERS = (*ARTICLE_FILTERS, "in", "as")
"""The options that say what is matched, which go along when the command changes."""
_LONGEST_MARKED_SENTENCE = 200


def refined(last: str, typed: str) -> tuple[str, str]:
    """What is kept of the last query, and the typed options that follow it.

    An option replaces the one of the same name, and one without a value only removes it.
    """
    query, options = parse(last), tokenize(typed)
    names = {name_of(option) for option in options}
    is_counted = query.command in ("search", "articles") and "by" in names
    command = "count" if is_counted else query.command
    kept = [
        name for name in (FILTERS if is_counted else COMMANDS[command].options) if name not in names
    ]
    valued = [typed[slice(*option.span)] for option in options if option.text.partition(":")[2]]
    argument = one_pattern(query) if is_counted else argument_as_typed(query)
    prefix = joined(command, argument, options_as_typed(query, *kept))
    return f"{prefix} ", typed.strip() if len(valued) == len(options) else " ".join(valued)


def under(command: str, argument: str, query: Query, *options: str) -> str:
    """Another command, with those filters of the query that it takes."""
    names = [name for name in FILTERS if name in COMMANDS[command].options]
    return joined(command, argument, options_as_typed(query, *names), *options)


def total_of(query: Query) -> str:
    return under("count", one_pattern(query), query)


def one_pattern(query: Query) -> str:
    """Its argument, which `count` must not part at a comma."""
    typed = argument_as_typed(query)
    return f"({typed})" if query.pattern and re.search(r"[,，、､]\s", typed) else typed


def query_for(kind: str, row: Row, answer: Answer) -> str:
    """The query that a row of the answer stands for. `kind` is that of the row's number."""
    query = answer.query
    match kind:
        case "hit":
            found_by = parse(f"search {row['pattern']}") if "pattern" in row else query
            marked = joined(argument_as_typed(found_by), options_as_typed(found_by, "as"))
            return joined("show", quote_if_needed(row["article"]), marked)
        case "sentence":
            sentence = row.get("sentence", "").strip()[:_LONGEST_MARKED_SENTENCE]
            return joined("show", quote_if_needed(row["article"]), sentence and quote(sentence))
        case "article":
            return f"show {quote_if_needed(row['article'])}"
        case "count":
            return _part_of_count(row, answer)
        case "range":
            return under("search", _within(query, row["low"], row["high"]), query)
        case "phrase":
            return under("search", row["text"], query)  # the row's text is a pattern
        case "term":
            return under("search", spell_literal(row["term"]), query)
        case "topic":
            return f"topic show {quote_if_needed(row['topic'])}"
        case "statistic":
            return under("graph", statistic(row["name"]), query)
    raise AssertionError(f"No query opens a {kind}.")


def statistic(name: str) -> str:
    """A statistic's name as the argument of `graph`."""
    return quote(name) if f"graph {name.lower()}" in COMMANDS else quote_if_needed(name)


def _part_of_count(row: Row, answer: Answer) -> str:
    """The hits of a cell. A line of a heat map names only some keys, and is counted by the rest."""
    query = answer.query
    keys = dict(zip(answer.meta["keys"], query.options.keys, strict=True))
    fixed = {key: row[field] for field, key in keys.items() if field in row}
    terms, filters = row.get("term") or argument_as_typed(query), _filters_of_cell(query, fixed)
    if rest := [key for key in keys.values() if key not in fixed]:
        return joined("count", terms, filters, by_option(*rest))
    if len(query.patterns) > 1 and "term" not in row:
        return joined("count", terms, filters)
    return joined("search" if terms else "articles", terms, filters)


def _filters_of_cell(query: Query, labels: dict[str, str]) -> str:
    """Repeated filters mean either, so a cell's own takes the place of the query's."""
    options, kept, own = query.options, ["source", "since", "until", "today", "in", "as"], []
    fields = [pair for pair in options.where if fold(pair[0]) not in map(fold, labels)]
    for key, label in labels.items():
        if key in PERIOD_KEYS:
            first, last = days_of(label, key)
            # The count's own dates may cut its first and last period short.
            first = max(first, date.fromisoformat(options.since or str(first)))
            last = min(last, date.fromisoformat(options.until or str(last)))
            own.append(spell_period((first, last)))
            kept = [name for name in kept if name not in ("since", "until", "today")]
        elif key == "source" and label:
            own.append(f"source:{quote_if_needed(label)}")
            kept.remove("source")
        else:
            fields.append((key, label))
    own += [f"where:{_in_option(name)}={_in_option(value)}" for name, value in fields]
    return joined(*own, options_as_typed(query, *kept))


def _in_option(text: str) -> str:
    """A field's name or value, in which a comma or an equals sign must not part anything."""
    return quote(text) if set(text) & set(",，、=＝") else quote_if_needed(text)


def by_option(*keys: str) -> str:
    return f"by:{','.join(map(_in_option, keys))}"


def _within(query: Query, low: float, high: float) -> str:
    """The pattern with the range that `numbers` reports on narrowed."""
    assert query.pattern is not None
    term = next(filter(ranges_of, wanted_terms(query.pattern)))
    narrowed = _narrowed(term, ranges_of(term)[reported_range(query.pattern)], low, high)
    text = query.text[: term.span[0]] + narrowed + query.text[term.span[1] :]
    return argument_as_typed(parse(text))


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
