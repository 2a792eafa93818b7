"""Why a pattern has no hits."""

import re
from difflib import get_close_matches

from kazoe_query.commands import OPTIONS
from kazoe_query.language import _
from kazoe_query.lexer import quote
from kazoe_query.numerals import spell_number
from kazoe_query.syntax import Options, Pattern, Phrase, Range, Term, Text, ranges_of, wanted_terms
from kazoe_query.terms import spell_range
from kazoe_server.search.fields import SOURCE, Fields
from kazoe_server.search.filters import filters_articles, wanted_values
from kazoe_server.search.index import matching
from kazoe_server.search.index.index import Index
from kazoe_server.store.snapshot import Snapshot

_ANY_NUMBER = Range(float("-inf"), float("inf"))
_AFFORDABLE = 50_000  # candidates that a hint may look at, since it may run in the socket loop
# What other search tools would take for syntax is text here.
_SLIPS = {
    r"^(or|and|not|near)$|^-\D|[|&]|[^ -~](or|and|not)[^ -~]": (
        "The operators are AND, OR, NOT and NEAR, in capitals and between spaces."
    ),
    r"\d(\.\.|。。)\d|\[[<>=]*\d[\d,]*\]|^[<>]=?\d|\d\D{0,3}(以上|以下|未満|を?超)": (
        "A range of numbers is written [20..40], [20..] or [..40]."
    ),
    rf"^[a-z]+:(?!//)|^({'|'.join(OPTIONS)})$": (
        f"The options are {', '.join(f'{name}:' for name in OPTIONS)}."
    ),
    r"^'|^「[^」]*$": 'Text with a space in it goes between double quotes: "…".',
}


def source_notes(index: Index, options: Options) -> list[str]:
    """A note for each `source:` that names no outlet."""
    outlets = list(filter(None, index.source_names)) if options.sources else []
    return [
        f"No outlet is called {name}. The corpus has: "
        + (", ".join(get_close_matches(name, outlets, n=8, cutoff=0)) or "none")
        for name in options.sources
        if not index.sources_named([name])
    ]


def filter_notes(snapshot: Snapshot, options: Options) -> list[str]:
    """A note for each outlet, field or value in the filters that the corpus lacks."""
    return [
        note
        for name, values in wanted_values(options).items()
        for note in _unknown_values(snapshot.cached(Fields.load), name, values)
    ]


def _unknown_values(fields: Fields, name: str, values: list[str]) -> list[str]:
    if (column := fields.column(name)) is None:
        return [unknown_field(fields, name)]
    if name == SOURCE:
        message = _("No outlet is called {value}. The corpus has: {known}")
    else:
        message = _("No article has {field}={value}. The corpus has: {known}")
    return [
        message.format(field=name, value=value, known=_closest(value, column.commonest_values()))
        for value in values
        if column.code_of(value) is None
    ]


def unknown_field(fields: Fields, name: str) -> str:
    message = _("No field is called {field}. The corpus has: {known}")
    return message.format(field=name, known=_closest(name, fields.names))


def _closest(wanted: str, choices: list[str]) -> str:
    return ", ".join(get_close_matches(wanted, choices[:1000], n=8, cutoff=0)) or _("none")


def why_no_hits(index: Index, pattern: Pattern, options: Options) -> list[str]:
    if not index.articles:
        return ["The corpus has no articles."]
    filtered = filters_articles(options) or options.field
    if filtered and _occurs(index, pattern):
        return ["No hits within these filters, but there are some without them."]
    absent = [term for term in wanted_terms(pattern) if not _occurs(index, term)]
    reasons = [_why_absent(index, term) for term in absent[:3]]
    reasons = reasons or ["Each term occurs, but no article has them in this combination."]
    return [*reasons, *_slips(pattern)]


def _slips(pattern: Pattern) -> list[str]:
    typed = [
        _spell(phrase)
        for term in wanted_terms(pattern)
        for phrase in term.phrases
        if not any(isinstance(p, Range) or (isinstance(p, Text) and p.quoted) for p in phrase)
    ]
    return [advice for slip, advice in _SLIPS.items() if any(map(re.compile(slip).search, typed))]


def _occurs(index: Index, pattern: Pattern) -> bool:
    windows = matching.windows(index, pattern, index.everything)
    return any(matching.count_hits(index, pattern, window) for window in windows)


def _why_absent(index: Index, term: Term) -> str:
    phrases = [phrase for phrase in term.phrases if phrase]
    phrase = next((phrase for phrase in phrases if not _occurs(index, Term((phrase,)))), None)
    if phrase is None:
        return f"{' and '.join(map(_spell, phrases))} occur, but never in this order in a sentence."
    spelling = _spell(phrase)
    if ranges_of(Term((phrase,))):
        widened = tuple(_ANY_NUMBER if isinstance(piece, Range) else piece for piece in phrase)
        if _occurs(index, Term((widened,))):
            extent = _extent(index, widened)
            return f"{spelling} does not occur, but {_spell(widened)} does{extent}."
    elif _has_characters(index, spelling):
        return f"{spelling} occurs only inside longer numbers; quote it: {quote(spelling)}"
    for piece in phrase:
        if isinstance(piece, Text) and not _has_characters(index, piece.text):
            start = _longest_prefix(index, piece.text)
            start = "" if start.isascii() else start  # a few Latin letters tell nothing
            return f"{piece.text} does not occur{start and f'; its beginning {start} does'}."
    return f"The parts of {spelling} occur, but never side by side. A * allows a gap."


def _extent(index: Index, phrase: Phrase) -> str:
    if index.estimate(phrase, index.everything)[0] > _AFFORDABLE:
        return ""
    values = index.values(phrase, index.everything, column=0)
    return f", from {spell_number(float(values.min()))} to {spell_number(float(values.max()))}"


def _has_characters(index: Index, text: str) -> bool:
    return index.count_hits((Text(text, quoted=True),), index.everything) > 0


def _longest_prefix(index: Index, text: str) -> str:
    present, absent = 0, len(text)
    while absent - present > 1:
        middle = (present + absent) // 2
        present, absent = (
            (middle, absent) if _has_characters(index, text[:middle]) else (present, middle)
        )
    return text[:present]


def _spell(phrase: Phrase) -> str:
    return "".join(spell_range(p.low, p.high) if isinstance(p, Range) else p.text for p in phrase)
