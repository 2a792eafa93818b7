"""The sentence of an article that shows best why it matched."""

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
from kazoe_server.store.article import Article
from kazoe_server.text.sentences import SENTENCE_ENDS, sentence_spans

LONGEST = 160
BEFORE = 60
"""Of a long sentence, at least this much is kept before its first hit."""
COMPARED_HITS = 50
CUT = "…"

_STOP = re.compile(f"[{SENTENCE_ENDS}]")


class Found(NamedTuple):
    sentence: int
    field: str
    offset: int
    text: str


class Mark(NamedTuple):
    field: str
    """Either "title" or "passage"."""
    offset: int
    length: int


class Passage(NamedTuple):
    text: str
    """From the body."""
    marks: list[Mark]


def marks_by_article(index: Index, spans: Sequence[Array]) -> list[list[Found]]:
    """The first hits of each article, given its ascending spans."""
    compared = [own[:COMPARED_HITS] for own in spans]
    together = np.concatenate(compared)
    sentences = index.sentences_at(together >> LENGTH_BITS)
    found = excerpts(index, together)
    fields = (FIELDS[field] for field in found.fields)
    hits = map(Found, sentences.tolist(), fields, found.offsets, found.matches)
    return [list(islice(hits, len(own))) for own in compared]


def best_passage(article: Article, hits: list[Found]) -> Passage:
    """The body's first sentence with the most different matches; its lead if it has none."""
    marks = [Mark("title", hit.offset, len(hit.text)) for hit in hits if hit.field == "title"]
    in_body = (hit for hit in hits if hit.field == "body")
    sentences = [list(group) for _, group in groupby(in_body, lambda hit: hit.sentence)]
    if not sentences:
        return Passage(lead(article).text, marks)
    best = max(sentences, key=_different_matches) if sentences[1:] else sentences[0]
    start, end, opening, closing = _sentence_around(article.body, best[0].offset)
    marks += [
        Mark("passage", len(opening) + hit.offset - start, min(len(hit.text), end - hit.offset))
        for hit in best
        if hit.offset < end
    ]
    return Passage(opening + article.body[start:end] + closing, marks)


def lead(article: Article) -> Passage:
    opening = article.body[: 2 * LONGEST].lstrip()[: LONGEST + 1]
    folded = fold_with_offsets(opening)
    _, end = next(sentence_spans(folded.text), (0, 0))
    sentence = opening[: folded.origin(end)].rstrip()
    return Passage(sentence[:LONGEST] + CUT * (len(sentence) > LONGEST), [])


def _different_matches(hits: list[Found]) -> int:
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
