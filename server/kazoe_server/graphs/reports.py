"""A report: one figure as one article gives it. Reports are what a corpus stores."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

from kazoe_server.graphs.document import Document, Figure, Phrase
from kazoe_server.graphs.terms import LIGHT
from kazoe_server.graphs.units import CURRENCIES
from kazoe_server.text.period import Period

FIRM = 0.5
"""The probability from which a phrase counts as a part of the name."""
_KEY = 0.25
_NAMING = 0.6
_PAIR = re.compile(f"({'|'.join(sorted(CURRENCIES))})/")
_MINUS_BEFORE = re.compile(r"(?:氷点下|零下|マイナス)\Z")
_MINUS_AFTER = re.compile(r"(?:\([^()]*\))?の?(?:減|下落|低下|下が|下回|マイナス|縮小|安|落ち込)")
_LOSS_AFTER = re.compile(r"(?:\([^()]*\))?の(?:最終|営業|経常|純)?(?:赤字|損失)")
_LOSS = re.compile("赤字|損失")
_PASSING = re.compile("一時|場面")
_POLLSTER = re.compile(r"([一-龥ァ-ーa-z]{2,12})(?:[がはの]|による)[^。]{0,50}?世論調査")
_OWN_POLL = ("本社", "本紙")
_NAME_MARKS = str.maketrans("", "", "「」『』")


class Qualifier(NamedTuple):
    text: str
    terms: Sequence[str]
    kind: str
    probability: float
    is_label: bool
    """Whether it stands in the figure's own clause."""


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
    name: str
    head: Qualifier
    qualifiers: list[Qualifier]
    """The other phrases that may belong to its name, likeliest first."""
    terms: dict[str, float]
    """How likely each is to be in its full name."""
    setting: list[str]
    """The terms of the title and lead."""
    occasion: str
    """The pollster, or 一時 for a price within the day."""
    likelihood: float
    linked: float
    timed: float

    @property
    def keys(self) -> set[str]:
        """The terms that it is filed under."""
        labels = {term for one in self.qualifiers if one.is_label for term in one.terms}
        return labels | {term for term, probability in self.terms.items() if probability >= _KEY}


class Origin(NamedTuple):
    key: int
    article: str
    source: str
    unfolded: Callable[[int], int]


def report_of(document: Document, figure: Figure, origin: Origin) -> Report:
    assert figure.head and figure.period
    offset, value = origin.unfolded(figure.quantity.start), _signed_value(document, figure)
    named = figure.antecedent or figure
    head, qualifiers = _qualifier(figure.head, named), _qualifiers(named, figure.head)
    name = _name(document, figure.head, qualifiers)
    terms = {term: round(probability, 2) for term, probability in figure.terms.items()}
    unit = _unit(document, figure)
    currency, _, per = unit.partition("/")
    if per:
        # 1ドル=132円 names itself, from either side.
        name, qualifiers = f"{currency}相場(対{per})", []
        head = Qualifier(name, (per, currency, "相場"), "noun", 1.0, True)
        terms = {term: min(one, 0.4) for term, one in terms.items() if term not in CURRENCIES}
        terms |= dict.fromkeys(head.terms, 1.0)
    opening = (phrase for sentence in document.sentences[:2] for phrase in sentence.phrases)
    return Report(
        blake2b(f"{origin.article} {offset} {value}".encode(), digest_size=5).hexdigest(),
        origin.key,
        origin.article,
        document.day,
        origin.source,
        offset,
        (origin.unfolded(figure.sentence.start), origin.unfolded(figure.sentence.end)),
        value,
        unit,
        Period(min(figure.period.start, document.day), min(figure.period.end, document.day))
        if figure.period.start <= document.day < figure.period.end and figure.period.length < 28
        else figure.period,
        figure.time is not None,
        name,
        head,
        qualifiers,
        terms,
        list(dict.fromkeys(term for phrase in opening for term in phrase.content)),
        _occasion(document, figure, origin.source),
        round(figure.likelihood, 2),
        1.0 if per else round(named.head_probability, 2),
        round(figure.time_probability, 2),
    )


def _signed_value(document: Document, figure: Figure) -> float:
    text, (start, end, value, unit, _) = document.text, figure.quantity
    names_a_loss = (
        figure.head and _LOSS.search(figure.head.text) and "利益" not in figure.head.terms
    )
    negative = (
        _MINUS_BEFORE.search(text, max(start - 4, 0), start)
        or (unit == "%" and _MINUS_AFTER.match(text, end))
        or (_LOSS_AFTER.match(text, end) and not names_a_loss)
    )
    return -abs(value) if negative else value


def _may_be_rate(figure: Figure) -> bool:
    head = figure.head
    return not head or not head.name or not figure.label or not CURRENCIES.isdisjoint(head.terms)


def _unit(document: Document, figure: Figure) -> str:
    """After 1ドル=132円, or under ドル/円, a plain 133円 is an exchange rate too."""
    unit, value = figure.quantity.unit, figure.quantity.value
    if unit not in CURRENCIES or not _may_be_rate(figure):
        return unit
    if pair := _PAIR.search(document.text, figure.sentence.start, figure.quantity.start):
        return f"{unit}/{pair[1]}"
    rates = [
        (abs(other.quantity.value - value), other.quantity.unit)
        for other in document.figures[max(figure.rank - 10, 0) : figure.rank + 10]
        if other.quantity.unit.startswith(f"{unit}/")
    ]
    return min(rates)[1] if rates and min(rates)[0] < value / 5 else unit


def _qualifier(phrase: Phrase, figure: Figure) -> Qualifier:
    probability = min((figure.terms.get(term, 0) for term in phrase.content), default=0)
    is_label = phrase is figure.label
    return Qualifier(phrase.text, phrase.terms, phrase.kind, round(probability, 2), is_label)


def _qualifiers(figure: Figure, head: Phrase) -> list[Qualifier]:
    """The likeliest phrases, each with a term that those before it lack."""
    found = [_qualifier(one.phrase, figure) for one in figure.candidates]
    found.sort(key=lambda one: (-one.probability, -len(one.terms)))
    said, kept = {*LIGHT, *head.terms}, []
    for one in found:
        if (
            (one.is_label or one.probability >= _KEY)
            and one.kind != "verb"
            and not said.issuperset(one.terms)
        ):
            said.update(one.terms)
            kept.append(one)
    return kept


def _name(document: Document, head: Phrase, qualifiers: list[Qualifier]) -> str:
    start, end = head.name or (head.start, head.end)
    name = document.text[start:end].translate(_NAME_MARKS)
    if head.terms[-1].startswith("不") and "不" not in name:
        name = name.replace(head.text, f"不{head.text}")
    for one in qualifiers[:2]:
        if one.probability >= _NAMING and one.text not in name:
            is_fuller = bool(head.content) and set(head.content) <= set(one.terms)
            name = max(one.text, name, key=len) if is_fuller else f"{one.text}の{name}"
    return name


def _occasion(document: Document, figure: Figure, source: str) -> str:
    text, sentence = document.text, figure.sentence
    if figure.quantity.unit != "%" or "世論調査" not in text[: sentence.end]:
        start = max(sentence.start, figure.previous.quantity.end if figure.previous else 0)
        return "一時" if _PASSING.search(text, start, figure.quantity.end + 10) else ""
    pollsters = _POLLSTER.findall(text, max(sentence.start - 1000, 0), sentence.end)
    return str(pollsters[-1]) if pollsters and pollsters[-1] not in _OWN_POLL else source
