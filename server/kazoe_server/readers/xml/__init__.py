"""XML with an element for each article, read as a stream. No external entity or DTD is loaded."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from lxml import etree

from kazoe_query.language import _
from kazoe_server.readers.markup import Element, local_name
from kazoe_server.readers.names import Naming
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    Entry,
    Irrelevant,
    Records,
    Unreadable,
    not_read,
    too_large,
    with_the_rest,
)
from kazoe_server.readers.source import Source
from kazoe_server.readers.xml import feeds, wires
from kazoe_server.readers.xml.elements import article_name, prose_outside, record_of
from kazoe_server.readers.xml.repair import repaired


class _Dialect(NamedTuple):
    names: tuple[str, ...]
    """Of the elements that are articles."""
    read: Callable[[Element], Entry | Unreadable]


_DIALECTS = {
    "rss": _Dialect(("item",), feeds.rss_entry),
    "RDF": _Dialect(("item",), feeds.rss_entry),
    "feed": _Dialect(("entry", "deleted-entry"), feeds.atom_entry),
    "NewsML": _Dialect(("NewsItem",), wires.newsml_entry),
    "newsMessage": _Dialect(("newsItem",), wires.g2_entry),
    "newsItem": _Dialect(("newsItem",), wires.g2_entry),
    "nitf": _Dialect(("nitf",), wires.nitf_entry),
}
_NOT_READ = {
    "mediawiki": "MediaWiki XML",
    "opml": "OPML",
    "plist": "Property List",
    "sitemapindex": "Sitemap",
    "svg": "SVG",
    "TEI": "TEI",
    "urlset": "Sitemap",
    "wordDocument": "Word 2003 XML",
    "Workbook": "XML Spreadsheet 2003",
    "xbrl": "XBRL",
}
"""Both go by the name of the root element."""

_PARSING = {
    "encoding": "utf-8",  # what Source gives, whatever the file declares
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}


def read_xml(source: Source, naming: Naming) -> Records:
    if not source.opening:
        return
    sample, name = _sample(source), naming.options.element
    if not name and (dialect := _dialect(sample)):
        yield from _entries(source, sample, dialect, naming)
        return
    if not name and local_name(sample) in _NOT_READ:
        raise not_read(_NOT_READ[local_name(sample)])
    name, element = name or article_name(sample, naming), None
    for element in _elements(source, (name,)):
        yield element.sourceline, Entry(record_of(element, naming))
    if element is None:
        raise Unreadable(_("it has no <{name}> element").format(name=name))
    outside = prose_outside(element.getroottree().getroot(), name)
    if outside is not None and not naming.options.element:
        cause = _("<{other}> holds text, and lies outside of <{name}>. See --element")
        yield outside.sourceline, Irrelevant(cause.format(other=local_name(outside), name=name))


def _dialect(root: Element) -> _Dialect | None:
    is_atom = root.nsmap or root.find("entry") is not None
    return _DIALECTS.get(local_name(root)) if local_name(root) != "feed" or is_atom else None


def _entries(source: Source, sample: Element, dialect: _Dialect, naming: Naming) -> Records:
    false_ids = set()
    if dialect.read in (feeds.rss_entry, feeds.atom_entry):
        opening = map(dialect.read, sample.iter("{*}" + dialect.names[0]))
        false_ids = feeds.false_ids(each for each in opening if isinstance(each, Entry))
    for element in _elements(source, dialect.names):
        entry = dialect.read(element)
        if isinstance(entry, Entry) and entry.record["id"] in false_ids:
            entry = Entry(entry.record | {"id": ""})
        if isinstance(entry, Entry) and naming.options.names:
            own = record_of(element, naming)
            mapped = (
                name for role in naming.options.names for name in naming.mapped(role, list(own))
            )
            entry.record.update({name: own[name] for name in mapped})
        yield element.sourceline, entry


def _elements(source: Source, names: tuple[str, ...]) -> Iterator[Element]:
    parser = etree.XMLPullParser(("end",), tag=["{*}" + name for name in names], **_PARSING)
    pending, previous = 0, None
    for block in _blocks(source):
        fault, pending = None, pending + len(block or b"")
        try:
            parser.close() if block is None else parser.feed(block)
        except etree.XMLSyntaxError as error:
            fault = _malformed(error, source)
        for _event, element in parser.read_events():
            if not any(local_name(each) in names for each in element.iterancestors()):
                yield element
                # The parser may still be adding to the tail of the latest element.
                if previous is not None:
                    previous.getparent().remove(previous)
                pending, previous = 0, element
        if fault or pending > MAX_RECORD_SIZE:
            raise fault or with_the_rest(too_large())


def _blocks(source: Source) -> Iterator[bytes | None]:
    """None marks the end."""
    blocks = source.utf8_blocks()
    opening = next(blocks).lstrip(b"\xef\xbb\xbf \t\r\n")
    yield from repaired(chain([opening], blocks))
    yield None


def _malformed(error: etree.XMLSyntaxError, source: Source) -> Unreadable:
    cause = re.sub(r"\s*, line \d+, column \d+.*", "", error.msg, flags=re.DOTALL)
    message = _("the XML is malformed: {cause}")
    if re.search("(?i)encoding|utf-8|0xD[89A-F]..", cause):
        cause = str(source.undecodable())
    elif "Entity" in cause and "not defined" in cause:
        message = _("the XML is malformed: {cause}, and external entities are never loaded")
    return with_the_rest(Unreadable(message.format(cause=cause)), error.lineno or "")


def _sample(source: Source) -> Element:
    """The tree of the file's opening, as far as it goes."""
    opening = b"".join(repaired([source.opening.encode()]))
    with suppress(etree.XMLSyntaxError):
        root = etree.fromstring(opening, etree.XMLParser(recover=True, **_PARSING))
        if root is not None:
            return root
    raise Unreadable(_("it is not XML: it has no element"))
