"""Values by their path, in whatever namespace. `**` is any depth, `@` an attribute."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from kazoe_server.readers.markup import Element, text_of
from kazoe_server.text.dates import DateError, read_instant

# Their title, description and content are a picture's or a recording's.
_ATTACHMENTS = ("{http://search.yahoo.com/mrss", "{http://www.itunes.com", "{http://itunes.com")


def find(start: Element, path: str) -> list[Element]:
    while path.startswith("../") and start is not None:
        start, path = start.getparent(), path.removeprefix("../")
    if start is None:
        return []
    # Most paths are a child's name, for which there is a faster way.
    is_child = path.isidentifier()
    found = start.iterchildren("{*}" + path) if is_child else start.iterfind(_element_path(path))
    return [each for each in found if not each.tag.startswith(_ATTACHMENTS)]


def every(start: Element, paths: str, may_be_html: bool = False) -> list[str]:
    """The distinct values at some paths, which blanks part."""
    return list(dict.fromkeys(_values(start, paths, may_be_html)))


def first(start: Element, paths: str, may_be_html: bool = False) -> str:
    return next(_values(start, paths, may_be_html), "")


def instant(start: Element, paths: str) -> str:
    """The first time at the paths, as an `Origin` has it; empty if it cannot be read."""
    with suppress(DateError):
        return f"{read_instant(first(start, paths)):%Y-%m-%dT%H:%M:%SZ}"
    return ""


def _values(start: Element, paths: str, may_be_html: bool) -> Iterator[str]:
    for path in paths.split():
        steps, _at, attribute = path.partition("@")
        for element in find(start, steps):
            if (
                value := _attribute(element, attribute)
                if attribute
                else text_of(element, may_be_html)
            ):
                yield value


@cache
def _element_path(path: str) -> str:
    special = {"**": "", "*": "*", ".": "."}
    return "/".join([".", *(special.get(step, "{*}" + step) for step in path.split("/"))])


def _attribute(element: Element, name: str) -> str:
    return next((v.strip() for key, v in element.items() if key.rpartition("}")[2] == name), "")
