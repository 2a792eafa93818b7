"""Why a query finds nothing, or less than was meant."""

import re
from difflib import get_close_matches

from kazoe_query.commands import OPTIONS
from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.language import _, translatable
from kazoe_query.lexer import quote, quote_if_needed, tokenize
from kazoe_query.numerals import spell_number
from kazoe_query.syntax import (
    Options,
    Pattern,
    Phrase,
    Query,
    Range,
    Term,
    Text,
    ranges_of,
    wanted_terms,
)
from kazoe_query.terms import spell_range
from kazoe_server.search.fields import SOURCE, Fields
from kazoe_server.search.filters import filters_articles, wanted_values
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.index.layout import UNDATED, iso_day
from kazoe_server.search.words.index import has_characters
from kazoe_server.store.snapshot import Snapshot

_ANY_NUMBER = Range(float("-inf"), float("inf"))
_AFFORDABLE = 50_000  # candidates that a hint may look at, since it may run in the socket loop
_COMPARED_VALUES = 1000  # the commonest of a field, among which a mistyped one is looked for
# What other search tools would take for syntax is text here.
_SLIPS = {
    r"^(or|and|not|near)$|^-\D|[|&]|[^ -~](or|and|not)[^ -~]": translatable(
        "The operators are AND, OR, NOT and NEAR, in capitals and between spaces."
    ),
    r"\d(\.\.|。。)\d|\[[<>=]*\d[\d,]*\]|^[<>]=?\d|\d\D{0,3}(以上|以下|未満|を?超)": translatable(
        "A range of numbers is written [20..40], [20..] or [..40]."
    ),
    rf"^[a-z]+:(?!//)|^({'|'.join(OPTIONS)})$": translatable("The options are {options}."),
    r"^'|^「[^」]*$": translatable('Text with a space in it goes between double quotes: "…".'),
}


def filter_notes(snapshot: Snapshot, options: Options) -> list[str]:
    """A note for each period, outlet, field or value in the filters that the corpus lacks."""
    notes = _period_notes(snapshot.cached(Index.load), options)
    for name, values in wanted_values(options).items():
        notes += _unknown_values(snapshot.cached(Fields.load), name, values)
    return notes


def unfinished_period_notes(index: Index, options: Options) -> list[str]:
    """A note if the corpus ends within the period, whose counts are then not yet complete."""
    last = _first_and_last_day(index)[1] if options.until else None
    if last and options.until and (options.since or "") <= last < options.until:
        return [_("The corpus ends on {last}, before this period does.").format(last=last)]
    return []


def unknown_key(query: Query, fields: Fields, key: str) -> QueryError:
    """For a key of `by:` that is neither a period, the outlet nor a field."""
    known = [*OPTIONS["by"].values, *fields.names]
    start, end = [token.span for token in tokenize(query.text) if token.text.startswith("by:")][-1]
    fix = None
    if closest := get_close_matches(fold(key), known, n=1, cutoff=0.5):
        keys = (closest[0] if each == key else each for each in query.options.keys)
        option = f"by:{','.join(map(quote_if_needed, keys))}"
        fix = query.text[:start] + option + query.text[end:]
    message = _("No field is called {field}. by: takes {known}.")
    return QueryError(message.format(field=key, known=", ".join(known)), (start, end), fix)


def why_no_hits(index: Index, pattern: Pattern, options: Options) -> list[str]:
    if not index.articles:
        return [_("The corpus has no articles.")]
    if (filters_articles(options) or options.field) and occurs(index, pattern):
        return [_("No hits within these filters, but there are some without them.")]
    absent = [term for term in wanted_terms(pattern) if not occurs(index, term)]
    reasons = [_why_absent(index, term) for term in absent[:3]]
    reasons = reasons or [_("Each term occurs, but no article has them in this combination.")]
    return [*reasons, *_slips(pattern)]


def occurs(index: Index, pattern: Pattern, scope: Scope | None = None) -> bool:
    windows = matching.windows(index, pattern, scope or index.everything)
    return any(matching.count_hits(index, pattern, window) for window in windows)


def _period_notes(index: Index, options: Options) -> list[str]:
    if not (options.since or options.until or options.versus):
        return []
    first, last = _first_and_last_day(index)
    if first is None or last is None:
        return [_("No article of the corpus has a date.")] if index.articles else []
    messages = []
    for since, until in filter(None, [(options.since, options.until), options.versus]):
        if until and until < first:
            messages.append(_("The corpus begins on {first}, after this period ends."))
        elif since and since > last:
            messages.append(_("The corpus ends on {last}, before this period begins."))
            if not options.today:
                messages.append(_("To count 先月 or 7d from that day, add today:{last}."))
    return [message.format(first=first, last=last) for message in dict.fromkeys(messages)]


def _first_and_last_day(index: Index) -> tuple[str | None, str | None]:
    if not (dated := index.newer_than(UNDATED)):
        return None, None
    return iso_day(int(index.days[dated - 1])), iso_day(int(index.days[0]))


def _unknown_values(fields: Fields, name: str, values: list[str]) -> list[str]:
    if (column := fields.column(name)) is None:
        message = _("No field is called {field}. The corpus has: {known}")
        return [message.format(field=name, known=_closest(name, fields.names))]
    if name == SOURCE:
        message = _("No outlet is called {value}. The corpus has: {known}")
    else:
        message = _("No article has {field}={value}. The corpus has: {known}")
    return [
        message.format(field=name, value=value, known=_closest(value, column.commonest_values()))
        for value in values
        if column.code_of(value) is None
    ]


def _closest(wanted: str, choices: list[str]) -> str:
    closest = get_close_matches(wanted, choices[:_COMPARED_VALUES], n=8, cutoff=0)
    return ", ".join(closest) or _("none")


def _slips(pattern: Pattern) -> list[str]:
    typed = [
        _spell(phrase)
        for term in wanted_terms(pattern)
        for phrase in term.phrases
        if not any(isinstance(p, Range) or (isinstance(p, Text) and p.quoted) for p in phrase)
    ]
    return [
        _(advice).format(options=", ".join(f"{name}:" for name in OPTIONS))
        for slip, advice in _SLIPS.items()
        if any(re.search(slip, text) for text in typed)
    ]


def _why_absent(index: Index, term: Term) -> str:
    phrases = list(dict.fromkeys(filter(None, term.phrases)))
    phrase = next((phrase for phrase in phrases if not occurs(index, Term((phrase,)))), None)
    if phrase is None:
        message = _("Each of {parts} occurs, but never in this order in a sentence.")
        return message.format(parts=", ".join(map(_spell, phrases)))
    text = _spell(phrase)
    if ranges_of(Term((phrase,))):
        widened = tuple(_ANY_NUMBER if isinstance(piece, Range) else piece for piece in phrase)
        if occurs(index, Term((widened,))):
            return _out_of_range(index, text, widened)
    elif has_characters(index, text):
        message = _("{text} occurs only inside longer numbers; quote it: {quoted}")
        return message.format(text=text, quoted=quote(text))
    for piece in phrase:
        if isinstance(piece, Text) and not has_characters(index, piece.text):
            start = _longest_prefix(index, piece.text)
            if start.isascii():  # none, or a few Latin letters, which tell nothing
                return _("{text} does not occur.").format(text=piece.text)
            message = _("{text} does not occur; its beginning {start} does.")
            return message.format(text=piece.text, start=start)
    message = _("The parts of {text} occur, but never side by side. A * allows a gap.")
    return message.format(text=text)


def _out_of_range(index: Index, text: str, widened: Phrase) -> str:
    if index.estimate(widened, index.everything)[0] > _AFFORDABLE:
        message = _("{text} does not occur, but {wider} does.")
        return message.format(text=text, wider=_spell(widened))
    values = index.values(widened, index.everything, column=0)
    low, high = spell_number(float(values.min())), spell_number(float(values.max()))
    message = _("{text} does not occur, but {wider} does, from {low} to {high}.")
    return message.format(text=text, wider=_spell(widened), low=low, high=high)


def _longest_prefix(index: Index, text: str) -> str:
    present, absent = 0, len(text)
    while absent - present > 1:
        middle = (present + absent) // 2
        present, absent = (
            (middle, absent) if has_characters(index, text[:middle]) else (present, middle)
        )
    return text[:present]


def _spell(phrase: Phrase) -> str:
    return "".join(spell_range(p.low, p.high) if isinstance(p, Range) else p.text for p in phrase)
