"""Keeps the shards of words in step with the articles.

A shard holds any articles, by key, so it outlives the merges of the search index. New articles
start a shard, which takes in those that have lost an article and those that are not much larger.
"""

import numpy as np

from kazoe_query.language import _
from kazoe_server.search.words.shard import PREFIX, ShardWork, build_shard
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Changes, Update

SHARD_CHARACTERS = 4_000_000
MERGE_RATIO = 1.5


def update(update: Update, changes: Changes, jobs: Jobs) -> None:
    shards = {name: update.arrays(name) for name in update.array_names(PREFIX)}
    sizes = {name: int(shard["lengths"].sum()) for name, shard in shards.items()}
    keys, size = list(changes.added), int(update.in_result_order(changes.added)[1].sum())
    for name in sorted(shards, key=sizes.__getitem__):
        kept = shards[name]["keys"][~np.isin(shards[name]["keys"], changes.removed)]
        is_small = sizes[name] <= min(MERGE_RATIO * size, SHARD_CHARACTERS - size)
        if is_small or len(kept) < len(shards[name]["keys"]):
            keys += kept.tolist()
            size += sizes[name]
            update.drop_arrays(name)

    ordered, lengths = update.in_result_order(keys)
    count = max(round(size / SHARD_CHARACTERS), 1)
    cuts = lengths.cumsum().searchsorted(np.arange(1, count) * lengths.sum() / count)
    parts = [part for part in np.split(ordered, cuts) if len(part)]
    work = (ShardWork(update.compressed_articles(part), update.words) for part in parts)
    names = [f"{PREFIX}{update.generation}-{number}" for number in range(len(parts))]
    checksums = jobs.write(_("Words"), build_shard, work, list(map(update.new_file, names)))
    for name, checksum in zip(names, checksums, strict=True):
        update.adopt_arrays(name, checksum)
