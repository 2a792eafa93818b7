"""What a command is given, and what it gives back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kazoe_server.store.snapshot import Snapshot

Row = dict[str, Any]
"""Plain Python values only: msgpack takes no numpy scalars."""


class Context(NamedTuple):
    snapshot: Snapshot
    files: Mapping[str, bytes] = {}
    """The series files that came with the request."""


class Result(NamedTuple):
    kind: str
    rows: Iterable[Row]
    """Lazy where there can be many. The same query on the same snapshot gives the same rows."""
    notes: Sequence[str] = ()
    meta: Mapping[str, Any] = {}
