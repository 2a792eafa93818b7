"""Where RSS, Atom and NewsML keep the fields of an article."""

import re
from collections import Counter
from typing import NamedTuple

from kazoe_server.readers.markup import Element, local_name, text_of
from kazoe_server.readers.records import Record


class Dialect(NamedTuple):
    element: str
    paths: dict[str, str]
    """For each field, paths from that element, best first. `@` reads an attribute."""


_RSS = Dialect(
    "item",
    {
        "id": "guid .@about link",
        "date": "pubDate date published updated",
        "title": "title",
        "body": "encoded description",
        "source": "source ../title ../channel/title",
        "url": "link",
    },
)
_ATOM = Dialect(
    "entry",
    {
        "id": "id",
        "date": "published issued updated modified",
        "title": "title",
        "body": "content summary",
        "source": "source/title ../title",
        "url": "link@href",
    },
)
_NITF = {
    "id": "**/doc-id@id-string",
    "date": "**/date.issue@norm **/pubdata@date.publication **/story.date@norm",
    "title": "**/hl1 **/title",
    "body": "**/body.content",
    "source": "**/pubdata@name **/distributor",
}
_NEWSML_1 = Dialect(
    "NewsItem",
    {
        "id": "Identification/*/NewsItemId Identification/*/PublicIdentifier",
        "date": "*/FirstCreated Identification/*/DateId ../NewsEnvelope/DateAndTime",
        "title": f"**/HeadLine {_NITF['title']}",
        "body": "**/body.content **/DataContent/**/body **/DataContent",
        "source": "**/Provider/Party@FormalName **/CreditLine Identification/*/ProviderId",
    },
)
_NEWSML_G2 = Dialect(
    "newsItem",
    {
        "id": ".@guid",
        "date": "*/contentCreated */firstCreated */versionCreated",
        "title": f"*/headline {_NITF['title']}",
        "body": "**/body.content **/inlineXML/**/body **/inlineXML **/inlineData */description",
        "source": "*/provider/name */provider@literal */creditline */provider@qcode",
    },
)

DIALECTS = {
    "rss": _RSS,
    "RDF": _RSS,
    "feed": _ATOM,
    "NewsML": _NEWSML_1,
    "newsMessage": _NEWSML_G2,
    "newsItem": _NEWSML_G2,
    "nitf": Dialect("nitf", _NITF),
}
"""By the name of the root element."""

# Their title, description and content are a picture's or a recording's.
_ATTACHMENTS = re.compile(r"\{[^}]*(search\.yahoo\.com/mrss|itunes\.com)")


def feed_record(article: Element, dialect: Dialect) -> Record:
    return {
        field: next(filter(None, (_value(article, path, field) for path in paths.split())), "")
        for field, paths in dialect.paths.items()
    }


def shared_links(root: Element, dialect: Dialect) -> set[str]:
    """Links that cannot stand in for an id, as when every notice links to the same page."""
    brief = dialect._replace(paths={f: dialect.paths.get(f, "") for f in ("id", "url", "title")})
    records = (feed_record(each, brief) for each in root.iter("{*}" + dialect.element))
    titles = {(each["id"], each["title"]) for each in records if each["id"] == each["url"]}
    return {link for link, count in Counter(link for link, _ in titles).items() if count > 1}


def _value(article: Element, path: str, field: str) -> str:
    steps, attribute = path.rsplit("@", 1) if "@" in path else (path, "")
    start, steps = (article.getparent(), steps[3:]) if steps[:3] == "../" else (article, steps)
    if start is None:
        return ""
    found = start.findall("/".join([".", *map(_in_any_namespace, steps.split("/"))]))
    found = [each for each in found if not _ATTACHMENTS.match(str(each.tag))]
    if attribute:
        main = (each for each in found if each.get("rel", "alternate") == "alternate")
        named = (item for each in main for item in each.items())
        return next((value for name, value in named if name.rpartition("}")[2] == attribute), "")
    texts = (text_of(each, _may_be_html(each, field)) for each in found)
    # A NewsML story may come in several parts.
    in_parts = field == "body" and steps.startswith("**")
    return "\n".join(filter(None, texts)) if in_parts else next(filter(None, texts), "")


def _in_any_namespace(step: str) -> str:
    return {"**": "", "*": "*", ".": "."}.get(step, "{*}" + step)


def _may_be_html(element: Element, field: str) -> bool:
    is_atom_text = local_name(element.getparent()) == "entry" and element.get("type") == "text"
    return field in ("title", "body") and not is_atom_text
