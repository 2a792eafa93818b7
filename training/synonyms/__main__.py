"""python -m training.synonyms CORPUS DICTIONARY [--test-set FILE]"""

import argparse
from itertools import islice
from pathlib import Path

import numpy as np
from training.synonyms.examples import example_of, read_dictionary, read_test_set, training_nouns
from training.synonyms.fitting import fit, reciprocal_ranks

from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.ranker import WEIGHTS_FILE
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

FOLDS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the ranker of synonyms, and score it.")
    parser.add_argument("corpus", type=Path, help="a corpus folder")
    parser.add_argument("dictionary", type=Path, help="sudachi-synonyms-dictionary.json")
    parser.add_argument("--test-set", type=Path, help="nouns to keep out of the fit, and score")
    parser.add_argument("--nouns", type=int, default=800, help="how many to fit to")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()

    snapshot = Snapshot.open(Store(arguments.corpus))
    index, dictionary = snapshot.cached(Index.load), read_dictionary(arguments.dictionary)
    test_set = read_test_set(arguments.test_set) if arguments.test_set else {}
    nouns = islice(training_nouns(index, dictionary, test_set), arguments.nouns)
    examples = [example_of(index, noun, dictionary[noun]) for noun in nouns]

    ranker = fit(examples)
    np.savez(arguments.out, **ranker._asdict())
    if test_set:
        tests = (example_of(index, noun, synonyms) for noun, synonyms in test_set.items())
        report("Test set", [reciprocal_ranks(ranker, test) for test in tests])
    ranks = []
    for fold in range(FOLDS):
        ranker = fit([each for number, each in enumerate(examples) if number % FOLDS != fold])
        ranks += [reciprocal_ranks(ranker, example) for example in examples[fold::FOLDS]]
    report("Cross-validated", ranks)


def report(name: str, ranks: list[tuple[float, float]]) -> None:
    every, own_script = np.mean(ranks, axis=0)
    print(f"{name}, {len(ranks)} nouns: MRR {every:.3f}, {own_script:.3f} in their own script")


if __name__ == "__main__":
    main()
