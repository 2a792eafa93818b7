"""Chosen phrases to patterns in the articles' own spelling, each with its exact count."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold
from kazoe_query.lexer import quote, tokenize
from kazoe_query.syntax import Numeral, Phrase, Range, Term, Text
from kazoe_query.terms import read_term, spell_range
from kazoe_server.search.index.contexts import NUMBER, RIGHT, read_contexts
from kazoe_server.search.index.excerpts import spellings
from kazoe_server.search.index.index import Index, Scope
from kazoe_server.search.usage.sample import Sample
from kazoe_server.store.arrays import Array
from kazoe_server.text.symbols import to_symbols

SPELLINGS_COMPARED = 7
_LONGEST_RANGE = 44  # characters


class Choice(NamedTuple):
    score: float
    rows: Array
    """Of the sample."""
    depth: int
    columns: list[int]
    """Which of the added tokens are numbers."""
    values: Array
    """For each row, the values of the pattern's ranges and then of those numbers."""


class Usage(NamedTuple):
    text: str
    hits: int
    score: float
    example: str
    """The most frequent wording, with numbers in place of ranges."""
    continuation: str
    """What the example adds to the pattern."""


def spell_out(
    index: Index, term: Term, scope: Scope, sample: Sample, choices: list[Choice]
) -> list[Usage]:
    if not choices:
        return []
    rows = _typical_rows(index, sample, choices)
    depths = np.array([choice.depth for choice in choices])
    starts, ends, added_starts, added_ends = _extents(sample, rows, depths)
    before, after = (*term.phrases, ())[:2]
    own_numbers = [*_range_spans(index, before, starts), *_range_spans(index, after, added_ends)]

    spans, ranges = [], []
    for at, (row, choice) in enumerate(zip(rows.tolist(), choices, strict=True)):
        numbers = [(int(first[at]), int(last[at])) for first, last in own_numbers]
        for column in choice.columns:
            reach = sample.contexts.reach[row, column : column + 2] * sample.side
            first, last = sorted((sample.edges[row] + reach).tolist())
            numbers.append((first, last))
        pieces = zip(numbers, map(range_of, choice.values.T), strict=True)
        varying = sorted((span, piece) for span, piece in pieces if piece)
        cuts = [starts[at], *(edge for span, _ in varying for edge in span), ends[at]]
        spans += [starts[at], ends[at], added_starts[at], added_ends[at], *cuts]
        ranges.append([piece for _, piece in varying])
    strings = iter(spellings(index, *np.array(spans).reshape(-1, 2).T))

    quoted = any(isinstance(piece, Text) and piece.quoted for piece in before + after)
    usages: dict[Phrase, Usage] = {}
    for choice, between in zip(choices, ranges, strict=True):
        example, continuation, *literals = islice(strings, len(between) + 3)
        text, phrase = spell_pattern(literals, between, quoted)
        if phrase not in usages and (hits := index.count_hits(phrase, scope)):
            score = choice.score * min(hits / len(choice.rows), 2 * sample.every - 1)
            usages[phrase] = Usage(text, hits, score, example, continuation)
    return list(usages.values())


def range_of(values: Array) -> Range | None:
    """None where a number is to stay as written: it is one value, or too long for a range."""
    piece = Range(float(values.min()), float(values.max()))
    return (
        piece if piece.low < piece.high and len(spell_range(*piece[:2])) <= _LONGEST_RANGE else None
    )


def spell_pattern(literals: list[str], ranges: list[Range], quoted: bool) -> tuple[str, Phrase]:
    """Literals with a range between each two, as a word and as the phrase that it is read as.

    The literals get quotes if they are to be `quoted`, or would be read as syntax without.
    """
    spelled = [*(spell_range(piece.low, piece.high) for piece in ranges), ""]
    if not quoted:
        text = "".join(map("".join, zip(literals, spelled, strict=True)))
        phrase = _read(text)
        expected = "\0".join(map(fold, literals))
        if (
            "".join("\0" if isinstance(p, Range) else p.text for p in phrase) == expected
            and [piece for piece in phrase if isinstance(piece, Range)] == ranges
        ):
            return text, phrase
    marked = (literal and quote(literal) for literal in literals)
    text = "".join(map("".join, zip(marked, spelled, strict=True)))
    return text, _read(text)


def _read(text: str) -> Phrase:
    """Empty unless the text is one phrase."""
    tokens = tokenize(text)
    if [token.kind for token in tokens] != ["word"]:
        return ()
    try:
        phrases = read_term(tokens[0], text).phrases
    except QueryError:
        return ()
    return phrases[0] if len(phrases) == 1 else ()


def _typical_rows(index: Index, sample: Sample, choices: list[Choice]) -> Array:
    """For each choice, a hit with its most frequent numbers, in their most frequent spelling."""
    compared = []
    for _, rows, _, _, values in choices:
        if values.size:
            combinations = list(map(tuple, values.tolist()))
            rows = rows[(values == Counter(combinations).most_common(1)[0][0]).all(axis=1)]
        compared.append(rows[:: -(-len(rows) // SPELLINGS_COMPARED)])
    depths = np.repeat([choice.depth for choice in choices], list(map(len, compared)))
    strings = iter(spellings(index, *_extents(sample, np.concatenate(compared), depths)[:2]))
    typical = []
    for rows in compared:
        wordings = list(islice(strings, len(rows)))
        typical.append(rows[wordings.index(max(wordings, key=wordings.count))])
    return np.array(typical)


def _extents(sample: Sample, rows: Array, depths: Array) -> tuple[Array, Array, Array, Array]:
    """The start and end of each whole phrase, and of its added part."""
    near = sample.edges[rows]
    far = near + sample.side * sample.contexts.reach[rows, depths]
    first, last = (near, far) if sample.side == RIGHT else (far, near)
    return np.minimum(sample.starts[rows], first), np.maximum(sample.ends[rows], last), first, last


def _range_spans(index: Index, phrase: Phrase, starts: Array) -> Iterator[tuple[Array, Array]]:
    """Where each range of a phrase lies, in the hits that begin at `starts`."""
    for piece in phrase:
        if isinstance(piece, Text):
            starts = starts + len(to_symbols(piece.text))
            continue
        tokens, values, reach = read_contexts(index, starts, RIGHT, 1)
        lengths = reach[:, 1]
        if isinstance(piece, Numeral):
            by_value = (tokens[:, 0] == NUMBER) & (values[:, 0] == piece.value)
            lengths = np.where(by_value, lengths, len(piece.text))
        else:
            yield starts, starts + lengths
        starts = starts + lengths
