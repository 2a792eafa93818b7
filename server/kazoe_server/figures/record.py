"""The record of a figure: what reading an article gives, and what graphs are drawn from."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from kazoe_query.time.period import Period
from kazoe_server.store.article import Article

PARTS = ("measure", "owner", "place", "group")
"""The parts of a figure's name. The network points at the words of each."""

ROLES = (*PARTS, "typed")
"""What a term can be to a figure. A typed one is in a name that an analyst would give it, and may
be missing from the text: the 死者 of 3人が亡くなりました."""

KINDS = ("other", "level", "change", "forecast", "target", "threshold")

BASES = ("total", "new", "close", "intraday", "per", "growth", "parent")
"""What can set two figures of one measure apart. training/figures/GUIDE.md defines them."""

SETTING_TERMS = 26


class NameTerm(NamedTuple):
    """What one term is to a figure."""

    roles: Sequence[float]
    """The probability of each of `ROLES`."""
    nearness: float = 0.0
    """To the figure, from 0 to 1."""
    is_proper: bool = False
    is_nominal: bool = True
    token: int | None = None
    """Where its most telling occurrence stands. None for a term that the text lacks."""


class Figure(NamedTuple):
    """One figure as one article gives it. Offsets count into the title, a newline and the body."""

    key: int
    article: str
    day: date
    source: str
    span: tuple[int, int]
    sentence: tuple[int, int]
    value: float
    unit: str
    period: Period
    is_dated: bool
    """False where the period is merely the article's day."""
    kind: str
    measure: str
    """This and the next three are in the article's own words, with a space between phrases."""
    owner: str
    place: str
    group: str
    basis: tuple[str, ...]
    terms: dict[str, NameTerm]
    """Those that may name it."""
    setting: list[str]
    """The terms of the words that lead up to it, nearest first."""
    lead: list[str]
    """The terms of the article's title and first sentences."""
    level_probability: float
    period_probability: float

    @property
    def confidence(self) -> float:
        """The probability that it is a level, and of that period."""
        return self.level_probability * self.period_probability


def text_at(article: Article, start: int, end: int) -> str:
    """The text between two of a figure's offsets, which never reach across the title's end."""
    body_start = len(article.title) + 1
    if start < body_start:
        return article.title[start:end]
    return article.body[start - body_start : end - body_start]
