"""Retrain: python -m kazoe_server.figures.training training/graphs."""

import argparse
from pathlib import Path

from kazoe_server.figures.model import WEIGHTS, save_model
from kazoe_server.figures.training.evaluation import cross_validated
from kazoe_server.figures.training.fitting import fit
from kazoe_server.figures.training.labelled import read_labelled


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the weights of `graph` to labelled text.")
    parser.add_argument("folder", type=Path, help="holds the labelled articles, as *.txt")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: the shipped weights")
    arguments = parser.parse_args()
    articles = [
        one for path in sorted(arguments.folder.glob("*.txt")) for one in read_labelled(path)
    ]
    if not articles:
        parser.error(f"{arguments.folder} holds no labelled articles")
    fitted = fit(articles)
    save_model(fitted.scorers, fitted.forest, arguments.out)
    print(f"{len(articles)} articles, {sum(len(one.levels) for one in articles)} levels")
    for name, figure in cross_validated(fitted).items():
        print(f"{name:20}{figure:.3f}")


if __name__ == "__main__":
    main()
