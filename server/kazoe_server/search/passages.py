"""The sentence of an article that shows best why it matched, cut from the index's text."""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold, fold_with_offsets
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Index
from kazoe_server.search.index.layout import LENGTH_BITS
from kazoe_server.search.index.positions import STOPS
from kazoe_server.store.arrays import Array
from kazoe_server.text.sentences import sentence_spans
from kazoe_server.text.symbols import FIELD_END

LONGEST = 160
BEFORE = 60
"""Of a long sentence, at least this much is kept before its first hit."""
COMPARED_HITS = 50
CUT = "…"

_REACH = 2 * LONGEST + 2
"""Symbols read on either side of a hit. An emoji takes two."""
_IS_STOP = np.isin(np.arange(1 << 16), STOPS)


class _Hit(NamedTuple):
    span: int
    sentence: int
    field: str
    offset: int
    text: str


class Mark(NamedTuple):
    field: str
    """Either "title" or "passage"."""
    offset: int
    length: int


class ShownPassage(NamedTuple):
    text: str
    """From the body."""
    marks: list[Mark]


def best_passages(index: Index, articles: Array, spans: Sequence[Array]) -> list[ShownPassage]:
    """For each article, given its ascending spans, the body's sentence with the most kinds of hit.

    That is the first among equals, and the lead if the body has no hit.
    """
    hits = _first_hits(index, spans)
    sentences = list(map(_best_sentence, hits))
    centres = [
        sentence[0].span >> LENGTH_BITS if sentence else index.body_start(article)
        for article, sentence in zip(articles.tolist(), sentences, strict=True)
    ]
    has_hit = np.array(list(map(bool, sentences)))
    around = excerpts(index, _stretches(index, np.array(centres), has_hit), context=0)
    return list(map(_passage, around.matches, around.offsets, sentences, hits))


def _stretches(index: Index, centres: Array, has_hit: Array) -> Array:
    """As spans: the sentence around each hit, or else the body from its start, within `_REACH`."""
    symbols = index.symbols_at(centres, np.arange(-_REACH, _REACH))
    stops = np.where(has_hit[:, None], _IS_STOP[symbols], symbols == FIELD_END)
    stops[:, [0, -1]] = True
    before, after = stops[:, _REACH - 1 :: -1].argmax(axis=1), stops[:, _REACH:].argmax(axis=1)
    last = symbols[np.arange(len(centres)), _REACH + after]
    after += (last != FIELD_END) & (last != ord("\n"))
    spans: Array = (centres - before) << LENGTH_BITS | (before + after)
    return spans


def _first_hits(index: Index, spans: Sequence[Array]) -> list[list[_Hit]]:
    compared = [own[:COMPARED_HITS] for own in spans]
    together = np.concatenate(compared)
    sentences, found = index.sentences_at(together >> LENGTH_BITS), excerpts(index, together, 1)
    fields = (FIELDS[field] for field in found.fields)
    hits = map(_Hit, together.tolist(), sentences.tolist(), fields, found.offsets, found.matches)
    return [list(islice(hits, len(own))) for own in compared]


def _best_sentence(hits: list[_Hit]) -> list[_Hit]:
    in_body = (hit for hit in hits if hit.field == "body")
    sentences = [list(group) for _, group in groupby(in_body, lambda hit: hit.sentence)] or [[]]
    return max(sentences, key=_different_matches) if sentences[1:] else sentences[0]


def _passage(text: str, origin: int, sentence: list[_Hit], hits: list[_Hit]) -> ShownPassage:
    """`text` is one of `_stretches`, and begins at the offset `origin` of the body."""
    marks = [Mark("title", hit.offset, len(hit.text)) for hit in hits if hit.field == "title"]
    if not sentence:
        return ShownPassage(_lead(text), marks)
    centre = sentence[0].offset - origin
    indent = centre - len(text[:centre].lstrip())
    start = max(indent, min(centre - BEFORE, len(text) - LONGEST))
    end = min(len(text), start + LONGEST)
    opening, closing = CUT * (start > indent), CUT * (end < len(text))
    for hit in sentence:
        if (offset := hit.offset - origin) < end:
            length = min(len(hit.text), end - offset)
            marks.append(Mark("passage", len(opening) + offset - start, length))
    return ShownPassage(opening + text[start:end] + closing, marks)


def _lead(body: str) -> str:
    opening = body.lstrip()[: LONGEST + 1]
    folded = fold_with_offsets(opening)
    _, end = next(sentence_spans(folded.text), (0, 0))
    sentence = opening[: folded.origin(end)].rstrip()
    return sentence[:LONGEST] + CUT * (len(sentence) > LONGEST)


def _different_matches(hits: list[_Hit]) -> int:
    return len({fold(hit.text) for hit in hits})
