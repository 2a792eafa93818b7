"""The shipped clusterer with parts left out, the baselines, and the fitting of the weights."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from benchmarks.topics.trials import Trial
from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.classes import ClassModel, exchange
from kazoe_server.topics.clustering.evidence import MEASURES, Evidence
from kazoe_server.topics.clustering.stories import (
    EVENT_COST,
    WEIGHTS,
    Judge,
    link_stories,
    log_odds,
)
from kazoe_server.topics.features.bags import COUNT, IN_TITLE
from kazoe_server.topics.features.vectors import dots, membership, unit_rows, with_values

LEANING = 0.2
"""Added to the fitted bias: a missed link costs a story more than a wrong one."""
TFIDF_THRESHOLD = 0.133
LINK_THRESHOLD = 0.25
DECAY = 0.995


def events(trial: Trial, evidence: Evidence) -> Array:
    model = ClassModel(evidence.keywords)
    return exchange(model, trial.era.day, trial.era.cluster, evidence.pairs, EVENT_COST)


def topics(trial: Trial, evidence: Evidence, judge: Judge = log_odds, moves: bool = True) -> Array:
    start = events(trial, evidence) if moves else trial.era.cluster
    return link_stories(evidence, start, trial.era.fresh, ~trial.era.fresh, judge)


def tfidf_with_decay(trial: Trial) -> Array:
    """Average linkage over all pairs of articles."""
    distance = 1 - _decayed_cosines(_tfidf(trial), trial.era.day)
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - TFIDF_THRESHOLD
    )
    return np.asarray(clustering.fit_predict(distance))


def paper_linking(trial: Trial, evidence: Evidence) -> Array:
    """The class model's clusters, with every two linked whose decayed cosine passes a threshold."""
    _, cluster = np.unique(events(trial, evidence), return_inverse=True)
    centres = unit_rows(membership(cluster, cluster.max() + 1) @ _tfidf(trial))
    time = np.bincount(cluster, trial.era.day) / np.bincount(cluster)
    _, topic = connected_components(csr_array(_decayed_cosines(centres, time) > LINK_THRESHOLD))
    return np.asarray(topic[cluster])


def weighing(weights: Array) -> Judge:
    """With a weight for each measure, and the bias last."""
    return lambda evidence, *pairs: evidence.measure(*pairs) @ weights[:-1] + weights[-1]


def fit(lessons: Sequence[tuple[Trial, Evidence]]) -> Array:
    """Logistic regression on the pairs of groups that linking meets, at first by a plain cosine."""
    weights = np.r_[4, np.zeros(len(MEASURES) - 1), 3.5]
    for _ in range(3):
        rows = np.vstack([_examples(*lesson, weighing(weights)) for lesson in lessons])
        model = LogisticRegression(solver="newton-cholesky")
        # The labels span too few years to weigh the last measure.
        model.fit(rows[:, :-3], rows[:, -2] > 0.4, rows[:, -1])
        weights = np.r_[model.coef_[0], WEIGHTS["off_season"], model.intercept_ + LEANING]
    return weights


def _examples(trial: Trial, evidence: Evidence, judge: Judge) -> Array:
    """For each pair: its measures, the share of its article pairs in one story, its importance."""
    known, total, examples = trial.story >= 0, len(trial.story), []
    stories = membership(trial.story, trial.story.max() + 1, known).T

    def recording(evidence: Evidence, group: Array, larger: Array, smaller: Array) -> Array:
        told, size = csr_array(membership(group, total) @ stories), np.bincount(group, known, total)
        pairs = size[larger] * size[smaller]
        same = dots(told, larger, told, smaller) / pairs.clip(1)
        importance = np.minimum(size[larger], size[smaller])
        rows = np.column_stack([evidence.measure(group, larger, smaller), same, importance])
        examples.append(rows[pairs > 0])
        return judge(evidence, group, larger, smaller)

    topics(trial, evidence, recording)
    return np.vstack(examples)


def _tfidf(trial: Trial) -> csr_array:
    entries = trial.era.bags.entries
    counts = with_values(entries, (entries.data & COUNT) + 2 * (entries.data & IN_TITLE > 0))
    return csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


def _decayed_cosines(vectors: csr_array, time: Array) -> Array:
    decay = np.float32(DECAY) ** np.abs(time[:, None] - time).astype(np.float32)
    return np.asarray((vectors @ vectors.T).toarray() * decay)
