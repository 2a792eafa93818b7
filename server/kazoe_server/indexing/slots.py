"""What stands under each id while a batch of articles is admitted: read in bulk, written once."""

from collections.abc import Iterable
from dataclasses import dataclass

import orjson

from kazoe_server.indexing.history import History, histories, put_histories
from kazoe_server.store.article import Article
from kazoe_server.store.update import Update

MOST_VERSIONS_OF_A_PAGE = 10
"""A URL that more articles have is a list's or a survey's, and says nothing of one article."""


@dataclass(slots=True, eq=False)
class Slot:
    id: str
    article: Article | None = None
    history: History | None = None
    key: int | None = None
    """Of the article in the database, which may be an earlier one than `article`."""


class Slots:
    def __init__(self, update: Update) -> None:
        self._update = update
        self._by_id: dict[str, Slot] = {}
        self._by_url: dict[str, list[str]] = {}
        self._with_derived: set[str] = set()
        self._new_articles: dict[str, Slot] = {}
        self._new_histories: dict[str, History | None] = {}

    def __getitem__(self, article_id: str) -> Slot:
        """Of an id that was loaded."""
        return self._by_id.get(article_id) or Slot(article_id)

    def are_unknown(self, ids: list[str], urls: list[str]) -> bool:
        """True only if nothing stands under these ids, under any derived from them, or at the URLs.

        It may also be false for another id that begins with one of these.
        """
        like_it = "{0} >= wanted.value AND {0} < wanted.value || '.'"
        for values, table, condition in (
            (ids, "ids", like_it.format("ids.id")),
            (ids, "history", like_it.format("history.key")),
            (urls, "urls", "url = wanted.value"),
        ):
            if self._has_rows(table):
                join = f"json_each(?) AS wanted CROSS JOIN {table} ON {condition}"
                sql = f"SELECT 1 FROM {join} LIMIT 1"
                if self._update.db.execute(sql, (orjson.dumps(values).decode(),)).fetchall():
                    return False
        return True

    def is_taken(self, article_id: str) -> bool:
        """Whether anything stands under this id, or under one that was derived from it."""
        return article_id in self._by_id or article_id in self._with_derived

    def load(self, ids: Iterable[str]) -> None:
        wanted = [article_id for article_id in ids if article_id not in self._by_id]
        rows = self._update.db.execute(
            "SELECT ids.key FROM json_each(?) CROSS JOIN ids ON ids.id = value AND died IS NULL",
            (orjson.dumps(wanted).decode(),),
        )
        keys = [key for (key,) in rows]
        for key, article in zip(keys, self._update.articles(keys), strict=True):
            self._by_id[article.id] = Slot(article.id, article, key=key)
        if self._has_rows("history"):
            for article_id, history in histories(self._update, wanted).items():
                self._by_id.setdefault(article_id, Slot(article_id)).history = history

    def load_derived(self, ids: Iterable[str]) -> None:
        """Only whether there are any. One may outlast the id that it was derived from."""
        after_a_dash = "{0} > wanted.value || '-' AND {0} < wanted.value || '.'"
        rows = self._update.db.execute(
            "SELECT value FROM json_each(?) AS wanted "
            f"WHERE EXISTS (SELECT 1 FROM ids WHERE {after_a_dash.format('ids.id')}) "
            f"OR EXISTS (SELECT 1 FROM history WHERE {after_a_dash.format('history.key')})",
            (orjson.dumps([each for each in ids if each not in self._by_id]).decode(),),
        )
        self._with_derived |= {article_id for (article_id,) in rows}

    def load_pages(self, urls: Iterable[str]) -> None:
        sql = "SELECT key FROM urls WHERE url = ? AND died IS NULL LIMIT ?"
        keys: list[tuple[int]] = []
        for url in urls:
            self._by_url[url] = []
            keys += self._update.db.execute(sql, (url, MOST_VERSIONS_OF_A_PAGE + 1))
        articles = self._update.without_bodies(key for (key,) in keys)
        for article in articles:
            self._by_url[article.url].append(article.id)
        self.load(article.id for article in articles)

    def at_page(self, url: str) -> list[Slot]:
        """Those whose article has a URL that was loaded."""
        ids = self._by_url.get(url, [])
        return [self[each] for each in ids] if len(ids) <= MOST_VERSIONS_OF_A_PAGE else []

    def put_article(self, slot: Slot, article: Article | None) -> None:
        slot.article = article and article._replace(id=slot.id)
        self._by_id[slot.id] = self._new_articles[slot.id] = slot
        ids = self._by_url.get(article.url) if article else None
        if ids is not None and len(ids) <= MOST_VERSIONS_OF_A_PAGE and slot.id not in ids:
            ids.append(slot.id)

    def put_history(self, slot: Slot, history: History | None) -> None:
        if history != slot.history:
            slot.history = self._new_histories[slot.id] = history
            self._by_id[slot.id] = slot

    def save(self) -> None:
        changed = self._new_articles.values()
        if changed:
            self._update.remove_articles([slot.key for slot in changed if slot.key])
            self._update.add_articles([slot.article for slot in changed if slot.article])
        put_histories(self._update, self._new_histories)

    def _has_rows(self, table: str) -> bool:
        return bool(self._update.db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchall())
