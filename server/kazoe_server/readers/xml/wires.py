"""What news agencies send: NewsML 1, NewsML-G2 and NITF."""

from kazoe_query.language import _
from kazoe_server.readers.markup import Element, local_name, text_of
from kazoe_server.readers.records import Entry, Record, Unreadable
from kazoe_server.readers.xml.paths import every, find, first, instant
from kazoe_server.store.article import Origin

_NOT_TO_BE_USED = ("canceled", "cancelled", "withheld")


def newsml_entry(item: Element) -> Entry | Unreadable:
    provider, day, id_, revision = (
        first(item, f"Identification/*/{name}")
        for name in ("ProviderId", "DateId", "NewsItemId", "RevisionId")
    )
    is_withdrawn = first(item, "NewsManagement/Status@FormalName").lower() in _NOT_TO_BE_USED
    if find(item, "Update") and not is_withdrawn:
        return Unreadable(_("it is a NewsML patch to an earlier revision, not a whole item"))
    parts = [each for each in find(item, "**/DataContent") if _holds_text(each)]
    record = {
        "id": id_ or first(item, "Identification/*/PublicIdentifier"),
        "date": first(item, "*/FirstCreated") or day or first(item, "../NewsEnvelope/DateAndTime"),
        "source": first(item, "**/Provider/Party@FormalName **/CreditLine") or provider,
        "author": every(item, "**/NewsLines/ByLine"),
        **_story(item, parts, "**/HeadLine", "**/SubHeadLine", "**/NewsLineText"),
    }
    origin = Origin(
        identity=f"urn:newsml:{provider}:{day}:{id_}" if provider and day and id_ else "",
        revision=_number(revision),
        updated=instant(item, "*/ThisRevisionCreated"),
        withdrawn=is_withdrawn,
    )
    return Entry(record, origin)


def g2_entry(item: Element) -> Entry:
    guid, status = first(item, ".@guid"), first(item, "*/pubStatus@qcode */pubStatus@uri")
    parts = [each for each in find(item, "*/inlineData") if _holds_text(each)]
    record = {
        "id": guid,
        "date": first(item, "*/contentCreated */firstCreated */versionCreated"),
        "source": first(item, "*/provider/name */provider@literal */creditline */provider@qcode"),
        "author": every(item, "contentMeta/by"),
        "category": every(item, "contentMeta/subject/name"),
        **_story(item, find(item, "*/inlineXML") or parts, "*/headline", "", "*/description"),
    }
    origin = Origin(
        identity=guid,
        revision=_number(first(item, ".@version") or "1"),
        updated=instant(item, "*/versionCreated"),
        withdrawn=status.lower().endswith(_NOT_TO_BE_USED),
    )
    return Entry(record, origin)


def nitf_entry(item: Element) -> Entry:
    record = {
        "id": first(item, "**/doc-id@id-string"),
        "date": first(item, "**/date.issue@norm **/pubdata@date.publication **/story.date@norm"),
        "source": first(item, "**/pubdata@name **/distributor"),
        "author": every(item, "**/byline"),
        **_story(item, find(item, "body"), "", "", ""),
    }
    return Entry(record)


def _story(
    item: Element, parts: list[Element], headlines: str, subheads: str, captions: str
) -> Record:
    """The text of an item, from the paths of its own format and those of any NITF inside it."""
    titles = every(item, f"{headlines} **/hl1", True) or every(item, "**/head/title")
    return {
        "title": titles[:1],
        "subhead": titles[1:] + every(item, f"{subheads} **/hl2", True),
        "lead": every(item, "**/body.head/abstract"),
        "body": [text for part in parts for text in _texts(part)],
        "caption": every(item, f"{captions} **/body.end/tagline", True),
    }


def _texts(part: Element) -> list[str]:
    is_nitf = bool(find(part, "**/body.head") or find(part, "**/body.content"))
    inner = find(part, "**/body.content") if is_nitf else find(part, "**/body") or [part]
    return list(map(text_of, inner))


def _holds_text(content: Element) -> bool:
    """As against a picture or a sound, which comes encoded."""
    return not content.get("encoding") and local_name(content.getparent()) != "Encoding"


def _number(text: str) -> int:
    return int(text) if text.isdecimal() and len(text) < 19 else 0
