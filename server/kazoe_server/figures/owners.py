"""Whose figure the title says it is: the company for a sum of money, and else the district."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kazoe_server.figures.document import Document, Figure
from kazoe_server.figures.terms import LIGHT, is_place, measure_of, terms_of
from kazoe_server.figures.units import CURRENCIES
from kazoe_server.text.morphology import Word

_SUBJECT = re.compile(
    r"「([^「」=]{2,15})[^「」]{0,30}」(?![のをとにで])"
    r"|((?:[ァ-ヶー]{1,12}・(?=[ァ-ヶ])){0,3}[^\sぁ-ん・「」、=]{2,15})[がは、]"
)
_DISTRICT = re.compile("東京都|北海道|(?:京都|大阪)府|[^都道府県市]{2,5}[県市]")
_LEAST_LINKED = 0.1
_FAR_LIKELIER = 0.3


class Owner(NamedTuple):
    start: int
    end: int
    terms: tuple[str, ...]


def title_owner(document: Document, figure: Figure) -> Owner | None:
    """None where the figure is not tied to it, or is tied more to another name."""

    def link(term: str) -> float:
        return figure.terms.get(term, 0.0)

    is_money = figure.quantity.unit in CURRENCIES
    for owner in _subjects(document) if is_money else _districts(document):
        own = max((link(term) for term in owner.terms if term not in LIGHT), default=0.0)
        rivals = (
            link(term)
            for term, kind in document.entities.items()
            if kind == ("proper" if is_money else "place") and term not in owner.terms
        )
        if own >= _LEAST_LINKED * is_money and max(rivals, default=0.0) < own + _FAR_LIKELIER:
            return owner
    return None


def _districts(document: Document) -> Iterator[Owner]:
    title = document.sentences[0]
    for phrase in title.phrases:
        district = _DISTRICT.match(document.text, phrase.start, phrase.end)
        if district and is_place(title.words[phrase.words.start]):
            yield Owner(*district.span(), phrase.terms[:1])


def _is_name(word: Word) -> bool:
    return word.pos2 == "固有名詞" or (word.pos1 == "名詞" and word.surface[0] < "一")


def _subjects(document: Document) -> Iterator[Owner]:
    """The names that are quoted or marked as a subject, and then the 甲社 of 甲社経営破綻."""
    title = document.sentences[0]
    spans = [one.span(one.lastindex or 0) for one in _SUBJECT.finditer(document.text, 0, title.end)]
    for phrase in title.phrases[:1]:
        words = title.words[phrase.words]
        after = max((word.end for word in words if _is_name(word)), default=phrase.end)
        actions = [word.start for word in words if word.start >= after and word.pos3 == "サ変可能"]
        spans += [(phrase.start, end) for end in actions[:1]]
    for start, end in spans:
        words = [word for word in title.words if start <= word.start < end]
        terms = terms_of(words)
        is_name = document.text[start - 1 : start] in ("「", "・") or any(map(_is_name, words))
        if terms and is_name and not measure_of(terms) and words[0].pos2 != "数詞":
            yield Owner(start, end, terms)
