"""How well the reader agrees with labels that it was not trained on."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support
from training.figures.examples import examples_of, period_fit
from training.figures.labels import (
    LABELS,
    SECOND_OPINION,
    Label,
    Labelled,
    Statistic,
    read_label_file,
    read_labels,
)
from training.figures.linear import name_labels

from kazoe_query.fold import fold
from kazoe_server.figures.reading.inputs import svm_features, word_traits
from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.reading.names import label_names
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.record import PARTS, Figure
from kazoe_server.text.morphology import morphology


def reader_accuracy(articles: Iterable[Labelled], model: ReadingModel) -> dict[str, float]:
    return agreement((one, read_as_labels(one, model)) for one in articles)


def labellers_agreement(corpora: Path) -> dict[str, float]:
    first = {one.article.id: one for one in read_labels(corpora)}
    paths = LABELS.glob(f"*{SECOND_OPINION}.jsonl")
    second = [one for path in paths for one in read_label_file(path, corpora)]
    return agreement((first[one.article.id], one.labels) for one in second)


def svm_accuracy(articles: Iterable[Labelled], model: ReadingModel) -> dict[str, float]:
    """Of the paper's SVM, over words: is this one in the measure of some level?"""
    wanted, found = [], []
    for example in (one for labelled in articles for one in examples_of(labelled, model.screening)):
        features = svm_features(example.tokens, word_traits(example.tokens, model.vocabulary))
        found += label_names(features, model.svm)
        wanted += name_labels(example).tolist()
    precision, recall, *_ = precision_recall_fscore_support(wanted, found, average="binary")
    return {"precision": round(precision, 3), "recall": round(recall, 3)}


def articles_with_points(test: Path) -> set[str]:
    """The ids of those that a test of graphs, such as blind/nhk.json, has points in."""
    tasks = json.loads(test.read_text(encoding="utf-8"))["tasks"]
    return {point["article"] for task in tasks for point in task["points"]}


def read_as_labels(labelled: Labelled, model: ReadingModel) -> Iterator[Label]:
    """The reader's levels, in the form of labels."""
    for figure in read_figures(0, labelled.article, morphology(), model):
        if figure.level_probability >= 0.5:
            yield _as_label(figure)


def _as_label(figure: Figure) -> Label:
    parts = {part: getattr(figure, part).split() for part in PARTS}
    statistic = Statistic("", parts, list(figure.basis), [])
    return Label(*figure.span, "level", statistic, figure.period, figure.value < 0)


def agreement(pairs: Iterable[tuple[Labelled, Iterable[Label]]]) -> dict[str, float]:
    """F1 of levels; among shared levels, F1 of each part's characters, and the right periods."""
    shared: Counter[str] = Counter()
    total: Counter[str] = Counter()

    def compare(name: str, one: set[str], other: set[str]) -> None:
        shared[name] += 2 * len(one & other)
        total[name] += len(one) + len(other)

    for labelled, others in pairs:
        total["level"] += sum(label.kind == "level" for label in labelled.labels)
        for other in others:
            label = labelled.label_at(other.start, other.end)
            if label is None or other.statistic is None:
                continue
            total["level"] += 1
            if label.statistic is None:
                continue
            shared["level"] += 2
            for part in PARTS:
                compare(part, *(_characters(one.statistic, part) for one in (label, other)))
            compare("basis", set(label.statistic.basis), set(other.statistic.basis))
            if label.period:
                shared["period"] += bool(other.period and period_fit(other.period, label.period))
                total["period"] += 1
    return {name: round(shared[name] / count, 3) for name, count in total.items() if count}


def _characters(statistic: Statistic, part: str) -> set[str]:
    return set(fold("".join(statistic.parts[part])))
