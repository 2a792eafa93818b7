"""A saved web page. Readability finds the article among the menus, and the page names the rest."""

import copy
import email
import email.policy
import re
from collections.abc import Iterable
from contextlib import suppress
from email.message import EmailMessage
from io import BufferedReader, BytesIO

from lxml import etree

from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_server.readers.documents import library
from kazoe_server.readers.markup import Element, html_to_text, join_paragraphs, text_of
from kazoe_server.readers.names import Naming
from kazoe_server.readers.plain import file_entry, is_day
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    Irrelevant,
    Record,
    Records,
    Unreadable,
    too_large,
)
from kazoe_server.readers.source import Source
from kazoe_server.text.dates import DateError, read_dated

_PUBLISHED = """
    //meta[@property="article:published_time" or @itemprop="datePublished"]/@content
    | //*[@itemprop="datePublished"]/@datetime
"""
_OTHER_DATES = """
    //meta[@name="pubdate" or @name="date" or @name="dc.date"]/@content
    | (//article//time/@datetime | //main//time/@datetime)[1]
"""
_FURNITURE = """
    //nav | //li[normalize-space() = normalize-space(a)]
    | (//aside | //footer)[not(ancestor::article)]
"""
"""Menus, lists of links, and the margins of the page. A box inside an article is part of it."""
_JSON_LD_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]+)"')
_HEADING_LINES = 8


def read_web_page(source: Source, naming: Naming) -> Records:
    if (html := source.whole_text(MAX_RECORD_SIZE)).strip():
        yield from _records(html, "", source, naming)


def read_web_archive(source: Source, naming: Naming) -> Records:
    """MHTML, as a browser saves a page in a single file."""
    data = BufferedReader(source).read(MAX_RECORD_SIZE)
    if len(data) == MAX_RECORD_SIZE:
        raise too_large()
    message = email.message_from_bytes(data, EmailMessage, policy=email.policy.default)
    page = next((part for part in message.walk() if part.get_content_type() == "text/html"), None)
    content = page and page.get_payload(decode=True)
    if not page or not isinstance(content, bytes):
        raise Unreadable(_("it holds no web page"))
    html = Source(source.name, BytesIO(content), naming.options.encoding).whole_text(
        MAX_RECORD_SIZE
    )
    yield from _records(html, str(page.get("Content-Location", "")), source, naming)


def _records(html: str, location: str, source: Source, naming: Naming) -> Records:
    html = re.sub(r"^\s*<\?xml[^>]*>", "", html)  # lxml refuses text that declares an encoding
    page = etree.fromstring(html, etree.HTMLParser(remove_comments=True, huge_tree=True))
    if page is None:
        raise Unreadable(_("it holds no web page"))
    left_out: list[str] = []
    if name := naming.options.element:
        chosen = page.xpath("//*[name() = $name][not(ancestor::*[name() = $name])]", name=name)
        text = join_paragraphs(map(text_of, chosen))
    else:
        text, left_out = _article_and_other_sentences(copy.deepcopy(page), _main_text(html))
    yield "", file_entry(source, _record(page, text, location, naming), naming)
    if left_out:
        cause = _("text outside the article, such as {text}. For all of it, add --element body")
        yield "", Irrelevant(cause.format(text=f"「{left_out[0][:30]}」"))


def _main_text(html: str) -> str:
    readability = library("readability", "HTML")
    try:
        return html_to_text(readability.Document(html).summary(html_partial=True))
    except ValueError as error:
        cause = _("it cannot be read as a web page: {error}")
        raise Unreadable(cause.format(error=error)) from None


def _article_and_other_sentences(page: Element, text: str) -> tuple[str, list[str]]:
    """Readability often misses a lead or a short section, so its <article> is taken whole."""
    for element in page.xpath(_FURNITURE):
        element.clear(keep_tail=True)
    longest = max(text.split("\n"), key=len)
    around = [each for each in map(text_of, page.iter("article")) if longest and longest in each]
    text = min(around, key=len, default=text)
    known = set(text.split("\n"))
    return text, [line for line in text_of(page).split("\n") if "。" in line and line not in known]


def _record(page: Element, text: str, location: str, naming: Naming) -> Record:
    lines = text.split("\n")
    title = _title(page)
    # The heading and the date are often part of what Readability takes.
    heading = [line for line in lines[:_HEADING_LINES] if line and "。" not in line]
    days = [line for line in heading if is_day(line, naming)]
    for line in [line for line in heading if fold(line) == fold(title)] + days[:1]:
        lines.remove(line)
    scripts = "".join(page.xpath('//script[@type="application/ld+json"]/text()'))
    dates = page.xpath(_PUBLISHED) + _JSON_LD_DATE.findall(scripts) + page.xpath(_OTHER_DATES)
    dates += [part for line in heading for part in line.split()[:1] if is_day(part, naming)]
    links = page.xpath('//link[@rel="canonical"]/@href') + _properties(page, "og:url")
    return {
        "date": _first_date(dates + days),
        "title": title,
        "body": re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n"),
        "caption": list(map(text_of, page.xpath("//article//figcaption[not(ancestor::a)]"))),
        "source": _properties(page, "og:site_name"),
        "url": [link for link in [*links, location] if link.startswith("http")],
    }


def _title(page: Element) -> str:
    """A page's <title> adds the name of the site, and its <h1> may be that name alone."""
    full = [*_properties(page, "og:title"), page.findtext(".//title") or ""]
    full = [" ".join(each.split()) for each in full if each.strip()]
    headings = [text for each in page.xpath("//h1 | //h2") if (text := text_of(each))]
    named = (
        text for text in headings if any(each.startswith(" ".join(text.split())) for each in full)
    )
    return max(named, key=len, default="") or next(iter(full + headings), "")


def _properties(page: Element, name: str) -> list[str]:
    return list(map(str, page.xpath("//meta[@property=$name]/@content", name=name)))


def _first_date(texts: Iterable[str]) -> str | None:
    for text in texts:
        with suppress(DateError):
            read_dated(str(text))
            return str(text)
    return None
