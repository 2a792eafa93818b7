"""HTML, and XML with markup inside, to text with a line for each paragraph."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

Element = Any

_INLINE = {"a", "abbr", "b", "big", "cite", "code", "del", "em", "font", "i", "img", "ins", "mark"}
_INLINE |= {"q", "rb", "ruby", "s", "small", "span", "strong", "sub", "sup", "time", "u", "wbr"}
_BLOCKS = {"article", "blockquote", "br", "dd", "div", "dt", "figcaption", "figure", "hr", "li"}
_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "section", "table", "td", "th"}
_BLOCKS |= {"tr", "ul"}
# A reading between the characters of a word would keep a search from finding the word.
_UNSEEN = {"script", "style", "rt", "rp", "noscript", "iframe", "head"}

_LOOKS_LIKE_HTML = re.compile(
    r"</[a-z][a-z0-9]*>|<(?:br|hr|p|img)\b[^<>]*>|&(?:[a-z]{2,8}|#\d+|#x[0-9a-f]+);", re.IGNORECASE
)
_HAS_BLOCKS = re.compile(rf"<(?:{'|'.join(_BLOCKS)})\b", re.IGNORECASE)
_BLANKS = re.compile(r"[ \t\r\n]+")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def text_of(element: Element, may_be_html: bool = True) -> str:
    if len(element):
        return _tidy("".join(_pieces(element, reflow=_has_blocks(element))))
    return without_html(element.text or "") if may_be_html else _tidy(element.text or "")


def without_html(text: str) -> str:
    return html_to_text(text) if _LOOKS_LIKE_HTML.search(text) else _tidy(text)


def html_to_text(html: str) -> str:
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(f"<body>{html}", parser)
    return _tidy("".join(_pieces(root, reflow=bool(_HAS_BLOCKS.search(html)))))


def _has_blocks(element: Element) -> bool:
    return any(local_name(each).lower() in _BLOCKS for each in element.iterdescendants())


def _pieces(root: Element, reflow: bool) -> Iterator[str]:
    """With `reflow`, tags make the lines, and the line ends of the source mean nothing."""
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        name = local_name(element).lower()
        if event == "start" and name in _UNSEEN:
            walk.skip_subtree()
            continue
        if name in _BLOCKS or not (name in _INLINE or name in _UNSEEN or _is_amid_text(element)):
            yield "\n"
        text = element.text if event == "start" else element is not root and element.tail
        if text:
            yield _BLANKS.sub(_one_blank, text) if reflow else text


def _is_amid_text(element: Element) -> bool:
    previous, parent = element.getprevious(), element.getparent()
    before = previous.tail if previous is not None else parent is not None and parent.text
    return bool((before or "").strip() or (element.tail or "").strip())


def _one_blank(blanks: re.Match[str]) -> str:
    """As in a browser, a line end between two Japanese characters is no space."""
    text, (start, end) = blanks.string, blanks.span()
    around = text[start - 1 : start] + text[end : end + 1]
    return "" if "\n" in blanks[0] and len(around) == 2 and min(around) >= "\u3000" else " "


def _tidy(text: str) -> str:
    lines = (line.strip(" \t\r") for line in text.replace("\xa0", " ").split("\n"))
    return "\n".join(line for line in lines if line.strip())
