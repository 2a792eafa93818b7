"""The snapshots that one process has open: the newest, and those that cursors still read."""

import sqlite3
from collections.abc import Callable, Container
from pathlib import Path
from typing import NamedTuple

from kazoe_query.language import _
from kazoe_query.messages import RequestError
from kazoe_server.indexing.parts import is_outdated
from kazoe_server.store.corrections import read_log
from kazoe_server.store.database import Store, generation_of
from kazoe_server.store.files import FileVersion, version_of
from kazoe_server.store.snapshot import Snapshot, from_another_version


class Head(NamedTuple):
    """Names a snapshot, so that another process can open it too."""

    stamp: str
    generation: int
    edition: int
    """Of the corrections."""

    @staticmethod
    def of(snapshot: Snapshot) -> "Head":
        return Head(snapshot.stamp, snapshot.generation, snapshot.log.edition)


class Snapshots:
    def __init__(self, folder: Path) -> None:
        self.store = Store(folder)
        self.on_replaced: Callable[[], None] = lambda: None
        """Called before a corpus is opened that has taken the place of the open one."""
        self._by_stamp: dict[str, Snapshot] = {}
        self._latest: Snapshot | None = None
        self._versions: tuple[FileVersion, FileVersion] | None = None
        """Of the database and of the corrections, when `_latest` was last compared with them."""

    def latest(self) -> Snapshot:
        """Cheap enough for each query."""
        database, corrections = map(
            version_of, (self.store.database, self.store.correction_files[0])
        )
        if self._versions and database != self._versions[0] and not self._is_same_corpus(database):
            self.close()
            self.on_replaced()
        if self._latest is None or generation_of(self._latest.db) != self._latest.generation:
            self._latest = self._open_newest()
        elif self._versions and corrections != self._versions[1]:
            self._latest = self._latest.with_log(read_log(self.store))
        self._versions = database, corrections
        return self._latest

    def at(self, head: Head) -> Snapshot:
        latest = self.latest()
        if head == Head.of(latest):
            return latest
        self.require(head)
        if head.stamp not in self._by_stamp:
            self._by_stamp[head.stamp] = Snapshot.open(self.store, head.generation)
            self.require(head)  # it may have gone just before it was pinned
        return self._by_stamp[head.stamp].with_log(latest.log.up_to(head.edition))

    def require(self, head: Head) -> None:
        """Raise if the corpus is no longer the one that a cursor began on."""
        latest = self.latest()
        is_there = head.stamp == latest.stamp or latest.has_stamp(head.stamp)
        if not is_there or head.edition > latest.log.edition:
            raise RequestError(
                "cursor", _("The corpus was replaced meanwhile. Run the query again.")
            )

    def close_all_but(self, stamps: Container[str]) -> None:
        """The newest stays open too."""
        newest = self._latest and self._latest.stamp
        for stamp in [each for each in self._by_stamp if each != newest and each not in stamps]:
            self._by_stamp.pop(stamp).close()

    def close(self) -> None:
        self._latest = None
        self.close_all_but(())

    def _open_newest(self) -> Snapshot:
        snapshot = Snapshot.open(self.store)
        if is_outdated(snapshot.db):
            snapshot.close()
            raise from_another_version()
        if known := self._by_stamp.get(snapshot.stamp):
            snapshot.close()
            return known.with_log(snapshot.log)
        self._by_stamp[snapshot.stamp] = snapshot
        return snapshot

    def _is_same_corpus(self, database: FileVersion) -> bool:
        """False if a backup was copied over the file, which SQLite itself does not notice."""
        if not (self._latest and self._versions and database.inode == self._versions[0].inode):
            return False
        if not all(snapshot.db.sees_commits for snapshot in self._by_stamp.values()):
            return False
        try:
            for snapshot in self._by_stamp.values():
                snapshot.db.execute("PRAGMA shrink_memory")  # forgets the pages that it has read
            return self._latest.has_stamp(self._latest.stamp)
        except sqlite3.DatabaseError:
            return False
