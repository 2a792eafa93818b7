"""The sentence of an article that shows best why it matched, cut from the index's text."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold, fold_with_offsets
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Index
from kazoe_server.search.index.layout import LENGTH_BITS
from kazoe_server.store.arrays import Array
from kazoe_server.text.sentences import SENTENCE_ENDS, sentence_spans

LONGEST = 160
BEFORE = 60
"""Of a long sentence, at least this much is kept before its first hit."""
COMPARED_HITS = 50
CUT = "…"

_REACH = 2 * LONGEST + 2
"""Symbols read on either side of a hit. An emoji takes two."""
_STOP = re.compile(f"[{SENTENCE_ENDS}]")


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
        sentence[0].span if sentence else index.body_start(article) << LENGTH_BITS
        for article, sentence in zip(articles.tolist(), sentences, strict=True)
    ]
    around = excerpts(index, np.array(centres, np.int64), _REACH)
    texts = map("".join, zip(around.lefts, around.matches, around.rights, strict=True))
    return list(map(_passage, texts, map(len, around.lefts), sentences, hits))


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


def _passage(text: str, centre: int, sentence: list[_Hit], hits: list[_Hit]) -> ShownPassage:
    """`text` is a stretch of the body, with the sentence's first hit at `centre`."""
    marks = [Mark("title", hit.offset, len(hit.text)) for hit in hits if hit.field == "title"]
    if not sentence:
        return ShownPassage(_lead(text), marks)
    start, end, opening, closing = _sentence_around(text, centre)
    for hit in sentence:
        if (offset := centre + hit.offset - sentence[0].offset) < end:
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


def _sentence_around(body: str, offset: int) -> tuple[int, int, str, str]:
    """Its start and end, and for each of them `CUT` if the sentence goes on there."""
    base = max(offset - LONGEST, 0)
    folded = fold_with_offsets(body[base : offset + LONGEST])
    start, end = base, len(body)
    for stop in _STOP.finditer(folded.text):
        at = base + folded.origin(stop.start())
        if at >= offset:
            end = at + (stop[0] != "\n")
            break
        start = at + 1
    start = offset - len(body[start:offset].lstrip())
    first = max(start, min(offset - BEFORE, end - LONGEST))
    last = min(end, first + LONGEST)
    return first, last, CUT * (first > start), CUT * (last < end)
