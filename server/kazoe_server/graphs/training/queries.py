"""The labelled statistics as queries, to teach the matcher which figures answer them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from kazoe_server.graphs.matching import Wanted, match_features
from kazoe_server.graphs.reports import Origin, Report, is_reportable, report_of
from kazoe_server.graphs.terms import CLASSES
from kazoe_server.graphs.training.examples import Lesson
from kazoe_server.graphs.training.labelled import Label
from kazoe_server.graphs.training.learners import Example
from kazoe_server.text.morphology import morphology

_MOST_STRANGERS = 25  # figures from other articles, for each query


@cache
def relation(query: str, statistic: str) -> Literal["same", "part", "unclear", "other"]:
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
    if missing or extra & CLASSES["contrast"]:
        return "other"
    if not extra:
        return "same"
    return "part" if statistic.partition("(")[0].endswith(f"の{query}") else "unclear"


class Pool:
    """The figures of all articles, as a corpus would hold them."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self.truth: dict[str, Label | None] = {}
        self._keys = {lesson.document: key for key, lesson in enumerate(lessons)}
        self._by_term: dict[str, list[Report]] = defaultdict(list)
        for key, lesson in enumerate(lessons):
            for figure in filter(is_reportable, lesson.document.figures):
                report = report_of(
                    lesson.document, figure, Origin(key, str(key), "", lambda at: at)
                )
                self.truth[report.id] = lesson.level(figure.quantity)
                for term in report.keys:
                    self._by_term[term].append(report)

    def sharing_a_term(self, wanted: Wanted) -> list[Report]:
        reports = (report for term in wanted.content for report in self._by_term.get(term, ()))
        return list({report.id: report for report in reports}.values())

    def match_examples(self, lesson: Lesson) -> Iterator[Example]:
        key = self._keys[lesson.document]
        statistics = {level.statistic for level in lesson.labelled.levels}
        for query in sorted(statistics | {name.rpartition("の")[2] for name in statistics}):
            wanted = Wanted.named(query, morphology())
            reports = self.sharing_a_term(wanted)
            strangers = [report for report in reports if report.key != key]
            strangers = strangers[key % 3 :: len(strangers) // _MOST_STRANGERS + 1]
            for report in [*(one for one in reports if one.key == key), *strangers]:
                level = self.truth[report.id]
                kinship = relation(query, level.statistic) if level else "other"
                if kinship != "unclear":
                    yield Example(match_features(wanted, report), kinship != "other")
