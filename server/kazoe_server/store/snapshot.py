"""One generation of a corpus, for reading."""

import json
import os
import sqlite3
import weakref
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from kazoe_server.store.arrays import Array, Arrays, map_arrays
from kazoe_server.store.article import Article
from kazoe_server.store.corrections import read_log
from kazoe_server.store.database import CorpusError, Store
from kazoe_server.store.rows import ARTICLE_COLUMNS, article_of
from kazoe_server.text.symbols import PACKED_END

T = TypeVar("T")


class PackedArticles(NamedTuple):
    """Columns in UTF-8. A value ends with `PACKED_END`, which UTF-8 never holds."""

    keys: Array
    ids: bytes
    dates: bytes
    times: bytes
    sources: bytes
    fields: bytes
    """Each a JSON object, or nothing."""
    titles_and_bodies: bytes


class Snapshot:
    """Stays whole, whatever is indexed meanwhile, until it is dropped."""

    def __init__(self, store: Store, db: sqlite3.Connection, generation: int) -> None:
        self.store, self.db, self.generation = store, db, generation
        self.live = f"born <= {generation} AND (died IS NULL OR died > {generation})"
        """The SQL condition for rows of this generation."""
        self._cache: dict[Callable[[Snapshot], Any], Any] = {}

    @staticmethod
    def open(store: Store, generation: int | None = None) -> "Snapshot":
        """The newest generation, or an older one that another snapshot still pins."""
        wanted = store.head()[1] if generation is None else generation
        while (pin := store.pin(wanted)) is None:
            if generation is not None or wanted == store.head()[1]:
                raise CorpusError(f"Generation {wanted} of the corpus is gone. Run: kazoe check")
            wanted = store.head()[1]
        snapshot = Snapshot(store, store.connect(), wanted)
        weakref.finalize(snapshot, os.close, pin)
        return snapshot

    def cached(self, load: "Callable[[Snapshot], T]") -> T:
        """`load(self)`, once. A result that refers to the snapshot makes its pin linger."""
        if load not in self._cache:
            self._cache[load] = load(self)
        return cast(T, self._cache[load])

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
        log = read_log(self.store)
        return log.in_force(self.generation, log.edition).get(kind, {})

    def built_at(self, part: str) -> int | None:
        """The generation in which a part last changed; None if it was never built."""
        part = "figures" if part == "graphs" else part
        sql = f"SELECT born FROM parts WHERE name = ? AND {self.live}"
        return next((born for (born,) in self.db.execute(sql, (part,)).fetchall()), None)

    def is_behind(self, part: str) -> bool:
        """Whether there are articles that `--only search` has kept from a part."""
        seen = f"SELECT coalesce(max(last_key), 0) FROM parts WHERE name = ? AND {self.live}"
        sql = f"SELECT 1 FROM articles WHERE key > ({seen}) AND {self.live} LIMIT 1"
        return bool(self.db.execute(sql, (part,)).fetchall())

    def fingerprints(self) -> dict[str, str]:
        """Of the code that made each part."""
        return dict(self.db.execute(f"SELECT name, fingerprint FROM parts WHERE {self.live}"))

    def article_fields(self, keys: Iterable[int]) -> list[Mapping[str, str]]:
        """As `articles`, but only the fields."""
        return [json.loads(fields) if fields else {} for (fields,) in self._select("fields", keys)]

    def articles(self, keys: Iterable[int]) -> list[Article]:
        """In the order of `keys`. A key names one version of an article, and is never reused."""
        return list(map(article_of, self._select(ARTICLE_COLUMNS, keys)))

    def headings(self, keys: Iterable[int]) -> list[tuple[str, str | None, str]]:
        """As `articles`, but only the id, date and title."""
        return self._select("id, date, title", keys)

    def headlines(self, keys: Iterable[int]) -> list[tuple[str, str | None, str, str]]:
        """As `articles`, but only the id, date, time and title."""
        return self._select("id, date, time, title", keys)

    def packed_articles(self, keys: Array) -> PackedArticles:
        """As `articles`, with no object for each, where they go on to another process."""
        end = f"x'{PACKED_END.hex()}'"
        values = ("id", "coalesce(date, '')", "time", "source", "fields", f"title || {end} || body")
        packed = (f"CAST(group_concat({value} || {end}, '') AS BLOB)" for value in values)
        [(order, *columns)] = self._select(
            f"json_group_array(key), {', '.join(packed)}", keys.tolist()
        )
        assert json.loads(order) == keys.tolist(), "SQLite aggregates in the order of a cross join"
        return PackedArticles(keys, *columns)

    def in_result_order(self, keys: Iterable[int]) -> tuple[Array, Array]:
        """The keys by newest day, latest time and then id; and about how long each article is."""
        length = "length(CAST(title AS BLOB)) / 3 + length(CAST(body AS BLOB)) / 3 + 2"
        rows = self._select(f"key, {length}", keys, "ORDER BY date DESC, time DESC, id")
        table = np.fromiter(chain.from_iterable(rows), np.int64)
        return table[::2], table[1::2]

    def key_of(self, article_id: str) -> int | None:
        sql = f"SELECT key FROM articles WHERE id = ? AND {self.live}"
        return next((key for (key,) in self.db.execute(sql, (article_id,)).fetchall()), None)

    def array_names(self, prefix: str) -> list[str]:
        rows = self.db.execute(f"SELECT name FROM array_files WHERE {self.live} ORDER BY name")
        return [name for (name,) in rows if name.startswith(prefix)]

    def arrays(self, name: str) -> Arrays:
        sql = f"SELECT born, size FROM array_files WHERE name = ? AND {self.live}"
        [(born, size)] = self.db.execute(sql, (name,)).fetchall()
        path = self.store.array_path(name, born)
        if not path.is_file() or path.stat().st_size != size:
            raise CorpusError(
                f"The index file {path.name} is damaged. Rebuild it with: kazoe check"
            )
        return map_arrays(path)

    def _select(self, columns: str, keys: Iterable[int], order: str = "") -> list[Any]:
        wanted = "(SELECT value FROM json_each(?))"
        sql = f"SELECT {columns} FROM {wanted} CROSS JOIN articles ON key = value {order}"
        return self.db.execute(sql, (json.dumps(list(map(int, keys))),)).fetchall()
