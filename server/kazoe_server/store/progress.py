"""How far an indexer is with the parts that follow the search index, for queries to tell.

It is one line in a file, and holds only while the indexer has a lock on that file.
"""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from kazoe_query.language import _
from kazoe_server.store.database import Store

_LINE_BYTES = 200


@contextmanager
def publishing_progress(store: Store) -> Iterator[Callable[[str, int, int], None]]:
    """Under the write lock. Gives a function of a stage's label, its finished jobs and all jobs."""
    with store.progress.open("wb") as file:
        fcntl.flock(file, fcntl.LOCK_EX)

        def publish(label: str, done: int, total: int) -> None:
            line = f"{label} {done / max(total, 1):.0%}".encode()
            os.pwrite(file.fileno(), line.ljust(_LINE_BYTES), 0)

        try:
            yield publish
        finally:
            store.progress.unlink()


def progress_note(store: Store) -> str | None:
    """None unless an indexer is at that work now."""
    with suppress(OSError), store.progress.open("rb") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            note = _("Search is ready. Words, topics and figures are still being built: {progress}")
            return note.format(progress=file.read().decode(errors="replace").strip() or "0%")
    return None
