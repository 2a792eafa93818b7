"""The next generation of a corpus, built aside and committed at once."""

import errno
import fcntl
import json
import os
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from kazoe_server.store.arrays import Arrays, write_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.database import FORMAT, SCHEMA, CorpusError, Store
from kazoe_server.store.snapshot import ARTICLE_COLUMNS, Snapshot

_ROWS_A_STATEMENT = 200


class Changes(NamedTuple):
    """What a part has not seen yet, as keys. A replaced article is in both, under two keys."""

    added: list[int]
    removed: list[int]
    """`Snapshot.articles` still reads these."""


class Update(Snapshot):
    """A snapshot that sees its own writes. Nobody else does until it is committed.

    A part ("search", "topics", "graphs") owns the tables and array files whose names begin with its
    own. Its tables have `born` and `died` columns: insert with `born = generation`, and retire a
    row by setting `died = generation`.
    """

    def create_tables(self, schema: str) -> None:
        # executescript would commit the open transaction.
        for statement in schema.split(";\n"):
            self.db.execute(statement)

    def add_articles(self, articles: Sequence[Article]) -> None:
        [(last,)] = self.db.execute("SELECT last_key FROM state").fetchall()
        row = f"(?, ?, ?, ?, ?, ?, ?, {self.generation})"
        # Many rows a statement go in twice as fast as with executemany.
        for at in range(0, len(articles), _ROWS_A_STATEMENT):
            some = articles[at : at + _ROWS_A_STATEMENT]
            values: list[object] = []
            for key, article in enumerate(some, last + 1 + at):
                values.append(key)
                values += article
            rows = ", ".join([row] * len(some))
            self.db.execute(
                f"INSERT INTO articles (key, {ARTICLE_COLUMNS}, born) VALUES {rows}", values
            )
        self.db.execute("UPDATE state SET last_key = ?", (last + len(articles),))

    def remove_articles(self, keys: Sequence[int]) -> None:
        sql = f"UPDATE articles SET died = {self.generation} WHERE key = ? AND died IS NULL"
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
        _sync(path)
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

    def mark_built(self, part: str) -> None:
        self._retire("parts", "name = ?", part)
        sql = "INSERT INTO parts SELECT ?, last_key, ?, NULL FROM state"
        self.db.execute(sql, (part, self.generation))

    def reset(self, part: str) -> None:
        """Forget all that a part has derived, so that every article is new to it."""
        self._retire("parts", "name = ?", part)
        self._retire("array_files", "name GLOB ?", f"{part}*")
        for table in _versioned_tables(self.db):
            if table.startswith(part):
                self._retire(table, "true")

    def _retire(self, table: str, condition: str, *parameters: str) -> None:
        sql = f"UPDATE {table} SET died = {self.generation} WHERE died IS NULL AND {condition}"
        self.db.execute(sql, parameters)


@contextmanager
def updating(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Update]:
    """Create the corpus if needed, and commit the update unless it raised or wrote nothing."""
    store = Store(folder)
    try:
        yield from _transaction(store, on_wait)
    except (sqlite3.DatabaseError, OSError) as error:
        if cause := _storage_fault(error):
            message = f"The corpus in {folder} cannot be written: {cause}. Nothing was changed."
            raise CorpusError(message) from error
        raise


def _storage_fault(error: Exception) -> str | None:
    """The cause in words, if it lies with the disk and not with the code."""
    if isinstance(error, OSError):
        is_storage = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
        return error.strerror if is_storage else None
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return "its database is damaged (see kazoe check)"
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return "the disk is full, or failing"
    return str(error) if kind in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) else None


def _transaction(store: Store, on_wait: Callable[[], None]) -> Iterator[Update]:
    for private in (store.folder, store.data, store.arrays, store.pins):
        private.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (store.data / "write.lock").open("w") as lock:
        if not _try_lock(lock.fileno()):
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
        _sync(folder)
    db.execute("UPDATE state SET generation = ?", (generation,))
    db.commit()


def _collect_garbage(store: Store, db: sqlite3.Connection) -> None:
    """Delete what no reader can see any more, and what a failed update left behind."""
    try:
        [(current,)] = db.execute("SELECT generation FROM state").fetchall()
        oldest = current
        for pin in store.pins.glob("[0-9]*"):
            with pin.open() as file:
                if int(pin.name) != current and _try_lock(file.fileno()):
                    pin.unlink()
                else:
                    oldest = min(oldest, int(pin.name))
        # A part that `--only search` left behind has yet to learn which articles went.
        [(lagging,)] = db.execute("SELECT min(born) FROM parts WHERE died IS NULL").fetchall()
        db.execute("BEGIN IMMEDIATE")
        for table in _versioned_tables(db):
            horizon = min(oldest, lagging or oldest) if table == "articles" else oldest
            db.execute(f"DELETE FROM {table} WHERE died <= ?", (horizon,))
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


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
