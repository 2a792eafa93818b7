"""An era: the articles of a stretch of days, which are clustered together and stored in one file.

Eras bound every job's size, so that work is linear and spreads over cores, and an update rewrites
only the era of its days. An era is also the sample from which word rarity is estimated.
"""

import base64
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.topics.features.bags import Bags, join_bags

PREFIX = "topics-"
ERA_ARTICLES = 20_000
"""An era that outgrows this is cut, though never within a day."""
_NO_LABELS = np.empty(0, int)


class Era(NamedTuple):
    """Columns with a row an article."""

    key: Array
    day: Array
    """Days since 1970."""
    digest: Array
    """Of the article's id."""
    cluster: Array
    """The digest of the cluster's first article."""
    topic: Array
    """The digest of the article that founded the topic, which may lie in an earlier era."""
    fresh: Array
    """Added by the update under way."""
    bags: Bags

    def take(self, rows: Array) -> "Era":
        return Era(*(column[rows] for column in self[:-1]), self.bags.take(rows))  # type: ignore[arg-type, call-arg]


def join_eras(parts: Sequence[Era]) -> Era:
    """In time order, and within a day in an order that depends on the ids alone."""
    columns = map(np.concatenate, zip(*(part[:-1] for part in parts), strict=True))
    era = Era._make([*columns, join_bags([part.bags for part in parts])])
    return era.take(np.lexsort((era.digest, era.day)))


def cuts(day: Array) -> Array:
    """The first days of the eras that sorted days are cut into, all of about one size."""
    pieces = -(-len(day) // ERA_ARTICLES)
    return np.unique(day[np.arange(pieces) * len(day) // pieces])


def digest_of(article_id: str) -> int:
    """60 bits: what the ids of clusters and topics are made of."""
    return int.from_bytes(hashlib.blake2b(article_id.encode(), digest_size=8).digest()) >> 4


def spell_digest(digest: int) -> str:
    return base64.b32encode((digest << 4).to_bytes(8)).decode()[:12].lower()


def read_digest(spelled: str) -> int:
    return int.from_bytes(base64.b32decode(f"{spelled}a===", casefold=True)) >> 4


def era_name(arrays: Arrays) -> str:
    """Names sort in time order."""
    return f"{PREFIX}{arrays['day'][0].astype('datetime64[D]')}"


def era_arrays(era: Era, labels: Array = _NO_LABELS) -> Arrays:
    """`labels` has a row of words for each cluster, in the order of their first articles."""
    words, entries = era.bags.words, era.bags.entries.sorted_indices()
    encoded = np.frombuffer("".join(f"{word}\n" for word in words).encode(), np.uint8)
    by_digest = np.argsort(era.digest)
    return {
        "key": _narrow(era.key),
        "day": era.day,
        "digest": era.digest,
        "cluster": _narrow(by_digest[np.searchsorted(era.digest, era.cluster, sorter=by_digest)]),
        "topic": era.topic,
        "fresh": np.flatnonzero(era.fresh).astype(np.int32),
        "labels": _narrow(labels),
        "words": encoded,
        "starts": _narrow(entries.indptr),
        "columns": _narrow(entries.indices),
        "entries": entries.data,
    }


def read_era(arrays: Arrays) -> Era:
    words = arrays["words"].tobytes().decode().split("\n")[:-1]
    digest = arrays["digest"]
    layout = arrays["columns"].astype(np.int32), arrays["starts"].astype(np.int32)
    entries = csr_array((arrays["entries"].copy(), *layout), (len(digest), len(words)))
    return Era(
        arrays["key"].astype(int),
        arrays["day"],
        digest,
        digest[arrays["cluster"]],
        arrays["topic"],
        np.bincount(arrays["fresh"], minlength=len(digest)) > 0,
        Bags(words, entries),
    )


def _narrow(values: Array) -> Array:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
