"""A report: one figure as one article gives it. Reports are what a corpus stores."""

import re
from collections.abc import Callable
from datetime import date
from hashlib import blake2b
from typing import NamedTuple

from kazoe_server.graphs.document import Document, Figure, Phrase
from kazoe_server.graphs.terms import CLASSES, LIGHT
from kazoe_server.text.period import Period

FIRM = 0.5
"""The probability from which a phrase counts as a part of the name."""
_KEY = 0.25
_LEAST_LIKELIHOOD = 0.25
_MINUS_BEFORE = re.compile(r"(?:氷点下|零下|マイナス)\Z")
_MINUS_AFTER = re.compile(r"(?:\([^()]*\))?の?(?:減|下落|低下|下が|下回|マイナス|縮小|安|落ち込)")
_LOSS_AFTER = re.compile(r"(?:\([^()]*\))?の(?:最終|営業|経常|純)?(?:赤字|損失)")
_LOSS = re.compile("赤字|損失")
_PASSING = re.compile("一時|場面")
_POLLSTER = re.compile(r"([一-龥ァ-ーa-z]{2,12})(?:[がはの]|による)[^。]{0,50}?世論調査")
_OWN_POLL = ("本社", "本紙")
_NAME_MARKS = str.maketrans("", "", "「」『』")


class Part(NamedTuple):
    text: str
    terms: str
    """Between spaces."""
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
    parts: list[Part]
    """The head, and then the other phrases that may belong to its name."""
    setting: str
    """The terms of the title and lead."""
    occasion: str
    """The pollster, or 一時 for a price within the day."""
    likelihood: float
    linked: float
    timed: float

    @property
    def keys(self) -> set[str]:
        """The terms that it is filed under."""
        likely = (part for part in self.parts if part.probability >= _KEY)
        terms = {term for part in likely for term in part.terms.split()}
        return terms - LIGHT | set(self.parts[0].terms.split())


class Origin(NamedTuple):
    key: int
    article: str
    source: str
    unfolded: Callable[[int], int]


def is_reportable(figure: Figure) -> bool:
    return bool(figure.head and figure.period and figure.likelihood >= _LEAST_LIKELIHOOD)


def report_of(document: Document, figure: Figure, origin: Origin) -> Report:
    assert figure.head and figure.period
    offset, value = origin.unfolded(figure.quantity.start), _signed_value(document, figure)
    name, parts = _name_and_parts(document, figure, figure.head)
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
        figure.quantity.unit,
        Period(min(figure.period.start, document.day), min(figure.period.end, document.day))
        if figure.period.start <= document.day < figure.period.end and figure.period.length < 28
        else figure.period,
        figure.time is not None,
        name,
        parts,
        " ".join(dict.fromkeys(term for phrase in opening for term in phrase.terms)),
        _occasion(document, figure, origin.source),
        round(figure.likelihood, 2),
        round(figure.head_probability, 2),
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


def _name_and_parts(document: Document, figure: Figure, head: Phrase) -> tuple[str, list[Part]]:
    currency, _, per = figure.quantity.unit.partition("/")
    if per:
        # 1ドル=132円 names itself, from either side.
        name = f"{currency}相場(対{per})"
        return name, [Part(name, f"{currency} {per} 相場", "noun", 1.0, True)]
    head = _in_full(head, figure)
    parts = {head.terms: _part(head, 1.0, figure)}
    ranked = sorted(figure.parts.items(), key=lambda item: -item[1])
    for phrase, probability in ranked:
        parts.setdefault(phrase.terms, _part(phrase, round(probability, 2), figure))
    start, end = head.name or (head.start, head.end)
    name = document.text[start:end].translate(_NAME_MARKS)
    if head.terms[:1] == ("不",) and "不" not in name:
        name = name.replace(head.text, f"不{head.text}")
    said = {term for p in head.sentence.phrases if start <= p.start < end for term in p.terms}
    for phrase, probability in ranked:
        if probability >= FIRM and phrase.kind != "verb" and set(phrase.terms) - LIGHT - said:
            name = f"{phrase.text}の{name}"
            said.update(phrase.terms)
    return name, list(parts.values())


def _part(phrase: Phrase, probability: float, figure: Figure) -> Part:
    return Part(
        phrase.text, " ".join(phrase.terms), phrase.kind, probability, phrase is figure.label
    )


def _in_full(head: Phrase, figure: Figure) -> Phrase:
    """The longer name that a short one stands for: 完全失業率 for a later 失業率."""
    own = set(head.terms)
    longer = [
        phrase
        for phrase, probability in figure.parts.items()
        if probability >= FIRM
        and phrase.sentence.index
        and own < set(phrase.terms)
        and not CLASSES["contrast"].intersection(phrase.terms) - own
    ]
    return max(longer, key=figure.parts.__getitem__, default=head)


def _occasion(document: Document, figure: Figure, source: str) -> str:
    text, sentence = document.text, figure.sentence
    if figure.quantity.unit != "%" or "世論調査" not in text[: sentence.end]:
        start = max(sentence.start, figure.previous.quantity.end if figure.previous else 0)
        return "一時" if _PASSING.search(text, start, figure.quantity.end + 10) else ""
    pollsters = _POLLSTER.findall(text, max(sentence.start - 1000, 0), sentence.end)
    return str(pollsters[-1]) if pollsters and pollsters[-1] not in _OWN_POLL else source
