"""What the builder and the readers of segments agree on."""

from datetime import date
from functools import lru_cache

import numpy as np

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.snapshot import Snapshot

KEY_SYMBOLS = 4
"""A key is this many symbols packed into 64 bits, so that keys compare as text does."""
SORTED_DEPTH = 12
"""Suffixes are in order by so many symbols. The rest of a longer pattern is checked hit by hit."""
SIGNPOST_STEP = 64
"""One suffix in so many has its key stored, as a signpost."""
BLOCK = 64
"""The tables that go by position have an entry for so many symbols."""
SLOT_BLOCK = 512
"""The table of original characters has an entry for so many slots, of which a symbol has two."""
FIELD_BLOCK = np.dtype([("ends", "<u8"), ("field", "<i4")])
"""A bit for each symbol of a block that ends a field, and the field in which the block begins."""
LENGTH_BITS = 24
"""A span is one integer, its position above its length, so that spans sort in result order."""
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
    article_id = segment["first_id"].tobytes().decode()
    return -int(segment["days"][0]), -int(segment["minutes"][0]), article_id


def narrow(counts: Array) -> Array:
    """In the smallest unsigned type that holds them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def article_lengths(segment: Arrays) -> Array:
    """In symbols, with the ends of both fields."""
    return np.diff(segment["field_starts"][::2])
