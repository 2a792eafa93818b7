"""The one learned score: how likely each figure is to be a right point for a name."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.graphs.candidates import (
    Candidates,
    SearchableTable,
    find_candidates,
    strengths,
)
from kazoe_server.figures.graphs.evidence import (
    IN_LEAD,
    IN_SETTING,
    OWNED,
    SPELLED,
    MatchEvidence,
    among,
    gather_evidence,
)
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import GraphQuestion
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.networks import open_network
from kazoe_server.figures.record import Figure
from kazoe_server.figures.table import NAME_TERMS
from kazoe_server.figures.vocabulary import WEIGHTS, TermVocabulary
from kazoe_server.store.arrays import Array

NETWORK = "matcher.onnx"
FAINTEST = 0.03
"""Below this a figure is not even an uncertain point."""
_FIRST_TERM = 3  # the column of the scores from which each is for one of the figure's terms
_REWORDING = 0.3
_TELLING = 0.5
_ANY_LIKENESS = 0.2
_USUALLY_WRITTEN = 0.5


class Match(NamedTuple):
    figure: Figure
    confidence: float
    """That it is a figure of the statistic, of the period that was read."""
    centrality: float
    """That it is then of the line that was asked for, and not of a subgroup or another basis."""
    telling: tuple[str, ...]
    """The terms that tell its statistic from others that answer the name: the 参院 of 投票率."""


class NameMatches(NamedTuple):
    matches: list[Match]
    unmet: list[str]
    """The telling terms of the name that the likely figures do not have, in any wording."""


class Matcher:
    def __init__(self, folder: Path) -> None:
        self.vocabulary, self.lexicon = TermVocabulary.load(folder), Lexicon.load(folder)
        self._network = open_network(folder / NETWORK)

    def matches(self, question: GraphQuestion, tables: list[SearchableTable]) -> NameMatches:
        return self.score(question, find_candidates(question, tables, self.lexicon))

    def score(self, question: GraphQuestion, found: list[Candidates]) -> NameMatches:
        if not found:
            return NameMatches([], [])
        evidence = gather_evidence(question, found, self.lexicon, self.vocabulary)
        scores = np.zeros((len(evidence.terms), _FIRST_TERM + NAME_TERMS))
        if (possible := meets_requirements(question, found, evidence, self.lexicon)).any():
            [scores[possible]] = self._network.run(None, among(evidence, possible)._asdict())
        # The 死亡 of 死者数 is what was asked, in other words, and tells no lines apart.
        is_asked = strengths(evidence.likeness.transpose(1, 2, 0)).max(axis=0) >= _REWORDING
        scores[:, _FIRST_TERM:] *= ~is_asked[evidence.terms]
        ends = np.cumsum([len(one.rows) for one in found])
        matches: list[Match] = []
        for one, own in zip(found, np.split(scores, ends[:-1]), strict=True):
            kept = own[:, 0] >= FAINTEST
            matches += _matches(one.table, one.rows[kept], own[kept])
        return NameMatches(matches, self._unmet(question, evidence, scores[:, 0]))

    def _unmet(self, question: GraphQuestion, evidence: MatchEvidence, scores: Array) -> list[str]:
        likely = scores >= scores.max() / 2
        named = evidence.likeness[np.unique(evidence.terms[likely])]
        around = evidence.fit[likely][..., [IN_SETTING, IN_LEAD, SPELLED, OWNED]]
        is_met = np.maximum(named.max(axis=(0, 2)), around.max(axis=(0, 2))) >= _ANY_LIKENESS
        return [
            word.term
            for word, met in zip(question.words, is_met, strict=True)
            if not met and self.lexicon.written_share(word.term) >= _USUALLY_WRITTEN
        ]


def _matches(table: SearchableTable, rows: Array, scores: Array) -> Iterator[Match]:
    confidences, centralities = scores[:, :2].round(2).T.tolist()
    numbers = table.columns["terms"][rows] * (scores[:, _FIRST_TERM:] >= _TELLING)
    telling = [tuple(table.terms[term] for term in row if term) for row in numbers.tolist()]
    return map(Match, table.figures(rows), confidences, centralities, telling)


@cache
def matcher(folder: Path = WEIGHTS) -> Matcher:
    return Matcher(folder)
