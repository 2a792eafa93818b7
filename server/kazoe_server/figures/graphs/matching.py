"""The one learned score: how likely each figure is to be a right point for a name."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kazoe_server.figures.graphs.candidates import SearchableTable, find_candidates
from kazoe_server.figures.graphs.evidence import OWNED, SPELLED, Evidence, among, gather_evidence
from kazoe_server.figures.graphs.lexicon import Lexicon
from kazoe_server.figures.graphs.question import Question
from kazoe_server.figures.graphs.requirements import meets_requirements
from kazoe_server.figures.networks import open_network
from kazoe_server.figures.record import Figure
from kazoe_server.figures.vocabulary import WEIGHTS, Vocabulary
from kazoe_server.store.arrays import Array

NETWORK = "matcher.onnx"
FAINTEST = 0.03
"""Below this a figure is not even an uncertain point."""
_ANY_LIKENESS = 0.2
_USUALLY_WRITTEN = 0.5


class Match(NamedTuple):
    figure: Figure
    confidence: float


class Matches(NamedTuple):
    matches: list[Match]
    unmet: list[str]
    """The telling terms of the name that the likely figures do not have, in any wording."""


class Matcher:
    def __init__(self, folder: Path) -> None:
        self.vocabulary, self.lexicon = Vocabulary.load(folder), Lexicon.load(folder)
        self._network = open_network(folder / NETWORK)

    def matches(self, question: Question, tables: list[SearchableTable]) -> Matches:
        found = find_candidates(question, tables, self.lexicon)
        if not found:
            return Matches([], [])
        evidence = gather_evidence(question, found, self.lexicon, self.vocabulary)
        scores = np.zeros(len(evidence.terms))
        if (possible := meets_requirements(question, found, evidence)).any():
            [scores[possible]] = self._network.run(None, among(evidence, possible)._asdict())
        ends = np.cumsum([len(one.rows) for one in found])
        matches: list[Match] = []
        for (table, rows, _likeness), own in zip(found, np.split(scores, ends[:-1]), strict=True):
            kept = own >= FAINTEST
            matches += map(
                Match, table.figures(rows[kept]), own[kept].astype(float).round(2).tolist()
            )
        return Matches(matches, self._unmet(question, evidence, scores))

    def _unmet(self, question: Question, evidence: Evidence, scores: Array) -> list[str]:
        likely = scores >= scores.max() / 2
        around = np.union1d(evidence.terms[likely], evidence.setting[likely])
        is_met = evidence.likeness[around].max(axis=(0, 2)) >= _ANY_LIKENESS
        is_met |= evidence.fit[likely][..., [SPELLED, OWNED]].any(axis=(0, 2))
        return [
            word.term
            for word, met in zip(question.words, is_met, strict=True)
            if not met and self.lexicon.written_share(word.term) >= _USUALLY_WRITTEN
        ]


@cache
def matcher(folder: Path = WEIGHTS) -> Matcher:
    return Matcher(folder)
