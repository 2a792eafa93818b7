"""HTML, and XML with markup inside, to text with a line for each paragraph."""

import html
import re
from collections.abc import Iterable, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

Element = Any

_INLINE = set(
    """
    a abbr b bdi bdo big cite code del dfn em font i img ins kbd mark nobr q rb ruby s samp small
    span strike strong sub sup time tt u var wbr
    alt-code chron city classifier copyrite country event function lang location money name.family
    name.given num object.title org person postaddr pronounce region state sublocation virtloc
    """.split()
)
"""HTML's, and then NITF's."""
_BLOCKS = set(
    """
    address article aside blockquote caption center dd details div dl dt figcaption figure
    footer h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td
    tfoot th thead tr ul
    """.split()
)
# A reading between the characters of a word would keep a search from finding the word.
_UNSEEN = set("head iframe media-object noscript rp rt script style svg template title".split())

_TAG = re.compile(
    r"""<(?P<closing>/?)(?P<name>[a-z][a-z0-9:-]*+)
    (?P<attributes>(?:\s*+[a-z_:@][-a-z0-9_:.]*+(?:\s*=\s*(?:"[^"]*+"|'[^']*+'|[^\s<>]++))?)*+)
    \s*/?> | <!--.*?(?:-->|$) | <[!?][a-z\[][^<>]*> | <""",
    re.IGNORECASE | re.VERBOSE | re.DOTALL,
)
_CLOSING_TAG = re.compile(r"</([a-z][a-z0-9:-]*)\s*>", re.IGNORECASE)
# These need no closing tag to show that a text is HTML.
_TELLING_TAG = re.compile(r"<(?:br|hr|p) ?/?>|<[a-z][a-z0-9]*\s+[a-z-]+=[\"'\w][^<>]*>", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")
_DATA_URL = re.compile(r"data:[\w/+.;=-]{0,100};base64,[A-Za-z0-9+/=]*")
_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{40,}+\s*+)++[A-Za-z0-9+/]*={0,2}\s*")
_BASE64_AMID_TEXT = re.compile(r"(?<![!-~])(?:[A-Za-z0-9+/]{60,}+\n?)++(?:[A-Za-z0-9+/]*+=++)?")
_BLANKS = re.compile(r"[ \t\r\n]+")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_PARAGRAPH = "\u2029"
_PARAGRAPH_BREAK = re.compile(rf"{_PARAGRAPH}|\n[ \t\r]*\n")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element, may_be_html: bool = True) -> str:
    if len(element):
        return _laid_out(_pieces(element))
    text = element.text or ""
    if may_be_html and _is_html(text):
        return html_to_text(text)
    return _laid_out([without_markup(text) if may_be_html else text])


def without_markup(text: str) -> str:
    """HTML becomes text. Plain text stays as it is, with its a<b and its line breaks."""
    if _is_html(text):
        text = html_to_text(text)
    elif "&" in text:
        text = _ENTITY.sub(_character, text)
    return text


def html_to_text(text: str) -> str:
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    text = _with_brackets_kept(text)
    root = etree.fromstring(f"<body>{text}", parser)
    if parser.error_log.filter_from_fatals():  # it gives up inside thousands of unclosed tags
        return _laid_out([html.unescape(_TAG.sub("", text))])
    return _laid_out(_pieces(root))


def without_base64(text: str) -> str:
    if _is_base64(text):
        return ""
    if ";base64," in text:
        text = _DATA_URL.sub("", text)
    if "+" in text:  # which next to no picture lacks, and most prose does
        text = _BASE64_AMID_TEXT.sub(lambda run: "" if _is_base64(run[0]) else run[0], text)
    return text


def join_paragraphs(paragraphs: Iterable[str]) -> str:
    """One that ends no sentence gets a blank line after it, or it would pass for a wrapped line."""
    present = (each for each in paragraphs if each.strip())
    ended = (each if each.endswith(("。", "\n")) else f"{each}\n" for each in present)
    return "\n".join(ended).rstrip("\n")


def _is_base64(text: str) -> bool:
    """A digest in hexadecimal has the same letters, but in one case."""
    return bool(_BASE64.fullmatch(text)) and text not in (text.lower(), text.upper())


def _is_html(text: str) -> bool:
    if "<" not in text:
        return False
    lowered = text.lower()
    opened = set(re.findall(r"<([a-z][a-z0-9:-]*)[\s>]", lowered))
    return not opened.isdisjoint(_CLOSING_TAG.findall(lowered)) or bool(_TELLING_TAG.search(text))


def _character(entity: re.Match[str]) -> str:
    """`html.unescape` alone would also take the start of &notice; for an entity."""
    is_known = entity[0][1] == "#" or entity[0][1:] in html5
    return html.unescape(entity[0]).replace("\xa0", " ") if is_known else entity[0]


def _with_brackets_kept(text: str) -> str:
    """A parser would drop <NHK>, and all that follows a <script> that is only spoken of."""
    closed = {name.lower() for name in _CLOSING_TAG.findall(text)}

    def escaped_unless_tag(found: re.Match[str]) -> str:
        if not found["name"]:
            return "&lt;" if found[0] == "<" else ""
        name = found["name"].lower()
        if name in closed or (name not in _UNSEEN and "=" in found["attributes"]):
            return found[0]
        is_known = name in _BLOCKS or name in _INLINE or name in ("body", "br", "rt", "rp")
        if found[0].endswith("/>") or (is_known and not found["attributes"]):
            return found[0]
        return "" if "=" in found["attributes"] else html.escape(found[0])

    return _TAG.sub(escaped_unless_tag, text)


def _pieces(root: Element) -> Iterator[str]:
    """Inside a block, tags make the lines, and the line ends of the source mean nothing."""
    walk = etree.iterwalk(root, events=("start", "end"))
    reflows = [local_name(root) in ("p", "div")]
    for event, element in walk:
        name = local_name(element).lower()
        is_start = event == "start"
        if element is not root:
            if is_start:
                reflows.append(name != "pre" and (reflows[-1] or name in _BLOCKS))
            else:
                reflows.pop()
            if name == "br":
                if not is_start:
                    yield "\n"
            elif name in _BLOCKS or not (name in _INLINE or name in _UNSEEN or _is_amid(element)):
                yield _PARAGRAPH
        if is_start and name in _UNSEEN:
            walk.skip_subtree()
        elif text := element.text if is_start else element is not root and element.tail:
            if name == "br":  # a line end after it in the source is the same break
                text = text.lstrip(" \t\r\n")
            elif name == "sup" and is_start:  # or 10³ would be 103
                text = text.translate(_SUPERSCRIPTS)
            yield _BLANKS.sub(_one_blank, text) if reflows[-1] else text


def _is_amid(element: Element) -> bool:
    """Whether an element that HTML does not know stands in running text."""
    previous, parent = element.getprevious(), element.getparent()
    if local_name(parent) == "p" or local_name(parent) in _INLINE:
        return True
    before = parent.text if previous is None else previous.tail
    return bool((before or "").strip() or (element.tail or "").strip())


def _one_blank(blanks: re.Match[str]) -> str:
    """As in a browser, a line end beside a Japanese character is no space."""
    text, (start, end) = blanks.string, blanks.span()
    around = text[start - 1 : start] + text[end : end + 1]
    return "" if "\n" in blanks[0] and min(around, default="") >= "\u3000" else " "


def _laid_out(pieces: Iterable[str]) -> str:
    """Blank lines, as two <br> make them, part paragraphs too."""
    text = "".join(pieces).replace("\xa0", " ")
    if _PARAGRAPH not in text and "\n" not in text:
        return without_base64(text.strip(" \t\r")) if text.strip() else ""
    paragraphs = filter(None, _PARAGRAPH_BREAK.split(text))
    return join_paragraphs(without_base64(_without_empty_lines(each)) for each in paragraphs)


def _without_empty_lines(paragraph: str) -> str:
    return "\n".join(line.strip(" \t\r") for line in paragraph.split("\n") if line.strip())
