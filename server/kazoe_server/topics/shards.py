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
"""A shard is cut after so many, though never within a day."""
LEAST_REST = 1 / 8
"""Of a full shard. It is cut only once so much is left for the next, to tell rare words by."""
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
    arrival: Array
    """The generation of the corpus in which topics first had an article of this id."""
    story: Array
    """A number for the articles of a topic that are in this shard."""
    bags: Bags

    def take(self, rows: Array) -> "Shard":
        return Shard._make([*(column[rows] for column in self[:-1]), self.bags.take(rows)])


def join_shards(parts: Sequence[Shard]) -> Shard:
    """In time order, and within a minute in an order that depends on the ids alone."""
    columns = map(np.concatenate, zip(*(part[:-1] for part in parts), strict=True))
    shard = Shard._make([*columns, join_bags([part.bags for part in parts])])
    return shard.take(np.lexsort((shard.digest, shard.minute, shard.day)))


def cuts(day: Array) -> list[int]:
    """The first days of the shards that sorted days are cut into.

    Later days move no cut, so a corpus has the same shards whether it grew or was built at once.
    """
    firsts = [0]
    while len(day) - firsts[-1] > SHARD_ARTICLES * (1 + LEAST_REST):
        overflowing_day = day[firsts[-1] + SHARD_ARTICLES]
        cut = day.searchsorted(max(overflowing_day, day[firsts[-1]] + 1))
        if cut == len(day):
            break
        firsts.append(int(cut))
    return list(day[firsts].tolist())


def shard_name(arrays: Arrays) -> str:
    """Names sort in time order."""
    return f"{PREFIX}{arrays['day'][0].astype('datetime64[D]')}"


def shard_arrays(shard: Shard) -> dict[str, Array]:
    words, kinds, entries = shard.bags
    entries = entries.sorted_indices()
    return {
        "key": narrow(shard.key),
        "day": shard.day,
        "minute": shard.minute,
        "digest": shard.digest,
        "arrival": narrow(shard.arrival),
        "story": narrow(shard.story),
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
    return Shard(
        key=arrays["key"].astype(int),
        day=arrays["day"],
        minute=arrays["minute"],
        digest=arrays["digest"],
        arrival=arrays["arrival"].astype(int),
        story=arrays["story"].astype(int),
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
