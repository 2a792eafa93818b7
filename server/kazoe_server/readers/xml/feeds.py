"""RSS, with WordPress's export, and Atom."""

from collections import defaultdict
from collections.abc import Iterable

from kazoe_query.language import _
from kazoe_server.readers.markup import Element, html_to_text, local_name, text_of
from kazoe_server.readers.records import Entry, Irrelevant, Record
from kazoe_server.readers.xml.paths import every, find, first, instant
from kazoe_server.store.article import Origin

_MEDIA_CAPTION = "{http://search.yahoo.com/mrss/}description"


def rss_entry(item: Element) -> Entry | Irrelevant:
    kind, status = first(item, "post_type"), first(item, "status")
    if kind and (kind not in ("post", "page") or status != "publish"):
        cause = _("it is no published post of WordPress ({kind}, {status})")
        return Irrelevant(cause.format(kind=kind, status=status))
    record: Record = {
        "id": first(item, "guid .@about link"),
        "date": first(item, "pubDate date published updated"),
        "title": first(item, "title", may_be_html=True),
        "body": first(item, "encoded", may_be_html=True),
        "source": first(item, "source ../title ../channel/title"),
        "url": first(item, "link"),
        "author": every(item, "creator author"),
        "category": every(item, "category subject"),
    }
    return Entry(record | _summary_and_captions(item, record, first(item, "description", True)))


def atom_entry(entry: Element) -> Entry:
    if local_name(entry) == "deleted-entry":  # RFC 6721
        id_, when = first(entry, ".@ref"), instant(entry, ".@when")
        return Entry({"id": id_}, Origin(id_, updated=when, withdrawn=True))
    id_ = first(entry, "id")
    links = [each for each in find(entry, "link") if each.get("rel", "alternate") == "alternate"]
    record: Record = {
        "id": id_,
        "date": first(entry, "published issued updated modified"),
        "title": _atom_text(entry, "title"),
        "body": _atom_text(entry, "content"),
        "source": first(entry, "source/title ../title"),
        "url": links[0].get("href", "") if links else "",
        "author": every(entry, "author/name"),
        "category": every(entry, "category@term"),
    }
    record |= _summary_and_captions(entry, record, _atom_text(entry, "summary"))
    updated = instant(entry, "updated modified published")
    return Entry(record, Origin(_atom_identity(entry, id_), updated=updated))


def false_ids(entries: Iterable[Entry]) -> set[str]:
    """Ids that different articles share, as when every notice links to the same page."""
    by_id = defaultdict(list)
    for entry in entries:
        if entry.origin.identity or entry.record["id"] == entry.record["url"]:
            by_id[entry.record["id"]].append(entry)
    return {id_ for id_, sharing in by_id.items() if _differ(sharing)}


def _differ(entries: list[Entry]) -> bool:
    """Revisions may change the title, but each has a time of its own, and they keep their link."""
    titles, urls = ({entry.record[name] for entry in entries} for name in ("title", "url"))
    times = {entry.origin.updated for entry in entries}
    return len(titles) > 1 and (len(times) == 1 or len(urls) > 1)


def _atom_identity(entry: Element, id_: str) -> str:
    """An id should be a URI. A bare number may be a place in today's list, and proves little."""
    if not id_ or ":" in id_:
        return id_
    feed, evidence = first(entry, "../id ../title"), first(entry, "link@href published title")
    return f"atom:{feed}:{id_}:{evidence}"


def _atom_text(entry: Element, name: str) -> str:
    """It is plain text unless it says otherwise, and base64 if it says that it is a picture."""
    for element in find(entry, name):
        kind = element.get("type", "text")
        if kind in ("html", "text/html") and not len(element):
            return html_to_text(element.text or "")
        if "/" not in kind or kind.startswith("text/") or kind.endswith("xml"):
            return text_of(element, may_be_html=False)
    return ""


def _summary_and_captions(item: Element, record: Record, summary: str) -> Record:
    captions = list(dict.fromkeys(map(text_of, item.iter(_MEDIA_CAPTION))))
    return {"summary" if record["body"] else "body": summary, "caption": captions}
