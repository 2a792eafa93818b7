"""The reader's accuracy on blind text, by the number of labelled levels that it learned from."""

import logging
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from matplotlib.figure import Figure as Chart
from training.figures.corpora import HERE
from training.figures.evaluation import reader_accuracy
from training.figures.fitting import fit_reader
from training.figures.labels import Labelled, is_blind
from training.figures.network import Encoder
from training.figures.vectors import WordVectors

from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.vocabulary import WEIGHTS

_SHARES = (1 / 16, 1 / 8, 1 / 4)
_PLOTTED = ("level", "period", "measure", "place", "owner")

Accuracy = dict[str, float]


def accuracy_by_labels(
    articles: list[Labelled], vocabulary: WordVectors, encoder: Encoder
) -> Iterator[tuple[int, Accuracy]]:
    """Readers are fitted on shares of the labels. The last is the one that ships."""
    blind = [one for one in articles if is_blind(one.article)]
    training = [one for one in articles if not is_blind(one.article)]
    random.Random(0).shuffle(training)
    for share in _SHARES:
        some = training[: round(share * len(training))]
        with tempfile.TemporaryDirectory() as folder:
            fit_reader(some, vocabulary, encoder, Path(folder))
            accuracy = reader_accuracy(blind, ReadingModel(Path(folder)))
        logging.info("%d levels: %s", _levels(some), accuracy)
        yield _levels(some), accuracy
    yield _levels(training), reader_accuracy(blind, ReadingModel(WEIGHTS))


def _levels(articles: list[Labelled]) -> int:
    return sum(label.kind == "level" for one in articles for label in one.labels)


def plot_curve(accuracies: dict[int, Accuracy], path: Path = HERE / "curve.png") -> None:
    chart = Chart(figsize=(6, 3.6), layout="constrained")
    axes = chart.subplots()
    for name in _PLOTTED:
        axes.plot(list(accuracies), [one[name] for one in accuracies.values()], "o-", label=name)
    axes.set_xscale("log")
    axes.minorticks_off()
    axes.set_xticks(list(accuracies), [f"{levels:,}" for levels in accuracies])
    axes.set(xlabel="Labelled levels", ylabel="Accuracy on blind news")
    axes.grid(alpha=0.3)
    chart.legend(loc="outside right center", frameon=False)
    chart.savefig(path, dpi=110)
