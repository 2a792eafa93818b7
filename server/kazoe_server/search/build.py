"""Keeps the segments in step with the articles.

Segments cover disjoint stretches of the result order. So a change rebuilds the segment that it
falls in, and there are no tombstones or overlaps for a query to allow for. The usual change, a
new day, starts a segment in front, which absorbs its neighbours while they are not much larger.
"""

import math
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_server.corpus.arrays import Array
from kazoe_server.corpus.jobs import Jobs
from kazoe_server.corpus.update import Changes, Update
from kazoe_server.search.layout import UNDATED, first_place, ordered_segments
from kazoe_server.search.segment import SegmentWork, build_segment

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
    cuts: list[list[int]] = []
    for stretch in _merge_small(stretches, target):
        if stretch.changed:
            for name in stretch.segments:
                update.drop_arrays(name)
            cuts += _cut(update, stretch, target)
    work = (SegmentWork(keys, update.raw_articles(keys), update.words) for keys in cuts)
    for number, segment in enumerate(jobs.map("Search index", build_segment, work, len(cuts))):
        update.put_arrays(f"search-{update.generation}-{number}", segment)


def segment_size(characters: int) -> int:
    """A query pays for each segment and an update for the size of one, so both grow as the root."""
    return min(max(MIN_SEGMENT, int(math.sqrt(characters) * 1000)), MAX_SEGMENT)


def _apply(update: Update, changes: Changes) -> list[Stretch]:
    """A stretch for what is newer than every segment, then one a segment, with the changes made."""
    segments = ordered_segments(update)
    places = [first_place(segment) for segment in segments.values()]
    added: list[list[tuple[int, int]]] = [[] for _ in range(len(segments) + 1)]
    sql = (
        "SELECT key, date, id, length(title) + length(body) + 2 FROM articles "
        "WHERE key >= ? AND died IS NULL"
    )
    for key, day, article_id, size in update.db.execute(
        sql, (min(changes.added, default=math.inf),)
    ):
        added[bisect_right(places, (-_ordinal(day), article_id)) if places else 0].append(
            (key, size)
        )

    new = [np.array(rows, np.int64).reshape(-1, 2).T for rows in added]
    stretches = [Stretch(new[0][0], new[0][1], [], bool(added[0]))]
    for (name, segment), (keys, sizes) in zip(segments.items(), new[1:], strict=True):
        kept = ~np.isin(segment["keys"], changes.removed)
        old_sizes = np.diff(segment["field_starts"][::2])
        stretches.append(
            Stretch(
                np.concatenate([segment["keys"][kept], keys]),
                np.concatenate([old_sizes[kept], sizes]),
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


def _cut(update: Update, stretch: Stretch, target: int) -> list[list[int]]:
    """The keys of a stretch in result order, as segments of about equal size."""
    if not len(stretch.keys):
        return []
    keys = np.array(update.in_result_order(stretch.keys.tolist()))
    by_key = stretch.keys.argsort()
    ends = stretch.sizes[by_key[stretch.keys.searchsorted(keys, sorter=by_key)]].cumsum()
    count = max(round(int(ends[-1]) / target), 1)
    cuts = ends.searchsorted(np.arange(1, count) * ends[-1] / count)
    return [part.tolist() for part in np.split(keys, cuts) if len(part)]


@lru_cache(maxsize=1 << 16)
def _ordinal(day: str | None) -> int:
    return date.fromisoformat(day).toordinal() if day else UNDATED
