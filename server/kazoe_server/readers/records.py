"""What passes between the readers."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS
from kazoe_server.text.dates import Order

MAX_RECORD_SIZE = 64 << 20
"""Of one line or JSON value: room for the largest article with each character escaped."""

TOO_LARGE = f"an article may have {MAX_ARTICLE_CHARACTERS:,} characters, and this is larger"

Place = int | str
"""A line number, or words such as "row 3"; empty for the whole file."""


class Unreadable(Exception):
    """A record, or the rest of a file, cannot be used. The message is the cause."""

    def __init__(self, cause: str, place: Place = "") -> None:
        super().__init__(cause)
        self.place = place


class Irrelevant(Unreadable):
    """Something that is no article and was not meant to be one."""


Record = dict[str, Any]
Records = Iterator[tuple[Place, Record | Unreadable]]
"""What a format's reader gives: values under the names that the file has for them."""


class ReadOptions(NamedTuple):
    names: Mapping[str, str] = {}
    """Article field to the file's name for it. An empty name leaves the field out."""
    encoding: str | None = None
    date_order: Order | None = None
    source: str = ""
    """For articles that name none."""
    element: str | None = None
    """The XML element that is an article."""


class Problem(NamedTuple):
    file: str
    place: Place
    cause: str
    is_rejection: bool

    def __str__(self) -> str:
        place = (
            f":{self.place}" if isinstance(self.place, int) else self.place and f", {self.place}"
        )
        return f"{self.file}{place}: {'' if self.is_rejection else 'skipped: '}{self.cause}"


class Setting(NamedTuple):
    """A correction or a word of the user's, in a dump."""

    kazoe: str
    key: str
    value: str = ""
