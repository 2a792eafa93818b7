"""A question and its candidates as the arrays that the matching network takes."""

import math
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_server.figures.graphs.candidates import Candidates
from kazoe_server.figures.graphs.lexicon import YEAR_LONG, Lexicon
from kazoe_server.figures.graphs.question import Question
from kazoe_server.figures.record import PARTS
from kazoe_server.figures.table import NAME_TERMS
from kazoe_server.figures.units import UNIT_CLASSES, base_unit, unit_class
from kazoe_server.figures.vocabulary import Vocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import JAPAN, canonical_place, is_abroad, same_name, usual_name

SPELLED, OWNED = -2, -1
"""The last two columns of `Evidence.fit`."""


class Evidence(NamedTuple):
    typed: Array
    """A row a typed term: what is known of it."""
    written: Array
    """The same for each term that some candidate has."""
    likeness: Array
    """By written term and typed term."""
    terms: Array
    """A row a candidate from here on. Its terms, as rows of `written`."""
    parts: Array
    setting: Array
    fit: Array
    """By typed term: how the candidate's unit, basis and wording suit it."""
    traits: Array
    groups: Array
    """The first candidate that has its unit, and the first of its article."""
    sizes: Array
    """The logarithm of its value."""


def gather_evidence(
    question: Question, found: list[Candidates], lexicon: Lexicon, vocabulary: Vocabulary
) -> Evidence:
    """It is the same however the figures are divided among tables."""
    units: dict[str, int] = {}
    terms: dict[str, int] = {}
    pieces = [_evidence(question, one, lexicon, units, terms) for one in found]
    joined = Evidence(*map(np.concatenate, zip(*pieces, strict=True)))
    return joined._replace(
        typed=_describe_typed(question, lexicon, vocabulary),
        written=_describe_written(list(terms), lexicon, vocabulary),
        groups=_by_first_row(joined.groups),
    )


def among(evidence: Evidence, kept: Array) -> Evidence:
    """The evidence for some of the candidates."""
    first = Evidence._fields.index("terms")
    some = Evidence(*evidence[:first], *(array[kept] for array in evidence[first:]))
    return some._replace(groups=_by_first_row(some.groups))


def _by_first_row(groups: Array) -> Array:
    numbered = [np.unique(column, return_index=True, return_inverse=True) for column in groups.T]
    return np.column_stack([firsts[which] for _values, firsts, which in numbered])


def _evidence(
    question: Question,
    candidates: Candidates,
    lexicon: Lexicon,
    unit_numbers: dict[str, int],
    term_numbers: dict[str, int],
) -> Evidence:
    """Units and terms are numbered as they come, and `likeness` has only the new terms."""
    table, rows, likeness = candidates
    columns = table.columns
    used, places = np.unique(
        np.hstack([columns["terms"][rows], columns["setting"][rows].reshape(len(rows), -1)]),
        return_inverse=True,
    )
    known = len(term_numbers)
    renumbered = np.array(
        [term_numbers.setdefault(table.terms[one], len(term_numbers)) for one in used.tolist()]
    )
    terms, setting = np.hsplit(renumbered[places].reshape(len(rows), -1), [NAME_TERMS])
    unit_texts, unit_of = candidates.distinct("unit")
    bases = [base_unit(unit) for unit in unit_texts]
    numbers = np.array([unit_numbers.setdefault(base, len(unit_numbers)) for base, _ in bases])
    multiples = np.array([multiple for _, multiple in bases])
    classes = np.array([UNIT_CLASSES.index(unit_class(unit)) for unit in unit_texts])[unit_of]
    _day, start, end = columns["days"][rows].T
    flags = np.column_stack([columns["basis"][rows], end - start + 1 >= YEAR_LONG])
    values = columns["value"][rows]
    owned = _owned(question, candidates)
    fit = [
        *_implied_fit(question, lexicon, classes, flags),
        _spelled(question, unit_texts)[unit_of],
        _spelled_in_parts(question, candidates),
        owned,
    ]
    traits = [
        columns["probabilities"][rows],
        flags,
        columns["is_dated"][rows],
        owned.any(axis=1),
        columns["spans"][rows, 2] == 0,  # in the title
        np.log1p(columns["spans"][rows, 0]) / 8,
        np.full(len(rows), bool(question.breakdown)),
    ]
    return Evidence(
        typed=np.zeros(0),
        written=np.zeros(0),
        likeness=likeness[:, :, used[renumbered >= known]].transpose(2, 0, 1),
        terms=terms,
        parts=columns["percents"][rows].astype(np.float32) / 100,
        setting=setting.reshape(len(rows), 2, -1),
        fit=np.stack(fit, axis=2, dtype=np.float32),
        traits=np.column_stack(traits).astype(np.float32),
        groups=np.column_stack([numbers[unit_of], columns["key"][rows]]),
        sizes=np.log1p(abs(values) * multiples[unit_of]).astype(np.float32),
    )


def _describe_typed(question: Question, lexicon: Lexicon, vocabulary: Vocabulary) -> Array:
    rows = [
        [
            *lexicon.typed.get(word.term, lexicon.typed[""]),
            word.term in lexicon.typed,
            word.is_place,
            word.is_proper,
            word.word_class.startswith(("接頭辞", "接尾辞")),
            1 / (len(question.words) - at),
            1 / len(question.words),
        ]
        for at, word in enumerate(question.words)
    ]
    return _described([word.term for word in question.words], rows, vocabulary)


def _describe_written(terms: list[str], lexicon: Lexicon, vocabulary: Vocabulary) -> Array:
    unknown = lexicon.written[""]
    return _described(terms, [lexicon.written.get(term, unknown) for term in terms], vocabulary)


def _described(terms: list[str], rows: list[list[float]], vocabulary: Vocabulary) -> Array:
    """Each term's vector, what all terms are asked, and then its row."""
    numbers = np.array([vocabulary.number_of(term) for term in terms])
    rarity = np.where(numbers, np.log1p(numbers) / math.log(len(vocabulary.numbers)), 1.1)
    places = [canonical_place(term) or "" for term in terms]
    kinds = [
        (place == JAPAN, is_abroad(place), len(term) == 1, term[:1].isdigit())
        for term, place in zip(terms, places, strict=True)
    ]
    return np.column_stack([vocabulary.vectors[numbers], rarity, kinds, rows]).astype(np.float32)


def _implied_fit(question: Question, lexicon: Lexicon, classes: Array, flags: Array) -> list[Array]:
    """By candidate and typed term: how likely its unit is, and the bases that it has and lacks."""
    implied = np.array([lexicon.implied_by(word.term) for word in question.words]).T
    usual = np.array(lexicon.implied[""])[:, None]
    bases = implied[len(UNIT_CLASSES) :]
    return [
        implied[classes],
        np.log((implied[classes] + 0.01) / (usual[classes] + 0.01)) / 3,
        (flags[:, :-1, None] * bases[:-1]).max(axis=1),
        (~flags[:, :-1, None] * bases[:-1]).max(axis=1),
        np.where(flags[:, -1:], bases[-1], 1 - bases[-1]),
    ]


def _spelled(question: Question, texts: list[str]) -> Array:
    """By text and typed term, the share of the term's characters that the text has."""
    terms = [word.term for word in question.words]
    return np.array(
        [[sum(map(text.__contains__, term)) / len(term) for term in terms] for text in texts]
    )


def _spelled_in_parts(question: Question, candidates: Candidates) -> Array:
    """Whether a part holds the typed term as a string, wherever the analyser cut its words."""
    held = np.zeros((len(candidates.rows), len(question.words)), bool)
    for part in PARTS:
        texts, which = candidates.distinct(part)
        folded = np.array([fold_characters(text) for text in texts])
        for column, word in enumerate(question.words):
            held[:, column] |= (np.strings.find(folded, word.term) >= 0)[which]
    return held


def _owned(question: Question, candidates: Candidates) -> Array:
    """By candidate and typed term, whether the term is in a name for the candidate's owner."""
    owners, which = candidates.distinct("owner")
    owned = np.zeros((len(owners), len(question.words)), bool)
    initials = {usual_name(phrase)[0] for phrase in question.owner_phrases} | {
        phrase[0] for phrase in question.owner_phrases
    }
    for row, owner in enumerate(owners):
        for name in fold_characters(owner).split():
            if name[0] in initials or usual_name(name)[0] in initials:
                for phrase, words in question.owner_phrases.items():
                    owned[row, words] |= same_name(phrase, name)
    return owned[which]
