"""A report: one figure as one article gives it. Reports are what a corpus stores."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from kazoe_server.text.period import Period

FIRM = 0.5
"""The probability from which a term counts as a part of the name."""
POSSIBLE = 0.25
TITLE = "title"
"""The kind of the qualifier that the title suggests as an owner. It only names a series."""


class Qualifier(NamedTuple):
    text: str
    terms: Sequence[str]
    kind: str
    probability: float
    is_label: bool
    """Whether the figure's own clause says that it is of this."""

    @property
    def is_pointed(self) -> bool:
        """Whether it singles out one thing among others."""
        return self.is_label or self.kind == "place"


class Report(NamedTuple):
    id: str
    key: int
    article: str
    day: date
    source: str
    offset: int
    """Of the figure. Offsets count into the article's title, a newline and its body."""
    sentence: tuple[int, int]
    value: float
    unit: str
    period: Period
    is_dated: bool
    """False where the period is merely the article's day."""
    names: list[str]
    """What a user might call it, the most general first. Empty if nothing reads well."""
    head: Qualifier
    alias: Qualifier | None
    """The head's other name, if the text gives one beside it."""
    qualifiers: list[Qualifier]
    """The other phrases that may belong to its name, likeliest first."""
    terms: dict[str, float]
    """How likely each is to be in its full name."""
    setting: list[str]
    """The terms of the title and lead."""
    occasion: str
    """The pollster, or 一時 for a price within the day."""
    distance: int
    """How many sentences back its head stands."""
    likelihood: float
    """The probabilities that it is a level, that its head is right, and that its period is."""
    linked: float
    timed: float

    @property
    def phrases(self) -> list[Qualifier]:
        return [self.head, *self.qualifiers]

    @property
    def keys(self) -> set[str]:
        """The terms that it is filed under."""
        labels = {term for one in self.qualifiers if one.is_label for term in one.terms}
        return labels | {
            term for term, probability in self.terms.items() if probability >= POSSIBLE
        }
