"""All of the user's data in a corpus, each piece from whichever copy of it is intact.

It is how a corpus is dumped, and how a damaged one is repaired.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from typing import Any

import numpy as np

from kazoe_server.indexing.parts import PARTS
from kazoe_server.store import spare
from kazoe_server.store.arrays import Array, Arrays, map_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.checksums import is_intact
from kazoe_server.store.corrections import Correction, Log, read_log
from kazoe_server.store.database import Store, live_in
from kazoe_server.store.files import CorpusError
from kazoe_server.store.rows import ARTICLE_COLUMNS, IS_INTACT, article_of
from kazoe_server.store.seal import Manifest, manifest_of, violated_seal
from kazoe_server.store.snapshot import Snapshot

_KEYS_AT_ONCE = 256
_UNREADABLE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)


class Contents:
    """What could not be read is known once `articles` and the rest have been gone through."""

    def __init__(
        self,
        store: Store,
        db: sqlite3.Connection | None,
        manifest: Manifest,
        log: Log,
        is_damaged: bool,
    ) -> None:
        self.manifest = manifest
        self.is_damaged = is_damaged
        self.found = 0
        """How many articles have been given so far."""
        self.restored: list[str] = []
        """The ids of those that came from the search index."""
        self.is_incomplete = log.is_lost
        self._store, self._db, self._log = store, db, log
        self._files = {file.name: file for file in manifest.files}
        self._details = cache(self._read_details)

    @property
    def lost(self) -> int:
        """How many articles have no intact copy."""
        return self.manifest.articles - self.found

    def corrections(self) -> list[Correction]:
        kinds = {} if self._log.is_lost else self._log.in_force(self.manifest.generation)
        return [Correction(kind, *item) for kind in kinds for item in kinds[kind].items()]

    def history(self) -> Iterator[list[Any]]:
        """Each row's number, kind, id and value. The spare copy comes first: it has a checksum."""
        prefix = spare.HISTORY.file_name(0).removesuffix("0")
        names = [name for name in self._files if name.startswith(prefix)]
        for run in sorted(int(name.removeprefix(prefix)) for name in names):
            if file := self._intact(spare.HISTORY.file_name(run)):
                yield from spare.rows_in(file)
            else:
                numbers = range(run * spare.ROWS_A_FILE, (run + 1) * spare.ROWS_A_FILE)
                rows = self._rows(f"SELECT {spare.HISTORY.columns} FROM history WHERE", numbers)
                self.is_incomplete |= rows is None
                yield from map(list, rows or ())

    def articles(self) -> Iterator[tuple[int, Article]]:
        """With their keys, in the order in which they came. Restored ones come last."""
        is_found = bytearray(self.manifest.last_key + 1)
        for first in range(1, len(is_found) if self._db else 0, _KEYS_AT_ONCE):
            for row in self._intact_articles(
                range(first, min(first + _KEYS_AT_ONCE, len(is_found)))
            ):
                if not is_found[key := row[-1]]:
                    is_found[key] = True
                    self.found += 1
                    yield key, article_of(row)
        if self.lost:
            for key, article in self._from_search_index(np.frombuffer(is_found, bool)):
                self.found += 1
                self.restored.append(article.id)
                yield key, article
        self.is_incomplete |= self.lost != 0

    def _intact_articles(self, keys: range) -> list[Any]:
        rows = self._rows(
            f"SELECT {ARTICLE_COLUMNS}, key FROM articles WHERE {IS_INTACT} AND", keys
        )
        if rows is not None or len(keys) == 1:
            return rows or []
        half = len(keys) // 2
        return self._intact_articles(keys[:half]) + self._intact_articles(keys[half:])

    def _rows(self, select: str, numbers: range) -> list[Any] | None:
        """None if they cannot be read."""
        sql = f"{select} rowid >= ? AND rowid < ? AND {live_in(self.manifest.generation)}"
        with suppress(*_UNREADABLE):
            if self._db:
                return self._db.execute(sql, (numbers.start, numbers.stop)).fetchall()
        return None

    def _from_search_index(self, is_found: Array) -> Iterator[tuple[int, Article]]:
        from kazoe_server.indexing.copies import copies_in  # it loads the compiler

        search = PARTS[0]
        if (search.name, search.fingerprint) not in {(p[0], p[2]) for p in self.manifest.parts}:
            return  # this code may not know how another version laid it out
        for name in self._files:
            if name.startswith(f"{search.name}-") and (segment := self._intact(name)):
                for key, article in copies_in(segment, ~is_found[segment["keys"]]):
                    url, time, fields = self._details(key // spare.ROWS_A_FILE).get(key, ("",) * 3)
                    yield key, article_of((*article[:5], url, time, fields))

    def _read_details(self, run: int) -> dict[int, list[str]]:
        """The URL, time and fields of the articles in a run of keys that have any."""
        name = spare.ARTICLES.file_name(run)
        file = self._intact(name)
        self.is_incomplete |= name in self._files and not file
        return {key: details for key, *details in spare.rows_in(file)} if file else {}

    def _intact(self, name: str) -> Arrays | None:
        listed = self._files.get(name)
        if listed and is_intact(self._store.array_path(name, listed.born), listed):
            return map_arrays(self._store, listed, verify=False)
        return None


@contextmanager
def contents_of(store: Store) -> Iterator[Contents]:
    """Of the newest generation."""
    with ExitStack() as stack:
        if seal := violated_seal(store):
            db = None
            with suppress(CorpusError, *_UNREADABLE):
                db = stack.enter_context(closing(store.connect_to_file_alone()))
            yield Contents(store, db, seal.manifest, read_log(store), is_damaged=True)
        else:
            snapshot = stack.enter_context(closing(Snapshot.open(store)))
            manifest = manifest_of(snapshot.db, snapshot.generation)
            yield Contents(store, snapshot.db, manifest, snapshot.log, is_damaged=False)
