"""An article as passages: a few sentences with figures, and the context that names them.

The network reads a passage at a time, so its memory does not grow with an article's length.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator
from datetime import date
from typing import NamedTuple

from kazoe_query.fold import Folded, fold_with_offsets
from kazoe_server.figures.reading.quantities import (
    MAY_HOLD_QUANTITY,
    Quantity,
    find_quantities,
    in_table_unit,
    table_unit,
)
from kazoe_server.figures.reading.screening import WORTH_READING
from kazoe_server.store.article import Article
from kazoe_server.text.morphology import Morphology
from kazoe_server.text.sentences import sentence_spans

_OPENING = 3  # the title and the lead, which every passage holds
_BEFORE = 2  # sentences before one with a figure
_HEADINGS = 2
_LONGEST_HEADING = 35
_PASSAGE_CHARACTERS = 900
_CONTEXT_CHARACTERS = 160
# Anything longer than this is a list or a table, and is cut between two of its items.
_PIECE = re.compile(r".{1,400}\Z|.{100,400}[、 ]|.{1,400}", re.DOTALL)

LevelChance = Callable[[str, Quantity], float]
"""How likely a quantity of a sentence is to be a level."""


class Field(NamedTuple):
    """The title or the body."""

    folded: Folded
    offset: int
    """Where it starts in the title, a newline and the body."""


class Sentence(NamedTuple):
    number: int
    """0 for the title."""
    text: str
    """Folded. The offsets of its quantities count into it."""
    field: Field
    start: int
    quantities: list[Quantity]
    chances: list[float]
    """For each of them, what screening made of it."""
    is_context: bool = False
    """Whether it only helps to read other sentences' figures."""

    @property
    def has_candidates(self) -> bool:
        return any(chance >= WORTH_READING for chance in self.chances)

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """From offsets into `text` to offsets into the article."""
        folded, offset = self.field
        first, last = folded.origin_span(self.start + start, self.start + end)
        return offset + first, offset + last

    @property
    def opens_paragraph(self) -> bool:
        return self.start == 0 or self.field.folded.text[self.start - 1] == "\n"


class FigurePassage(NamedTuple):
    day: date
    sentences: list[Sentence]


def read_passages(
    article: Article, morphology: Morphology, screen: LevelChance
) -> Iterator[FigurePassage]:
    """Each candidate of a dated article is in exactly one passage."""
    assert article.date
    day = date.fromisoformat(article.date)
    opening: list[Sentence] = []
    headings: deque[Sentence] = deque(maxlen=_HEADINGS)
    recent: deque[Sentence] = deque(maxlen=_BEFORE)
    chosen: dict[int, Sentence] = {}
    for sentence in read_sentences(article, morphology, screen):
        if sentence.has_candidates:
            if sum(len(one.text) for one in chosen.values()) > _PASSAGE_CHARACTERS:
                yield _passage(day, chosen, opening)
                chosen = {}
            for earlier in (*headings, *recent):
                chosen.setdefault(earlier.number, _as_context(earlier))
            chosen[sentence.number] = sentence
        if sentence.number < _OPENING:
            opening.append(sentence)
        elif len(sentence.text) < _LONGEST_HEADING and not sentence.text.endswith(("。", "」")):
            headings.append(sentence)
        recent.append(sentence)
    if chosen:
        yield _passage(day, chosen, opening)


def read_sentences(
    article: Article, morphology: Morphology, screen: LevelChance
) -> Iterator[Sentence]:
    unit = None
    for number, (field, start, text) in enumerate(_pieces(article)):
        quantities = find_quantities(text, morphology) if MAY_HOLD_QUANTITY.search(text) else []
        # A table ends where prose begins again.
        unit = table_unit(text) or (None if text.endswith("。") else unit)
        if unit:
            quantities = [in_table_unit(quantity, *unit) for quantity in quantities]
        chances = [screen(text, quantity) for quantity in quantities]
        yield Sentence(number, text, field, start, quantities, chances)


def _pieces(article: Article) -> Iterator[tuple[Field, int, str]]:
    title = Field(fold_with_offsets(article.title), 0)
    first = _PIECE.match(title.folded.text)
    yield title, 0, first[0] if first else ""
    body = Field(fold_with_offsets(article.body), len(article.title) + 1)
    for start, end in sentence_spans(body.folded.text):
        for piece in _PIECE.finditer(body.folded.text, start, end):
            yield body, piece.start(), piece[0]


def _passage(day: date, chosen: dict[int, Sentence], opening: list[Sentence]) -> FigurePassage:
    sentences = {one.number: _as_context(one) for one in opening} | chosen
    return FigurePassage(day, [sentences[number] for number in sorted(sentences)])


def _as_context(sentence: Sentence) -> Sentence:
    quantities = [one for one in sentence.quantities if one.end <= _CONTEXT_CHARACTERS]
    text = sentence.text[:_CONTEXT_CHARACTERS]
    chances = sentence.chances[: len(quantities)]
    return sentence._replace(text=text, quantities=quantities, chances=chances, is_context=True)
