"""The article, as it is stored and as a reader hands it over."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

MAX_ARTICLE_CHARACTERS = 10_000_000

COLUMNS = ("id", "date", "title", "body", "source", "url")
"""What every article has a value for, and `--map` can name."""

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
    time: str = ""
    """HH:MM in Japan, or empty."""
    fields: Mapping[str, str] = {}
    """The file's other columns, by name. A plain dict, which nobody changes."""


class Origin(NamedTuple):
    """What a file says of an article: which news item it is, and which revision."""

    identity: str = ""
    """Names the item in all its revisions, and no other item of any provider."""
    revision: int = 0
    """Higher is later. 0 where the format has no such number."""
    updated: str = ""
    """When it was revised, as YYYY-MM-DDTHH:MM:SSZ. It decides between equal revisions."""
    withdrawn: bool = False
    """The item is cancelled. The article then needs no text."""
    file: str = ""
    """The file's path, where the id is only its name. Another folder may have that name too."""


class Delivery(NamedTuple):
    """An article that comes with more than its own fields."""

    article: Article
    origin: Origin = Origin()
    is_dumped: bool = False
    """It comes from a dump, where no two articles are the same one."""


Batch = Sequence[Article | Delivery]


def is_blank(value: str) -> bool:
    """Whether a date or URL is only how an export says that there is none."""
    return value.strip().lower() in _BLANKS
