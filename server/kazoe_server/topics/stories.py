"""The stages in order: an era's fresh articles into clusters, and clusters into topics.

Articles that were clustered before keep their clusters, so an update works around its own days.
"""

from collections.abc import Sequence

import numpy as np

from kazoe_server.corpus.arrays import Array
from kazoe_server.topics.classes import ClassModel, exchange
from kazoe_server.topics.eras import Era, join_eras
from kazoe_server.topics.evidence import Evidence
from kazoe_server.topics.labels import choose_labels
from kazoe_server.topics.linking import link
from kazoe_server.topics.neighbours import neighbours
from kazoe_server.topics.vectors import best_of

EVENT_COST = 1.0
"""The ΔL a word that an article must gain by joining others, while nothing else ties them."""
PHASE_COST = 0.0
"""The same, between articles that are known to be of one topic."""


def cluster_era(era: Era, settled: Array) -> tuple[Era, Array]:
    """The era with its clusters and topics filled in, and the labels of its clusters.

    `settled` are the topics that had several articles before this update. They keep their ids.
    """
    evidence = Evidence(era.bags, era.day)
    model = ClassModel(evidence.keywords)
    pairs = neighbours(evidence.keywords, np.flatnonzero(era.fresh))
    events = exchange(model, era.day, era.cluster, pairs, EVENT_COST)

    fixed = np.isin(era.topic, settled)
    stories = link(evidence.log_odds, senior_topic(events, era.topic, era.fresh), pairs, fixed)
    phases = exchange(model, era.day, events, _within(stories, pairs, era.fresh), PHASE_COST)

    topic = senior_topic(stories, era.topic, era.fresh, fixed)
    labels = choose_labels(era.bags, phases, model.word_gains(phases))
    return era._replace(cluster=era.digest[phases], topic=topic), labels


def link_eras(eras: Sequence[Era], settled: Array) -> Array:
    """Pairs of topics that are one: of the last era, and of those before it."""
    both = join_eras(eras)
    evidence = Evidence(both.bags, both.day)
    one, other = neighbours(evidence.keywords, np.flatnonzero(both.fresh))
    late = both.day >= eras[-1].day[0]
    across = late[one] != late[other]
    pairs = one[across], other[across]
    stories = link(evidence.log_odds, both.topic, pairs, np.isin(both.topic, settled))
    links = np.column_stack([both.topic, both.topic[stories]])
    return np.unique(links[links[:, 0] != links[:, 1]], axis=0)


def senior_topic(group: Array, topic: Array, fresh: Array, settled: Array | int = 0) -> Array:
    """For each article, the id that its group goes by: a settled one, an old one, the earliest."""
    senior = best_of(group, 2 * settled + ~fresh)
    return np.asarray(topic[senior][np.searchsorted(group[senior], group)])


def _within(stories: Array, pairs: tuple[Array, Array], fresh: Array) -> tuple[Array, Array]:
    """The pairs inside a story, and each fresh article with the story's previous and next one."""
    order = np.argsort(stories, kind="stable")
    one, other = np.r_[pairs[0], order[1:], order[:-1]], np.r_[pairs[1], order[:-1], order[1:]]
    inside = (stories[one] == stories[other]) & fresh[one]
    return one[inside], other[inside]
