"""python -m training.topics fit|score CORPORA [LABELS...]

`fit` writes the background table and the judge into the package. `score` prints how well topics
match the labels: by the shipped judge, by one that was fitted without the set, and by TF-IDF.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.cluster import AgglomerativeClustering
from training.topics import fitting
from training.topics.corpora import count_background, read_corpora
from training.topics.examples import Examples, gather_examples, join_examples
from training.topics.trials import BLIND, LABELS, Trial, b_cubed, trials

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.judge import Judge, shipped_judge
from kazoe_server.topics.clustering.linking import judging, link_stories
from kazoe_server.topics.features.vectors import unit_rows

ROUNDS = 2
"""Each round learns from the pairs that the judge of the round before meets."""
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
        fitting.save(fit([trial for trial in everything if trial.labels not in BLIND]))
    else:
        score(everything)


def fit(lessons: Sequence[Trial]) -> Judge:
    views = fitting.first_views()
    examples = [gather_examples(trial, fitting.by_context(trial.evidence)) for trial in lessons]
    judge = fitting.fit_judge(join_examples(examples), views)
    for _ in range(ROUNDS):
        met = join_examples(_met_by(judge, lessons))
        views = fitting.fit_views(met, views)
        judge = fitting.fit_judge(met, views)
    return judge


def score(everything: Sequence[Trial]) -> None:
    """A fold's judge has not seen its sets, neither in its views nor in its model."""
    lessons = [trial for trial in everything if trial.labels not in BLIND]
    sets, shipped = list(dict.fromkeys(trial.labels for trial in lessons)), shipped_judge()
    examples, unseen = _met_by(shipped, lessons), dict.fromkeys(BLIND, shipped)
    for fold in range(FOLDS):
        held_out = sets[fold::FOLDS]
        kept = [trial.labels not in held_out for trial in lessons]
        met = join_examples([each for each, is_kept in zip(examples, kept, strict=True) if is_kept])
        judge = fitting.fit_judge(met, fitting.fit_views(met, fitting.first_views()))
        unseen |= dict.fromkeys(held_out, judge)

    print("| Labels | Articles | Shipped | Without the set | TF-IDF |\n" + "|---" * 5 + "|")
    for trial in everything:
        found = _topics(trial, shipped), _topics(trial, unseen[trial.labels]), _tf_idf_topics(trial)
        cells = " | ".join(f"{b_cubed(trial.story, topic)[0]:.3f}" for topic in found)
        print(f"| {trial.labels} | {trial.variant} | {cells} |", flush=True)


def _met_by(judge: Judge, lessons: Sequence[Trial]) -> list[Examples]:
    return [gather_examples(trial, judging(judge, trial.evidence)) for trial in lessons]


def _topics(trial: Trial, judge: Judge) -> Array:
    return link_stories(judging(judge, trial.evidence), trial.evidence, np.arange(len(trial.story)))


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
