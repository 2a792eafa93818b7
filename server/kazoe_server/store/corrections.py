"""The user's rejected points and aliases.

They have a database of their own so that a correction never waits for a running indexer.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from typing import Literal

from kazoe_server.store.database import Store

Kind = Literal["reject", "alias"]

_SCHEMA = """CREATE TABLE IF NOT EXISTS corrections (
    kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key)
)"""


class Corrections:
    def __init__(self, store: Store) -> None:
        self.path = store.data / "corrections.sqlite"

    def all(self, kind: Kind) -> dict[str, str]:
        if not self.path.exists():
            return {}
        with self._transaction() as db:
            sql = "SELECT key, value FROM corrections WHERE kind = ? ORDER BY key"
            return dict(db.execute(sql, (kind,)))

    def put(self, kind: Kind, key: str, value: str) -> None:
        self.put_all([(kind, key, value)])

    def put_all(self, corrections: Iterable[tuple[Kind, str, str]]) -> None:
        with self._transaction() as db:
            db.executemany("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)", corrections)

    def delete(self, kind: Kind, key: str) -> None:
        with self._transaction() as db:
            db.execute("DELETE FROM corrections WHERE kind = ? AND key = ?", (kind, key))

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            db.execute(_SCHEMA)
            yield db
