"""What the corpus remembers under an id, so that indexing old files again undoes nothing.

It holds digests, and never any text.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import orjson

from kazoe_server.indexing.identity import digest, names_a_page, sample_of
from kazoe_server.store.article import Article
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import Update

KINDS = VERSIONS, REMOVED = "versions", "removed"
"""Of a history's row, and of its line in a dump."""


class Marks(NamedTuple):
    """Digests by which a removed article is known again. One that it cannot give is empty."""

    text: str
    headline: str
    page: str
    crawl: str
    sample: str = ""
    """See `sample_of`."""

    @property
    def page_and_headline(self) -> str:
        """What an edited page that has no id still shares with its earlier version."""
        return self.page + self.headline if self.page and self.headline else ""

    @staticmethod
    def of(article: Article) -> "Marks":
        _id, date, title, body, source, url = article[:6]
        return Marks(
            text=text_digest(article),
            headline=digest([date, title, source]) if date and title else "",
            page=digest([url, date]) if names_a_page(url) else "",
            crawl=digest([url, title, body]) if names_a_page(url) else "",
        )

    @staticmethod
    def of_removed(article: Article) -> "Marks":
        return Marks.of(article)._replace(sample=sample_of(article))


class History(NamedTuple):
    latest: str = ""
    """The `text_digest` of the article that it is about."""
    earlier: tuple[str, ...] = ()
    """The `version_digest` of each version that was replaced."""
    file: str = ""
    """The digest of the path of the text file that the id names."""
    identity: str = ""
    """The digest of an `Origin.identity`. The next three are those of its latest revision."""
    revision: int = 0
    updated: str = ""
    withdrawn: bool = False
    removed: Marks | None = None
    """The user removed the article."""

    @property
    def kind(self) -> str:
        return REMOVED if self.removed else VERSIONS

    def packed(self) -> str:
        known = {name: value for name, value in self._asdict().items() if value}
        return orjson.dumps(known, default=tuple).decode()

    @staticmethod
    def unpack(packed: str) -> "History":
        """Raises ValueError or TypeError, as a dump may have been edited."""
        history = History(**orjson.loads(packed))
        removed = Marks(*history.removed) if history.removed else None
        history = history._replace(earlier=tuple(history.earlier), removed=removed)
        texts = (history.latest, history.updated, *history.earlier, *(removed or ()))
        if type(history.revision) is not int or {*map(type, texts)} != {str}:
            raise TypeError(packed)
        return history


def text_digest(article: Article) -> str:
    return digest(article[1:6])


def version_digest(article: Article) -> str:
    """With its time and fields, where it has any."""
    details = [article.time, sorted(article.fields.items())] if any(article[6:]) else []
    return digest([*article[1:6], *details])


def histories(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, History]:
    rows = snapshot.db.execute(
        "SELECT history.key, history.value FROM json_each(?) AS wanted "
        f"CROSS JOIN history ON history.key = wanted.value AND {snapshot.live}",
        (orjson.dumps(list(ids)).decode(),),
    )
    return {article_id: History.unpack(packed) for article_id, packed in rows}


def removals(snapshot: Snapshot) -> Iterator[tuple[str, Marks]]:
    """The ids that the user has removed, in that order."""
    sql = f"SELECT key, value FROM history WHERE kind = ? AND {snapshot.live} ORDER BY number"
    for article_id, packed in snapshot.db.execute(sql, (REMOVED,)).fetchall():
        if marks := History.unpack(packed).removed:
            yield article_id, marks


def put_histories(update: Update, by_id: Mapping[str, History | None]) -> None:
    """None forgets one."""
    retire = f"UPDATE history SET died = {update.generation} WHERE key = ? AND died IS NULL"
    update.db.executemany(retire, ((article_id,) for article_id in by_id))
    rows = ((each.kind, article_id, each.packed()) for article_id, each in by_id.items() if each)
    insert = f"INSERT INTO history VALUES (NULL, ?, ?, ?, {update.generation}, NULL)"
    update.db.executemany(insert, rows)
