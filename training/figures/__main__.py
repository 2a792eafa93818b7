"""Trains and measures the models of `kazoe_server.figures`. MODEL_CARD.md describes the steps."""

import argparse
import logging
import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from training.figures import comparison, evaluation, name_sheets, sheets
from training.figures.corpora import HERE, read_corpus
from training.figures.curve import accuracy_by_labels, plot_curve
from training.figures.fitting import fit_reader
from training.figures.labels import is_blind, read_labels
from training.figures.matching import fit_matcher, read_all, read_unseen
from training.figures.pretraining import pretrain
from training.figures.scoring import score_blind_test
from training.figures.unlabelled import FOR_PRETRAINING, FOR_VECTORS, unlabelled_documents
from training.figures.vectors import WordVectors, fit_vocabulary

from kazoe_server.figures.graphs.matching import matcher
from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.terms import Lexeme
from kazoe_server.figures.vocabulary import WEIGHTS

_SHEET_ARTICLES = 60
_SHEET_NAMES = 600


def train(arguments: argparse.Namespace) -> None:
    """Fit everything, and write the weights that ship."""
    articles = [one for one in read_labels(arguments.corpora) if not is_blind(one.article)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fit_vocabulary(_unlabelled(arguments, FOR_VECTORS)).save(folder)
        vocabulary = WordVectors.load(folder)
        encoder = pretrain(_unlabelled(arguments, FOR_PRETRAINING), vocabulary)
        fit_reader(articles, vocabulary, encoder, folder)
        fit_matcher(articles, read_unseen(articles, vocabulary, encoder), vocabulary, folder)
        # Only at the end, since the files are of no use apart.
        shutil.copytree(folder, WEIGHTS, dirs_exist_ok=True)


def measure(arguments: argparse.Namespace) -> None:
    """Print the labellers' agreement, and the accuracy of stages and graphs on blind text."""
    blind = [one for one in read_labels(arguments.corpora) if is_blind(one.article)]
    model = ReadingModel(WEIGHTS)
    print("two labellers:", evaluation.labellers_agreement(arguments.corpora))
    print("the reader:   ", evaluation.reader_accuracy(blind, model))
    print("the SVM alone:", evaluation.svm_accuracy(blind, model))
    for test in sorted(HERE.glob("blind/*.json")):
        print(f"graphs of {test.stem}:", score_blind_test(test, arguments.corpora))


def compare(arguments: argparse.Namespace) -> None:
    """Print the accuracy of other learners on the same labels and inputs."""
    comparison.compare_learners(read_labels(arguments.corpora), ReadingModel(WEIGHTS))


def curve(arguments: argparse.Namespace) -> None:
    """Plot the reader's accuracy against the number of labels, for the model card."""
    vocabulary = WordVectors.load(WEIGHTS)
    encoder = pretrain(_unlabelled(arguments, FOR_PRETRAINING), vocabulary)
    plot_curve(dict(accuracy_by_labels(read_labels(arguments.corpora), vocabulary, encoder)))


def sheet(arguments: argparse.Namespace) -> None:
    """Write a sheet of the unlabelled articles that the reader is least sure of."""
    taken = {one.article.id for one in read_labels(arguments.corpora)} | _kept_out(arguments)
    corpus = read_corpus(arguments.corpora, arguments.name).values()
    free = [article for article in corpus if article.id not in taken and not is_blind(article)]
    model = ReadingModel(WEIGHTS)
    free.sort(key=lambda article: sheets.doubt(article, model), reverse=True)
    sheets.write_sheet(free[:_SHEET_ARTICLES], arguments.sheet)


def answers(arguments: argparse.Namespace) -> None:
    """Add a sheet's answers to the labels."""
    sheets.add_answers(arguments.sheet, arguments.answers, arguments.corpora)


def names(arguments: argparse.Namespace) -> None:
    """Write a sheet of names, with the unjudged statistics that the matcher offers."""
    articles = [one for one in read_labels(arguments.corpora) if not is_blind(one.article)]
    model = ReadingModel(WEIGHTS)
    figures = read_all(articles, [model] * len(articles))
    if arguments.typed:
        chosen = arguments.typed.read_text(encoding="utf-8").splitlines()
    else:
        statistics = [statistic for one in articles for statistic in one.statistics]
        typed = {name for statistic in statistics for name in statistic.names}
        chosen = random.sample(sorted(typed), _SHEET_NAMES)
    cases = name_sheets.open_cases(chosen, articles, figures, matcher())
    name_sheets.write_name_sheet(list(cases), arguments.sheet)


def verdicts(arguments: argparse.Namespace) -> None:
    """Add the answers to a sheet of names to the judgements."""
    name_sheets.add_verdicts(arguments.sheet, arguments.answers)


def _unlabelled(arguments: argparse.Namespace, steps: dict[str, int]) -> Iterator[list[Lexeme]]:
    return unlabelled_documents(arguments.corpora, steps, _kept_out(arguments))


def _kept_out(arguments: argparse.Namespace) -> set[str]:
    tests = [*HERE.glob("blind/*.json"), *arguments.without]
    return {article for test in tests for article in evaluation.articles_with_points(test)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.figures", description=__doc__)
    steps = parser.add_subparsers(required=True)
    parsers = {}
    for step in (train, measure, compare, curve, sheet, answers, names, verdicts):
        parsers[step] = steps.add_parser(step.__name__, help=step.__doc__)
        parsers[step].add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
        parsers[step].set_defaults(step=step)
    parsers[sheet].add_argument("name", help="the corpus to choose from")
    parsers[names].add_argument("--typed", type=Path, help="a file of names, one a line")
    for step in (train, curve, sheet):
        parsers[step].add_argument(
            "--without", type=Path, nargs="*", default=[], help="more tests whose articles stay out"
        )
    for step in (sheet, answers, names, verdicts):
        parsers[step].add_argument("sheet", type=Path)
    for step in (answers, verdicts):
        parsers[step].add_argument("answers", type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(1)  # the networks are too small to gain from more
    arguments.step(arguments)


if __name__ == "__main__":
    main()
