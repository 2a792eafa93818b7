"""Looks after the corpus's files from a thread, so that no query waits for that.

It verifies each file when it appears or changes, and deletes what was removed from the corpus as
soon as the last cursor that could see it has ended. Files that were known to be sound at the start
are read again too, since a disk may decay, but no answer waits for that.
"""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from kazoe_server.store.checksums import ArrayFile, is_intact, listed_files
from kazoe_server.store.database import FORMAT, Store, format_of, generation_of
from kazoe_server.store.files import CorpusError, Damaged, FileVersion, damaged, version_of
from kazoe_server.store.garbage import collect_if_due
from kazoe_server.store.seal import violated_seal
from kazoe_server.store.verified import Version, forget_sound, known_sound, note_sound, version_in

_ROUND_SECONDS = 0.25
_BYTES_READ_AGAIN = 1 << 30
"""In one round."""
_LAST_PINS_SECONDS = 0.5
"""A killed worker's pins go only once the system has reaped it."""

log = logging.getLogger(__name__)


class Verdict(NamedTuple):
    version: Version
    is_sound: bool


class Caretaker:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder)
        self._damaged: str | None = None
        known = known_sound(self._store)
        self._verdicts = {path: Verdict(version, is_sound=True) for path, version in known.items()}
        self._to_read_again = list(known)
        self._verifying = threading.Lock()
        self._first_round, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def wait_until_verified(self) -> None:
        """Only files that have changed behind kazoe's back, as in a copied corpus, take time."""
        self._first_round.wait()

    def require_sound_files(self) -> None:
        """Now, for a corpus that has taken another's place."""
        self._verify()
        if self._damaged:
            raise damaged(self._store.folder, self._damaged)

    @property
    def has_found_damage(self) -> bool:
        return self._damaged is not None

    def damage(self) -> Damaged | None:
        """If there was any, it looks again, since `kazoe check` may just have mended it."""
        if self._damaged:
            self._verify()
        return damaged(self._store.folder, name) if (name := self._damaged) else None

    def close(self) -> None:
        """After the server's own snapshots are closed, and its workers killed."""
        self._closing.set()
        self._thread.join()
        self._collect(_LAST_PINS_SECONDS)

    def _run(self) -> None:
        earlier, may_have_garbage = None, True
        while not self._closing.is_set():
            files, pause = self._files(), _ROUND_SECONDS
            try:
                if files != earlier:
                    self._verify()
                    may_have_garbage = True
                elif may_have_garbage:  # only at rest, so never amid a restore
                    start = time.monotonic()
                    may_have_garbage = self._collect()
                    pause += time.monotonic() - start  # on a full disk it fails again and again
                if not self._first_round.is_set():
                    self._remember()
                    self._first_round.set()
                self._read_some_again()
            except Exception:
                log.exception("Looking after the corpus failed")
                self._first_round.set()
            earlier = files
            self._closing.wait(pause)

    def _remember(self) -> None:
        sound = {path: each.version for path, each in self._verdicts.items() if each.is_sound}
        note_sound(self._store, sound)

    def _read_some_again(self) -> None:
        if not self._to_read_again:
            return
        size = 0
        with self._verifying:
            while self._to_read_again and size < _BYTES_READ_AGAIN:
                path = self._to_read_again.pop()
                self._verdicts.pop(path, None)
                size += version_of(path).size
        self._verify()
        if self._damaged:
            forget_sound(self._store)

    def _files(self) -> dict[Path, FileVersion]:
        store = self._store
        paths = [store.database, store.seal]
        with suppress(OSError):
            paths += store.array_paths()
        return {path: version_of(path) for path in paths}

    def _collect(self, patience: float = 0.0) -> bool:
        """Whether it is worth trying again."""
        try:
            return not self._damaged and collect_if_due(self._store, patience)
        except Damaged:
            database = self._store.database
            version = version_in(self._store, database)
            with self._verifying:
                self._verdicts[database] = Verdict(version, is_sound=False)
                self._damaged = database.name
        except (CorpusError, sqlite3.DatabaseError, OSError):
            pass  # a query that meets the fault reports it
        return False

    def _verify(self) -> None:
        with self._verifying, suppress(CorpusError):
            try:
                self._damaged = next(self._damaged_files(), None)
            except (Damaged, sqlite3.DatabaseError, UnicodeDecodeError):
                self._damaged = self._store.database.name

    def _damaged_files(self) -> Iterator[str]:
        store = self._store
        with closing(store.connect()) as db:
            if format_of(db) != FORMAT:
                return
            if not self._is_sound(store.database, lambda: not violated_seal(store)):
                yield store.database.name
            files = {store.array_path(each.name, each.born): each for each in _listed_files(db)}
            self._verdicts = {
                path: verdict
                for path, verdict in self._verdicts.items()
                if path in files or path == store.database
            }
            for path, listed in files.items():
                is_sound = self._is_sound(path, partial(is_intact, path, listed))
                if not is_sound and listed in _listed_files(db):  # else an update has deleted it
                    yield path.name

    def _is_sound(self, path: Path, verify: Callable[[], bool]) -> bool:
        version = version_in(self._store, path)
        if self._closing.is_set():
            return True
        if path not in self._verdicts or self._verdicts[path].version != version:
            self._verdicts[path] = Verdict(version, verify())
        return self._verdicts[path].is_sound


def _listed_files(db: sqlite3.Connection) -> list[ArrayFile]:
    return listed_files(db, generation_of(db))
