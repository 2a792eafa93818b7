"""An article's figures: passages go through the network, and what it says is made into records."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np

from kazoe_query.scripts import to_half_width
from kazoe_server.figures.reading.dating import likeliest_period
from kazoe_server.figures.reading.inputs import network_inputs
from kazoe_server.figures.reading.model import Outputs, ReadingModel
from kazoe_server.figures.reading.passages import FigurePassage, read_passages
from kazoe_server.figures.reading.quantities import MAY_HOLD_QUANTITY, Quantity
from kazoe_server.figures.reading.screening import level_probability
from kazoe_server.figures.reading.tokens import Tokens, tokenize
from kazoe_server.figures.reading.wording import part_spans
from kazoe_server.figures.record import (
    BASES,
    KINDS,
    PARTS,
    ROLES,
    SETTING_TERMS,
    Figure,
    NameTerm,
    text_at,
)
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.store.article import Article
from kazoe_server.text.directions import FALL
from kazoe_server.text.morphology import Morphology

_LEVEL = KINDS.index("level")
_LEAST_LEVEL_PROBABILITY = 0.08
_OPPOSITES = {"close": "intraday", "intraday": "close", "total": "new", "new": "total"}
_MINUS = re.compile(f"赤字|損|マイナス|支出|使用|流出|{FALL}")
_LOSS = "(?:純|営業|経常|当期)損失"
_LOSS_OF = re.compile(f"{_LOSS}[はが]?、?$")
_OF_LOSS = re.compile(f"の[^、。0-9]{{0,14}}{_LOSS}")
_MINUS_BEFORE, _MINUS_AFTER = 25, 6  # characters
_CERTAINLY_OF_THE_MEASURE = NameTerm([role in ("measure", "typed") for role in ROLES], nearness=1.0)
# The analyser cuts 株式会社 in two, so a name may have come with either half.
_LEGAL_FORM = re.compile(r"\b(?:株式)?会社|株式(?:会社)?\b")
_NEAR = 10  # words
_UNWRITTEN = NameTerm((0.0,) * len(ROLES))
_FAINTEST_TERM, _FAINTEST_IMPLIED = 0.04, 0.08
_WORDS_BEFORE, _WORDS_AFTER, _LEAD_WORDS = 60, 6, 70

_WITHOUT_BLANKS = dict.fromkeys(map(ord, " \u3000\t\r\n"))


def read_figures(
    key: int, article: Article, morphology: Morphology, model: ReadingModel
) -> Iterator[Figure]:
    """Those that may be levels, and have a period. An undated article has none."""
    if not article.date or not any(map(MAY_HOLD_QUANTITY.search, (article.title, article.body))):
        return
    screen = partial(level_probability, weights=model.screening)
    for passage in read_passages(article, morphology, screen):
        tokens = tokenize(passage, morphology)
        outputs = model.run(network_inputs(tokens, passage.day, model.vocabulary, model.svm))
        lead = _terms_at(tokens, range(len(tokens.words))[:_LEAD_WORDS])
        for row in np.flatnonzero(outputs.kinds[:, _LEVEL] >= _LEAST_LEVEL_PROBABILITY):
            said = Outputs(*(array[row] for array in outputs))
            if figure := _record(key, article, passage, tokens, tokens.candidates[row], said, lead):
                _add_implied_terms(figure.terms, said, model.vocabulary)
                yield figure


def _record(
    key: int,
    article: Article,
    passage: FigurePassage,
    tokens: Tokens,
    token: int,
    said: Outputs,
    lead: list[str],
) -> Figure | None:
    odds = np.exp(said.times[[-1, *(time.tokens[-1] for time in tokens.times)]].astype(float))
    own, base = (odds / odds.sum(axis=0)).T
    period, is_dated, period_probability = likeliest_period(tokens.times, own, base, passage.day)
    if period is None:
        return None
    *bases, negative, undatable = said.flags.tolist()
    named = np.flatnonzero(said.parts[:-1].max(axis=1) >= _FAINTEST_TERM).tolist()
    probabilities = dict(zip(named, said.parts[named].astype(float).round(2).tolist(), strict=True))
    wordings = {}
    for column, part in enumerate(PARTS):
        of_part = {at: row[column] for at, row in probabilities.items()}
        spans = part_spans(tokens, of_part, said.occurrences[:, column])
        wordings[part] = " ".join(
            to_half_width(text_at(article, start, end)).translate(_WITHOUT_BLANKS)
            for start, end in spans
        )
    wordings["owner"] = " ".join(_LEGAL_FORM.sub("", wordings["owner"]).split())
    quantity, sentence = tokens.quantities[token], tokens.sentences[token]
    terms = _terms(tokens, token, probabilities, said.occurrences)
    if "/" in quantity.unit:  # 1ドル=132円 names itself
        currencies = quantity.unit.split("/")
        wordings["measure"] = f"{currencies[0]}相場"
        terms |= dict.fromkeys([*currencies, "相場"], _CERTAINLY_OF_THE_MEASURE)
    is_negative = _is_negative(sentence.text, quantity, wordings["measure"], negative)
    return Figure(
        key=key,
        article=article.id,
        day=passage.day,
        source=article.source,
        span=tokens.original_span(token, token),
        sentence=sentence.original_span(0, len(sentence.text)),
        value=-abs(quantity.value) if is_negative and quantity.value else quantity.value,
        unit=quantity.unit,
        period=period,
        is_dated=is_dated,
        kind=KINDS[said.kinds.argmax()],
        **wordings,
        basis=_basis(dict(zip(BASES, bases, strict=True))),
        terms=terms,
        setting=_terms_at(
            tokens,
            reversed(
                range(len(tokens.words))[max(token - _WORDS_BEFORE, 0) : token + _WORDS_AFTER]
            ),
        ),
        lead=lead,
        level_probability=round(float(said.kinds[_LEVEL]), 3),
        period_probability=round(period_probability * (1 - undatable), 3),
    )


def _is_negative(sentence: str, quantity: Quantity, measure: str, chance: float) -> bool:
    """The network's `chance` decides only where the words leave it open."""
    before = sentence[max(quantity.start - _MINUS_BEFORE, 0) : quantity.start]
    if _LOSS_OF.search(before) or _OF_LOSS.match(sentence, quantity.end):
        return True
    # 売上高6億円に対して営業赤字 has a loss in it, but not this figure's.
    around = before + sentence[quantity.start : quantity.end + _MINUS_AFTER]
    return chance > 0.5 and any(map(_MINUS.search, (measure, around)))


def _basis(shares: dict[str, float]) -> tuple[str, ...]:
    """Of two that exclude each other, only the likelier."""
    return tuple(
        basis
        for basis, share in shares.items()
        if share > 0.5 and share >= shares[_OPPOSITES.get(basis, basis)]
    )


def _terms(
    tokens: Tokens, figure: int, probabilities: dict[int, list[float]], occurrences: Array
) -> dict[str, NameTerm]:
    by_term: dict[str, list[int]] = {}
    for token in sorted(probabilities, key=lambda token: abs(token - figure)):
        if tokens.words[token].is_content and token != figure:
            by_term.setdefault(tokens.words[token].term, []).append(token)
    scores = occurrences.max(axis=1)
    terms = {}
    for term, own in by_term.items():
        nearest, best = own[0], max(own, key=scores.__getitem__)
        is_beside = tokens.sentences[nearest] is tokens.sentences[figure]
        terms[term] = NameTerm(
            roles=probabilities[nearest],
            nearness=round(_NEAR / (_NEAR + abs(nearest - figure)), 2) if is_beside else 0.0,
            is_proper=tokens.words[best].is_proper,
            is_nominal=tokens.words[best].is_nominal,
            token=best,
        )
    return terms


def _add_implied_terms(
    terms: dict[str, NameTerm], said: Outputs, vocabulary: TermVocabulary
) -> None:
    for number, probability in zip(said.implied_terms.tolist(), said.implied.tolist(), strict=True):
        if probability >= _FAINTEST_IMPLIED:
            term = vocabulary.terms[number]
            known = terms.get(term, _UNWRITTEN)
            *parts, typed = known.roles
            terms[term] = known._replace(roles=[*parts, max(typed, round(probability, 2))])


def _terms_at(tokens: Tokens, places: Iterable[int]) -> list[str]:
    words = (tokens.words[at] for at in places if at not in tokens.quantities)
    return list(dict.fromkeys(word.term for word in words if word.is_content))[:SETTING_TERMS]
