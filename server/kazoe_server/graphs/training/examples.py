"""What a labelled article teaches each stage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kazoe_server.graphs import levels, links, names, times
from kazoe_server.graphs.document import Document, Figure, Phrase
from kazoe_server.graphs.quantities import Quantity
from kazoe_server.graphs.terms import LIGHT, name_terms
from kazoe_server.graphs.training.labelled import Label, Labelled
from kazoe_server.graphs.training.learners import Example
from kazoe_server.text.morphology import morphology
from kazoe_server.text.period import days


class Lesson(NamedTuple):
    labelled: Labelled
    document: Document

    def level(self, quantity: Quantity) -> Label | None:
        return _overlapping(self.labelled.levels, quantity.start, quantity.end)

    def levels(self) -> Iterator[tuple[Figure, Label]]:
        for figure in self.document.figures:
            if label := self.level(figure.quantity):
                yield figure, label


def _overlapping(labels: Sequence[Label], start: int, end: int) -> Label | None:
    return next((label for label in labels if label.start < end and start < label.end), None)


def _group(rows: list[list[str]], right: list[bool]) -> Iterator[Example]:
    if any(right):
        yield from (Example(row, right[at], at == 0) for at, row in enumerate(rows))


def glance_examples(lesson: Lesson) -> Iterator[Example]:
    text = lesson.document.text
    for sentence in lesson.document.sentences:
        cues = levels.sentence_cues(text, sentence)
        for index, quantity in enumerate(sentence.quantities):
            features = levels.glance_features(text, sentence, index, cues)
            yield Example(features, lesson.level(quantity) is not None)


def name_examples(lesson: Lesson) -> Iterator[Example]:
    for sentence in lesson.document.sentences:
        is_name = False
        for phrase, index, features in names.word_features(sentence):
            features += names.label_features(phrase, index, is_name)
            start, end = (sentence.start + at for at in sentence.words[index][:2])
            is_name = _overlapping(lesson.labelled.names, start, end) is not None
            yield Example(features, is_name)


def _is_part(phrase: Phrase, statistic: str) -> bool:
    """Whether most of what the phrase says is in the statistic's full name."""
    wanted = name_terms(statistic, morphology())
    content = [term for term in phrase.terms if term not in LIGHT] or phrase.terms
    found = sum(term in wanted or (len(term) > 1 and term in statistic) for term in content)
    return 2 * found >= len(content) > 0


def head_examples(lesson: Lesson) -> Iterator[Example]:
    for figure, level in lesson.levels():
        phrases = links.candidates(lesson.document, figure)
        wanted = name_terms(level.statistic.partition("(")[0], morphology())
        core = [term for term in wanted if term not in LIGHT][-1:]
        grades = []
        for phrase, _ in phrases:
            name = _overlapping(lesson.labelled.names, phrase.start, phrase.end)
            marked = bool(name and name.statistic == level.statistic)
            has_core = any(term in phrase.terms for term in core)
            fits = _is_part(phrase, level.statistic)
            grades.append(
                3 if has_core and (marked or (name and fits)) else 2 * marked or (has_core and fits)
            )
        best = max(grades, default=0)
        yield from _group(links.head_features(figure, phrases), [0 < g == best for g in grades])


def part_examples(lesson: Lesson) -> Iterator[Example]:
    for figure, level in lesson.levels():
        if figure.head:
            phrases = links.candidates(lesson.document, figure)
            rows = links.part_features(figure, phrases)
            for (phrase, _), features in zip(phrases, rows, strict=True):
                yield Example(features, _is_part(phrase, level.statistic))


def time_examples(lesson: Lesson) -> Iterator[Example]:
    document = lesson.document
    for figure, level in lesson.levels():
        found = times.time_candidates(document, figure)
        bases = {other.period for other in lesson.labelled.levels if other.period}
        fits = []
        for candidate in found:
            time = candidate and candidate[1]
            periods = [
                times.resolve(time, base, document) for base in bases or [days(document.day)]
            ]
            if level.period:
                fits.append(
                    max(period.overlap(level.period) if period else 0 for period in periods)
                )
            else:
                fits.append(periods[0] is None)
        best = max(fits)
        rows = times.time_features(document, figure, found)
        yield from _group(rows, [0.02 < fit >= 0.9 * best for fit in fits])


def level_examples(lesson: Lesson) -> Iterator[Example]:
    for figure in lesson.document.figures:
        features = levels.level_features(lesson.document, figure)
        yield Example(features, lesson.level(figure.quantity) is not None)
