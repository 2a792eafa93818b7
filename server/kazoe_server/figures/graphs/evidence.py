"""A question and its candidates as the arrays that the matching network takes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_server.figures.graphs.candidates import Candidates
from kazoe_server.figures.graphs.lexicon import YEAR_LONG, Lexicon
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.graphs.spelling import compare_spellings, spelled_share
from kazoe_server.figures.record import KINDS, PARTS, SETTING_TERMS
from kazoe_server.figures.table import NAME_TERMS
from kazoe_server.figures.units import UNIT_CLASSES, base_unit, unit_class
from kazoe_server.figures.vocabulary import TermVocabulary
from kazoe_server.store.arrays import Array
from kazoe_server.text.names import JAPAN, canonical_place, is_abroad, same_name, usual_name

IN_SETTING, IN_LEAD, SPELLED, OWNED = -4, -3, -2, -1
"""The last columns of `MatchEvidence.fit`."""

_STEPS = (-1, 1, -2, 2)
"""From a term to its neighbours in the text. Two reach over a の."""

_NEARNESS = 8 / (8 + np.arange(SETTING_TERMS, dtype=np.float32))
_SAME_SIZE = 50  # steps of a logarithm
_PERIOD_LENGTHS = (2, 14, 45, YEAR_LONG)  # days


class MatchEvidence(NamedTuple):
    typed_numbers: Array
    """A row a typed term: its number in the vocabulary."""
    typed: Array
    """What else is known of it."""
    written_numbers: Array
    """The same for each term that some candidate has."""
    written: Array
    likeness: Array
    """By written term and typed term."""
    terms: Array
    """A row a candidate from here on. Its terms, as rows of `written`."""
    parts: Array
    neighbours: Array
    """For each of its terms, which of them stands at each of `_STEPS`; `NAME_TERMS` for none."""
    fit: Array
    """By typed term: how the candidate's unit, basis, wording and surroundings suit it."""
    traits: Array
    groups: Array
    """The first candidate with its unit, and with each of the numbers of `_within_articles`."""
    sizes: Array
    """The logarithm of its value."""


BY_CANDIDATE = MatchEvidence._fields[MatchEvidence._fields.index("terms") :]


def gather_evidence(
    question: GraphQuestion, found: list[Candidates], lexicon: Lexicon, vocabulary: TermVocabulary
) -> MatchEvidence:
    """It is the same however the figures are divided among tables."""
    units: dict[str, int] = {}
    terms: dict[str, int] = {}
    pieces = [_evidence(question, one, lexicon, units, terms) for one in found]
    joined = MatchEvidence(*map(np.concatenate, zip(*pieces, strict=True)))
    return joined._replace(
        typed_numbers=np.array([vocabulary.number_of(word.term) for word in question.words]),
        typed=_describe_typed(question, lexicon),
        written_numbers=np.array([vocabulary.number_of(term) for term in terms]),
        written=np.array([_describe_written(term, lexicon) for term in terms], np.float32),
        groups=_by_first_row(joined.groups),
    )


def among(evidence: MatchEvidence, kept: Array) -> MatchEvidence:
    """The evidence for some of the candidates."""
    some = evidence._replace(**{field: getattr(evidence, field)[kept] for field in BY_CANDIDATE})
    used, terms = np.unique(some.terms, return_inverse=True)
    return some._replace(
        written_numbers=some.written_numbers[used],
        written=some.written[used],
        likeness=some.likeness[used],
        terms=terms.reshape(some.terms.shape),
        groups=_by_first_row(some.groups),
    )


def _by_first_row(groups: Array) -> Array:
    numbered = [np.unique(column, return_index=True, return_inverse=True) for column in groups.T]
    return np.column_stack([firsts[which] for _values, firsts, which in numbered])


def _evidence(
    question: GraphQuestion,
    candidates: Candidates,
    lexicon: Lexicon,
    unit_numbers: dict[str, int],
    term_numbers: dict[str, int],
) -> MatchEvidence:
    """Units and terms are numbered as they come, and `likeness` has only the new terms."""
    table, rows, likeness, _strengths = candidates
    columns = table.columns
    used, places = np.unique(columns["terms"][rows], return_inverse=True)
    known = len(term_numbers)
    renumbered = np.array(
        [term_numbers.setdefault(table.terms[one], len(term_numbers)) for one in used.tolist()]
    )
    units, unit_of = candidates.distinct("unit")
    bases = [base_unit(unit) for unit in units]
    numbers = np.array([unit_numbers.setdefault(base, len(unit_numbers)) for base, _ in bases])
    multiples = np.array([multiple for _, multiple in bases])
    classes = np.array([UNIT_CLASSES.index(unit_class(unit)) for unit in units])[unit_of]
    sizes = np.log1p(abs(columns["value"][rows]) * multiples[unit_of])
    spelling = compare_spellings(question, candidates)
    owned = _owned(question, candidates)
    fit = [
        *_implied_fit(question, lexicon, classes, candidates),
        spelled_share(question, units)[unit_of],
        spelling.joined_to_previous,
        spelling.joined_to_next,
        spelling.in_measure,
        *_surroundings(candidates),
        spelling.in_any_part,
        owned,
    ]
    traits = [
        *_traits(candidates),
        np.eye(len(UNIT_CLASSES))[classes],
        sizes / 10,
        spelling.overlaps,
        owned.any(axis=1),
    ]
    nothing = np.zeros(0)
    return MatchEvidence(
        typed_numbers=nothing,
        typed=nothing,
        written_numbers=nothing,
        written=nothing,
        likeness=likeness[:, :, used[renumbered >= known]].transpose(2, 0, 1),
        terms=renumbered[places].reshape(len(rows), -1),
        parts=columns["percents"][rows].astype(np.float32) / 100,
        neighbours=_neighbours(columns["tokens"][rows].astype(np.int64)),
        fit=np.stack(fit, axis=2, dtype=np.float32),
        traits=np.column_stack(traits).astype(np.float32),
        groups=np.column_stack([numbers[unit_of], *_within_articles(candidates, sizes)]),
        sizes=sizes.astype(np.float32),
    )


def _neighbours(tokens: Array) -> Array:
    """`tokens` has the place of each figure's terms in the text, and 0 for an unwritten one."""
    figures = np.arange(len(tokens))[:, None]
    # The spare columns catch the steps that go past either end.
    term_at = np.full((len(tokens), 256 + len(_STEPS)), NAME_TERMS, np.uint8)
    term_at[figures, tokens] = np.arange(NAME_TERMS)
    term_at[:, 0] = NAME_TERMS
    found = term_at[figures[..., None], tokens[..., None] + np.array(_STEPS)]
    return np.where(tokens[..., None] > 0, found, NAME_TERMS).astype(np.int64)


def _within_articles(candidates: Candidates, sizes: Array) -> list[Array]:
    """Numbers that are equal for one article, for one period in it, and for about one value."""
    table, rows = candidates.table, candidates.rows
    articles, ends = table.columns["key"][rows], table.columns["days"][rows, 2]
    return [articles, articles << 22 | ends, articles << 22 | (sizes * _SAME_SIZE).astype(np.int64)]


def _traits(candidates: Candidates) -> list[Array]:
    """What is known of each candidate, whatever the question."""
    table, rows = candidates.table, candidates.rows
    columns = table.columns
    day, start, end = columns["days"][rows].T
    lengths = np.digitize(end - start + 1, _PERIOD_LENGTHS)
    return [
        columns["probabilities"][rows],
        np.eye(len(KINDS))[columns["kind"][rows]],
        columns["basis"][rows],
        columns["is_dated"][rows],
        np.eye(len(_PERIOD_LENGTHS) + 1)[lengths],
        np.log1p(np.maximum(day - end, 0)) / 6,
        columns["spans"][rows, 2] == 0,  # in the title
        np.log1p(columns["spans"][rows, 0]) / 8,
        columns["value"][rows] % 1 != 0,
        *(table.text_column(part)[rows] > 0 for part in PARTS),
    ]


def _surroundings(candidates: Candidates) -> list[Array]:
    """By candidate and typed term: how near it stands, and whether the setting and lead have it."""
    table, rows, _likeness, strengths = candidates
    # Candidates go last, since numpy is slow to reduce a short last axis.
    setting, lead = np.ascontiguousarray(table.columns["setting"][rows].transpose(1, 2, 0))
    in_setting = strengths.take(setting, axis=1)
    found = [in_setting * _NEARNESS[:, None], in_setting, strengths.take(lead, axis=1)]
    return [one.max(axis=1).T for one in found]


def _describe_typed(question: GraphQuestion, lexicon: Lexicon) -> Array:
    rows = [
        [
            *lexicon.typed.get(word.term, lexicon.typed[""]),
            *_kind_of(word.term),
            word.term in lexicon.typed,
            word.is_place,
            word.is_proper,
            word.word_class.startswith(("接頭辞", "接尾辞")),
            question.is_possessor(at),
            1 / (len(question.words) - at),
            1 / len(question.words),
        ]
        for at, word in enumerate(question.words)
    ]
    return np.array(rows, np.float32)


def _describe_written(term: str, lexicon: Lexicon) -> list[float]:
    return [*lexicon.written.get(term, lexicon.written[""]), *_kind_of(term)]


@lru_cache(maxsize=1 << 16)
def _kind_of(term: str) -> tuple[bool, ...]:
    place = canonical_place(term) or ""
    return place == JAPAN, is_abroad(place), bool(place), len(term) == 1, term[:1].isdigit()


def _implied_fit(
    question: GraphQuestion, lexicon: Lexicon, classes: Array, candidates: Candidates
) -> list[Array]:
    """By candidate and typed term: how likely its unit is, and the bases that it has and lacks."""
    table, rows = candidates.table, candidates.rows
    _day, start, end = table.columns["days"][rows].T
    has_basis = table.columns["basis"][rows][..., None]
    implied = np.array([lexicon.implied_by(word.term) for word in question.words]).T
    usual = np.array(lexicon.implied[""])[:, None]
    bases, year_long = implied[len(UNIT_CLASSES) : -1], implied[-1]
    return [
        implied[classes],
        np.log((implied[classes] + 0.01) / (usual[classes] + 0.01)) / 3,
        (has_basis * bases).max(axis=1),
        (~has_basis * bases).max(axis=1),
        np.where((end - start + 1 >= YEAR_LONG)[:, None], year_long, 1 - year_long),
    ]


def _owned(question: GraphQuestion, candidates: Candidates) -> Array:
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
