"""The tables of a corpus, and the numbered steps by which an older corpus comes to have them.

A step changes only the user's data: the parts are rebuilt when their fingerprints differ. It runs
within an update, so it takes effect together with that rebuild or not at all.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

from kazoe_server.store import corrections
from kazoe_server.store.corrections import Correction
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.rows import CONTENT_CHECKSUM

SCHEMA = """
CREATE TABLE state (
    generation INTEGER NOT NULL, last_key INTEGER NOT NULL, demo INTEGER NOT NULL,
    stamp TEXT NOT NULL
);
INSERT INTO state VALUES (0, 0, 0, '');
CREATE TABLE articles (
    key INTEGER PRIMARY KEY, born INTEGER NOT NULL, died INTEGER, checksum INTEGER NOT NULL,
    id TEXT NOT NULL, date TEXT, time TEXT NOT NULL, source TEXT NOT NULL, url TEXT NOT NULL,
    fields TEXT NOT NULL, title TEXT NOT NULL, body TEXT NOT NULL
);
CREATE INDEX articles_id ON articles (id);
CREATE INDEX articles_date ON articles (date);
CREATE TABLE words (word TEXT NOT NULL, born INTEGER NOT NULL, died INTEGER);
CREATE TABLE history (
    kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, born INTEGER NOT NULL, died INTEGER
);
CREATE INDEX history_key ON history (key);
CREATE TABLE array_files (
    name TEXT NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,
    born INTEGER NOT NULL, died INTEGER
);
-- Each derived part has seen the articles up to last_key, and the removals up to `born`.
CREATE TABLE parts (
    name TEXT NOT NULL, last_key INTEGER NOT NULL, born INTEGER NOT NULL, died INTEGER,
    fingerprint TEXT NOT NULL
);
"""


def migrate(store: Store, db: sqlite3.Connection, generation: int) -> None:
    """Within the transaction of the update that makes this generation."""
    [(version,)] = db.execute("PRAGMA user_version").fetchall()
    for number in range(version + 1, FORMAT + 1):
        _STEPS[number](store, db, generation)
        db.execute(f"PRAGMA user_version = {number}")


def _to_format_2(store: Store, db: sqlite3.Connection, generation: int) -> None:
    """Articles gain a time, fields and a checksum, and corrections become a log."""
    corrections.append(store, list(_corrections_of_format_1(store, db)), generation)
    for statement in (
        "ALTER TABLE state ADD stamp TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE articles ADD time TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE articles ADD fields TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE articles ADD checksum INTEGER NOT NULL DEFAULT 0",
        f"UPDATE articles SET checksum = {CONTENT_CHECKSUM} + coalesce(died + 1, 0)",
        "CREATE TABLE history (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, "
        "born INTEGER NOT NULL, died INTEGER)",
        "CREATE INDEX history_key ON history (key)",
        "ALTER TABLE parts ADD fingerprint TEXT NOT NULL DEFAULT ''",
        "UPDATE parts SET name = 'figures' WHERE name = 'graphs'",
        "DROP TABLE IF EXISTS graphs_reports",
        "DROP TABLE IF EXISTS graphs_terms",
        "DROP TABLE IF EXISTS graphs_names",
    ):
        db.execute(statement)


def _corrections_of_format_1(store: Store, db: sqlite3.Connection) -> Iterator[Correction]:
    if not (path := store.data / "corrections.sqlite").exists():
        return
    with closing(sqlite3.connect(path)) as old:
        has_table = old.execute("SELECT 1 FROM sqlite_master").fetchall()
        rows = old.execute("SELECT * FROM corrections").fetchall() if has_table else []
    for kind, key, value in rows:
        yield Correction(kind, key, current_value(kind, value))


_FORMAT_1_REJECTION = re.compile(r".*? (-?\d[\d.]*(?:e[+-]?\d+)?)(\S*) \((.*)\)", re.DOTALL)


def current_value(kind: str, value: str) -> str:
    """A correction of any format's dump. Format 1 wrote a rejection as "失業率 2.4% (a1)"."""
    found = kind == "reject" and _FORMAT_1_REJECTION.fullmatch(value)
    if not found:
        return value
    number, unit, article = found.groups()
    figure = {"article": article, "value": float(number), "unit": unit}
    unknown = {"name": "", "series": "", "start": "", "end": ""}
    return json.dumps(figure | unknown, ensure_ascii=False)


_STEPS: dict[int, Callable[[Store, sqlite3.Connection, int], None]] = {2: _to_format_2}
