"""python -m training.topics fit|score CORPORA [LABELS...]

`fit` writes the background table and the judge into the package. `score` prints how well topics
match the labels: by the shipped judge, by one that was fitted without the set, and by TF-IDF.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from training.topics.corpora import count_background, read_corpora
from training.topics.fitting import fit_judge, lesson_of, save
from training.topics.trials import BLIND, LABELS, PUBLISHED, Trial, b_cubed, topics_of, trials

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.judge import shipped_judge
from kazoe_server.topics.features.vectors import unit_rows

FOLDS = 3
TFIDF_THRESHOLD = 0.12
TFIDF_DECAY = 0.995


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.topics", description=__doc__)
    parser.add_argument("action", choices=["fit", "score"])
    parser.add_argument("corpora", type=Path, help="the folder of the corpora that the labels name")
    parser.add_argument("labels", nargs="*", type=Path, help="more stories than those kept here")
    arguments = parser.parse_args()
    corpora = read_corpora(arguments.corpora)
    paths = [*arguments.labels, *sorted(LABELS.glob("*.json"))]
    everything = [trial for path in paths for trial in trials(path, corpora)]
    if arguments.action == "fit":
        count_background(corpora, np.ones(len(corpora.day), bool)).save()
        save(fit_judge([lesson_of(trial) for trial in everything if trial.labels not in BLIND]))
    else:
        score(everything)


def score(everything: Sequence[Trial]) -> None:
    lessons = [(each.labels, lesson_of(each)) for each in everything if each.labels not in BLIND]
    sets, shipped = list(dict.fromkeys(labels for labels, _ in lessons)), shipped_judge()
    unseen = dict.fromkeys(BLIND, shipped)
    for fold in range(FOLDS):
        held_out = sets[fold::FOLDS]
        fitted = fit_judge([lesson for labels, lesson in lessons if labels not in held_out])
        unseen |= dict.fromkeys(held_out, fitted)

    print("| Labels | Articles | Shipped | Without the set | TF-IDF |\n" + "|---" * 5 + "|")
    for trial in everything:
        found = [topics_of(trial, shipped), topics_of(trial, unseen[trial.labels])]
        found += [_tf_idf_topics(trial)] if trial.variant == PUBLISHED else []
        cells = " | ".join(f"{b_cubed(trial.story, topic)[0]:.3f}" for topic in found)
        print(f"| {trial.labels} | {trial.variant} | {cells} |", flush=True)


def _tf_idf_topics(trial: Trial) -> Array:
    """Average linkage over all pairs of articles, by their key words' cosine, decayed with time."""
    vectors, day = unit_rows(trial.evidence.keywords), trial.evidence.day
    likeness = (vectors @ vectors.T).toarray() * TFIDF_DECAY ** np.abs(day[:, None] - day)
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - TFIDF_THRESHOLD
    )
    return np.asarray(clustering.fit_predict(1 - likeness))


if __name__ == "__main__":
    main()
