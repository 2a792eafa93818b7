"""What a labelled article teaches each stage."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kazoe_server.figures import antecedents, levels, links, names, times
from kazoe_server.figures.document import Document, Figure, Phrase
from kazoe_server.figures.quantities import Quantity
from kazoe_server.figures.terms import LIGHT, name_terms
from kazoe_server.figures.training.labelled import Label, Labelled
from kazoe_server.figures.training.learners import Example
from kazoe_server.text.morphology import morphology
from kazoe_server.text.period import Period, days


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


def _is_in(term: str, statistic: str) -> bool:
    return term in name_terms(statistic, morphology()) or (
        len(term) > 1 and term in statistic and f"不{term}" not in statistic
    )


def _grade_as_head(phrase: Phrase, lesson: Lesson, statistic: str) -> int:
    """Best is a marked name with the statistic's last word; one without a mark will do."""
    wanted = name_terms(statistic.partition("(")[0], morphology())
    name = _overlapping(lesson.labelled.names, phrase.start, phrase.end)
    is_marked = bool(name and name.statistic == statistic)
    core = [term for term in wanted if term not in LIGHT][-1:]
    has_core = any(term in phrase.terms for term in core)
    fits = all(_is_in(term, statistic) for term in phrase.content)
    if has_core and (is_marked or fits):
        return 2 + (phrase.sentence.index > 0 and name is not None)
    return 2 if is_marked and phrase.content and not fits else int(is_marked)


def head_examples(lesson: Lesson) -> Iterator[Example]:
    for figure, level in lesson.levels():
        found = links.head_candidates(figure)
        grades = [_grade_as_head(one.phrase, lesson, level.statistic) for one in found]
        rows = links.head_features(lesson.document, figure, found)
        yield from _group(rows, [0 < grade == max(grades) for grade in grades])


def antecedent_examples(lesson: Lesson) -> Iterator[Example]:
    for figure, level in lesson.levels():
        if found := antecedents.antecedent_candidates(figure):
            labels = [lesson.level(other.quantity) for other in found]
            same = [bool(label and label.statistic == level.statistic) for label in labels]
            rows = antecedents.antecedent_features(lesson.document, figure, found)
            yield from _group(rows, [not any(same), *same])


def term_examples(lesson: Lesson) -> Iterator[Example]:
    for figure, level in lesson.levels():
        if figure.head and not figure.antecedent:
            for term, features in links.term_features(lesson.document, figure).items():
                yield Example(features, _is_in(term, level.statistic))


def _fit(period: Period | None, wanted: Period) -> float:
    overlap = period.overlap(wanted) if period else 0
    return overlap and 0.1 + overlap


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
                fits.append(max(_fit(period, level.period) for period in periods))
            else:
                fits.append(periods[0] is None)
        fits[-1] = 0.05  # saying nothing is right where nothing else is
        best = max(fits)
        rows = times.time_features(document, figure, found)
        yield from _group(rows, [fit >= 0.9 * best for fit in fits])


def level_examples(lesson: Lesson) -> Iterator[Example]:
    for figure in lesson.document.figures:
        features = levels.level_features(lesson.document, figure)
        yield Example(features, lesson.level(figure.quantity) is not None)
