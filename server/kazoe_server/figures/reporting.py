"""A linked figure to its report: sign, unit, names to show, and occasion."""

import re
import unicodedata
from hashlib import blake2b
from typing import NamedTuple

from kazoe_query.fold import Folded
from kazoe_server.figures.document import Document, Figure, Phrase
from kazoe_server.figures.owners import title_owner
from kazoe_server.figures.phrases import modifiers
from kazoe_server.figures.reports import POSSIBLE, TITLE, Qualifier, Report
from kazoe_server.figures.terms import CONTRASTS, LIGHT, MEASURES, measure_of
from kazoe_server.figures.units import CURRENCIES
from kazoe_server.text.period import Period

_NAMING = 0.6
_SMALL_SUM = 10_000
_ENDINGS = {"人": "者数", "%": "率", "台": "台数", "件": "件数"}  # 感染, in 人, is 感染者数
_PAIR = re.compile(f"({'|'.join(sorted(CURRENCIES))})/")
_MINUS_BEFORE = re.compile(r"(?:氷点下|零下|マイナス)\Z")
_MINUS_AFTER = re.compile(r"(?:\([^()]*\))?の?(?:減|下落|低下|下が|下回|マイナス|縮小|安|落ち込)")
_LOSS_AFTER = re.compile(r"(?:\([^()]*\))?の(?:最終|営業|経常|純)?(?:赤字|損失)")
_LOSS = re.compile("赤字|損失")
_PASSING = re.compile("一時|場面")
_POLLSTER = re.compile(
    r"(本[社紙]|nhk|[a-z]nn|[一-龥ァ-ー]{1,8}?(?:新聞|通信|日報|放送|テレビ))社?[^。]{0,50}?調査"
)
_POLL = re.compile(
    "世論調査|(?:新聞|通信|日報|放送|テレビ)社?が[^。]{0,30}(?:実施し|行っ)た[^。]{0,6}調査"
)
_OWN_POLL = ("本社", "本紙")


class Origin(NamedTuple):
    key: int
    article: str
    source: str
    text: str
    """The title, a newline and the body, as written."""
    folded: Folded

    def spell(self, start: int, end: int) -> str:
        """A span of the folded text with the article's own capitals."""
        written = self.text[self.folded.origin(start) : self.folded.origin(end)]
        return unicodedata.normalize("NFKC", written)


def report_of(document: Document, figure: Figure, origin: Origin) -> Report:
    assert figure.head and figure.period
    unfolded, named = origin.folded.origin, figure.antecedent or figure
    offset, value = unfolded(figure.quantity.start), _signed_value(document, figure)
    terms = {term: round(probability, 2) for term, probability in figure.terms.items()}
    unit = _unit(document, figure)
    currency, _, per = unit.partition("/")
    alias = None
    if per:
        # 1ドル=132円 names itself, from either side.
        names, qualifiers = [f"{currency}相場(対{per})"], []
        head = Qualifier(f"{currency}相場", (per, currency, "相場"), "noun", 1.0, False)
        terms = {term: min(one, 0.4) for term, one in terms.items() if term not in CURRENCIES}
        terms |= dict.fromkeys(head.terms, 1.0)
    else:
        head, *qualifiers = _phrases(named, figure.head, origin)
        names = _names(document, figure, head.text, qualifiers, unit)
        if owner := title_owner(document, figure):
            spelled = origin.spell(owner.start, owner.end)
            qualifiers.append(Qualifier(spelled, owner.terms, TITLE, 0.0, False))
        if other := figure.head.alias:
            alias = head._replace(text=origin.spell(other.start, other.end), terms=other.terms)
            terms |= dict.fromkeys(other.terms, 1.0)
    opening = (phrase for sentence in document.sentences[:2] for phrase in sentence.phrases)
    return Report(
        blake2b(f"{origin.article} {offset} {value}".encode(), digest_size=5).hexdigest(),
        origin.key,
        origin.article,
        document.day,
        origin.source,
        offset,
        (unfolded(figure.sentence.start), unfolded(figure.sentence.end)),
        value,
        unit,
        _so_far(figure.period, document),
        figure.time is not None,
        names,
        head,
        alias,
        qualifiers,
        terms,
        list(dict.fromkeys(term for phrase in opening for term in phrase.content)),
        _occasion(document, figure, origin),
        0 if per else named.sentence.index - figure.head.sentence.index,
        round(figure.likelihood, 2),
        1.0 if per else round(named.head_probability, 2),
        round(figure.time_probability, 2),
    )


def _so_far(period: Period, document: Document) -> Period:
    """今月の調査 cannot be of days that have yet to come."""
    is_running = period.start <= document.day < period.end and period.length <= 31
    return Period(period.start, document.day) if is_running else period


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
        for other in document.around(figure)
        if other.quantity.unit.startswith(f"{unit}/")
    ]
    return min(rates)[1] if rates and min(rates)[0] < value / 5 else unit


def _phrases(figure: Figure, head: Phrase, origin: Origin) -> list[Qualifier]:
    """The head, and then the likeliest phrases, each with a term that those before it lack."""
    labels = [figure.label]
    if figure.label is head:
        labels += [one for one in modifiers(head)[:1] if one.after == "の"]

    def probability(phrase: Phrase) -> float:
        return min((figure.terms.get(term, 0) for term in phrase.content), default=0)

    found = [(probability(one.phrase), one.phrase) for one in figure.candidates]
    found.sort(key=lambda one: (-one[0], -len(one[1].terms)))
    said, kept = {*head.content, *(head.alias.content if head.alias else ())}, [(1.0, head)]
    for odds, phrase in found:
        is_likely = phrase.kind != "verb" and (odds >= POSSIBLE or phrase in labels)
        if is_likely and not said.issuperset(phrase.content):
            said.update(phrase.content)
            kept.append((odds, phrase))
    return [
        Qualifier(
            origin.spell(one.start, one.end), one.terms, one.kind, round(odds, 2), one in labels
        )
        for odds, one in kept
    ]


def _names(
    document: Document, figure: Figure, name: str, qualifiers: list[Qualifier], unit: str
) -> list[str]:
    assert figure.head
    head = figure.head
    if head.kind in ("verb", "place") or not (head.name or head.terms[-1] in MEASURES):
        return []
    measure = measure_of(head.terms)
    compares = document.text.find("前年", max(head.start - 100, 0), head.end + 100) >= 0
    if unit == "%" and measure not in ("ratio", "change") and (measure or compares):
        return []  # 売上は98%: a comparison, and no graph of 売上
    if head.terms[-1].startswith("不") and "不" not in name:
        name = f"不{name}"
    if head.kind == "action" and len(head.terms) == 1 and unit in _ENDINGS:
        name += _ENDINGS[unit]
    firm = [one for one in qualifiers if one.probability >= _NAMING and one.kind != "outlet"]
    if fuller := [one for one in firm if head.content and set(head.content) <= set(one.terms)]:
        name = _joined(fuller[0].text, name)
        firm = [one for one in firm if one not in fuller]
    if not measure and head.kind != "action" and _is_price(document, figure) and "価" not in name:
        name += "価格"
    names = [name] if set(head.content) - CONTRASTS else []
    for one in firm[:1]:
        if names and one.kind == "action" and len(one.terms) == 1:
            continue  # 選挙の投票率 says no more than 投票率
        # 鳩山内閣の支持率 is one stretch of 内閣の支持率.
        common = "".join(term for term in one.terms if term not in document.entities)
        if (
            one.kind != "place"
            and len(common) > 1
            and common not in LIGHT
            and one.text.endswith(common)
        ):
            names.append(f"{common}の{name}")
        names.append(f"{one.text}の{name}")
    return list(dict.fromkeys(names))


def _joined(fuller: str, name: str) -> str:
    """内閣支持 and 支持率 make 内閣支持率."""
    shared = next((at for at in range(len(name), 0, -1) if fuller.endswith(name[:at])), 0)
    return fuller + name[shared:] if shared else max(fuller, name, key=len)


def _is_price(document: Document, figure: Figure) -> bool:
    """Whether it is a small sum in a report on prices, as that of 軽油は130円 may be."""
    nearby = (one for sentence in document.context(figure.sentence, 0) for one in sentence.phrases)
    return (
        figure.quantity.unit in CURRENCIES
        and figure.quantity.value < _SMALL_SUM
        and any(one.terms[-1] == "価格" and "株" not in one.terms for one in nearby)
    )


def _occasion(document: Document, figure: Figure, origin: Origin) -> str:
    text, sentence, quantity = document.text, figure.sentence, figure.quantity
    start = max(sentence.start - 1000, 0)
    label = figure.label if figure.label and figure.label.kind == "outlet" else None
    end = sentence.end + (100 if label else 0)  # a list of outlets may be explained after it
    if quantity.unit != "%" or not _POLL.search(text, start, end):
        start = max(sentence.start, figure.previous.quantity.end if figure.previous else 0)
        return "一時" if _PASSING.search(text, start, quantity.end + 10) else ""
    if label:
        return origin.spell(label.start, label.end)
    pollster = [None, *_POLLSTER.finditer(text, start, sentence.end)][-1]
    if pollster and pollster[1] not in _OWN_POLL:
        return origin.spell(*pollster.span(1))
    return origin.source
