"""The next generation of a corpus, built aside and committed at once."""

import fcntl
import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kazoe_server.store import corrections
from kazoe_server.store.arrays import Arrays, write_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.files import storage_faults, sync, try_lock
from kazoe_server.store.migrations import SCHEMA, migrate
from kazoe_server.store.rows import ARTICLE_COLUMNS, row_of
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

    def create_tables(self, schema: str) -> None:
        # executescript would commit the open transaction.
        for statement in schema.split(";\n"):
            self.db.execute(statement)

    def add_articles(self, articles: Sequence[Article]) -> None:
        [(last,)] = self.db.execute("SELECT last_key FROM state").fetchall()
        insert = f"INSERT INTO articles (key, born, checksum, {ARTICLE_COLUMNS}) VALUES "
        places = f"({', '.join('?' * (3 + len(Article._fields)))})"
        # Many rows a statement go in twice as fast as with executemany.
        for at in range(0, len(articles), _ROWS_A_STATEMENT):
            some = articles[at : at + _ROWS_A_STATEMENT]
            values: list[object] = []
            for key, article in enumerate(some, last + 1 + at):
                values += row_of(article, key, self.generation)
            self.db.execute(insert + ", ".join([places] * len(some)), values)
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
        part = "figures" if part == "graphs" else part
        self._retire("array_files", "name = ?1 OR name GLOB ?1 || '-*'", part)
        for table in self._tables_of(part):
            self._retire(table, "true")
        if (fingerprint := self.fingerprints().get(part)) is not None:
            self._retire("parts", "name = ?", part)
            row = (part, self.generation, fingerprint)
            self.db.execute("INSERT INTO parts VALUES (?, 0, ?, NULL, ?)", row)

    def drop_part(self, part: str) -> None:
        """As `reset`, for other code: its tables go too, so that their columns may change."""
        for table in self._tables_of(part):
            self.db.execute(f"DROP TABLE {table}")
        self.reset(part)

    def put_corrections(self, new: Sequence[corrections.Correction]) -> None:
        """They come into force with the update."""
        known = {kind: self.corrections(kind) for kind in {each.kind for each in new}}
        if changed := [each for each in new if known[each.kind].get(each.key) != each.value]:
            corrections.append(self.store, changed, self.generation)
            self.db.execute("UPDATE state SET demo = demo")

    def _tables_of(self, part: str) -> list[str]:
        prefixes = (f"{part}_", "graphs_") if part == "figures" else f"{part}_"
        tables = self.db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return [table for (table,) in tables if table.startswith(prefixes)]

    def _retire(self, table: str, condition: str, *parameters: str) -> None:
        sql = f"UPDATE {table} SET died = {self.generation} WHERE died IS NULL AND {condition}"
        self.db.execute(sql, parameters)


@contextmanager
def updating(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Update]:
    """Create the corpus if needed, and commit the update unless it raised or wrote nothing."""
    store = Store(folder)
    with storage_faults(folder):
        yield from _transaction(store, on_wait)


def _transaction(store: Store, on_wait: Callable[[], None]) -> Iterator[Update]:
    for private in (store.folder, store.data, store.arrays, store.pins):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (store.data / "write.lock").open("w") as lock:
        if not try_lock(lock.fileno()):
            on_wait()
            fcntl.flock(lock, fcntl.LOCK_EX)
        if not store.database.exists():
            _create(store)
        with closing(store.connect()) as db:
            db.executescript(
                "PRAGMA synchronous = FULL; PRAGMA cache_size = -200000; BEGIN IMMEDIATE"
            )
            [(current,)] = db.execute("SELECT generation FROM state").fetchall()
            (store.pins / str(current)).touch()
            try:
                corrections.drop_uncommitted(store, current)
                migrate(store, db, current + 1)
                yield Update(store, db, current + 1)
                if db.total_changes:
                    _commit(store, db, current + 1)
            finally:
                db.rollback()
                _collect_garbage(store, db)


def _create(store: Store) -> None:
    draft = store.database.with_suffix(".new")
    for leftover in store.data.glob(f"{draft.name}*"):
        leftover.unlink()
    with closing(sqlite3.connect(draft)) as db:
        db.executescript(f"PRAGMA page_size = 16384; {SCHEMA} PRAGMA user_version = {FORMAT};")
        db.execute("PRAGMA journal_mode = WAL")
    (store.pins / "0").touch()
    draft.rename(store.database)


def _commit(store: Store, db: sqlite3.Connection, generation: int) -> None:
    for table in _versioned_tables(db):
        db.execute(f"CREATE INDEX IF NOT EXISTS {table}_died ON {table} (died) WHERE died NOT NULL")
    (store.pins / str(generation)).touch()
    for folder in (store.arrays, store.pins, store.data):
        sync(folder)
    db.execute("UPDATE state SET generation = ?", (generation,))
    db.commit()


def _collect_garbage(store: Store, db: sqlite3.Connection) -> None:
    """Delete what no reader can see any more, and what a failed update left behind."""
    try:
        [(current,)] = db.execute("SELECT generation FROM state").fetchall()
        oldest = current
        for pin in store.pins.glob("[0-9]*"):
            with pin.open() as file:
                if int(pin.name) != current and try_lock(file.fileno()):
                    pin.unlink()
                else:
                    oldest = min(oldest, int(pin.name))
        db.execute("BEGIN IMMEDIATE")
        for table in _versioned_tables(db):
            db.execute(f"DELETE FROM {table} WHERE died <= ?", (oldest,))
        db.commit()
        rows = db.execute("SELECT name, born FROM array_files").fetchall()
        for path in set(store.arrays.iterdir()) - {store.array_path(*row) for row in rows}:
            path.unlink()
        db.executescript("PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)")
    except (sqlite3.DatabaseError, OSError):
        db.rollback()  # a full disk, most likely; the next update collects the rest


def _versioned_tables(db: sqlite3.Connection) -> list[str]:
    sql = (
        "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name = 'died'"
    )
    return [name for (name,) in db.execute(sql).fetchall()]
