"""The article."""

from typing import NamedTuple

MAX_ARTICLE_CHARACTERS = 10_000_000


class Article(NamedTuple):
    id: str
    """Unique in a corpus. A reader leaves it empty where the file has none."""
    date: str | None
    """The Japanese day, as YYYY-MM-DD."""
    title: str
    body: str
    source: str
    url: str
