"""Which article gives each topic its id: the first that was indexed, and of those the earliest.

So a back-dated article renames no topic, and a corpus that grows day by day has the ids of one that
is built at once. A topic is the stories of several shards that their links join. Nothing stores it,
so an update that joins or parts topics rewrites no earlier shard.
"""

from collections.abc import Sequence

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.features.vectors import best_of, components, joined


def seniors(group: Array, arrival: Array) -> Array:
    """Of articles in time order, the place of each group's founder."""
    return best_of(group, -arrival)


def topic_founders(shards: Sequence[Arrays]) -> Array:
    """For each story of each shard, the row of its topic's founder among all shards' articles."""
    rows, arrivals, links = [], [], []
    first_row = first_story = 0
    for shard in shards:
        rows.append(first_row + shard["founders"].astype(int))
        arrivals.append(shard["arrival"][shard["founders"]])
        links.append(first_story + shard["links"].ravel().astype(int))
        first_row, first_story = first_row + len(shard["key"]), first_story + len(rows[-1])
    founder = joined(rows).astype(np.int32)
    linked, topic = components(joined(links).reshape(-1, 2))
    in_time_order = founder[linked].argsort()
    linked, topic = linked[in_time_order], topic[in_time_order]
    founder[linked] = founder[linked[seniors(topic, joined(arrivals)[linked])]][topic]
    return founder
