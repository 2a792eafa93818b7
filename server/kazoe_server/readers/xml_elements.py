"""XML with an element for each article, read as a stream. No external entity or DTD is loaded."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from lxml import etree

from kazoe_server.readers.feeds import DIALECTS, Dialect, feed_record, shared_links
from kazoe_server.readers.fields import Fields
from kazoe_server.readers.markup import Element, local_name, text_of, without_html
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    TOO_LARGE,
    Record,
    Records,
    Unreadable,
)
from kazoe_server.readers.source import Source
from kazoe_server.readers.xml_repair import repaired

_PARSING = {
    "encoding": "utf-8",  # what Source gives, whatever the file declares
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": True,
    "remove_comments": True,
    "remove_pis": True,
}
# Their titles, ids and URLs are not the article's.
_ASIDES = re.compile(
    "author|image|img|photo|figure|media|enclosure|related|comment|写真|画像|関連|著者"
)
_INHERITED = {
    "date": "date",
    "日付": "date",
    "掲載日": "date",
    "source": "source",
    "媒体": "source",
}
_DEPTH = 4


def read_xml(source: Source, fields: Fields) -> Records:
    if not source.opening:
        return
    sample = _sample(source)
    dialect = None if fields.options.element else _dialect(sample)
    name = fields.options.element or (dialect.element if dialect else _article_name(sample, fields))
    found, no_ids = False, shared_links(sample, dialect) if dialect else set()
    for element in _elements(source, name):
        found = True
        record = feed_record(element, dialect) if dialect else {}
        if record.get("id") in no_ids:
            record["id"] = ""
        if not dialect or fields.options.names:
            record = _record(element, fields) | record
            record |= _inherited(element, record, fields)
        yield element.sourceline, record
    if not found and not dialect:
        raise Unreadable(f"it has no <{name}> element")


def _dialect(root: Element) -> Dialect | None:
    is_atom = root.nsmap or root.find("entry") is not None
    return DIALECTS.get(local_name(root)) if local_name(root) != "feed" or is_atom else None


def _elements(source: Source, name: str) -> Iterator[Element]:
    parser = etree.XMLPullParser(("end",), tag="{*}" + name, **_PARSING)
    pending, previous = 0, None
    for block in _blocks(source):
        fault, pending = None, pending + len(block or b"")
        try:
            parser.close() if block is None else parser.feed(block)
        except etree.XMLSyntaxError as error:
            fault = _malformed(error, source)
        for _, element in parser.read_events():
            if not any(local_name(each) == name for each in element.iterancestors()):
                yield element
                # The parser may still be adding to the tail of the latest element.
                if previous is not None:
                    previous.getparent().remove(previous)
                pending, previous = 0, element
        if fault or pending > MAX_RECORD_SIZE:
            raise fault or Unreadable(f"{TOO_LARGE}. The rest is not read")


def _blocks(source: Source) -> Iterator[bytes | None]:
    """None marks the end."""
    blocks = source.utf8_blocks()
    opening = next(blocks).lstrip(b"\xef\xbb\xbf \t\r\n")
    yield from repaired(chain([opening], blocks))
    yield None


def _malformed(error: etree.XMLSyntaxError, source: Source) -> Unreadable:
    cause = re.sub(r"\s*, line \d+, column \d+.*", "", error.msg, flags=re.DOTALL)
    if re.search("(?i)encoding|utf-8|0xD[89A-F]..", cause):
        cause = str(source.undecodable())
    elif "Entity" in cause and "not defined" in cause:
        cause += ", and external entities are never loaded"
    return Unreadable(f"the XML is malformed: {cause}. The rest is not read", error.lineno or "")


def _sample(source: Source) -> Element:
    """The tree of the file's opening, as far as it goes."""
    opening = b"".join(repaired([source.opening.encode()]))
    with suppress(etree.XMLSyntaxError):
        if (
            root := etree.fromstring(opening, etree.XMLParser(recover=True, **_PARSING))
        ) is not None:
            return root
    raise Unreadable("it is not XML: it has no element")


def _article_name(root: Element, fields: Fields) -> str:
    """From where most of the text is, up to the element that has the other fields too."""
    amounts: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    first: dict[str, Element] = {}
    for element in root.iter(etree.Element):
        path = _path(element)
        amounts[path] += _amount_of_text(element, fields)
        counts[path] += 1
        first.setdefault(path, element)
    [(fullest, amount)] = amounts.most_common(1)
    if not amount:
        return local_name(first[next((path for path in counts if counts[path] > 1), _path(root))])
    line = [first[fullest], *first[fullest].iterancestors()]
    records = [_record(element, fields) for element in line]
    covered = [len(fields.columns(list(record))) for record in records]
    repeats = [counts[_path(element)] for element in line]
    at = max(range(len(line)), key=lambda n: (covered[n] > 1, repeats[n] > 1, covered[n] > 0))
    for outer in range(at + 1, len(line)):
        adds_fields = covered[outer] > covered[at] and records[at].items() <= records[outer].items()
        if adds_fields and repeats[outer] == repeats[at]:
            at = outer
    return local_name(line[at])


def _amount_of_text(element: Element, fields: Fields) -> int:
    in_attributes = sum(len(value) for name, value in element.items() if fields.has_text([name]))
    is_named_text = local_name(element) == "p" or fields.has_text([_key(element)])
    if is_named_text and not _is_structured(element, fields):
        return in_attributes + len("".join(element.itertext()).strip())
    has_fields = fields.columns([name for name in element.attrib if name != "id"])
    return in_attributes + (len((element.text or "").strip()) if has_fields else 0)


def _record(article: Element, fields: Fields) -> Record:
    """Attributes and elements by name. For each field, those nearest to the top count."""
    record = {
        name.rpartition("}")[2]: without_html(value) if fields.has_text([name]) else value
        for name, value in article.items()
    }
    if (article.text or "").strip():
        record["text"] = text_of(article)
    level = list(article.iterchildren(etree.Element))
    for _ in range(_DEPTH):
        covered, below = fields.columns(list(record)), []
        found: Record = {}
        for element in level:
            key = _key(element)
            field = next(iter(fields.columns([key])), None)
            if _is_structured(element, fields) and field in (None, "body"):
                if not _ASIDES.match(key.lower()):
                    below += element.iterchildren(etree.Element)
            elif field is None or field not in covered:
                text = text_of(element, field in ("title", "body")) or _valued(element)
                is_more = field == "body" and key in found
                found[key] = f"{found[key]}\n{text}" if is_more else found.get(key) or text
        record, level = found | record, below
    if "p" in record and "body" not in fields.columns(list(record)):  # bare paragraphs
        record["text"] = "\n".join(map(text_of, article.iter("{*}p")))
    return record


def _inherited(article: Element, own: Record, fields: Fields) -> Record:
    """The date and source of `<issue date="…">`, for the articles in it that have none."""
    covered = fields.columns(list(own))
    return {
        name: value
        for ancestor in reversed(list(article.iterancestors()))
        for name, value in ancestor.items()
        if name in _INHERITED and _INHERITED[name] not in covered
    }


def _key(element: Element) -> str:
    """`<field name="title">` goes by its attribute."""
    is_generic = local_name(element).lower() in ("field", "meta", "column", "str", "property")
    return str((is_generic and element.get("name")) or local_name(element))


def _valued(element: Element) -> str:
    return next(filter(None, map(element.get, ("value", "content", "href", "name"))), "")


def _is_structured(element: Element, fields: Fields) -> bool:
    """Whether it holds fields, rather than paragraphs."""
    if (element.text or "").strip():
        return False
    children = [_key(each) for each in element.iterchildren(etree.Element)]
    return bool(fields.columns(children)) or bool(children and not fields.columns([_key(element)]))


def _path(element: Element) -> str:
    return "/".join(map(local_name, [element, *element.iterancestors()]))
