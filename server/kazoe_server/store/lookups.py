"""The tables that lead from an id, or from a URL, to the key of its article."""

import sqlite3
from collections.abc import Sequence
from itertools import compress, count

import orjson

from kazoe_server.store.checksums import listed_files
from kazoe_server.store.database import Store, generation_of
from kazoe_server.store.files import Damaged
from kazoe_server.store.volumes import Volumes

_KEYS_AT_ONCE = 10_000


def enter(
    db: sqlite3.Connection, first_key: int, ids: list[str], urls: list[str], born: int
) -> None:
    """Of articles with consecutive keys. A gap has no id."""
    db.execute(
        "INSERT INTO ids SELECT value, key + ?, ?, NULL FROM json_each(?) WHERE value != ''",
        (first_key, born, orjson.dumps(ids).decode()),
    )
    rows = compress(zip(urls, count(first_key)), urls)
    db.executemany(f"INSERT INTO urls VALUES (?, ?, {born}, NULL)", rows)


def retire(db: sqlite3.Connection, volumes: Volumes, keys: Sequence[int], died: int) -> int:
    """Returns how many of the articles were still there."""
    ids, urls = volumes.columns(keys, ("id", "url"))
    sql = "UPDATE {0}s SET died = {1} WHERE {0} = ? AND key = ? AND died IS NULL"
    db.executemany(sql.format("url", died), zip(urls, keys, strict=True))
    return db.executemany(sql.format("id", died), zip(ids, keys, strict=True)).rowcount


def agree_with_articles(store: Store, db: sqlite3.Connection) -> bool:
    """Whether both tables are right. Articles that cannot be read are no evidence against them."""
    volumes = Volumes(store, listed_files(db, generation_of(db)), verify=False)
    [(last_key,)] = db.execute("SELECT last_key FROM state").fetchall()
    for name in ("id", "url"):
        # A sum of hashes compares the two sides with neither of them sorted, or held in memory.
        rows = db.execute(f"SELECT {name}, key FROM {name}s WHERE died IS NULL")
        difference = sum(map(hash, rows))
        for first in range(1, last_key + 1, _KEYS_AT_ONCE):
            keys = range(first, min(first + _KEYS_AT_ONCE, last_key + 1))
            try:
                [values] = volumes.columns(list(keys), (name,))
            except Damaged:
                return True
            difference -= sum(hash(row) for row in zip(values, keys, strict=True) if row[0])
        if difference:
            return False
    return True
