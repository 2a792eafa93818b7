"""The next generation of a corpus, built aside and committed at once."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kazoe_server.store import corrections, spare
from kazoe_server.store.arrays import Arrays, write_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.database import (
    FORMAT,
    PAGE_SIZE,
    Connection,
    Store,
    fingerprints_of,
    format_of,
    generation_of,
    open_database,
    versioned_tables,
)
from kazoe_server.store.files import storage_faults, sync
from kazoe_server.store.garbage import collect, verified_connection, write_lock
from kazoe_server.store.migrations import SCHEMA, finish_migration, migrate
from kazoe_server.store.rows import ARTICLE_COLUMNS, INSERT, PLACES, article_of, row_of
from kazoe_server.store.seal import break_seal
from kazoe_server.store.snapshot import Snapshot

_ROWS_A_STATEMENT = 200


class Changes(NamedTuple):
    """What a part has not seen yet, as keys. A replaced article is in both, under two keys."""

    added: list[int]
    removed: list[int]
    """`Snapshot.articles` still reads these."""


class Update(Snapshot):
    """A snapshot that sees its own writes. Nobody else does until it is committed.

    A part owns the tables and array files whose names begin with its own.
    Its tables have `born` and `died` columns: insert with `born = generation`, and retire a
    row by setting `died = generation`.
    """

    def __init__(self, store: Store, db: Connection, generation: int, log: corrections.Log) -> None:
        super().__init__(store, db, generation, log)
        self.verifies_arrays = True
        self.must_commit = False
        """Even if it has changed no row."""

    def articles(self, keys: Iterable[int]) -> list[Article]:
        """The whole database was verified as the update began, so the rows need not be."""
        return list(map(article_of, self._select(ARTICLE_COLUMNS, keys)))

    def create_tables(self, schema: str) -> None:
        # executescript would commit the open transaction.
        for statement in schema.split(";\n"):
            self.db.execute(statement)

    def add_articles(self, articles: Sequence[Article]) -> None:
        [(last,)] = self.db.execute("SELECT last_key FROM state").fetchall()
        # Many rows a statement go in twice as fast as with executemany.
        for at in range(0, len(articles), _ROWS_A_STATEMENT):
            some = articles[at : at + _ROWS_A_STATEMENT]
            values: list[object] = []
            for key, article in enumerate(some, last + 1 + at):
                values += row_of(article, key, self.generation)
            self.db.execute(INSERT + ", ".join([PLACES] * len(some)), values)
        self.db.execute("UPDATE state SET last_key = ?", (last + len(articles),))

    def remove_articles(self, keys: Sequence[int]) -> None:
        retire = f"died = {self.generation}, checksum = checksum + {self.generation + 1}"
        sql = f"UPDATE articles SET {retire} WHERE key = ? AND died IS NULL"
        self.db.executemany(sql, ((key,) for key in keys))

    def put_arrays(self, name: str, arrays: Arrays) -> None:
        """Store an array file, in place of any of that name."""
        self.adopt_arrays(name, write_arrays(self.new_file(name), arrays))

    def new_file(self, name: str) -> Path:
        """Where to write an array file, for `adopt_arrays`."""
        self.drop_arrays(name)
        path = self.store.array_path(name, self.generation)
        path.unlink(missing_ok=True)  # an earlier version from this update may still be mapped
        return path

    def adopt_arrays(self, name: str, checksum: int) -> None:
        path = self.store.array_path(name, self.generation)
        sync(path)
        row = (name, path.stat().st_size, checksum, self.generation)
        self.db.execute("INSERT INTO array_files VALUES (?, ?, ?, ?, NULL)", row)

    def drop_arrays(self, name: str) -> None:
        self._retire("array_files", "name = ?", name)

    def refresh_spares(self, last_rows: dict[str, int]) -> None:
        for name, arrays in spare.changed_files(self.db, self.generation, last_rows):
            if arrays:
                self.put_arrays(name, arrays)
            else:
                self.drop_arrays(name)

    def changes(self, part: str) -> Changes:
        sql = f"SELECT last_key, born FROM parts WHERE name = ? AND {self.live}"
        last_key, seen = self.db.execute(sql, (part,)).fetchone() or (0, 0)
        keys = "SELECT json_group_array(key) FROM articles WHERE"
        [(added,)] = self.db.execute(f"{keys} key > ? AND died IS NULL", (last_key,))
        [(removed,)] = self.db.execute(f"{keys} died > ? AND +key <= ?", (seen, last_key))
        return Changes(json.loads(added), json.loads(removed))

    def mark_built(self, part: str, fingerprint: str, has_all_articles: bool = True) -> None:
        seen = "state" if has_all_articles else "parts WHERE name = :part AND died IS NULL"
        [(last_key,)] = self.db.execute(f"SELECT last_key FROM {seen}", {"part": part})
        self._retire("parts", "name = ?", part)
        row = (part, last_key, self.generation, fingerprint)
        self.db.execute("INSERT INTO parts VALUES (?, ?, ?, NULL, ?)", row)

    def reset(self, part: str) -> None:
        """Forget all that a part has derived, so that every article is new to it."""
        self._retire("array_files", "name = ?1 OR name GLOB ?1 || '-*'", part)
        for table in self._tables_of(part):
            self._retire(table, "true")
        if (fingerprint := fingerprints_of(self.db).get(part)) is not None:
            self._retire("parts", "name = ?", part)
            row = (part, self.generation, fingerprint)
            self.db.execute("INSERT INTO parts VALUES (?, 0, ?, NULL, ?)", row)

    def drop_part(self, part: str) -> None:
        """As `reset`, for other code: its tables go too, so that their columns may change."""
        for table in self._tables_of(part):
            self.db.execute(f"DROP TABLE {table}")
        self.reset(part)

    def forget_part(self, part: str) -> None:
        """After `drop_part`, for one that this version of kazoe does not have."""
        self._retire("parts", "name = ?", part)

    def put_corrections(self, new: Sequence[corrections.Correction]) -> None:
        """They come into force with the update."""
        known = {kind: self.corrections(kind) for kind in {each.kind for each in new}}
        if changed := [each for each in new if known[each.kind].get(each.key) != each.value]:
            corrections.append(self.store, changed, self.generation)
            self.must_commit = True

    def _tables_of(self, part: str) -> list[str]:
        tables = self.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return [table for (table,) in tables if table.startswith(f"{part}_")]

    def _retire(self, table: str, condition: str, *parameters: str) -> None:
        sql = f"UPDATE {table} SET died = {self.generation} WHERE died IS NULL AND {condition}"
        self.db.execute(sql, parameters)


@contextmanager
def updating(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Update]:
    """Create the corpus if needed, and commit the update unless it raised or wrote nothing."""
    store = Store(folder)
    with storage_faults(folder):
        for private in (store.folder, store.data, store.arrays, store.pins):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        with write_lock(store, on_wait):
            if not store.database.exists():
                with new_database(store):
                    corrections.write_log(store, corrections.Log())
            with closing(verified_connection(store)) as db:
                try:
                    yield from _transaction(store, db)
                finally:
                    db.rollback()
                    collect(store, db)


def _transaction(store: Store, db: Connection) -> Iterator[Update]:
    db.execute("BEGIN IMMEDIATE")
    generation, is_migrating = generation_of(db) + 1, format_of(db) < FORMAT
    migrate(store, db, generation)
    if not is_migrating:
        corrections.drop_uncommitted(store, generation - 1)
    update = Update(store, db, generation, corrections.read_log(store))
    last_rows = {} if is_migrating else spare.last_rows(db)
    yield update
    if db.total_changes or update.must_commit:
        update.refresh_spares(last_rows)
        _commit(store, db, generation)
    if is_migrating:
        finish_migration(store, db)


@contextmanager
def new_database(store: Store) -> Iterator[Connection]:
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


def _close_generation(db: Connection, generation: int) -> None:
    """Its random stamp tells it from one of the same number in a restored copy of the corpus."""
    for table in versioned_tables(db):
        db.execute(f"CREATE INDEX IF NOT EXISTS {table}_died ON {table} (died) WHERE died NOT NULL")
    db.execute("UPDATE generations SET died = ? WHERE died IS NULL", (generation,))
    count = "(SELECT count(*) FROM articles) - (SELECT count(*) FROM articles WHERE died NOT NULL)"
    stamp = os.urandom(8).hex()
    db.execute(f"INSERT INTO generations VALUES (?, {count}, ?, NULL)", (stamp, generation))
    db.execute("UPDATE state SET generation = ?", (generation,))


def _commit(store: Store, db: Connection, generation: int) -> None:
    _close_generation(db, generation)
    (store.pins / str(generation)).touch()
    for folder in (store.arrays, store.pins):
        sync(folder)
    break_seal(store)
    db.commit()
