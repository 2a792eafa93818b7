"""The stages in order: an era's fresh articles into clusters, and clusters into topics.

Articles that were clustered before keep their clusters, so an update works around its own days.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.classes import ClassModel, exchange
from kazoe_server.topics.clustering.evidence import MEASURES, Evidence
from kazoe_server.topics.clustering.labels import choose_labels
from kazoe_server.topics.clustering.linking import link
from kazoe_server.topics.eras import Era, join_eras
from kazoe_server.topics.features.headings import without_standing_titles
from kazoe_server.topics.ids import senior_topic

EVENT_COST = 1.0
"""The ΔL a word that an article must gain by joining others, while nothing else ties them."""
PHASE_COST = 0.0
"""The same, between articles that are known to be of one topic."""
SEAM_ARTICLES = 2500
"""Of each era, linking across eras sees so many of the nearest, and of the largest topics'."""

# Fitted by `python -m benchmarks.topics`, but for the last, which is set.
WEIGHTS = {
    "context": 2.23,
    "wording": 1.75,
    "names": 0.29,
    "same_serial": 0.64,
    "other_serial": -3.78,
    "days": -0.77,
    "log_days": 0.72,
    "log_articles": -0.55,
    "larger_alone": 0.9,
    "smaller_alone": -7.32,
    "larger_tightness": 0.76,
    "smaller_tightness": 7.67,
    "routine": -0.76,
    "off_season": -3.0,
}
BIAS = 3.83

Judge = Callable[[Evidence, Array, Array, Array], Array]


def log_odds(evidence: Evidence, group: Array, larger: Array, smaller: Array) -> Array:
    """That each pair of groups is one story."""
    terms = evidence.measure(group, larger, smaller) * [WEIGHTS[name] for name in MEASURES]
    return np.asarray(terms.sum(axis=1) + BIAS)


def cluster_era(era: Era, settled: Array) -> tuple[Era, Array]:
    """The era with its clusters and topics filled in, and the labels of its clusters.

    `settled` are the topics that had several articles before this update. They keep their ids.
    """
    bags = without_standing_titles(era.bags, era.day)
    evidence = Evidence.gather(bags, era.day)
    model, (one, other) = ClassModel(evidence.keywords), evidence.pairs
    pairs = one[era.fresh[one]], other[era.fresh[one]]
    # A revised article has the digest that its former cluster still goes by.
    start = np.where(era.fresh, ~era.digest, era.cluster)
    events = exchange(model, era.day, start, pairs, EVENT_COST)

    fixed = np.isin(era.topic, settled)
    stories = link_stories(evidence, senior_topic(events, era.topic, era.fresh), era.fresh, fixed)
    phases = exchange(model, era.day, events, _within(stories, pairs, era.fresh), PHASE_COST)

    topic = senior_topic(stories, era.topic, era.fresh, fixed)
    labels = choose_labels(bags, phases, model.word_gains(phases))
    return era._replace(cluster=era.digest[phases], topic=topic), labels


def link_stories(
    evidence: Evidence, group: Array, fresh: Array, fixed: Array, judge: Judge = log_odds
) -> Array:
    """Link the groups with fresh articles, first by their articles' neighbours, then their own."""
    group = link(partial(judge, evidence), group, _touching(evidence.pairs, fresh), fixed)
    evidence = evidence.regrouped(group)
    pairs = _touching(evidence.pairs, np.bincount(group, fresh) > 0)
    return link(partial(judge, evidence), group, pairs, fixed)


def link_eras(eras: Sequence[Era], settled: Array) -> Array:
    """Pairs of topics that are one: of the last era, and of those before it."""
    before = join_eras(eras[:-1])
    both = join_eras([_seam(before, nearest_last=True), _seam(eras[-1], nearest_last=False)])
    evidence = Evidence.gather(without_standing_titles(both.bags, both.day), both.day)
    _, first, topic = np.unique(both.topic, return_index=True, return_inverse=True)
    late = both.day >= eras[-1].day[0]

    regrouped = evidence.regrouped(first[topic])
    one, other = np.hstack([evidence.pairs, regrouped.pairs])
    across = late[one] != late[other]
    pairs = _touching((one[across], other[across]), (np.bincount(topic, both.fresh) > 0)[topic])
    stories = link(partial(log_odds, regrouped), topic, pairs, np.isin(both.topic, settled))
    links = np.column_stack([both.topic, both.topic[stories]])
    return np.unique(links[links[:, 0] != links[:, 1]], axis=0)


def _seam(era: Era, nearest_last: bool) -> Era:
    """The topics that may go on across a border: the nearest, the largest, and a day's news."""
    _, topic, size = np.unique(era.topic, return_inverse=True, return_counts=True)
    nearest = np.arange(len(topic))[:: -1 if nearest_last else 1]
    by_size = nearest[np.argsort(-size[topic[nearest]], kind="stable")]
    rows = np.r_[nearest[:SEAM_ARTICLES], by_size[:SEAM_ARTICLES]]
    if not era.fresh.all():
        rows = np.r_[rows, nearest[np.isin(topic, topic[era.fresh])[nearest]][:SEAM_ARTICLES]]
    return era.take(np.unique(rows))


def _touching(pairs: tuple[Array, Array], wanted: Array) -> tuple[Array, Array]:
    kept = wanted[pairs[0]] | wanted[pairs[1]]
    return pairs[0][kept], pairs[1][kept]


def _within(stories: Array, pairs: tuple[Array, Array], fresh: Array) -> tuple[Array, Array]:
    """The pairs inside a story, and each fresh article with the story's previous and next one."""
    order = np.argsort(stories, kind="stable")
    one, other = np.r_[pairs[0], order[1:], order[:-1]], np.r_[pairs[1], order[:-1], order[1:]]
    inside = (stories[one] == stories[other]) & fresh[one]
    return one[inside], other[inside]
