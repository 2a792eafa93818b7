"""What the builder and the readers of segments agree on."""

from datetime import date
from functools import lru_cache

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.snapshot import Snapshot

KEY_SYMBOLS = 4
"""A key is this many symbols packed into 64 bits, so that keys compare as text does."""
SIGNPOST_STEP = 32
NUMBER_BLOCK = 64
UNDATED = 0
UNTIMED = -1


def ordinal(day: str | None) -> int:
    return date.fromisoformat(day).toordinal() if day else UNDATED


def minute_of(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:]) if time else UNTIMED


@lru_cache(maxsize=1 << 16)
def iso_day(day: int) -> str | None:
    return None if day == UNDATED else date.fromordinal(day).isoformat()


def ordered_segments(snapshot: Snapshot) -> dict[str, Arrays]:
    """The snapshot's segments by file name, in result order."""
    segments = {name: snapshot.arrays(name) for name in snapshot.array_names("search-")}
    return dict(sorted(segments.items(), key=lambda named: first_place(named[1])))


def first_place(segment: Arrays) -> tuple[int, int, str]:
    """What a segment's first article sorts by."""
    start, end = segment["id_starts"][:2]
    article_id = segment["text"][start:end].tobytes().decode("utf-16-le")
    return -int(segment["days"][0]), -int(segment["minutes"][0]), article_id


def article_lengths(segment: Arrays) -> Array:
    """In symbols, with the ends of both fields."""
    return np.diff(segment["field_starts"][::2])
