"""The open cursors: whose they are, how far they have come, and when they are closed."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from kazoe_query.language import _
from kazoe_query.messages import CURSOR_SECONDS, MAX_CURSORS, RequestError
from kazoe_server.service.listener import Peer
from kazoe_server.service.pool import Job, Worker
from kazoe_server.service.reader import Fetch
from kazoe_server.service.snapshots import Head


@dataclass(eq=False, slots=True)
class Cursor:
    name: str
    peer: Peer
    text: str
    files: dict[str, bytes]
    head: Head
    """The loop keeps that snapshot open, for whichever worker needs it."""
    today: str
    interactive: bool
    language: str
    position: int = 0
    worker: Worker | None = None
    seconds_spent: float = 0.0
    """What it would cost another worker to get as far."""
    job: Job | None = None
    """Making the page that the client waits for."""
    read_ahead: Job | None = None
    last_used: float = field(default_factory=time.monotonic)

    def fetch(self, size: int) -> Fetch:
        return Fetch(self.name, self.text, self.files, self.head, self.today, self.position, size)


class Cursors:
    def __init__(self, on_close: Callable[[Cursor], None]) -> None:
        self._on_close = on_close
        self._of_peer: defaultdict[Peer, dict[str, Cursor]] = defaultdict(dict)

    def __len__(self) -> int:
        return sum(map(len, self._of_peer.values()))

    def __iter__(self) -> Iterator[Cursor]:
        return (cursor for cursors in self._of_peer.values() for cursor in cursors.values())

    def of(self, peer: Peer) -> dict[str, Cursor]:
        """The least recently used first."""
        return self._of_peer.get(peer, {})

    def get(self, peer: Peer, name: str) -> Cursor:
        if cursor := self.of(peer).get(name):
            return cursor
        raise RequestError(
            "cursor",
            _(
                "The cursor has ended, has expired or belongs to another connection. "
                "Run the query again."
            ),
        )

    def keep(self, cursor: Cursor) -> None:
        cursors = self._of_peer[cursor.peer]
        cursors.pop(cursor.name, None)
        cursors[cursor.name] = cursor
        cursor.last_used = time.monotonic()
        if len(cursors) > MAX_CURSORS:
            self.close(next(each for each in cursors.values() if not each.job))

    def close(self, cursor: Cursor) -> None:
        cursors = self.of(cursor.peer)
        if cursors.pop(cursor.name, None) and not cursors:
            del self._of_peer[cursor.peer]
        self._on_close(cursor)

    def expire(self) -> None:
        oldest = time.monotonic() - CURSOR_SECONDS
        for cursors in list(self._of_peer.values()):
            for cursor in [each for each in cursors.values() if each.last_used < oldest]:
                if not cursor.job:
                    self.close(cursor)
