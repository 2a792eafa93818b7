"""Keeps the segments in step with the articles.

Segments cover disjoint stretches of the result order. So a change rebuilds the segment that it
falls in, and there are no tombstones or overlaps for a query to allow for. The usual change, a
new day, starts a segment in front, which absorbs its neighbours while they are not much larger.
"""

import math
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index.layout import (
    article_lengths,
    first_place,
    minute_of,
    ordered_segments,
    ordinal,
)
from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.blocks import CompressedArticles
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update

MIN_SEGMENT = 500_000
MAX_SEGMENT = 48_000_000
MERGE_RATIO = 3


class Stretch(NamedTuple):
    """Neighbouring articles, by key, and the segments that hold any of them now."""

    keys: Array
    sizes: Array
    segments: list[str]
    changed: bool


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    stretches = _apply(update, changes)
    target = segment_size(sum(int(stretch.sizes.sum()) for stretch in stretches))
    cuts: list[Array] = []
    for stretch in _merge_small(stretches, target):
        if stretch.changed:
            for name in stretch.segments:
                update.drop_arrays(name)
            cuts += _cut(update, stretch, target)
    job, work = partial(_build_segment, update.words), map(update.compressed_articles, cuts)
    names = [f"search-{update.generation}-{number}" for number in range(len(cuts))]
    checksums = jobs.write("Search index", job, work, list(map(update.new_file, names)))
    for name, checksum in zip(names, checksums, strict=True):
        update.adopt_arrays(name, checksum)


def segment_size(characters: int) -> int:
    """A query pays for each segment and an update for the size of one, so both grow as the root."""
    return min(max(MIN_SEGMENT, int(math.sqrt(characters) * 1000)), MAX_SEGMENT)


def _build_segment(user_words: tuple[str, ...], articles: CompressedArticles) -> Arrays:
    # Only a process that runs the job should pay for numba.
    from kazoe_server.search.index.segment import build_segment

    return build_segment(articles, user_words)


def _apply(update: Update, changes: Changes) -> list[Stretch]:
    """A stretch for what is newer than every segment, then one a segment, with the changes made."""
    segments = ordered_segments(update)
    added, added_sizes = update.in_result_order(changes.added)

    def place(key: int) -> tuple[int, int, str]:
        [article] = update.without_bodies([key])
        return -ordinal(article.date), -minute_of(article.time), article.id

    cuts = [bisect_left(added, first_place(segment), key=place) for segment in segments.values()]
    newest, *inserted = zip(np.split(added, cuts), np.split(added_sizes, cuts), strict=True)
    stretches = [Stretch(*newest, [], len(newest[0]) > 0)]
    for (name, segment), (keys, sizes) in zip(segments.items(), inserted, strict=True):
        kept = ~np.isin(segment["keys"], changes.removed)
        stretches.append(
            Stretch(
                np.concatenate([segment["keys"][kept], keys]),
                np.concatenate([article_lengths(segment)[kept], sizes]),
                [name],
                len(keys) > 0 or not kept.all(),
            )
        )
    return stretches


def _merge_small(stretches: list[Stretch], target: int) -> Iterator[Stretch]:
    current = stretches[0]
    for following in stretches[1:]:
        size, next_size = int(current.sizes.sum()), int(following.sizes.sum())
        if current.changed and next_size <= MERGE_RATIO * size and size + next_size <= target:
            keys = np.concatenate([current.keys, following.keys])
            sizes = np.concatenate([current.sizes, following.sizes])
            current = Stretch(keys, sizes, current.segments + following.segments, True)
        else:
            yield current
            current = following
    yield current


def _cut(update: Update, stretch: Stretch, target: int) -> list[Array]:
    """The keys of a stretch in result order, as segments of about equal size."""
    keys, sizes = stretch.keys, stretch.sizes
    if stretch.segments:
        keys, sizes = update.in_result_order(keys.tolist())
    total = int(sizes.sum())
    count = max(round(total / target), 1)
    cuts = sizes.cumsum().searchsorted(np.arange(1, count) * total / count)
    return [part for part in np.split(keys, cuts) if len(part)]
