"""The stages in order: a shard's articles into topics, and each topic's articles into clusters.

An update places all of a shard's articles again, as a build of everything at once would. Only a
topic that was founded in another shard stays together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kazoe_server.store.arrays import Array
from kazoe_server.topics.clustering.classes import ClassModel, exchange
from kazoe_server.topics.clustering.evidence import Evidence
from kazoe_server.topics.clustering.judge import shipped_judge
from kazoe_server.topics.clustering.labels import aptness, choose_labels, typicality
from kazoe_server.topics.clustering.linking import link
from kazoe_server.topics.features.background import shipped_background
from kazoe_server.topics.features.headings import without_standing_titles
from kazoe_server.topics.features.vectors import distinct
from kazoe_server.topics.ids import senior_topic
from kazoe_server.topics.shards import Shard, join_shards

BORDER_ARTICLES = 2000
"""Of each shard, linking across a border sees at most so many of each kind in `_border`."""


class Clustered(NamedTuple):
    shard: Shard
    links: Array
    """Pairs of ids that are now one topic, which other shards may hold too."""
    labels: Array
    """A row of words for each cluster, in the order of their first articles."""
    aptness: Array
    """Of each word, as a label."""
    typicality: Array
    """Of each article's title, for its topic."""


def cluster_shard(shard: Shard) -> Clustered:
    """With its clusters and topics filled in. The open articles are the new ones."""
    is_open = shard.is_open | np.isin(shard.topic, shard.digest)
    topic = np.where(is_open, shard.digest, shard.topic)
    is_in_use = ~shard.is_open & (topic == shard.topic)

    bags = without_standing_titles(shard.bags, shard.day)
    evidence = Evidence(bags, shard.day, shipped_background())
    stories = link(evidence.pairs, shipped_judge().ties(evidence), topic, is_open)
    senior = senior_topic(stories, topic, is_in_use)

    # An open article may have the digest that its former cluster still goes by.
    start = np.where(is_open, ~shard.digest, shard.cluster)
    model = ClassModel(evidence.keywords)
    clusters = exchange(model, shard.day, start, _within(stories, evidence.closest, is_open))
    apt = aptness(bags, evidence.word_traits)
    return Clustered(
        shard=shard._replace(cluster=shard.digest[clusters], topic=senior),
        links=_changes(topic[is_in_use], senior[is_in_use]),
        labels=choose_labels(bags.entries, apt, clusters, model.word_gains(clusters)),
        aptness=apt,
        typicality=typicality(bags.entries, evidence.keywords, stories),
    )


def link_shards(shards: Sequence[Shard]) -> Array:
    """Pairs of topics that are one: of the last shard, and of those before it."""
    before, after = join_shards(shards[:-1]), shards[-1]
    both = join_shards([_border(before, nearest_last=True), _border(after, nearest_last=False)])
    bags = without_standing_titles(both.bags, both.day)
    evidence = Evidence(bags, both.day, shipped_background())
    is_after = both.day >= after.day[0]
    one, other = evidence.pairs
    across = is_after[one] != is_after[other]
    ties = shipped_judge().ties(evidence)[across]
    # By its part at the border alone, a standing subject would look small and take in all others.
    topics, sizes = np.unique(np.r_[before.topic, after.topic], return_counts=True)
    size = sizes[topics.searchsorted(both.topic)]
    stories = link((one[across], other[across]), ties, both.topic, both.is_open, size)
    return _changes(both.topic, both.topic[stories])


def _changes(old: Array, new: Array) -> Array:
    return np.unique(np.column_stack([old, new])[old != new], axis=0)


def _border(shard: Shard, nearest_last: bool) -> Shard:
    """The articles whose topics may go on across a border: the nearest to it, those of the
    largest topics, and those of the topics that this update has changed."""
    _, topic, size = np.unique(shard.topic, return_inverse=True, return_counts=True)
    nearest = np.arange(len(topic))[:: -1 if nearest_last else 1]
    largest = nearest[np.argsort(-size[topic[nearest]], kind="stable")]
    choices = [nearest, largest]
    if not shard.is_open.all():
        has_changed = np.isin(topic, topic[shard.is_open])
        choices.append(nearest[has_changed[nearest]])
    chosen = np.concatenate([rows[:BORDER_ARTICLES] for rows in choices])
    return shard.take(distinct(chosen))


def _within(stories: Array, pairs: tuple[Array, Array], is_open: Array) -> tuple[Array, Array]:
    """Each open article with its neighbours inside its story, and the story's previous and next."""
    order = np.argsort(stories, kind="stable")
    one, other = np.r_[pairs[0], order[1:], order[:-1]], np.r_[pairs[1], order[:-1], order[1:]]
    inside = (stories[one] == stories[other]) & is_open[one]
    return one[inside], other[inside]
