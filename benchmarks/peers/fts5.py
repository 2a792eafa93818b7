"""SQLite FTS5 with trigrams. Run as a module, it builds the database."""

import sqlite3
import sys
from pathlib import Path
from typing import Any

from benchmarks.workload import RangeQuery, records

SHORTEST = 3


class Engine:
    def __init__(self, folder: Path) -> None:
        self.db = sqlite3.connect(folder / "db")
        self.db.executescript("PRAGMA mmap_size = 2000000000; PRAGMA locking_mode = EXCLUSIVE")

    def articles(self, query: str) -> Any:
        return self.db.execute("SELECT count(*) FROM articles(?)", (query,)).fetchone()[0]

    def range(self, query: RangeQuery) -> Any:
        return self.articles(" OR ".join(query.spellings()))


def _build(folder: Path, files: list[Path]) -> None:
    with sqlite3.connect(folder / "db") as db:
        db.executescript(
            "PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000; CREATE VIRTUAL TABLE articles "
            "USING fts5(id UNINDEXED, date UNINDEXED, title, body, tokenize = trigram)"
        )
        db.executemany("INSERT INTO articles VALUES (:id, :date, :title, :body)", records(files))
        db.execute("INSERT INTO articles (articles) VALUES ('optimize')")


if __name__ == "__main__":
    _build(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))
