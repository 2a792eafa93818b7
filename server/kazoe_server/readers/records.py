"""What passes between the readers."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from kazoe_query.language import _, translatable
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS, Origin
from kazoe_server.text.dates import Order

MAX_RECORD_SIZE = 64 << 20
"""Of one line or JSON value: room for the largest article with each character escaped."""

STANDARD_INPUT = translatable("standard input")
"""In place of a file's name."""

Locator = int | str
"""A line number, or words such as "row 3"; empty for the whole file."""


class Unreadable(Exception):
    """A record, or the rest of a file, cannot be used. The message is the cause."""

    def __init__(self, cause: str, place: Locator = "") -> None:
        super().__init__(cause)
        self.place = place


class Irrelevant(Unreadable):
    """Something that is no article and was not meant to be one."""


def too_large(place: Locator = "") -> Unreadable:
    cause = _("an article may have {limit:,} characters, and this is larger")
    return Unreadable(cause.format(limit=MAX_ARTICLE_CHARACTERS), place)


def a_note(text: str) -> Irrelevant:
    return Irrelevant(_("a note: {text}").format(text=text[:40]))


def not_read(format_name: str) -> Unreadable:
    cause = _("it is {format}, which kazoe does not read. Convert it to CSV or JSON Lines first")
    return Unreadable(cause.format(format=format_name))


def with_the_rest(fault: Unreadable, place: Locator = "") -> Unreadable:
    return Unreadable(_("{cause}. The rest is not read").format(cause=fault), place)


Record = dict[str, Any]
"""One article's values, under the names that its file has for them."""


class Entry(NamedTuple):
    """A record whose reader has made its markup text already."""

    record: Record
    origin: Origin = Origin()


Records = Iterator[tuple[Locator, Record | Entry | Unreadable]]
"""What a format's reader gives."""


class ReadOptions(NamedTuple):
    names: Mapping[str, str] = {}
    """What `--map` says: a part of the article to the file's name for it, or to "" for none."""
    encoding: str | None = None
    date_order: Order | None = None
    source: str = ""
    """For articles that name none."""
    element: str | None = None
    """The XML element that is an article."""


class Problem(NamedTuple):
    file: str
    place: Locator
    cause: str
    is_rejection: bool

    def __str__(self) -> str:
        where = _(self.file) if self.file == STANDARD_INPUT else self.file
        if self.place:
            where += f":{self.place}" if isinstance(self.place, int) else f", {self.place}"
        if self.is_rejection:
            return f"{where}: {self.cause}"
        return _("{where}: skipped: {cause}").format(where=where, cause=self.cause)


class Setting(NamedTuple):
    """A correction or a word of the user's, in a dump."""

    kazoe: str
    key: str
    value: str = ""
