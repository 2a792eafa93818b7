"""Which id an incoming article gets, and whether it is new, a new version, or known already.

A file's ids are trusted only so far: two exports that each number their rows from 1 must not
overwrite each other. Derived ids come from content, so the same files always give the same ids.
"""

import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from hashlib import blake2b

import orjson

from kazoe_server.store.article import Article, Delivery, is_blank
from kazoe_server.store.rows import ARTICLE_COLUMNS, article_of, row_of
from kazoe_server.store.update import Update


@dataclass
class Counts:
    added: int = 0
    replaced: int = 0
    unchanged: int = 0
    renamed: int = 0
    """Those of the added whose own id was another article's."""
    undated: int = 0
    """Of the added."""


def admit(
    update: Update, batches: Iterable[Sequence[Article | Delivery]], replace: bool = False
) -> Counts:
    """With `replace`, an id alone is enough to take a known article's place."""
    with closing(sqlite3.connect("")) as scratch:
        admission = _Admission(update, scratch, replace)
        for batch in batches:
            deliveries = (each if isinstance(each, Delivery) else Delivery(each) for each in batch)
            admission.take([each.article for each in deliveries if not each.withdrawn])
        admission.apply_revisions()
    return admission.counts


def derived_id(article: Article) -> str:
    """The id of an article that has none, or whose own is taken.

    The latter follows what makes two versions one article, so that a correction finds it again.
    """
    if not article.id:
        return _digest(article[1:6], 8)
    identity = _address(article) or _headline(article) or article[1:6]
    return f"{article.id}-{_digest(identity, 6)}"


class _Admission:
    def __init__(self, update: Update, scratch: sqlite3.Connection, replace: bool) -> None:
        self.update, self.replace, self.counts = update, replace, Counts()
        self.was_empty = not update.db.execute("SELECT 1 FROM articles LIMIT 1").fetchall()
        # New versions wait here, on disk, until the last is known. Files that hold an article
        # twice would otherwise replace it back and forth each time that they are indexed.
        self.revisions = scratch
        scratch.execute(f"CREATE TABLE revisions ({ARTICLE_COLUMNS}, times, PRIMARY KEY (id))")

    def take(self, batch: list[Article]) -> None:
        own_ids = {article.id for article in batch}
        known = self._latest(own_ids)
        if self.was_empty and not known and len(own_ids) == len(batch) and "" not in own_ids:
            self._add(batch)
            return
        doubtful = [derived_id(each) for each in batch if known.get(each.id) != each]
        known |= self._latest(doubtful)
        added = []
        for article in batch:
            if known.get(article.id) == article:
                self.counts.unchanged += 1
                continue
            placed = self._placed(article, derived_id(article), known)
            if placed.id not in known:
                added.append(placed)
                self.counts.renamed += bool(article.id) and placed.id != article.id
            elif known[placed.id] == placed:
                self.counts.unchanged += 1
            else:
                self._revise(placed)
            known[placed.id] = placed
        self._add(added)

    def apply_revisions(self) -> None:
        rows = self.revisions.execute("SELECT * FROM revisions ORDER BY rowid")
        for *values, times in rows:
            article = article_of(values)
            key = self.update.key_of(article.id)
            assert key is not None
            if self.update.articles([key]) == [article]:
                self.counts.unchanged += times
            else:
                self.update.remove_articles([key])
                self.update.add_articles([article])
                self.counts.replaced += times

    def _placed(self, article: Article, derived: str, known: dict[str, Article]) -> Article:
        """The article under the id that it is to have."""
        renamed = article._replace(id=derived)
        if not article.id:
            return renamed
        if self.replace:
            # Indexed once without --replace, it was kept beside the article it was to replace.
            if known.get(derived) == renamed and (key := self.update.key_of(derived)):
                self.update.remove_articles([key])
                self.revisions.execute("DELETE FROM revisions WHERE id = ?", (derived,))
                del known[derived]
            return article
        holder = known.get(article.id)
        if derived in known or (holder and not _is_version_of(holder, article)):
            return renamed
        return article

    def _add(self, articles: list[Article]) -> None:
        if articles:
            self.update.add_articles(articles)
            self.counts.added += len(articles)
            self.counts.undated += [article.date for article in articles].count(None)

    def _revise(self, article: Article) -> None:
        times = "coalesce((SELECT times FROM revisions WHERE id = ?1), 0) + 1"
        sql = f"INSERT OR REPLACE INTO revisions VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, {times})"
        self.revisions.execute(sql, row_of(article, 0, 0)[3:])

    def _latest(self, ids: Iterable[str]) -> dict[str, Article]:
        each = "(SELECT value FROM json_each(?))"
        wanted = (orjson.dumps(list(ids)).decode(),)
        sql = f"SELECT {ARTICLE_COLUMNS} FROM {each} CROSS JOIN {{}} ON id = value"
        rows = self.update.db.execute(
            f"{sql.format('articles')} AND died IS NULL", wanted
        ).fetchall()
        if self.revisions.total_changes:
            rows += self.revisions.execute(sql.format("revisions"), wanted)
        return {row[0]: article_of(row) for row in rows}


def _is_version_of(known: Article, article: Article) -> bool:
    """Two articles that both lack a URL, a date or a title do not thereby agree."""
    same_url = _address(article) is not None and article.url == known.url
    return same_url or (_headline(article) is not None and _headline(article) == _headline(known))


def _address(article: Article) -> str | None:
    return None if is_blank(article.url) else article.url


def _headline(article: Article) -> tuple[str, str] | None:
    return (article.date, article.title) if article.date and article.title else None


def _digest(content: object, size: int) -> str:
    return blake2b(orjson.dumps(content), digest_size=size).hexdigest()
