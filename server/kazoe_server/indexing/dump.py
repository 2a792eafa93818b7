"""All of the user's data as JSON Lines, which index back to the same corpus."""

import sqlite3
from collections.abc import Iterator

import orjson

from kazoe_server.readers.records import Setting
from kazoe_server.store.article import Article
from kazoe_server.store.corrections import read_log
from kazoe_server.store.database import CorpusError
from kazoe_server.store.rows import ARTICLE_COLUMNS, article_of
from kazoe_server.store.snapshot import Snapshot

_BATCH = 256


class Dump:
    """Reads on past damage, since it is also the way to save a damaged corpus."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.articles = 0
        self.unreadable: set[str] = set()

    def lines(self) -> Iterator[bytes]:
        for record in self._settings():
            yield orjson.dumps(record._asdict(), option=orjson.OPT_APPEND_NEWLINE)
        for article in self.each_article():
            yield orjson.dumps(article._asdict(), option=orjson.OPT_APPEND_NEWLINE)

    def each_article(self) -> Iterator[Article]:
        """In the order in which they came."""
        [(last,)] = self.snapshot.db.execute("SELECT last_key FROM state").fetchall()
        for first in range(1, last + 1, _BATCH):
            yield from self._between(first, first + _BATCH)

    def _between(self, first: int, end: int) -> list[Article]:
        sql = f"SELECT {ARTICLE_COLUMNS} FROM articles WHERE key >= ? AND key < ? AND "
        try:
            rows = self.snapshot.db.execute(sql + self.snapshot.live, (first, end)).fetchall()
        except sqlite3.DatabaseError:
            if end - first == 1:
                self.unreadable.add("some articles")
                return []
            middle = (first + end) // 2
            return self._between(first, middle) + self._between(middle, end)
        self.articles += len(rows)
        return list(map(article_of, rows))

    def _settings(self) -> Iterator[Setting]:
        try:
            yield from (Setting("word", word) for word in self.snapshot.words)
        except sqlite3.DatabaseError:
            self.unreadable.add("the word list")
        try:
            log = read_log(self.snapshot.store)
            for kind, entries in log.in_force(self.snapshot.generation, log.edition).items():
                yield from (Setting(kind, key, value) for key, value in entries.items())
        except CorpusError:
            self.unreadable.add("the corrections")
