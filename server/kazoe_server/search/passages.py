"""The sentence of an article that shows best why it matched."""

import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold, fold_with_offsets
from kazoe_server.search.index.excerpts import excerpts
from kazoe_server.search.index.index import FIELDS, Index
from kazoe_server.search.index.scan import LENGTH_BITS
from kazoe_server.store.arrays import Array
from kazoe_server.store.article import Article
from kazoe_server.text.sentences import SENTENCE_ENDS, sentence_spans

LONGEST = 160
BEFORE = 60
"""Of a long sentence, this much is kept before its first hit."""
COMPARED_HITS = 50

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
    ascending = together.argsort()
    sentences = index.sentences_at(together[ascending] >> LENGTH_BITS)[ascending.argsort()]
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
    start, end = _sentence_around(article.body, best[0].offset)
    marks += [
        Mark("passage", hit.offset - start, min(len(hit.text), end - hit.offset))
        for hit in best
        if hit.offset < end
    ]
    return Passage(article.body[start:end], marks)


def lead(article: Article) -> Passage:
    opening = article.body[: 2 * LONGEST].lstrip()[:LONGEST]
    folded = fold_with_offsets(opening)
    _, end = next(sentence_spans(folded.text), (0, 0))
    return Passage(opening[: folded.origin(end)].rstrip(), [])


def _different_matches(hits: list[Found]) -> int:
    return len({fold(hit.text) for hit in hits})


def _sentence_around(body: str, offset: int) -> tuple[int, int]:
    base = max(offset - BEFORE, 0)
    folded = fold_with_offsets(body[base : base + LONGEST])
    start, end = base, min(base + LONGEST, len(body))
    for stop in _STOP.finditer(folded.text):
        at = base + folded.origin(stop.start())
        if at >= offset:
            end = at + (stop[0] != "\n")
            break
        start = at + 1
    return offset - len(body[start:offset].lstrip()), end
