"""Query text to a `Query`: the command, its argument or patterns, and its options."""

import re
from datetime import date
from itertools import pairwise

from kazoe_query.commands import COMMANDS, VERBS
from kazoe_query.commands.entry import OPTIONAL_ARGUMENTS
from kazoe_query.errors import QueryError, Span
from kazoe_query.language import _
from kazoe_query.lexer import Token, as_text, as_typed, tokenize
from kazoe_query.options import read_options
from kazoe_query.patterns import read_pattern
from kazoe_query.scripts import is_hiragana
from kazoe_query.suggest import corrected
from kazoe_query.syntax import NamedPattern, Query, Range, Term, Text, ranges_of
from kazoe_query.terms import read_term
from kazoe_query.time.japan import today_in_japan

MAX_QUERY_CHARACTERS = 10_000
MAX_PATTERNS = 20
_SURROGATE = re.compile("[\ud800-\udfff]")
_RANGE_START = re.compile(r"[\[［「](?=[^\[［「]*$)")


def parse(text: str, today: date | None = None) -> Query:
    """Raises `QueryError`, with the place and where possible the fix.

    Relative dates count from `today`, unless the query has a `today:` of its own.
    """
    _check_text(text)
    tokens = tokenize(text)
    name = command_name(tokens)
    if name is None:
        raise _unknown_command(tokens, text)
    rest = tokens[name.count(" ") + 1 :]
    today = today or today_in_japan()
    options = read_options(name, [token for token in rest if token.kind == "option"], text, today)
    words = [token for token in rest if token.kind != "option"]
    span = _span_of(words) if words else (len(text), len(text))
    query = Query(text, name, as_text(words, text), span, None, options)
    query = query._replace(today=date.fromisoformat(options.today) if options.today else today)
    if words:
        return _with_argument(query, words)
    if COMMANDS[name].argument not in OPTIONAL_ARGUMENTS:
        raise _missing_argument(query)
    return query


def parses(text: str) -> bool:
    try:
        parse(text)
    except QueryError:
        return False
    return True


def command_name(tokens: list[Token]) -> str | None:
    """The key in `COMMANDS` that the tokens begin with."""
    if len(tokens) > 1 and (both := f"{tokens[0].text} {tokens[1].text}") in COMMANDS:
        return both
    return tokens[0].text if tokens and tokens[0].text in COMMANDS else None


def _check_text(text: str) -> None:
    if len(text) > MAX_QUERY_CHARACTERS:
        message = _("A query may be at most {most:,} characters long.")
        span = (MAX_QUERY_CHARACTERS, len(text))
        raise QueryError(message.format(most=MAX_QUERY_CHARACTERS), span, code="limit")
    if broken := _SURROGATE.search(text):
        raise QueryError(_("The query is not valid Unicode. Is the terminal UTF-8?"), broken.span())


def _with_argument(query: Query, words: list[Token]) -> Query:
    text, span = query.text, query.argument_span
    match COMMANDS[query.command].argument:
        case "none":
            message = _("{command} takes no argument.").format(command=query.command)
            raise QueryError(message, span, text[: span[0]].rstrip())
        case "pattern" | "optional pattern":
            return query._replace(pattern=read_pattern(words, text))
        case "patterns" | "optional patterns":
            patterns = _patterns(words, text)
            return query._replace(pattern=patterns[0].pattern, patterns=patterns)
        case "term":
            if not isinstance(term := read_pattern(words, text), Term):
                message = _(
                    "{command} takes one term, without operators. Quote it if it holds a space."
                )
                raise QueryError(message.format(command=query.command), span)
            return query._replace(pattern=term)
        case "id and pattern":
            marked = read_pattern(words[1:], text) if words[1:] else None
            return query._replace(argument=as_text(words[:1], text), pattern=marked)
        case "name and range":
            return _with_range(query, words)
        case _:
            return query


def _patterns(words: list[Token], text: str) -> tuple[NamedPattern, ...]:
    """A comma that ends a word, outside quotes and parentheses, parts two patterns."""
    commas, depth = [], 0
    for word in words[:-1]:
        depth += (word.kind == "open") - (word.kind == "close")
        if not depth and word.text.endswith((",", "、")):
            commas.append(word.span[1] - 1)
    if len(commas) >= MAX_PATTERNS:
        message = _("At most {most} patterns can be compared.").format(most=MAX_PATTERNS)
        raise QueryError(message, _span_of(words), code="limit")

    patterns = []
    for before, end in pairwise([words[0].span[0] - 1, *commas, len(text)]):
        # Blanks in place of what precedes keep each token's span.
        tokens = tokenize(text[before + 1 : end].rjust(end)) if commas else words
        tokens = [token for token in tokens if token.kind != "option"]
        if not tokens:
            raise QueryError(_("A pattern is missing before this comma."), (end, end + 1))
        patterns.append(NamedPattern(as_typed(tokens, text), read_pattern(tokens, text)))
    return tuple(patterns)


def _with_range(query: Query, words: list[Token]) -> Query:
    """The range may stand apart from the name, or run on from it."""
    text, (start, end) = query.text, words[-1].span
    bracket = _RANGE_START.search(text, start, end)
    if bracket is None or words[-1].text.endswith('"'):
        return query
    token = tokenize(text[bracket.start() : end].rjust(end))[0]
    term = read_term(token, text)
    if not ranges_of(term):
        return query
    bounds, *unit = term.phrases[0]
    if not isinstance(bounds, Range) or len(term.phrases) > 1 or len(unit) > 1:
        raise QueryError(_("Only a unit can follow the range, as in [100億..]円."), token.span)
    name_words = words[:-1]
    if bracket.start() > start:
        name_words.append(words[-1]._replace(span=(start, bracket.start())))
    if not name_words:
        raise _missing_argument(query)
    return query._replace(
        argument=as_text(name_words, text),
        argument_span=_span_of(name_words),
        bounds=bounds,
        unit=unit[0].text if unit and isinstance(unit[0], Text) else "",
    )


def _span_of(words: list[Token]) -> Span:
    return words[0].span[0], words[-1].span[1]


def _missing_argument(query: Query) -> QueryError:
    command = COMMANDS[query.command]
    if command.examples:
        message = _("{command} needs {argument}, as in: {example}")
    else:
        message = _("{command} needs {argument}.")
    example = next(iter(command.examples), "")
    message = message.format(command=query.command, argument=command.placeholder, example=example)
    return QueryError(message, query.argument_span)


def _unknown_command(tokens: list[Token], text: str) -> QueryError:
    if not tokens:
        return QueryError(_("The query is empty. Try: search [20..40]歳の"), (0, len(text)))
    verb = tokens[0]
    if verb.text not in VERBS:
        is_a_sentence = any(map(is_hiragana, text)) and "[" not in text
        likely = "ask" if is_a_sentence else "search"
        fix = corrected(text, verb, VERBS) or f"{likely} {text.strip()}"
        message = _("A query begins with one of {commands}.").format(commands=", ".join(VERBS))
        return QueryError(message, verb.span, fix)
    actions = [name.split()[1] for name in COMMANDS if name.startswith(f"{verb.text} ")]
    message = _("{command} is followed by one of {actions}.")
    message = message.format(command=verb.text, actions=", ".join(actions))
    if len(tokens) == 1:
        return QueryError(message, verb.span, f"{verb.text} {actions[0]}")
    tracked = f"{verb.text} track {text[tokens[1].span[0] :]}"
    return QueryError(message, tokens[1].span, corrected(text, tokens[1], actions) or tracked)
