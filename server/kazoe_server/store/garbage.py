"""Deletes what no reader can see any more, so that removed text leaves the disk."""

import fcntl
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial

from kazoe_query.layout import DATABASE
from kazoe_server.store.database import (
    FORMAT,
    DatabaseConnection,
    Store,
    format_of,
    generation_of,
    live_in,
    versioned_tables,
)
from kazoe_server.store.files import Damaged, Unwritable, damaged, storage_faults, try_lock
from kazoe_server.store.seal import (
    break_seal,
    has_sound_content,
    make_seal,
    manifest_of,
    read_seal,
    violated_seal,
)

_SECONDS_FOR_SERVERS_TO_NOTICE = 30
_UNANNOUNCED_SECONDS = 1
_FOR_WRITING = """
PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;
PRAGMA secure_delete = ON; PRAGMA cache_size = -200000
"""


@contextmanager
def write_lock(store: Store, on_wait: Callable[[], None]) -> Iterator[None]:
    with (store.data / "write.lock").open("w") as lock:
        if not _comes_true(lambda: try_lock(lock.fileno()), _UNANNOUNCED_SECONDS):
            on_wait()
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def verified_connection(store: Store) -> DatabaseConnection:
    """For the holder of the write lock, which must not build on a damaged database."""
    db = _connect_to_write(store)
    try:
        db.executescript(_FOR_WRITING)
        if format_of(db) == FORMAT and _is_damaged(store, db):  # else the migration looks
            raise damaged(store.folder, DATABASE)
    except BaseException:
        db.close()
        raise
    return db


def _is_damaged(store: Store, db: DatabaseConnection) -> bool:
    return bool(violated_seal(store)) if read_seal(store) else not has_sound_content(store, db)


def _connect_to_write(store: Store) -> DatabaseConnection:
    """If a larger backup was just copied over the database, SQLite takes it for damaged.

    It goes by the old size, until every server has noticed and closed its connections.
    """
    deadline = time.monotonic() + _SECONDS_FOR_SERVERS_TO_NOTICE
    while True:
        try:
            return store.connect(to_write=True)
        except Damaged:
            if time.monotonic() > deadline or not read_seal(store) or violated_seal(store):
                raise
        time.sleep(0.1)


def collect_if_due(store: Store, patience: float = 0.0) -> bool:
    """Delete removed text that nobody reads any more. False if there is none, read or not.

    It waits `patience` seconds for readers and for a writer. Other garbage is left to the next
    update, so that a backup seldom meets a folder that changes.
    """
    with suppress(Unwritable), storage_faults(store.folder):
        with closing(store.connect()) as db:
            is_sealed = read_seal(store) is not None
            if format_of(db) != FORMAT or (is_sealed and not _has_removed_text(db, [])):
                return False
            if is_sealed and not _comes_true(partial(_can_delete_text, store, db), patience):
                return True
        with (store.data / "write.lock").open("w") as lock:
            if _comes_true(partial(try_lock, lock.fileno()), patience):
                with closing(verified_connection(store)) as db:
                    collect(store, db)
    return True


def collect(store: Store, db: DatabaseConnection) -> None:
    """Under the write lock. It also deletes what a failed update left, and seals the database."""
    try:
        current, is_due = generation_of(db), _is_due(store, db)
        if is_due:
            break_seal(store)
            _delete_rows(db, _sweep_pins(store, current))
        _delete_files(store, db)
        db.execute("PRAGMA busy_timeout = 1000")
        [(is_blocked, _, _)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        if is_due and not is_blocked:
            make_seal(store, manifest_of(db, current))
    except (sqlite3.OperationalError, OSError):
        db.rollback()  # a full disk, most likely; the next one collects the rest


def _is_due(store: Store, db: DatabaseConnection) -> bool:
    if format_of(db) != FORMAT:
        return False
    past = _past_generations(db)
    return read_seal(store) is None or not all(_is_pinned(store, each) for each in past)


def _past_generations(db: DatabaseConnection) -> list[int]:
    return [born for (born,) in db.execute("SELECT born FROM generations WHERE died NOT NULL")]


def _can_delete_text(store: Store, db: DatabaseConnection) -> bool:
    pinned = [each for each in _past_generations(db) if _is_pinned(store, each)]
    return _has_removed_text(db, pinned)


def _has_removed_text(db: DatabaseConnection, pinned: list[int]) -> bool:
    return bool(db.execute(f"SELECT 1 FROM ids WHERE {_unseen_by(pinned)} LIMIT 1").fetchall())


def _unseen_by(pinned: list[int]) -> str:
    """The SQL condition for rows that are neither the newest generation's nor a pinned one's."""
    return " AND ".join(["died NOT NULL", *(f"NOT ({live_in(each)})" for each in pinned)])


def _comes_true(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() >= deadline:
            return False
        time.sleep(0.02)
    return True


def _is_pinned(store: Store, generation: int) -> bool:
    with suppress(FileNotFoundError), (store.pins / str(generation)).open() as pin:
        return not try_lock(pin.fileno())
    return False


def _sweep_pins(store: Store, current: int) -> list[int]:
    """The earlier generations that are still being read. The others' pins are deleted."""
    pinned = []
    for path in store.pins.glob("[0-9]*"):
        if int(path.name) != current:
            with path.open() as pin:
                if try_lock(pin.fileno()):
                    path.unlink()
                else:
                    pinned.append(int(path.name))
    return pinned


def _delete_rows(db: DatabaseConnection, pinned: list[int]) -> None:
    db.execute("BEGIN IMMEDIATE")
    for table in versioned_tables(db):
        db.execute(f"DELETE FROM {table} WHERE {_unseen_by(pinned)}")
    db.commit()


def _delete_files(store: Store, db: DatabaseConnection) -> None:
    listed = db.execute("SELECT name, born FROM array_files").fetchall()
    unlisted = set(store.array_paths()) - {store.array_path(*row) for row in listed}
    for path in (*unlisted, *store.data.glob(f"{store.draft.name}*")):
        path.unlink()
