"""One state of a corpus, for reading: a generation, and an edition of the corrections."""

import copy
import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import repeat
from typing import Any, TypeVar, cast

import numpy as np

from kazoe_query.language import _
from kazoe_server.store.arrays import Array, Arrays, map_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.blocks import DETAILS, ColumnValues, CompressedArticles, blocks_of, by_block
from kazoe_server.store.checksums import ArrayFile, listed_files
from kazoe_server.store.corrections import Log, read_log
from kazoe_server.store.database import (
    FORMAT,
    DatabaseConnection,
    OpenFile,
    Store,
    format_of,
    generation_of,
    live_in,
)
from kazoe_server.store.files import CorpusError
from kazoe_server.store.ordering import dated_in_order, in_result_order
from kazoe_server.store.volumes import Volumes

T = TypeVar("T")

_MOST_SURPLUS = 4
"""A job is not sent whole blocks that hold more than so many times the articles that it wants."""


class _Hold:
    """What keeps a generation readable. It is let go on request, or with the last reference."""

    def __init__(self, db: DatabaseConnection, pin: OpenFile | None) -> None:
        self.release = weakref.finalize(self, _release, db, pin)


def _release(db: DatabaseConnection, pin: OpenFile | None) -> None:
    db.close()
    if pin:
        pin.close()


class Snapshot:
    """Stays whole, whatever is indexed or corrected meanwhile, until it is closed or dropped."""

    def __init__(self, store: Store, db: DatabaseConnection, generation: int, log: Log) -> None:
        self.store, self.db, self.generation, self.log = store, db, generation, log
        self.live = live_in(generation)
        """The SQL condition for rows of this generation."""
        self.stamp = ""
        """Unique to the generation among all copies of the corpus. Empty if it is gone."""
        self.verifies_arrays = False
        """Whether an array is verified as it is first read. A server does that on the side."""
        self._hold: _Hold | None = None
        self._cache: dict[Callable[[Snapshot], Any], Any] = {}
        self._corrected_cache: dict[Callable[[Snapshot], Any], Any] = {}
        self._uses_of_corrections = 0

    @staticmethod
    def open(store: Store, generation: int | None = None) -> "Snapshot":
        """The newest generation, or an older one that another snapshot still pins."""
        db = store.connect()
        if format_of(db) < FORMAT:
            db.close()
            raise from_another_version()
        wanted = generation_of(db) if generation is None else generation
        hold = _Hold(db, store.pin(wanted))
        if generation is None and generation_of(db) != wanted:  # it may have gone before the pin
            hold.release()
            return Snapshot.open(store)
        snapshot = Snapshot(store, db, wanted, read_log(store))
        snapshot._hold = hold
        sql = "SELECT stamp FROM generations WHERE born = ?"
        snapshot.stamp = next((stamp for (stamp,) in db.execute(sql, (wanted,)).fetchall()), "")
        return snapshot

    def with_log(self, log: Log) -> "Snapshot":
        """The same generation under other corrections. The two share what else they have loaded."""
        other = copy.copy(self)
        other.log, other._corrected_cache = log, {}
        return other

    def close(self) -> None:
        """Also closes those that `with_log` gave."""
        self._cache.clear()
        self._corrected_cache.clear()
        if self._hold:
            self._hold.release()

    @property
    def is_closed(self) -> bool:
        return bool(self._hold and not self._hold.release.alive)

    def cached(self, load: "Callable[[Snapshot], T]") -> T:
        """`load(self)`, once. If it reads corrections, once for each edition of them."""
        if load in self._cache:
            return cast(T, self._cache[load])
        if load in self._corrected_cache:
            self._uses_of_corrections += 1
            return cast(T, self._corrected_cache[load])
        uses = self._uses_of_corrections
        loaded = load(self)
        (self._cache if uses == self._uses_of_corrections else self._corrected_cache)[load] = loaded
        return loaded

    def has_stamp(self, stamp: str) -> bool:
        """Whether the corpus still holds the generation that has this stamp."""
        return bool(
            self.db.execute("SELECT 1 FROM generations WHERE stamp = ?", (stamp,)).fetchall()
        )

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The user's word list."""
        rows = self.db.execute(f"SELECT word FROM words WHERE {self.live} ORDER BY word")
        return tuple(word for (word,) in rows)

    @cached_property
    def is_demo(self) -> bool:
        return bool(self.db.execute("SELECT demo FROM state").fetchall()[0][0])

    def corrections(self, kind: str) -> Mapping[str, str]:
        """The user's corrections of one kind, by key."""
        self._uses_of_corrections += 1
        return self.cached(_corrections_in_force).get(kind, {})

    def built_at(self, part: str) -> int | None:
        """The generation in which a part last changed; None if it was never built."""
        sql = f"SELECT born FROM parts WHERE name = ? AND {self.live}"
        return next((born for (born,) in self.db.execute(sql, (part,)).fetchall()), None)

    def is_behind(self, part: str) -> bool:
        """Whether there are articles that a part has not been given yet."""
        return self.cached(_newest_keys).get(part, 0) < self.cached(_newest_article)

    def articles(self, keys: Iterable[int]) -> list[Article]:
        """In the order of `keys`. A key names one version of an article, and is never reused.

        Neighbouring keys are decompressed together, so ask for many at once.
        """
        return list(map(Article, *self._columns(keys, *Article._fields)))

    def without_bodies(self, keys: Iterable[int]) -> list[Article]:
        """As `articles`, but quicker, with every body empty."""
        ids, dates, titles, *rest = self._columns(keys, "id", "date", "title", "source", *DETAILS)
        return list(map(Article, ids, dates, titles, repeat(""), *rest))

    def headlines(self, keys: Iterable[int]) -> list[tuple[str, str | None, str, str]]:
        """As `articles`, but only the id, date, time and title."""
        return list(zip(*self._columns(keys, "id", "date", "time", "title"), strict=True))

    def compressed_articles(self, keys: Array) -> CompressedArticles:
        """As `articles`, for a job in another process."""
        blocks = [block for block, _keys in by_block(self.volumes.block_of, np.sort(keys).tolist())]
        if sum(len(block.keys) for block in blocks) > _MOST_SURPLUS * len(keys):
            blocks = list(blocks_of(self.articles(keys), first_key=0))
            return CompressedArticles(keys, blocks, np.arange(len(keys)))
        return CompressedArticles(keys, [block.detached() for block in blocks], keys)

    def in_result_order(self, keys: Iterable[int]) -> tuple[Array, Array]:
        """The keys by newest day, latest time and then id; and how long each article is."""
        return in_result_order(self.volumes, np.fromiter(keys, np.int64))

    def dated_in_order(self, keys: Iterable[int]) -> Array:
        """The keys of those that have a date, by oldest day and then id."""
        return dated_in_order(self.volumes, np.fromiter(keys, np.int64))

    def key_of(self, article_id: str) -> int | None:
        sql = f"SELECT key FROM ids WHERE id = ? AND {self.live}"
        return next((key for (key,) in self.db.execute(sql, (article_id,)).fetchall()), None)

    @property
    def volumes(self) -> Volumes:
        return self.cached(_volumes)

    def array_files(self) -> list[ArrayFile]:
        return listed_files(self.db, self.generation)

    def array_names(self, prefix: str) -> list[str]:
        return [file.name for file in self.array_files() if file.name.startswith(prefix)]

    def arrays(self, name: str) -> Arrays:
        sql = f"SELECT name, born, size, checksum FROM array_files WHERE name = ? AND {self.live}"
        [listed] = self.db.execute(sql, (name,)).fetchall()
        return map_arrays(self.store, ArrayFile._make(listed), self.verifies_arrays)

    def _columns(self, keys: Iterable[int], *names: str) -> list[ColumnValues]:
        return self.volumes.columns(list(map(int, keys)), names)


def _volumes(snapshot: Snapshot) -> Volumes:
    return Volumes(snapshot.store, snapshot.array_files(), snapshot.verifies_arrays)


def _newest_keys(snapshot: Snapshot) -> dict[str, int]:
    """That each part has been given."""
    return dict(snapshot.db.execute(f"SELECT name, last_key FROM parts WHERE {snapshot.live}"))


def _newest_article(snapshot: Snapshot) -> int:
    return snapshot.volumes.newest_key()


def _corrections_in_force(snapshot: Snapshot) -> dict[str, dict[str, str]]:
    snapshot._uses_of_corrections += 1
    return snapshot.log.in_force(snapshot.generation)


class OtherVersion(CorpusError):
    """The corpus needs an upgrade, which a server makes only as it starts."""


def from_another_version() -> OtherVersion:
    return OtherVersion(
        _("Another version of kazoe has written to the corpus. Restart the server with: kazoe stop")
    )
