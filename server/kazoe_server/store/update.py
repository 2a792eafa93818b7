"""The next generation of a corpus, built aside and committed at once."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kazoe_server.store import corrections, lookups, spare
from kazoe_server.store.arrays import Arrays, write_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.blocks import CompressedBatch
from kazoe_server.store.checksums import ArrayFile, list_files, listed_files
from kazoe_server.store.database import (
    FORMAT,
    PAGE_SIZE,
    DatabaseConnection,
    Store,
    fingerprints_of,
    format_of,
    generation_of,
    open_database,
    versioned_tables,
)
from kazoe_server.store.files import damaged, storage_faults, sync
from kazoe_server.store.garbage import collect, verified_connection, write_lock
from kazoe_server.store.migrations import SCHEMA, finish_migration, migrate
from kazoe_server.store.seal import break_seal, read_seal
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.verified import note_written
from kazoe_server.store.volumes import VolumeWriter


class Changes(NamedTuple):
    """What a part has not seen yet, as keys. A replaced article is in both, under two keys."""

    added: Sequence[int]
    removed: list[int]
    """`Snapshot.articles` still reads these."""


class Update(Snapshot):
    """A snapshot that sees its own writes. Nobody else does until it is committed.

    A part owns the array files whose names begin with its own.
    """

    def __init__(
        self, store: Store, db: DatabaseConnection, generation: int, log: corrections.Log
    ) -> None:
        super().__init__(store, db, generation, log)
        self.verifies_arrays = True
        self.must_commit = False
        """Even if it has changed no row."""
        self._volumes = VolumeWriter(store, self.array_files(), self.put_arrays, self.drop_arrays)

    @property
    def volumes(self) -> VolumeWriter:
        return self._volumes

    def add_articles(self, articles: Sequence[Article]) -> None:
        if articles:
            self.add_compressed(CompressedBatch.of(articles))

    def add_compressed(self, batch: CompressedBatch) -> None:
        [(last,)] = self.db.execute("SELECT last_key FROM state").fetchall()
        self.volumes.add(batch.blocks, last + 1)
        lookups.enter(self.db, last + 1, batch.ids, batch.urls, self.generation)
        self.db.execute("UPDATE state SET last_key = ?", (last + len(batch.ids),))

    def remove_articles(self, keys: Sequence[int]) -> int:
        """Returns how many of them were still there. They can be read until the commit."""
        self.volumes.remove(keys)
        return lookups.retire(self.db, self.volumes, list(keys), self.generation)

    def put_arrays(self, name: str, arrays: Arrays) -> ArrayFile:
        """Store an array file, in place of any of that name."""
        return self.adopt_arrays(name, write_arrays(self.new_file(name), arrays))

    def new_file(self, name: str) -> Path:
        """Where to write an array file, for `adopt_arrays`."""
        self.drop_arrays(name)
        path = self.store.array_path(name, self.generation)
        path.unlink(missing_ok=True)  # an earlier version from this update may still be mapped
        return path

    def adopt_arrays(self, name: str, checksum: int) -> ArrayFile:
        path = self.store.array_path(name, self.generation)
        sync(path)
        file = ArrayFile(name, self.generation, path.stat().st_size, checksum)
        list_files(self.db, [file])
        return file

    def drop_arrays(self, name: str) -> None:
        self._retire("array_files", "name = ?", name)

    def refresh_spare_history(self, last_row: int) -> None:
        for name, arrays in spare.changed_files(self.db, self.generation, last_row):
            if arrays:
                self.put_arrays(name, arrays)
            else:
                self.drop_arrays(name)

    def changes(self, part: str) -> Changes:
        sql = f"SELECT last_key, born FROM parts WHERE name = ? AND {self.live}"
        last_key, seen = self.db.execute(sql, (part,)).fetchone() or (0, 0)
        sql = "SELECT key FROM ids WHERE died > ? AND +key <= ?"
        removed = sorted(key for (key,) in self.db.execute(sql, (seen, last_key)))
        return Changes(self._keys_after(last_key), removed)

    def mark_built(self, part: str, fingerprint: str, has_all_articles: bool = True) -> None:
        seen = "state" if has_all_articles else "parts WHERE name = :part AND died IS NULL"
        [(last_key,)] = self.db.execute(f"SELECT last_key FROM {seen}", {"part": part})
        self._retire("parts", "name = ?", part)
        row = (part, last_key, self.generation, fingerprint)
        self.db.execute("INSERT INTO parts VALUES (?, ?, ?, NULL, ?)", row)

    def reset(self, part: str) -> None:
        """Forget all that a part has derived, so that every article is new to it."""
        self._retire("array_files", "name = ?1 OR name GLOB ?1 || '-*'", part)
        if (fingerprint := fingerprints_of(self.db).get(part)) is not None:
            self._retire("parts", "name = ?", part)
            row = (part, self.generation, fingerprint)
            self.db.execute("INSERT INTO parts VALUES (?, 0, ?, NULL, ?)", row)

    def forget_part(self, part: str) -> None:
        """After `reset`, for one that this version of kazoe does not have."""
        self._retire("parts", "name = ?", part)

    def put_corrections(self, new: Sequence[corrections.Correction]) -> None:
        """They come into force with the update."""
        known = {kind: self.corrections(kind) for kind in {each.kind for each in new}}
        if changed := [each for each in new if known[each.kind].get(each.key) != each.value]:
            corrections.append(self.store, changed, self.generation)
            self.must_commit = True

    def _keys_after(self, key: int) -> Sequence[int]:
        """Of the articles that are there. Mostly that is all of them, and a range takes no room."""
        [(last_key,)] = self.db.execute("SELECT last_key FROM state").fetchall()
        keys, there = range(key + 1, last_key + 1), f"FROM ids WHERE key > {key} AND died IS NULL"
        if not keys or self.db.execute(f"SELECT count(*) {there}").fetchall() == [(len(keys),)]:
            return keys
        return sorted(each for (each,) in self.db.execute(f"SELECT key {there}"))

    def _retire(self, table: str, condition: str, *parameters: str) -> None:
        sql = f"UPDATE {table} SET died = {self.generation} WHERE died IS NULL AND {condition}"
        self.db.execute(sql, parameters)


@contextmanager
def updating(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Update]:
    """Create the corpus if needed, and commit the update unless it raised or wrote nothing."""
    store = Store(folder)
    with storage_faults(folder):
        for private in (store.folder, store.data, store.arrays, store.volumes, store.pins):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        with write_lock(store, on_wait):
            if not store.database.exists():
                if read_seal(store):  # the articles are still there, and a new one would drop them
                    raise damaged(folder, store.database.name)
                with new_database(store):
                    corrections.write_log(store, corrections.Log())
            with closing(verified_connection(store)) as db:
                try:
                    yield from _transaction(store, db)
                finally:
                    db.rollback()
                    collect(store, db)


def _transaction(store: Store, db: DatabaseConnection) -> Iterator[Update]:
    db.execute("BEGIN IMMEDIATE")
    generation, is_migrating = generation_of(db) + 1, format_of(db) < FORMAT
    if not is_migrating:
        corrections.drop_uncommitted(store, generation - 1)
    update = Update(store, db, generation, corrections.read_log(store))
    if is_migrating:
        migrate(store, db, generation, update.add_articles)
        update.log = corrections.read_log(store)
    last_row = spare.last_row(db)
    yield update
    if db.total_changes or update.must_commit:
        update.volumes.finish()
        update.refresh_spare_history(last_row)
        _commit(store, db, generation)
    if is_migrating:
        finish_migration(store, db)


@contextmanager
def new_database(store: Store) -> Iterator[DatabaseConnection]:
    """Under the write lock: an empty database, which takes the corpus's place if all goes well."""
    for leftover in store.data.glob(f"{store.draft.name}*"):
        leftover.unlink()
    try:
        with closing(open_database(store.draft.absolute().as_uri())) as db:
            db.executescript(
                f"PRAGMA page_size = {PAGE_SIZE}; PRAGMA user_version = {FORMAT}; "
                f"PRAGMA secure_delete = ON; PRAGMA journal_mode = MEMORY; BEGIN; {SCHEMA}"
            )
            yield db
            _close_generation(db, generation_of(db))
            db.commit()
            db.execute("PRAGMA journal_mode = WAL")
    except BaseException:
        store.draft.unlink(missing_ok=True)
        raise
    sync(store.draft)
    for suffix in ("-wal", "-shm"):  # SQLite would take those of an earlier file for this one's
        Path(f"{store.database}{suffix}").unlink(missing_ok=True)
    store.draft.rename(store.database)
    store.seal.unlink(missing_ok=True)
    sync(store.data)


def _close_generation(db: DatabaseConnection, generation: int) -> None:
    """Its random stamp tells it from one of the same number in a restored copy of the corpus."""
    for table in versioned_tables(db):
        db.execute(f"CREATE INDEX IF NOT EXISTS {table}_died ON {table} (died) WHERE died NOT NULL")
    db.execute("UPDATE generations SET died = ? WHERE died IS NULL", (generation,))
    count = "(SELECT count(*) FROM ids) - (SELECT count(*) FROM ids WHERE died NOT NULL)"
    stamp = os.urandom(8).hex()
    db.execute(f"INSERT INTO generations VALUES (?, {count}, ?, NULL)", (stamp, generation))
    db.execute("UPDATE state SET generation = ?", (generation,))


def _commit(store: Store, db: DatabaseConnection, generation: int) -> None:
    _close_generation(db, generation)
    (store.pins / str(generation)).touch()
    for folder in (store.arrays, store.volumes, store.pins):
        sync(folder)
    new = (file for file in listed_files(db, generation) if file.born == generation)
    note_written(store, [store.array_path(file.name, file.born) for file in new])
    break_seal(store)
    db.commit()
