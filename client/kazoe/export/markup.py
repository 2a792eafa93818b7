"""Pieces of HTML. Text enters them only through `element` and `fragment`, which escape it."""

import re
from collections.abc import Iterable
from html import escape

from kazoe import Row
from kazoe.render.text import printable
from kazoe.render.wording import joined, moment

_WEB_ADDRESS = re.compile(r"https?://[^\s]+", re.IGNORECASE)
_VOID = ("br", "img", "meta")


class Html(str):
    """Markup, as opposed to text that is yet to be escaped."""


def fragment(parts: Iterable[str]) -> Html:
    return Html(
        "".join(part if isinstance(part, Html) else escape(printable(part)) for part in parts)
    )


def element(tag: str, /, *content: str, **attributes: str) -> Html:
    """`tag` may have classes, as in "p.note.faint"."""
    name, *classes = tag.split(".")
    if classes:
        attributes["class"] = " ".join(classes)
    pairs = "".join(f' {key}="{escape(printable(value))}"' for key, value in attributes.items())
    end = "" if name in _VOID else f"</{name}>"
    return Html(f"<{name}{pairs}>{fragment(content)}{end}")


def linked(text: str, url: str) -> Html:
    """Only an address on the web becomes a link: a javascript: one would act."""
    if _WEB_ADDRESS.fullmatch(url):
        return element("a", text, href=url, rel="noreferrer")
    return fragment([text])


def citation(article: Row) -> Html:
    """Headline, outlet, date, id and address, the last of them written out for paper."""
    about = joined(article["source"], moment(article), article.get("id") or article["article"])
    title = linked(article["title"], article["url"]) if article["title"] else ""
    address = (
        element("span.address", " ", linked(article["url"], article["url"]))
        if article["url"]
        else ""
    )
    return element("cite", title, " · " if title else "", about, address)
