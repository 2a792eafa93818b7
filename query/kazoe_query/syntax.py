"""The syntax tree of a query. Pattern text in it is folded; everything else is as typed."""

import math
from datetime import date
from typing import Literal, NamedTuple

from kazoe_query.errors import Span


class Text(NamedTuple):
    text: str
    quoted: bool = False
    """Quoted text may match inside a number."""
    forms: str = ""
    """Quoted text asks for one form of a variant: for each character that form, or NUL for any."""


class Numeral(NamedTuple):
    """A number written out in a pattern. It matches by value or by these characters."""

    text: str
    value: float


class Range(NamedTuple):
    low: float
    high: float
    target: float | None = None
    """The 1000 of `[~1000]`."""


Piece = Text | Numeral | Range
Phrase = tuple[Piece, ...]


class Term(NamedTuple):
    """One word of a pattern: phrases with a gap between each two.

    A gap at either end leaves an empty phrase there: `*処理` is `((), (Text("処理"),))`.
    """

    phrases: tuple[Phrase, ...]
    span: Span = (0, 0)


class Group(NamedTuple):
    operator: Literal["AND", "OR", "NOT", "NEAR"]
    operands: tuple["Term | Group", ...]


Pattern = Term | Group


class Options(NamedTuple):
    since: str | None = None
    """The first day, as YYYY-MM-DD."""
    until: str | None = None
    """The last day."""
    sources: tuple[str, ...] = ()
    field: str | None = None
    limit: int | None = None
    """As given, else the command's default. None is every row."""
    sort: str | None = None
    keys: tuple[str, ...] = ()
    """Of `by:`, one or two: of `PERIOD_KEYS` (one at most), "source", or a field's name."""
    only: str | None = None
    column: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    """Pairs of a field's name and a value."""
    whole_words: bool = False
    versus: tuple[str, str] | None = None
    """The first and last day of `vs:`."""
    today: str | None = None
    """The day of `today:`, if it is given."""
    series: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    confidence: float | None = None
    """The least that is wanted; `confidence:all` is 0. None leaves it to the command."""
    after: str | None = None

    @property
    def by(self) -> str | None:
        """The first key."""
        return self.keys[0] if self.keys else None


class NamedPattern(NamedTuple):
    name: str
    """The pattern as typed."""
    pattern: Pattern


class Query(NamedTuple):
    text: str
    command: str
    """A key of `COMMANDS`, such as "topic track"."""
    argument: str
    """The words that are no options, without quote marks. For `show`, the id alone."""
    argument_span: Span
    pattern: Pattern | None
    """The first, if there are several."""
    options: Options
    patterns: tuple[NamedPattern, ...] = ()
    """Each pattern of a command that takes several."""
    bounds: Range | None = None
    """The range after a name, which is then the whole `argument`."""
    unit: str = ""
    """What is written after that range: the 円 of `[100億..]円`."""
    today: date = date.min
    """The day that its relative dates count from."""


def wanted_terms(pattern: Pattern) -> list[Term]:
    """The terms whose hits a pattern asks for: all but those under NOT."""
    if isinstance(pattern, Term):
        return [pattern]
    if pattern.operator == "NOT":
        return []
    return [term for operand in pattern.operands for term in wanted_terms(operand)]


def ranges_of(term: Term) -> list[Range]:
    return [piece for phrase in term.phrases for piece in phrase if isinstance(piece, Range)]


def reported_range(pattern: Pattern) -> int:
    """Which range `numbers` is about: a lone term's first `[..]`, else the very first."""
    ranges = ranges_of(pattern) if isinstance(pattern, Term) else []
    unbounded = [math.isinf(piece.low) and math.isinf(piece.high) for piece in ranges]
    return unbounded.index(True) if any(unbounded) else 0
