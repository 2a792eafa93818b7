"""Trains and measures the models of `kazoe_server.figures`. MODEL_CARD.md describes the steps."""

import argparse
import logging
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import torch
from training.figures import comparison, evaluation, sheets
from training.figures.corpora import HERE, SAMPLES, read_corpus, whole_text
from training.figures.fitting import fit_reader
from training.figures.labels import Labelled, is_blind, read_labels
from training.figures.matching import fit_matcher
from training.figures.scoring import score_blind_test
from training.figures.vectors import fit_vocabulary

from kazoe_server.figures.reading.model import ReadingModel
from kazoe_server.figures.reading.reader import read_figures
from kazoe_server.figures.vocabulary import WEIGHTS, Vocabulary
from kazoe_server.text.morphology import morphology

_UNLABELLED = ("nhk", "wikinews", "filings", "diet", "headlines", "livedoor", SAMPLES)
_SHEET_ARTICLES = 60


def train(arguments: argparse.Namespace) -> None:
    """Fit everything, and write the weights that ship."""
    articles = [one for one in read_labels(arguments.corpora) if not is_blind(one.article)]
    with tempfile.TemporaryDirectory() as folder:
        _fit(articles, arguments.corpora, Path(folder))
        # Only at the end, since the files are of no use apart.
        for path in Path(folder).iterdir():
            shutil.copyfile(path, WEIGHTS / path.name)


def _fit(articles: list[Labelled], corpora: Path, folder: Path) -> None:
    fit_vocabulary(_unlabelled_texts(corpora)).save(folder)
    vocabulary = Vocabulary.load(folder)
    with tempfile.TemporaryDirectory() as draft:
        fit_reader(articles, vocabulary, Path(draft), folder)
        model = ReadingModel(Path(draft))
    figures = [
        figure
        for key, one in enumerate(articles)
        for figure in read_figures(key, one.article, morphology(), model)
    ]
    fit_matcher(articles, figures, vocabulary, folder)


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
    """Print the accuracy of other learners, and of the network by the number of labels."""
    comparison.compare(read_labels(arguments.corpora), Vocabulary.load(WEIGHTS))


def sheet(arguments: argparse.Namespace) -> None:
    """Write a sheet of the unlabelled articles that the reader is least sure of."""
    taken = {one.article.id for one in read_labels(arguments.corpora)}
    for gold in arguments.without:
        taken |= evaluation.articles_with_points(gold)
    corpus = read_corpus(arguments.corpora, arguments.name).values()
    free = [article for article in corpus if article.id not in taken and not is_blind(article)]
    model = ReadingModel(WEIGHTS)
    free.sort(key=lambda article: sheets.doubt(article, model), reverse=True)
    sheets.write_sheet(free[:_SHEET_ARTICLES], arguments.sheet)


def answers(arguments: argparse.Namespace) -> None:
    """Add a sheet's answers to the labels."""
    sheets.add_answers(arguments.sheet, arguments.answers, arguments.corpora)


def _unlabelled_texts(corpora: Path) -> Iterator[str]:
    for name in _UNLABELLED:
        articles = read_corpus(corpora, name).values()
        yield from (whole_text(article) for article in articles if not is_blind(article))
    # All of these short comments would drown the news.
    comments = list(read_corpus(corpora, "economy-watchers").values())
    yield from (comment.body for comment in comments[::8])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.figures", description=__doc__)
    steps = parser.add_subparsers(required=True)
    parsers = {}
    for step in (train, measure, compare, sheet, answers):
        parsers[step] = steps.add_parser(step.__name__, help=step.__doc__)
        parsers[step].add_argument("corpora", type=Path, help="the folder of NAME.jsonl.gz files")
        parsers[step].set_defaults(step=step)
    parsers[sheet].add_argument("name", help="the corpus to choose from")
    parsers[sheet].add_argument("sheet", type=Path)
    parsers[sheet].add_argument(
        "--without", type=Path, nargs="*", default=[], help="tests whose articles must stay out"
    )
    parsers[answers].add_argument("sheet", type=Path)
    parsers[answers].add_argument("answers", type=Path)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    torch.set_num_threads(1)  # the networks are too small to gain from more
    arguments.step(arguments)


if __name__ == "__main__":
    main()
