"""The registry of parts: all that is derived from the articles, and kept in step with them."""

import sqlite3
from contextlib import closing
from typing import NamedTuple

from kazoe_server.store.database import FORMAT, Store, fingerprints_of, format_of
from kazoe_server.store.sources import fingerprint


class Part(NamedTuple):
    name: str
    """It owns the array files named NAME or NAME-…."""
    module: str
    """Has `update(update, changes, jobs)`. Imported only when there is something to do."""
    is_optional: bool = False
    """`--only search` leaves it out."""
    has_small_jobs: bool = False
    """It has work for the workers even in one day's articles."""
    job_module: str | None = None
    """What its jobs need, if `module` does not import that at once."""

    @property
    def fingerprint(self) -> str:
        """Of the module, all that it imports and their data. A part with another is rebuilt."""
        return fingerprint(self.module)


PARTS = (
    Part("search", "kazoe_server.search.build", job_module="kazoe_server.search.index.segment"),
    Part("words", "kazoe_server.search.words.build", is_optional=True),
    Part("topics", "kazoe_server.topics.build", is_optional=True),
    Part("figures", "kazoe_server.figures.build", is_optional=True, has_small_jobs=True),
)
"""None of them reads another as it is built."""


def is_search_only(db: sqlite3.Connection) -> bool:
    """Whether the corpus has never had any of the optional parts."""
    built = fingerprints_of(db)
    return not any(part.name in built for part in PARTS if part.is_optional)


def is_outdated(db: sqlite3.Connection) -> bool:
    """Whether the corpus is of an earlier format, or has parts that other code made."""
    if format_of(db) < FORMAT:
        return True
    built = fingerprints_of(db)
    wanted = [part for part in PARTS if not (part.is_optional and is_search_only(db))]
    return bool(built) and any(built.get(part.name) != part.fingerprint for part in wanted)


def needs_upgrade(store: Store) -> bool:
    with closing(store.connect()) as db:
        return is_outdated(db)
