"""The user's rejected points and aliases.

They have a database of their own so that a correction never waits for a running indexer.
"""

import sqlite3
from contextlib import closing
from typing import Literal

from kazoe_server.corpus.store import Store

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
        return dict(
            self._run("SELECT key, value FROM corrections WHERE kind = ? ORDER BY key", kind)
        )

    def put(self, kind: Kind, key: str, value: str) -> None:
        self._run("INSERT OR REPLACE INTO corrections VALUES (?, ?, ?)", kind, key, value)

    def delete(self, kind: Kind, key: str) -> None:
        self._run("DELETE FROM corrections WHERE kind = ? AND key = ?", kind, key)

    def _run(self, sql: str, *parameters: str) -> list[tuple[str, str]]:
        with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
            db.execute(_SCHEMA)
            return db.execute(sql, parameters).fetchall()
