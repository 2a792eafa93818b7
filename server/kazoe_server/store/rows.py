"""An article as a row of the database, with a checksum over all that the row holds."""

from collections.abc import Sequence
from typing import Any

import orjson
from isal import isal_zlib

from kazoe_server.store.article import Article

ARTICLE_COLUMNS = ", ".join(Article._fields)
INSERT = f"INSERT INTO articles (key, born, checksum, {ARTICLE_COLUMNS}) VALUES "
PLACES = f"({', '.join('?' * (3 + len(Article._fields)))})"

_CONTENT = " || '|' || ".join(
    ("key", "born", "id", "coalesce(date, '')", "title", "body", "source", "url", "time", "fields")
)
CONTENT_CHECKSUM = f"crc32(CAST({_CONTENT} AS BLOB))"
"""SQL for the checksum of a row that is alive."""
IS_INTACT = f"checksum IS {CONTENT_CHECKSUM} + coalesce(died + 1, 0)"
"""SQL. Retiring a row adds to its checksum, so that damage cannot pass for a removal."""


def crc32(content: bytes | None) -> int | None:
    """For SQL, where a damaged row may give NULL."""
    return None if content is None else isal_zlib.crc32(content)


def row_of(article: Article, key: int, born: int) -> tuple[Any, ...]:
    """The values for `INSERT`."""
    id_, date, title, body, source, url, time, fields = article
    packed = orjson.dumps(fields).decode() if fields else ""
    content = f"{key}|{born}|{id_}|{date or ''}|{title}|{body}|{source}|{url}|{time}|{packed}"
    checksum = isal_zlib.crc32(content.encode())
    return key, born, checksum, id_, date, title, body, source, url, time, packed


def article_of(row: Sequence[Any]) -> Article:
    """From `ARTICLE_COLUMNS`."""
    return Article._make((*row[:7], orjson.loads(row[7]) if row[7] else {}))
