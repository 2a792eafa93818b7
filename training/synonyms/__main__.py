"""python -m training.synonyms CORPUS DICTIONARY TEXT... [--test-set FILE]"""

import argparse
import gzip
import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from training.synonyms.counting import count_words
from training.synonyms.dictionary import every_word, read_dictionary, read_test_set
from training.synonyms.encoder import Encoder
from training.synonyms.examples import example_of, training_nouns
from training.synonyms.fitting import fit, reciprocal_ranks

from kazoe_server.search.index.index import Index
from kazoe_server.search.synonyms.ranker import WEIGHTS_FILE
from kazoe_server.search.synonyms.thesaurus import shipped_thesaurus
from kazoe_server.search.synonyms.vectors import VECTORS_FILE
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

NOUNS, FOLDS = 2000, 3
SHARE_WITH_FEWER_VECTORS = 0.2
MOST_ARTICLES = 90_000
"""Of one file of text, evenly spread, so that it does not drown the others."""


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the vectors and the ranker of synonyms.")
    parser.add_argument("corpus", type=Path, help="a corpus folder, for the ranker")
    parser.add_argument("dictionary", type=Path, help="sudachi-synonyms-dictionary.json")
    parser.add_argument("text", type=Path, nargs="+", help="gzipped JSON Lines, for the vectors")
    parser.add_argument("--test-set", type=Path, help="nouns to keep out of the fit, and score")
    arguments = parser.parse_args()

    index = Snapshot.open(Store(arguments.corpus)).cached(Index.load)
    dictionary = read_dictionary(arguments.dictionary)
    test_set = read_test_set(arguments.test_set) if arguments.test_set else {}
    encoder = Encoder(count_words(texts_of(arguments.text)), dictionary)
    vectors = encoder.vectors(kept_out=every_word(test_set))
    vectors.save(VECTORS_FILE)

    # The ranker must see vectors that have not been told the answer, as for a noun that is new.
    nouns, examples = list(islice(training_nouns(index, dictionary, test_set), NOUNS)), []
    random, thesaurus = np.random.default_rng(0), shipped_thesaurus()
    for fold in (nouns[number::FOLDS] for number in range(FOLDS)):
        untold = encoder.vectors(kept_out=every_word(test_set) | set(fold))
        # In other corpora some words have no vectors, and must be judged without.
        fewer = untold.only(np.flatnonzero(random.random(len(untold.words)) < 0.5))
        for noun in fold:
            known = fewer if random.random() < SHARE_WITH_FEWER_VECTORS else untold
            examples.append(example_of(index, known, thesaurus, noun, dictionary[noun]))
    ranker = fit(examples)
    np.savez(WEIGHTS_FILE, **ranker._asdict())

    if test_set:
        tests = (example_of(index, vectors, thesaurus, *task) for task in test_set.items())
        every, own_script = np.mean([reciprocal_ranks(ranker, test) for test in tests], axis=0)
        print(f"{len(test_set)} nouns: MRR {every:.3f}, {own_script:.3f} in their own script")


def texts_of(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        lines = gzip.decompress(path.read_bytes()).splitlines()
        for article in map(json.loads, lines[:: len(lines) // MOST_ARTICLES + 1]):
            yield f"{article['title']}。{article['body']}"


if __name__ == "__main__":
    main()
