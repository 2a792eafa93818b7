"""The labelled statistics as queries, to teach the matcher which figures answer them."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import Literal

import numpy as np

from kazoe_query.fold import Folded
from kazoe_server.figures.extraction import complete_figures
from kazoe_server.figures.matching import DIRECTIONS, Wanted, match_table
from kazoe_server.figures.reporting import Origin, report_of
from kazoe_server.figures.reports import Report
from kazoe_server.figures.terms import CLASSES, LIGHT, name_terms
from kazoe_server.figures.training.examples import Lesson
from kazoe_server.figures.training.labelled import Label
from kazoe_server.store.arrays import Array
from kazoe_server.text.morphology import morphology

_MOST_STRANGERS = 6  # other articles, for each query


@cache
def relation(query: str, statistic: str) -> Literal["same", "part", "shade", "unclear", "other"]:
    """What a statistic is to the one asked for: 男性の失業率 is a part of 失業率."""
    wanted, given = Wanted.named(query, morphology()), Wanted.named(statistic, morphology())
    extra = set(given.content) - set(wanted.content)
    missing = set(wanted.content) - set(given.content)
    if (
        (wanted.measure == "ratio") != (given.measure == "ratio")
        and wanted.measure
        and given.measure
    ):
        return "other"
    if missing and not extra and all(wanted.kinds[term] in ("common", "shade") for term in missing):
        return "unclear"  # its label may just be shorter
    if missing or extra & CLASSES["contrast"]:
        return "other"
    if extra & CLASSES["shade"]:
        return "shade" if extra <= CLASSES["shade"] else "unclear"
    if not extra:
        return "same"
    return "part" if statistic.partition("(")[0].endswith(query) else "unclear"


def _ways_to_ask(statistic: str) -> set[str]:
    plain = statistic.partition("(")[0]
    last = plain.rpartition("の")[2]
    ways = {statistic, plain, plain.partition("の")[2], last}
    return {way for way in ways if set(name_terms(way, morphology())) - LIGHT}


class Pool:
    """The figures of all articles, as a corpus would hold them."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.truth: dict[str, Label | None] = {}
        self._lessons = lessons
        self._by_term: dict[str, list[Report]] = defaultdict(list)
        for key, lesson in enumerate(lessons):
            text = lesson.document.text
            origin = Origin(key, str(key), "", text, Folded(text, []))
            for figure in complete_figures(lesson.document):
                report = report_of(lesson.document, figure, origin)
                self.truth[report.id] = lesson.level(figure.quantity)
                for term in report.keys:
                    self._by_term[term].append(report)

    def sharing_a_term(self, wanted: Wanted) -> list[Report]:
        reports = (report for term in wanted.content for report in self._by_term.get(term, ()))
        return list({report.id: report for report in reports}.values())

    def match_examples(self, key: int) -> tuple[Array, Array]:
        """Evidence and right answers, for the statistics of one article as queries."""
        statistics = {level.statistic for level in self._lessons[key].labelled.levels}
        tables, answers = [np.empty((0, len(DIRECTIONS)), np.float32)], []
        for query in sorted({query for name in statistics for query in _ways_to_ask(name)}):
            wanted = Wanted.named(query, morphology())
            reports = self.sharing_a_term(wanted)
            others = sorted({report.key for report in reports} - {key})
            articles = {key, *Random(key).sample(others, min(len(others), _MOST_STRANGERS))}
            reports = [report for report in reports if report.key in articles]
            verdicts = [
                self._verdict(query, one, one.key == key and query in statistics) for one in reports
            ]
            tables.append(match_table(wanted, reports)[[one is not None for one in verdicts]])
            answers += [one for one in verdicts if one is not None]
        return np.vstack(tables), np.array(answers, bool)

    def _verdict(self, query: str, report: Report, is_exact: bool) -> bool | None:
        """`is_exact` where the query is a label of the report's own article."""
        level = self.truth[report.id]
        if level is None:
            return False if report.likelihood >= 0.6 else None
        kinship = relation(query, level.statistic)
        if kinship == "shade":
            return None  # the corpus decides: see `breakdowns`
        if kinship == "unclear":
            return False if is_exact else None
        return kinship != "other"
