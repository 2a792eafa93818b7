"""How well each stage did on articles from files that it was not fitted on."""

from collections import Counter
from collections.abc import Sequence
from statistics import mean

from kazoe_server.figures.choosing import choose
from kazoe_server.figures.matching import Wanted
from kazoe_server.figures.training.examples import Lesson
from kazoe_server.figures.training.fitting import Fitted
from kazoe_server.figures.training.queries import Pool, relation
from kazoe_server.text.morphology import morphology
from kazoe_server.text.period import Period


def cross_validated(fitted: Fitted) -> dict[str, float]:
    return {**_names(fitted.lessons), **_levels(fitted.lessons), **_graphs(fitted)}


def _names(lessons: Sequence[Lesson]) -> dict[str, float]:
    """As in the paper, a name counts as found if a part of it is."""
    right, found = [], []
    for labelled, document in lessons:
        tagged = {p.name for sentence in document.sentences for p in sentence.phrases if p.name}
        hits = {
            (span, name)
            for span in tagged
            for name in labelled.names
            if span[0] < name.end and name.start < span[1]
        }
        right += [any(span == hit for hit, _ in hits) for span in tagged]
        found += [any(name == hit for _, hit in hits) for name in labelled.names]
    return {"name precision": mean(right), "name recall": mean(found)}


def is_on_time(period: Period | None, wanted: Period | None) -> bool:
    if not period or not wanted:
        return period is wanted
    return wanted.start <= period.start + (period.end - period.start) / 2 <= wanted.end


def _levels(lessons: Sequence[Lesson]) -> dict[str, float]:
    right, found, on_time = [], [], []
    for lesson in lessons:
        kept = [figure for figure in lesson.document.figures if figure.likelihood >= 0.5]
        labels = [lesson.level(figure.quantity) for figure in kept]
        right += [label is not None for label in labels]
        body = len(lesson.labelled.title)
        found += [level in labels for level in lesson.labelled.levels if level.start > body]
        on_time += [is_on_time(figure.period, level.period) for figure, level in lesson.levels()]
    return {"level precision": mean(right), "level recall": mean(found), "period": mean(on_time)}


def _graphs(fitted: Fitted) -> dict[str, float]:
    """Ask all the articles for each statistic that has three levels or more, by its full name."""
    pool = Pool(fitted.lessons)
    levels: Counter[str] = Counter()
    matchers = {}
    for lesson, matcher in zip(fitted.lessons, fitted.matchers, strict=True):
        for label in lesson.labelled.levels:
            if label.start > len(lesson.labelled.title) and label.period:
                levels[label.statistic] += 1
                matchers[label.statistic] = matcher
    scores = []
    for statistic, required in levels.items():
        if required < 3:
            continue
        wanted = Wanted.named(statistic, morphology())
        found = wrong = 0
        for match in choose(wanted, pool.sharing_a_term(wanted), matchers[statistic]).matches:
            level, report = pool.truth[match.report.id], match.report
            if not level or not is_on_time(report.period, level.period):
                wrong += 1
            elif level.statistic == statistic:
                found += 1
            else:
                wrong += relation(statistic, level.statistic) == "other"
        precision, recall = found / max(found + wrong, 1), min(found / required, 1)
        scores.append((precision, recall, found and 2 / (1 / precision + 1 / recall)))
    names = ("graph precision", "graph recall", "graph F1")
    return dict(zip(names, map(mean, zip(*scores, strict=True)), strict=True))
