"""Labelled articles to passages, with what the network is to say of each figure."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
from training.figures.labels import Label, Labelled, Statistic
from training.figures.lexicon import content_terms, typed_terms

from kazoe_query.fold import fold
from kazoe_query.time.period import Period, days
from kazoe_server.figures.graphs.spelling import bare
from kazoe_server.figures.reading.dating import combine
from kazoe_server.figures.reading.passages import FigurePassage, read_passages
from kazoe_server.figures.reading.screening import level_probability
from kazoe_server.figures.reading.tokens import Tokens, tokenize
from kazoe_server.figures.record import PARTS, ROLES
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology
from kazoe_server.text.names import usual_name

_NEARLY_BEST = 0.8
_LEAST_FIT = 0.15


class Example(NamedTuple):
    passage: FigurePassage
    tokens: Tokens
    labels: list[Label]
    """One for each of the tokens' candidates."""
    parts: Array
    """Figure by token by each of `ROLES`: whether the token's term has it."""
    datings: list[list[tuple[int, int]]]
    """For each figure, the pairs of own and base expression that give its period. 0 is none."""


def examples_of(labelled: Labelled, screening: Mapping[str, float]) -> Iterator[Example]:
    screen = partial(level_probability, weights=screening)
    for passage in read_passages(labelled.article, morphology(), screen):
        tokens = tokenize(passage, morphology())
        found = {at: labelled.label_at(*tokens.original_span(at, at)) for at in tokens.candidates}
        # Long articles were labelled only in part.
        labels = {at: label for at, label in found.items() if label}
        if not labels:
            continue
        periods = _periods(tokens, passage)
        yield Example(
            passage,
            tokens._replace(candidates=list(labels)),
            list(labels.values()),
            np.stack([_parts(tokens, label.statistic) for label in labels.values()]),
            [_datings(periods, label.period, passage) for label in labels.values()],
        )


def _parts(tokens: Tokens, statistic: Statistic | None) -> Array:
    parts = np.zeros((len(tokens.words), len(ROLES)), bool)
    for column, part in enumerate(PARTS if statistic else ()):
        terms = {term for word in statistic.parts[part] for term in _terms(tokens, fold(word))}
        parts[:, column] = [word.is_content and word.term in terms for word in tokens.words]
    if statistic:
        typed = set(map(usual_name, typed_terms(statistic)))
        spelled = " ".join(map(bare, statistic.names))
        parts[:, ROLES.index("typed")] = [
            word.is_content
            and (usual_name(word.term) in typed or (len(word.term) > 1 and word.term in spelled))
            for word in tokens.words
        ]
    return parts


def _terms(tokens: Tokens, phrase: str) -> list[str]:
    """Those of the tokens that spell it, since a word alone may be analysed another way."""
    terms = []
    for word, start, sentence in zip(tokens.words, tokens.starts, tokens.sentences, strict=True):
        at = sentence.text.find(
            phrase, max(start - len(phrase) + 1, 0), start + word.length + len(phrase) - 1
        )
        shared = min(at + len(phrase), start + word.length) - max(at, start)
        if at >= 0 and 2 * shared >= word.length:
            terms.append(word.term)
    return terms or content_terms(phrase)


def _periods(tokens: Tokens, passage: FigurePassage) -> dict[tuple[int, int], Period]:
    choices = list(enumerate([None, *tokens.times]))
    return {
        (own_at, base_at): period
        for (own_at, own), (base_at, base) in product(choices, repeat=2)
        if (own is not base or own is None) and (period := combine(own, base, passage.day))
    }


def _datings(
    periods: dict[tuple[int, int], Period], wanted: Period | None, passage: FigurePassage
) -> list[tuple[int, int]]:
    if wanted is None:
        return []
    fits = {pair: fit for pair, period in periods.items() if (fit := period_fit(period, wanted))}
    if wanted == days(passage.day):
        fits[0, 0] = 1.0
    best = max(fits.values(), default=0.0)
    return [pair for pair, fit in fits.items() if fit >= _NEARLY_BEST * best]


def period_fit(found: Period, wanted: Period) -> float:
    """Their overlap; 0 unless a point at `found` would be drawn about where `wanted` is."""
    overlap = found.overlap(wanted)
    starts_apart, ends_apart = (abs(a - b).days for a, b in zip(found, wanted, strict=True))
    if overlap >= 0.5:
        return overlap
    if max(starts_apart, ends_apart) <= 3 or (overlap and max(found.length, wanted.length) <= 31):
        return max(overlap, _LEAST_FIT)
    is_stock = min(found.length, wanted.length) == 1 and ends_apart == 0  # at the end of a year
    return _LEAST_FIT if is_stock or overlap >= 0.25 else 0.0
