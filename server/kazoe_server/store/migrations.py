"""The tables of a corpus, and the numbered steps by which an older corpus comes to have them.

A step changes only the user's data: the parts are rebuilt when their fingerprints differ. It runs
within an update, so it takes effect together with that rebuild or not at all.
"""

import json
import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress

from kazoe_query.language import _
from kazoe_server.store import corrections
from kazoe_server.store.article import Article
from kazoe_server.store.corrections import Correction
from kazoe_server.store.database import FORMAT, Store, format_of
from kazoe_server.store.files import CorpusError

_NEW_IN_FORMAT_2 = """
CREATE TABLE generations (
    stamp TEXT NOT NULL, articles INTEGER NOT NULL, born INTEGER NOT NULL, died INTEGER
);
CREATE TABLE ids (
    id TEXT, key INTEGER, born INTEGER NOT NULL, died INTEGER, PRIMARY KEY (id, key)
) WITHOUT ROWID;
CREATE TABLE urls (
    url TEXT, key INTEGER, born INTEGER NOT NULL, died INTEGER, PRIMARY KEY (url, key)
) WITHOUT ROWID;
CREATE TABLE history (
    number INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL,
    born INTEGER NOT NULL, died INTEGER
);
CREATE INDEX history_key ON history (key);
"""
SCHEMA = f"""{_NEW_IN_FORMAT_2}
CREATE TABLE state (generation INTEGER NOT NULL, last_key INTEGER NOT NULL, demo INTEGER NOT NULL);
INSERT INTO state VALUES (0, 0, 0);
CREATE TABLE words (word TEXT NOT NULL, born INTEGER NOT NULL, died INTEGER);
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
_FORMAT_1_CORRECTIONS = "corrections.sqlite"
_ARTICLES_AT_ONCE = 1000

AddArticles = Callable[[list[Article]], None]


def migrate(store: Store, db: sqlite3.Connection, generation: int, add: AddArticles) -> None:
    """Within the transaction of the update that makes this generation."""
    for number in range(format_of(db) + 1, FORMAT + 1):
        _STEPS[number](store, db, generation, add)
        db.execute(f"PRAGMA user_version = {number}")


def finish_migration(store: Store, db: sqlite3.Connection) -> None:
    """After the commit. Format 1 could leave deleted text in free pages, which VACUUM drops."""
    (store.data / _FORMAT_1_CORRECTIONS).unlink(missing_ok=True)
    with suppress(sqlite3.OperationalError):  # there may be no room for it
        db.execute("VACUUM")


def _to_format_2(store: Store, db: sqlite3.Connection, generation: int, add: AddArticles) -> None:
    """Articles move from a table to compressed volumes, and corrections become a log."""
    if db.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        raise _damaged_format_1(store)
    known = list(_corrections_of_format_1(store))
    corrections.write_log(store, corrections.Log())  # an upgrade that failed may have left one
    corrections.append(store, known, generation)
    for statement in (
        *_NEW_IN_FORMAT_2.split(";"),
        "UPDATE state SET last_key = 0",
        "UPDATE parts SET last_key = 0",
        "ALTER TABLE parts ADD fingerprint TEXT NOT NULL DEFAULT ''",
        "UPDATE parts SET name = 'figures' WHERE name = 'graphs'",
        "DROP TABLE IF EXISTS graphs_reports",
        "DROP TABLE IF EXISTS graphs_terms",
        "DROP TABLE IF EXISTS graphs_names",
    ):
        db.execute(statement)
    columns = "id, date, title, body, source, url"
    rows = db.execute(f"SELECT {columns} FROM articles WHERE died IS NULL ORDER BY key")
    while some := rows.fetchmany(_ARTICLES_AT_ONCE):
        add([Article(*row) for row in some])
    db.execute("DROP TABLE articles")


def _corrections_of_format_1(store: Store) -> Iterator[Correction]:
    if not (path := store.data / _FORMAT_1_CORRECTIONS).exists():
        return
    try:
        with closing(sqlite3.connect(path)) as old:
            has_table = old.execute("SELECT 1 FROM sqlite_master").fetchall()
            rows = old.execute("SELECT * FROM corrections").fetchall() if has_table else []
    except sqlite3.DatabaseError as error:
        raise _damaged_format_1(store) from error
    for kind, key, value in rows:
        yield Correction(kind, key, current_value(kind, value))


def _damaged_format_1(store: Store) -> CorpusError:
    message = _(
        "The corpus in {folder} is damaged, and cannot be upgraded. It is left as it is. "
        "Mend it first with `kazoe check` of kazoe 0.1.0."
    )
    return CorpusError(message.format(folder=store.folder))


_FORMAT_1_REJECTION = re.compile(r".*? (-?\d+(?:\.\d+)?(?:e[+-]?\d+)?)(\S*) \((.*)\)", re.DOTALL)


def current_value(kind: str, value: str) -> str:
    """A correction of any format's dump. Format 1 wrote a rejection as "失業率 2.4% (a1)".

    One that names no figure is kept, but rejects nothing.
    """
    if kind != "reject" or value.startswith('{"'):
        return value
    found = _FORMAT_1_REJECTION.fullmatch(value)
    number, unit, article = found.groups() if found else ("0", "", "")
    figure = {"article": article, "value": float(number), "unit": unit}
    unknown = {"name": "", "series": "", "start": "", "end": ""}
    return json.dumps(figure | unknown, ensure_ascii=False)


_STEPS = {2: _to_format_2}
