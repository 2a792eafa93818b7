"""All of the user's data in a corpus, each piece from whichever copy of it is intact.

It is how a corpus is dumped, and how a damaged one is repaired.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import pairwise
from typing import Any

import numpy as np

from kazoe_server.indexing.parts import PARTS
from kazoe_server.store import spare
from kazoe_server.store.arrays import Arrays, map_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.blocks import DETAILS, GAP, UNREADABLE
from kazoe_server.store.checksums import is_intact
from kazoe_server.store.corrections import Correction, Log, read_log
from kazoe_server.store.database import Store, live_in
from kazoe_server.store.files import CorpusError, Damaged
from kazoe_server.store.seal import Manifest, manifest_of, violated_seal
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.volumes import Volume, by_first_key, spare_name, volume_name

_BAD_DATABASE = (sqlite3.DatabaseError, UnicodeDecodeError, MemoryError)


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
        self._verified: dict[str, Arrays | None] = {}

    @property
    def lost(self) -> int:
        """How many articles have no intact copy."""
        return self.manifest.articles - self.found

    def corrections(self) -> list[Correction]:
        kinds = {} if self._log.is_lost else self._log.in_force(self.manifest.generation)
        return [Correction(kind, *item) for kind in kinds for item in kinds[kind].items()]

    def history(self) -> Iterator[Any]:
        """Each row's number, kind, id and value. The spare copy comes first: it has a checksum."""
        prefix = spare.HISTORY_PREFIX
        names = [name for name in self._files if name.startswith(prefix)]
        for run in sorted(int(name.removeprefix(prefix)) for name in names):
            rows = None
            if file := self._intact(f"{prefix}{run}"):
                rows = spare.rows_in(file)
            elif self._db:
                with suppress(*_BAD_DATABASE):
                    rows = spare.rows_in_database(self._db, run, live_in(self.manifest.generation))
            self.is_incomplete |= rows is None
            yield from rows or ()

    def articles(self) -> Iterator[Article]:
        """In the order in which they came."""
        return (each for _keys, articles in self.volumes() for each in articles if each.id)

    def volumes(self) -> Iterator[tuple[range, list[Article]]]:
        """The keys of each, and its articles, with a gap for any that is removed or lost."""
        edges = [*by_first_key(self.manifest.files), self.manifest.last_key + 1]
        for keys in (range(*pair) for pair in pairwise(edges)):
            volume = self._salvaged(volume_name(keys.start))
            by_key: dict[int, Article] = {}
            for block in volume or ():
                with suppress(*UNREADABLE):
                    by_key.update(zip(block.keys, block.articles(), strict=True))
            if unread := [key for key in keys if key not in by_key]:
                self.is_damaged = True
                by_key.update(self._restored(unread, volume, spare_name(keys.start)))
            articles = [by_key.get(key, GAP) for key in keys]
            self.found += sum(1 for article in articles if article.id)
            yield keys, articles
        self.is_incomplete |= self.lost != 0

    def _restored(
        self, keys: list[int], volume: Volume | None, spare_file: str
    ) -> Iterator[tuple[int, Article]]:
        details = dict(_details_in(volume)) | dict(_details_in(self._salvaged(spare_file)))
        for key, article in self._from_search_index(keys):
            self.restored.append(article.id)
            # A volume in which no article has details has no spare.
            self.is_incomplete |= key not in details and spare_file in self._files
            yield key, article._replace(**details.get(key, {}))

    def _from_search_index(self, keys: list[int]) -> Iterator[tuple[int, Article]]:
        from kazoe_server.indexing.copies import copies_in  # it loads the compiler

        search = PARTS[0]
        built = {name: fingerprint for name, _last_key, fingerprint in self.manifest.parts}
        if built.get(search.name) != search.fingerprint:
            return  # this code may not know how another version laid it out
        for name in self._files:
            if name.startswith(f"{search.name}-") and (segment := self._intact(name)):
                yield from copies_in(segment, np.isin(segment["keys"], keys))

    def _salvaged(self, name: str) -> Volume | None:
        """If its blocks can be told apart. Each of them has checksums of its own."""
        with suppress(KeyError, Damaged):
            verified = map_arrays(self._store, self._files[name], verify=True)
            unverified = map_arrays(self._store, self._files[name], verify=False)
            return Volume({**unverified, "keys": verified["keys"], "offsets": verified["offsets"]})
        return None

    def _intact(self, name: str) -> Arrays | None:
        if name not in self._verified:
            listed = self._files[name]
            is_sound = is_intact(self._store.array_path(name, listed.born), listed)
            self._verified[name] = map_arrays(self._store, listed, False) if is_sound else None
        return self._verified[name]


def _details_in(volume: Volume | None) -> Iterator[tuple[int, dict[str, Any]]]:
    for block in volume or ():
        with suppress(*UNREADABLE):
            for key, *values in zip(block.keys, *block.columns(DETAILS), strict=True):
                yield key, dict(zip(DETAILS, values, strict=True))


@contextmanager
def contents_of(store: Store) -> Iterator[Contents]:
    """Of the newest generation."""
    with ExitStack() as stack:
        if seal := violated_seal(store):
            db = None
            with suppress(CorpusError, *_BAD_DATABASE):
                db = stack.enter_context(closing(store.connect_to_file_alone()))
            yield Contents(store, db, seal.manifest, read_log(store), is_damaged=True)
        else:
            snapshot = stack.enter_context(closing(Snapshot.open(store)))
            manifest = manifest_of(snapshot.db, snapshot.generation)
            yield Contents(store, snapshot.db, manifest, snapshot.log, is_damaged=False)
