"""How a typed name and a figure's parts agree as strings, wherever the analyser cut their words.

Terms alone cannot tell 投票率 from 投票した人の割合, or 最大風速 from 最大瞬間風速.
"""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_query.fold import fold_characters
from kazoe_query.scripts import HIRAGANA, KANJI
from kazoe_server.figures.graphs.candidates import Candidates
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.record import PARTS
from kazoe_server.store.arrays import Array

_SILENT = re.compile(f"(?<=[{KANJI}])[{HIRAGANA}]+|・")


class Spelling(NamedTuple):
    """A row a candidate. All but the last have a column a typed term."""

    in_measure: Array
    in_any_part: Array
    joined_to_previous: Array
    """Whether a part has the term right after the one that was typed before it."""
    joined_to_next: Array
    overlaps: Array
    """The columns of `_overlaps`, for the measure."""


def compare_spellings(question: GraphQuestion, candidates: Candidates) -> Spelling:
    terms = [bare(word.term) for word in question.words]
    pairs = ["".join(pair) for pair in pairwise(terms)]
    held = {}
    for part in PARTS:
        texts, which = candidates.distinct(part)
        written = [bare(text) for text in texts]
        held[part] = _holds(written, terms + pairs)[which]
        if part == "measure":
            name = "".join(terms)
            overlaps = np.array([_overlaps(name, text) for text in written])[which]
    anywhere, joined = np.hsplit(np.any(list(held.values()), axis=0), [len(terms)])
    return Spelling(
        in_measure=held["measure"][:, : len(terms)],
        in_any_part=anywhere,
        joined_to_previous=np.pad(joined, ((0, 0), (1, 0))),
        joined_to_next=np.pad(joined, ((0, 0), (0, 1))),
        overlaps=overlaps,
    )


def spelled_share(question: GraphQuestion, texts: list[str]) -> Array:
    """By text and typed term, the share of the term's characters that the text has."""
    terms = [word.term for word in question.words]
    return np.array(
        [[sum(map(text.__contains__, term)) / len(term) for term in terms] for text in texts]
    )


@lru_cache(maxsize=1 << 16)
def bare(text: str) -> str:
    """Without okurigana and particles, so that 売り上げ is 売上 and 震源の深さ is 震源深."""
    return _SILENT.sub("", fold_characters(text))


def _holds(texts: list[str], strings: list[str]) -> Array:
    held: Array = np.strings.find(np.array(texts)[:, None], np.array(strings)) >= 0
    return held


def _overlaps(name: str, measure: str) -> tuple[float, ...]:
    """How much of each the other has, and the same of the phrase that is most like the name."""
    typed, phrases = set(name), measure.split() or [" "]
    shared = len(typed.intersection(measure))
    best = max(reversed(phrases), key=lambda phrase: len(typed.intersection(phrase)))
    in_best = len(typed.intersection(best))
    return (
        shared / len(typed) if typed else 0.0,
        shared / len(set("".join(phrases))),
        in_best / len(set(best)),
        name.endswith(best),
        best.endswith(name),
        best[-1:] == name[-1:],
        best is phrases[-1],
        len(phrases) / 4,
    )
