"""Where RSS, Atom and NewsML keep the fields of an article."""

from typing import NamedTuple

from kazoe_server.corpus.readers.markup import Element, local_name, text_of
from kazoe_server.corpus.readers.records import Record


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


def feed_record(article: Element, dialect: Dialect) -> Record:
    return {
        field: next(filter(None, (_value(article, path, field) for path in paths.split())), "")
        for field, paths in dialect.paths.items()
    }


def _value(article: Element, path: str, field: str) -> str:
    steps, attribute = path.rsplit("@", 1) if "@" in path else (path, "")
    start, steps = (article.getparent(), steps[3:]) if steps[:3] == "../" else (article, steps)
    if start is None:
        return ""
    found = start.findall("/".join([".", *map(_in_any_namespace, steps.split("/"))]))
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
