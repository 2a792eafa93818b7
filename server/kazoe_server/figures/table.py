"""Figures as columns. A table is one immutable array file, with an index from terms to rows."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property
from itertools import compress

import numpy as np

from kazoe_query.time.period import Period
from kazoe_server.figures.record import BASES, KINDS, PARTS, ROLES, SETTING_TERMS, Figure
from kazoe_server.store.arrays import Array, Arrays, pack_strings, unpack_strings
from kazoe_server.store.snapshot import Snapshot

NAME_TERMS = 16
"""So many of a figure's likeliest terms are kept."""
_FILED_FROM = 20  # percent
_TEXTS = ("article", "source", "unit", *PARTS)
_OF_THE_RECORD = "key days spans value is_dated kind basis probabilities texts".split()
_BY_FIGURE = (*_OF_THE_RECORD, "terms", "percents", "tokens", "setting")


def columns_of(figures: Sequence[Figure]) -> Arrays:
    """Strings are stored once, and numbered. Term 0 is the empty one, which fills short rows.

    Only the steps between terms matter, so their places in the text go round from 1 to 255.
    """
    terms, texts = {"": 0}, {"": 0}
    named = np.zeros((len(figures), NAME_TERMS), np.int32)
    percents = np.zeros((len(figures), NAME_TERMS, len(ROLES) + 3), np.uint8)
    tokens = np.zeros((len(figures), NAME_TERMS), np.uint8)
    setting = np.zeros((len(figures), 2, SETTING_TERMS), np.int32)
    for row, figure in enumerate(figures):
        likeliest = sorted(figure.terms, key=lambda term: -max(figure.terms[term].roles))
        for at, term in enumerate(likeliest[:NAME_TERMS]):
            named[row, at] = terms.setdefault(term, len(terms))
            roles, nearness, is_proper, is_nominal, token = figure.terms[term]
            shares = (*roles, nearness, is_proper, is_nominal)
            percents[row, at] = [round(100 * share) for share in shares]
            tokens[row, at] = 0 if token is None else 1 + token % 255
        for at, around in enumerate((figure.setting, figure.lead)):
            setting[row, at, : len(around)] = [terms.setdefault(one, len(terms)) for one in around]
    worded = [
        [texts.setdefault(getattr(figure, field), len(texts)) for field in _TEXTS]
        for figure in figures
    ]
    columns: dict[str, Array] = {
        "key": np.array([one.key for one in figures], np.int64),
        "days": np.array(
            [[day.toordinal() for day in (one.day, *one.period)] for one in figures], np.int32
        ),
        "spans": np.array([(*one.span, *one.sentence) for one in figures], np.int32),
        "value": np.array([one.value for one in figures], np.float64),
        "is_dated": np.array([one.is_dated for one in figures], bool),
        "kind": np.array([KINDS.index(one.kind) for one in figures], np.uint8),
        "basis": np.array([[basis in one.basis for basis in BASES] for one in figures], bool),
        "probabilities": np.array(
            [(one.level_probability, one.period_probability) for one in figures], np.float32
        ),
        "texts": np.array(worded, np.int32),
        "terms": named,
        "percents": percents,
        "tokens": tokens,
        "setting": setting,
    }
    return _with_strings(columns, terms, texts)


def joined(pieces: Iterable[tuple["FigureTable", Array]]) -> Arrays:
    """Some rows of each of some tables as one table, without the strings of the other rows."""
    terms, texts = {"": 0}, {"": 0}
    gathered = []
    for table, rows in pieces:
        columns = {field: table.columns[field][rows] for field in _BY_FIGURE}
        for field in ("terms", "setting"):
            columns[field] = _renumbered(columns[field], table.terms, terms)
        columns["texts"] = _renumbered(columns["texts"], table.texts, texts)
        gathered.append(columns)
    whole = {field: np.concatenate([one[field] for one in gathered]) for field in _BY_FIGURE}
    return _with_strings(whole, terms, texts)


def _renumbered(numbers: Array, strings: list[str], known: dict[str, int]) -> Array:
    used = np.flatnonzero(np.bincount(numbers.ravel()))
    new = np.zeros(len(strings), np.int32)
    new[used] = [known.setdefault(strings[number], len(known)) for number in used.tolist()]
    return new[numbers]


def _with_strings(
    columns: dict[str, Array], terms: dict[str, int], texts: dict[str, int]
) -> Arrays:
    """Adds them, and the index from terms to rows."""
    rows, places = np.nonzero(columns["percents"][..., : len(ROLES)].max(axis=2) >= _FILED_FROM)
    filed = columns["terms"][rows, places]
    columns["postings"] = rows[np.argsort(filed, kind="stable")].astype(np.int32)
    columns["posting_ends"] = np.cumsum(np.bincount(filed, minlength=len(terms)), dtype=np.int32)
    for field, strings in (("terms", terms), ("setting", terms), ("texts", texts)):
        columns[field] = columns[field].astype(np.min_scalar_type(len(strings)))
    columns["term_bytes"], columns["term_ends"] = pack_strings(terms)
    columns["text_bytes"], columns["text_ends"] = pack_strings(texts)
    return columns


class FigureTable:
    def __init__(self, columns: Arrays) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns["key"])

    @cached_property
    def terms(self) -> list[str]:
        return unpack_strings(self.columns["term_bytes"], self.columns["term_ends"])

    @cached_property
    def texts(self) -> list[str]:
        return unpack_strings(self.columns["text_bytes"], self.columns["text_ends"])

    @cached_property
    def confidences(self) -> Array:
        """Each figure's `confidence`."""
        confidences: Array = self.columns["probabilities"].prod(axis=1)
        return confidences

    @cached_property
    def days_by_measure(self) -> dict[str, int]:
        """On how many days each wording of a measure was reported."""
        pairs = self.text_column("measure").astype(np.int64) << 32 | self.columns["days"][:, 0]
        measures, days = np.unique(np.unique(pairs) >> 32, return_counts=True)
        return dict(zip(map(self.texts.__getitem__, measures.tolist()), days.tolist(), strict=True))

    def whole(self) -> tuple["FigureTable", Array]:
        """As a piece for `joined`."""
        return self, np.arange(len(self))

    def text_column(self, field: str) -> Array:
        """Numbers into `texts`."""
        return self.columns["texts"][:, _TEXTS.index(field)]

    def rows_under(self, term: int) -> Array:
        """The figures whose name may well have a term, which is not the empty one."""
        start, end = self.columns["posting_ends"][term - 1 : term + 1]
        return self.columns["postings"][start:end]

    def figures(self, rows: Array) -> list[Figure]:
        """Without their terms: only matching needs those, and it reads them as columns."""
        columns = [self.columns[field][rows].tolist() for field in _OF_THE_RECORD]
        return [
            Figure(
                key=key,
                day=date.fromordinal(days[0]),
                period=Period(*map(date.fromordinal, days[1:])),
                span=tuple(spans[:2]),
                sentence=tuple(spans[2:]),
                value=value,
                is_dated=is_dated,
                kind=KINDS[kind],
                basis=tuple(compress(BASES, basis)),
                level_probability=round(probabilities[0], 3),
                period_probability=round(probabilities[1], 3),
                terms={},
                setting=[],
                lead=[],
                **{field: self.texts[text] for field, text in zip(_TEXTS, texts, strict=True)},
            )
            for key, days, spans, value, is_dated, kind, basis, probabilities, texts in zip(
                *columns, strict=True
            )
        ]


def table_names(snapshot: Snapshot) -> list[str]:
    """Oldest first: each is named for the key of its last article."""
    return snapshot.array_names("figures-")
