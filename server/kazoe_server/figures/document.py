"""An article as the scorers see it: sentences, phrases and candidate figures.

Title and body are one folded text, and every offset counts into it.
"""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from kazoe_server.figures.quantities import Quantity
from kazoe_server.text.morphology import Word
from kazoe_server.text.period import Period
from kazoe_server.text.periods import Mention


@dataclass(slots=True, eq=False)
class Phrase:
    """A compound noun, or a verb: the unit that names and qualifiers are made of."""

    sentence: "Sentence"
    start: int
    end: int
    text: str
    terms: tuple[str, ...]
    kind: str
    """"place", "country", "proper", "foreign", "action", "adverb", "noun" or "verb"."""
    words: slice
    before: str
    after: str
    """The particles and marks that follow it."""
    margin: float = -9.0
    """The name tagger's highest score among its words."""
    name: tuple[int, int] | None = None
    """The tagged name that it is a part of."""
    rank: int = 0
    """How many figures of the article stand before it."""
    labels: "Figure | None" = None
    """The figure that it is the label of."""
    content: tuple[str, ...] = ()
    """Its terms but the light ones."""
    modifies: "Phrase | None" = None
    """The next phrase, if only の or the like stands between them."""
    alias: "Phrase | None" = None
    """Its other name, given beside it: 東証株価指数(TOPIX)."""
    traits: list[str] = field(default_factory=list)


class Candidate(NamedTuple):
    phrase: Phrase
    steps: int
    """The distance from the figure in phrases; negative after it."""
    place: str
    claim: str


@dataclass(slots=True, eq=False)
class Figure:
    """A quantity that may be the level of a statistic."""

    sentence: "Sentence"
    quantity: Quantity
    glance: list[str]
    """Its features from characters alone."""
    likelihood: float
    rank: int = 0
    previous: "Figure | None" = None
    """The last figure before it in the same unit."""
    label: Phrase | None = None
    """What its own clause says it is of: the 軽油 of 軽油は118円."""
    rivals: list[Phrase] = field(default_factory=list)
    """The other items of a list that its label is in."""
    candidates: list[Candidate] = field(default_factory=list)
    """The phrases that its name may come from."""
    is_headline: bool = False
    """Whether the title gives about the same number."""
    antecedent: "Figure | None" = None
    """An earlier figure of the very same statistic."""
    head: Phrase | None = None
    head_probability: float = 0.0
    terms: dict[str, float] = field(default_factory=dict)
    """How likely each term around it is to be in its full name."""
    period: Period | None = None
    time: Mention | None = None
    """None where the period is merely the article's day."""
    time_probability: float = 0.0


@dataclass(slots=True, eq=False)
class Sentence:
    index: int
    """0 for the title."""
    start: int
    end: int
    figures: list[Figure] = field(default_factory=list)
    quantities: list[Quantity] = field(default_factory=list)
    words: list[Word] = field(default_factory=list)
    """Their offsets count into the sentence."""
    times: list[Mention] = field(default_factory=list)
    phrases: list[Phrase] = field(default_factory=list)


@dataclass(slots=True, eq=False)
class Document:
    text: str
    day: date
    sentences: list[Sentence]
    figures: list[Figure] = field(default_factory=list)

    entities: dict[str, str] = field(default_factory=dict)
    """The terms that name a "place" or another "proper" thing."""
    counts: Counter[str] = field(default_factory=Counter)
    """In how many phrases each term is."""

    def around(self, figure: Figure) -> list[Figure]:
        """The figures near one, itself included."""
        return self.figures[max(figure.rank - 10, 0) : figure.rank + 10]

    def context(self, sentence: Sentence, reach: int) -> list[Sentence]:
        """The title, the lead, and the sentences from `reach` before this one up to it."""
        first = max(sentence.index - reach, 0)
        return self.sentences[: min(first, 3)] + self.sentences[first : sentence.index + 1]
