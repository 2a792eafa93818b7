"""A second copy of the history, which else only the database holds.

A file covers a run of rows, and is rewritten when one of them changes.
"""

import sqlite3
from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import zstandard

from kazoe_server.store.arrays import Arrays

SPARE_PREFIX = "spare-"
HISTORY_PREFIX = f"{SPARE_PREFIX}history-"
_ROWS_A_FILE = 1 << 15


def last_row(db: sqlite3.Connection) -> int:
    """For `changed_files`, as an update begins."""
    return int(db.execute("SELECT coalesce(max(number), 0) FROM history").fetchall()[0][0])


def changed_files(
    db: sqlite3.Connection, generation: int, last_row_before: int
) -> Iterator[tuple[str, Arrays | None]]:
    """Those with a row that came or went. An empty one is None."""
    runs = f"SELECT number / {_ROWS_A_FILE} FROM history"
    sql = f"{runs} WHERE number > ? UNION {runs} WHERE died = ?"
    for (run,) in db.execute(sql, (last_row_before, generation)).fetchall():
        rows = rows_in_database(db, run, "died IS NULL")
        packed = np.frombuffer(zstandard.compress(orjson.dumps(rows)), np.uint8)
        yield f"{HISTORY_PREFIX}{run}", {"rows": packed} if rows else None


def rows_in(file: Arrays) -> list[Any]:
    rows: list[Any] = orjson.loads(zstandard.decompress(file["rows"].data))
    return rows


def rows_in_database(db: sqlite3.Connection, run: int, live: str) -> list[Any]:
    return db.execute(
        f"SELECT number, kind, key, value FROM history WHERE number >= ? AND number < ? AND {live}",
        (run * _ROWS_A_FILE, (run + 1) * _ROWS_A_FILE),
    ).fetchall()
