"""The stages in order: a shard's articles into stories, and each story's articles into clusters.

Stories that are linked across the borders of shards are one topic. Both steps depend on the
articles alone, and not on the updates that brought them.
"""

from collections.abc import Sequence
from itertools import pairwise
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
from kazoe_server.topics.features.vectors import descending, distinct, groups, joined
from kazoe_server.topics.shards import Shard, join_shards

BORDER_ARTICLES = 2000
"""On each side of a border, linking sees at most so many of each kind in `_border`."""


class Clustered(NamedTuple):
    story: Array
    """Each article's, numbered from 0."""
    cluster: Array
    """Each article's, numbered as its first article."""
    labels: Array
    """A row of words for each cluster, in the order of their first articles."""
    aptness: Array
    """Of each word, as a label."""
    typicality: Array
    """Of each article's title, for its story."""


def cluster_shard(shard: Shard) -> Clustered:
    bags, alone = without_standing_titles(shard.bags, shard.day), np.arange(len(shard.day))
    evidence = Evidence(bags, shard.day, shipped_background())
    stories = link(evidence.pairs, shipped_judge().ties(evidence), alone)
    model = ClassModel(evidence.keywords)
    clusters = exchange(model, shard.day, alone, _within(stories, evidence.closest))
    apt = aptness(bags, evidence.word_traits)
    return Clustered(
        story=groups(stories)[1],
        cluster=clusters,
        labels=choose_labels(bags.entries, apt, clusters, model.word_gains(clusters)),
        aptness=apt,
        typicality=typicality(bags.entries, evidence.keywords, stories),
    )


def link_shards(shards: Sequence[Shard]) -> Array:
    """Pairs of stories that are one topic, across the border before the last shard.

    The stories of all the shards are counted through, with 0 for the first of the last shard.
    """
    first_stories = np.cumsum([0, *(shard.story.max() + 1 for shard in shards[:-1])])
    shards = [
        shard._replace(story=shard.story + first)
        for shard, first in zip(shards, first_stories, strict=True)
    ]
    before, after = shards[:-1], shards[-1:]
    both = join_shards([*_border(before, nearest_last=True), *_border(after, nearest_last=False)])
    bags = without_standing_titles(both.bags, both.day)
    evidence = Evidence(bags, both.day, shipped_background())
    is_after = both.story >= first_stories[-1]
    one, other = evidence.pairs
    across = is_after[one] != is_after[other]
    ties = shipped_judge().ties(evidence)[across]
    # By its part at the border alone, a standing subject would look small and take in all others.
    size = np.bincount(joined(shard.story for shard in shards))[both.story]
    first_of_topic = link((one[across], other[across]), ties, both.story, size)
    pairs = np.column_stack([both.story, both.story[first_of_topic]]) - first_stories[-1]
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)


def _border(shards: Sequence[Shard], nearest_last: bool) -> list[Shard]:
    """Of the shards on one side of a border, the articles whose stories may go on across it: the
    nearest to it, and those of the largest stories."""
    story = joined(shard.story for shard in shards)
    nearest = np.arange(len(story))[:: -1 if nearest_last else 1]
    largest = nearest[descending(np.bincount(story)[story[nearest]])]
    chosen = distinct(np.r_[nearest[:BORDER_ARTICLES], largest[:BORDER_ARTICLES]])
    starts = np.cumsum([0, *(len(shard.key) for shard in shards)])
    return [
        shard.take(chosen[(chosen >= start) & (chosen < end)] - start)
        for shard, (start, end) in zip(shards, pairwise(starts), strict=True)
    ]


def _within(stories: Array, pairs: tuple[Array, Array]) -> tuple[Array, Array]:
    """Each article with its neighbours inside its story, and the story's previous and next."""
    order = np.argsort(stories, kind="stable")
    one, other = np.r_[pairs[0], order[1:], order[:-1]], np.r_[pairs[1], order[:-1], order[1:]]
    inside = stories[one] == stories[other]
    return one[inside], other[inside]
