"""The article."""

from typing import NamedTuple

MAX_ARTICLE_CHARACTERS = 10_000_000

_BLANKS = {"", "-", "―", "－", "null", "none", "nan", "nat", "n/a", "#n/a", "na", "不明", "なし"}


class Article(NamedTuple):
    id: str
    """Unique in a corpus. A reader leaves it empty where the file has none."""
    date: str | None
    """The Japanese day, as YYYY-MM-DD."""
    title: str
    body: str
    source: str
    url: str


def is_blank(value: str) -> bool:
    """Whether a date or URL is only how an export says that there is none."""
    return value.strip().lower() in _BLANKS
