"""A shard: the articles of a stretch of days, which are clustered together and stored in one file.

Shards bound every job's size, so that work is linear and spreads over cores, and an update rewrites
only the shard of its days.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.features.bags import Bags, join_bags

PREFIX = "topics-"
SHARD_ARTICLES = 20_000
"""A shard that outgrows this is cut, though never within a day."""
WORD_ENCODING = "utf-16-le"
"""Japanese words take a third less room than in UTF-8."""
NO_WORD = 0
"""The code of the place after a shard's last word, which fills up a row of labels."""


class Shard(NamedTuple):
    """Columns with a row an article."""

    key: Array
    day: Array
    """Days since 1970."""
    minute: Array
    """Of the day, or -1."""
    digest: Array
    """Of the article's id."""
    cluster: Array
    """The digest of the cluster's first article."""
    topic: Array
    """The digest of the article that founded the topic, which may lie in an earlier shard."""
    is_open: Array
    """Whether the update under way has added the article."""
    bags: Bags

    def take(self, rows: Array) -> "Shard":
        return Shard._make([*(column[rows] for column in self[:-1]), self.bags.take(rows)])


def join_shards(parts: Sequence[Shard]) -> Shard:
    """In time order, and within a minute in an order that depends on the ids alone."""
    columns = map(np.concatenate, zip(*(part[:-1] for part in parts), strict=True))
    shard = Shard._make([*columns, join_bags([part.bags for part in parts])])
    return shard.take(np.lexsort((shard.digest, shard.minute, shard.day)))


def cuts(day: Array) -> Array:
    """The first days of the shards that sorted days are cut into, all of about one size."""
    pieces = -(-len(day) // SHARD_ARTICLES)
    return np.unique(day[np.arange(pieces) * len(day) // pieces])


def shard_name(arrays: Arrays) -> str:
    """Names sort in time order."""
    return f"{PREFIX}{arrays['day'][0].astype('datetime64[D]')}"


def shard_arrays(shard: Shard) -> dict[str, Array]:
    words, kinds, entries = shard.bags
    entries = entries.sorted_indices()
    by_digest = np.argsort(shard.digest)
    first_of_cluster = by_digest[np.searchsorted(shard.digest, shard.cluster, sorter=by_digest)]
    cluster_firsts, cluster = np.unique(first_of_cluster, return_inverse=True)
    return {
        "key": narrow(shard.key),
        "day": shard.day,
        "minute": shard.minute,
        "digest": shard.digest,
        "cluster": narrow(cluster),
        "cluster_firsts": narrow(cluster_firsts),
        "topic": shard.topic,
        "open": np.flatnonzero(shard.is_open).astype(np.int32),
        "words": np.frombuffer("".join(f"{word}\n" for word in words).encode(WORD_ENCODING), "<u2"),
        "kinds": kinds,
        "starts": narrow(entries.indptr),
        "columns": narrow(entries.indices),
        "entries": entries.data,
    }


def word_arrays(words: list[str], stored: Arrays) -> dict[str, Array]:
    """What lets a query read single words of a stored shard, and match them with another's."""
    starts = np.r_[0, np.flatnonzero(stored["words"] == ord("\n")) + 1]
    return {"word_starts": narrow(starts), "codes": np.append(codes_of(words), np.uint32(NO_WORD))}


def codes_of(words: Iterable[str]) -> Array:
    """The same in every shard. Among the few thousand words of one story, two hardly ever meet."""
    return np.fromiter(map(crc32, map(str.encode, words)), np.uint32)


def read_shard(arrays: Arrays) -> Shard:
    words = arrays["words"].tobytes().decode(WORD_ENCODING).split("\n")[:-1]
    digest = arrays["digest"]
    return Shard(
        key=arrays["key"].astype(int),
        day=arrays["day"],
        minute=arrays["minute"],
        digest=digest,
        cluster=digest[arrays["cluster_firsts"][arrays["cluster"]]],
        topic=arrays["topic"],
        is_open=np.bincount(arrays["open"], minlength=len(digest)) > 0,
        bags=Bags(words, arrays["kinds"], stored_entries(arrays)),
    )


def stored_entries(arrays: Arrays) -> csr_array:
    layout = arrays["columns"].astype(np.int32), arrays["starts"].astype(np.int32)
    return csr_array(
        (arrays["entries"].copy(), *layout), (len(arrays["key"]), len(arrays["kinds"]))
    )


def narrow(values: Array) -> Array:
    """Whole numbers from 0, in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(values.max(initial=0)))
