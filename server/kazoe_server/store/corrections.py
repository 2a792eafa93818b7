"""The user's corrections: rejected points, aliases, watched patterns, merged and split topics.

They are a numbered log in a file of its own, so that a correction never waits for an indexer. A
snapshot sees the entries up to its edition. Those that an update brings from a dump also carry its
generation, and so appear only when it commits.
"""

import fcntl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from kazoe_query.language import _
from kazoe_server.store.database import Store
from kazoe_server.store.files import CorpusError, read_record, storage_faults, write_record


class Correction(NamedTuple):
    kind: str
    """One of "reject", "alias", "watch", "merge" and "detach". The store keeps any."""
    key: str
    value: str | None
    """None takes the correction back."""


class LogEntry(NamedTuple):
    edition: int
    generation: int
    correction: Correction


class Log(NamedTuple):
    edition: int = 0
    """Of the latest entry that was ever made."""
    entries: tuple[LogEntry, ...] = ()
    is_lost: bool = False
    """Both copies of the file are damaged."""

    def up_to(self, edition: int) -> "Log":
        entries = tuple(entry for entry in self.entries if entry.edition <= edition)
        return self._replace(edition=edition, entries=entries)

    def in_force(self, generation: int) -> dict[str, dict[str, str]]:
        """The values by kind and key, both sorted."""
        if self.is_lost:
            raise CorpusError(_("The corrections of the corpus are damaged. Run: kazoe check"))
        latest = {
            (entry.correction.kind, entry.correction.key): entry.correction.value
            for entry in self.entries
            if entry.generation <= generation
        }
        kinds: dict[str, dict[str, str]] = {}
        for (kind, key), value in sorted(latest.items()):
            if value is not None:
                kinds.setdefault(kind, {})[key] = value
        return kinds


def read_log(store: Store) -> Log:
    for path in store.correction_files:
        if record := read_record(path):
            entries = [
                LogEntry(entry[0], entry[1], Correction(*entry[2])) for entry in record["entries"]
            ]
            return Log(record["edition"], tuple(entries))
    return Log(is_lost=any(path.exists() for path in store.correction_files))


def write_log(store: Store, log: Log) -> None:
    for path in reversed(store.correction_files):  # the one that is read changes last
        write_record(path, {"edition": log.edition, "entries": log.entries})


def correct(store: Store, kind: str, key: str, value: str | None) -> None:
    """Make a correction, or take it back with None. Snapshots opened from now on see it."""
    append(store, [Correction(kind, key, value)], generation=0)


def append(store: Store, corrections: Iterable[Correction], generation: int) -> None:
    with locked_log(store) as log:
        log.in_force(generation)  # a damaged log is not to be written over
        numbered = enumerate(corrections, log.edition + 1)
        new = tuple(LogEntry(edition, generation, correction) for edition, correction in numbered)
        write_log(store, Log(log.edition + len(new), log.entries + new))


def drop_uncommitted(store: Store, generation: int) -> None:
    """Forget what an update past this generation wrote before it failed."""
    with locked_log(store) as log:
        kept = tuple(entry for entry in log.entries if entry.generation <= generation)
        if kept != log.entries:
            write_log(store, log._replace(entries=kept))


@contextmanager
def locked_log(store: Store) -> Iterator[Log]:
    with storage_faults(store.folder), (store.data / "corrections.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield read_log(store)
