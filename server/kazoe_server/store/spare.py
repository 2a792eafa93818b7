"""A second copy of what else only the database holds, for `kazoe check` to repair it from.

The search index has each article's id, date, source and text. Its URL, time and fields are kept
here, and so is the history. A file covers a run of rows, and is rewritten when one of them changes.
"""

import sqlite3
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson
from isal import isal_zlib

from kazoe_server.store.arrays import Arrays

PREFIX = "spare-"
ROWS_A_FILE = 1 << 15


class Spared(NamedTuple):
    table: str
    columns: str
    condition: str

    def file_name(self, run: int) -> str:
        return f"{PREFIX}{self.table}-{run}"


ARTICLES = Spared("articles", "key, url, time, fields", "url || time || fields != ''")
HISTORY = Spared("history", "number, kind, key, value", "true")


def last_rows(db: sqlite3.Connection) -> dict[str, int]:
    """For `changed_files`, as an update begins."""
    sql = "SELECT coalesce(max(rowid), 0) FROM {}"
    tables = (ARTICLES.table, HISTORY.table)
    return {table: db.execute(sql.format(table)).fetchall()[0][0] for table in tables}


def changed_files(
    db: sqlite3.Connection, generation: int, last_rows_before: dict[str, int]
) -> Iterator[tuple[str, Arrays | None]]:
    """Those with a row that came or went, or all given no last rows. An empty one is None."""
    for spared in (ARTICLES, HISTORY):
        runs = f"SELECT rowid / {ROWS_A_FILE} FROM {spared.table}"
        changed = db.execute(
            f"{runs} WHERE rowid > ? UNION {runs} WHERE died = ?",
            (last_rows_before.get(spared.table, 0), generation),
        )
        for (run,) in changed.fetchall():
            yield spared.file_name(run), _file_of(db, spared, run)


def rows_in(file: Arrays) -> list[list[Any]]:
    rows: list[list[Any]] = orjson.loads(isal_zlib.decompress(file["rows"].data))
    return rows


def _file_of(db: sqlite3.Connection, spared: Spared, run: int) -> Arrays | None:
    rows = db.execute(
        f"SELECT {spared.columns} FROM {spared.table} "
        f"WHERE rowid >= ? AND rowid < ? AND died IS NULL AND {spared.condition}",
        (run * ROWS_A_FILE, (run + 1) * ROWS_A_FILE),
    ).fetchall()
    packed = isal_zlib.compress(orjson.dumps(rows))
    return {"rows": np.frombuffer(packed, np.uint8)} if rows else None
