"""python -m training.asking WIKINEWS_CORPUS"""

import argparse
import random
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from training.asking.lessons import Lessons
from training.asking.wordings import HERE, made_questions, read_questions

from kazoe_server.asking.classifiers import WEIGHTS_FILE
from kazoe_server.asking.features import SPELLING
from kazoe_server.asking.holdings import Holdings
from kazoe_server.store.arrays import Array
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot

REPEATS = 3
"""Of a question that was written out, since those vary more than the made ones."""
NEW_SUBJECTS, NEW_WORDING = 0.8, 0.03
"""The share of nouns whose spelling is hidden, as if they were new. A new noun is then taken for a
subject unless its place says otherwise, since leaving a subject out is the worse mistake."""
INVERSE_PENALTY = 1.0
FEWEST_EXAMPLES = 3
SMALLEST_WEIGHT = 0.02


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the classifiers of ask.")
    parser.add_argument("corpus", type=Path, help="a corpus folder with Japanese Wikinews")
    corpus = parser.parse_args().corpus
    lessons, rng = Lessons(Snapshot.open(Store(corpus)).cached(Holdings)), random.Random(0)
    for asked in [*made_questions(rng), *list(read_questions(HERE / "questions.txt")) * REPEATS]:
        lessons.add(asked)
    arrays = {}
    for name, examples in lessons.examples.items():
        print(f"{name}: {len(examples):,} examples")
        arrays |= {f"{name} {part}": array for part, array in fit(examples, rng).items()}
    np.savez_compressed(WEIGHTS_FILE, allow_pickle=False, **arrays)


def fit(examples: list[tuple[list[str], str]], rng: random.Random) -> dict[str, Array]:
    def seen(example: tuple[list[str], str]) -> list[str]:
        features, label = example
        is_new = rng.random() < (NEW_WORDING if label == "wording" else NEW_SUBJECTS)
        return [each for each in features if not (is_new and each.startswith(SPELLING))]

    counter = CountVectorizer(analyzer=seen, binary=True, min_df=FEWEST_EXAMPLES, dtype=np.float32)
    table = counter.fit_transform(examples)
    model = LogisticRegression(C=INVERSE_PENALTY, fit_intercept=False, max_iter=300)
    model.fit(table, [label for _, label in examples])
    matters = abs(model.coef_).max(axis=0) >= SMALLEST_WEIGHT
    return {
        "labels": model.classes_,
        "features": counter.get_feature_names_out()[matters].astype(str),
        "weights": model.coef_.T[matters].astype(np.float16),
    }


if __name__ == "__main__":
    main()
