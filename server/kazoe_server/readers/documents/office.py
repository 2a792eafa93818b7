"""Word and PDF."""

import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from lxml import etree

from kazoe_query.language import _
from kazoe_server.readers.documents import library
from kazoe_server.readers.markup import Element, join_paragraphs, local_name
from kazoe_server.readers.names import Naming
from kazoe_server.readers.plain import file_entry, headed_text
from kazoe_server.readers.records import Irrelevant, Records, Unreadable, too_large
from kazoe_server.readers.source import Source
from kazoe_server.store.article import MAX_ARTICLE_CHARACTERS

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_WORD_PART = re.compile(rb"(?s)PK\x03\x04.{26}word/")
# A ruby's reading, text that a tracked change moved away, and a text box's copy for older programs.
_UNSEEN = {"rt", "moveFrom", "Fallback", "pPr"}
_SPACES = {_WORD + "tab": "\t", _WORD + "br": "\n", _WORD + "noBreakHyphen": "-"}

_PAGE_NUMBER = re.compile(r"[-－―‐(（ ]*\d{1,4}(?: ?/ ?\d{1,4})?[-－―‐)） ]*")
_NO_CHARACTER = re.compile("[\0-\b\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_MOST_UNKNOWN = 0.1
"""The share of a PDF's characters that may have no Unicode, as its bullets often do."""


def is_word(source: Source) -> bool:
    return source.head.startswith(b"PK") and bool(_WORD_PART.search(source.head))


def read_word(source: Source, naming: Naming) -> Records:
    docx = library("docx", "Word")
    try:
        document = docx.Document(source.whole())
        links = document.part.rels.values()
        notes, margins = (
            [
                docx.oxml.parse_xml(link.target_part.blob)
                for link in links
                if link.reltype.endswith(kind)
            ]
            for kind in ("notes", ("/header", "/footer", "/comments"))
        )
    except (KeyError, ValueError, AttributeError, etree.XMLSyntaxError) as error:
        raise Unreadable(_("it cannot be read as Word: {error}").format(error=error)) from error
    text = join_paragraphs(_paragraphs([document.element, *notes]))
    yield "", file_entry(source, headed_text(text, naming), naming)
    if left_out := [each for each in _paragraphs(margins) if "。" in each]:
        cause = _("its headers, footers and comments, such as 「{text}」")
        yield "", Irrelevant(cause.format(text=left_out[0][:30]))


def _paragraphs(parts: list[Element]) -> list[str]:
    text = "".join(piece for part in parts for piece in _pieces(part))
    return [paragraph.rstrip(" \t") for paragraph in text.split("\0")]


def _pieces(part: Element) -> Iterator[str]:
    """With NUL between paragraphs. python-docx's own text lacks ruby, text boxes and insertions."""
    walk = etree.iterwalk(part, events=("start",))
    for _event, element in walk:
        if local_name(element) in _UNSEEN:
            walk.skip_subtree()
        elif element.tag == _WORD + "t":
            yield element.text or ""
        else:
            yield "\0" if element.tag == _WORD + "p" else _SPACES.get(element.tag, "")


def read_pdf(source: Source, naming: Naming) -> Records:
    pdfium = library("pypdfium2", "PDF")
    try:
        with closing(pdfium.PdfDocument(source.whole())) as document:
            text = "\n".join(_lines(document))
    except pdfium.PdfiumError as error:
        raise Unreadable(_("it cannot be read as PDF: {error}").format(error=error)) from error
    text, unknown = _NO_CHARACTER.subn("", text)
    if not text.strip() or unknown > _MOST_UNKNOWN * len(text):
        raise Unreadable(
            _("it is a PDF with no text that can be copied, such as a scan. Run OCR on it")
        )
    yield "", file_entry(source, headed_text(text, naming), naming)


def _lines(document: Any) -> Iterator[str]:
    """Without the page numbers, which would stand in the middle of a sentence."""
    size = 0
    for page in document:
        with closing(page):
            text = page.get_textpage().get_text_bounded()
        if (size := size + len(text)) > MAX_ARTICLE_CHARACTERS:
            raise too_large()
        lines = text.strip().splitlines()
        for at, line in enumerate(lines):
            if not (at in (0, len(lines) - 1) and _PAGE_NUMBER.fullmatch(line)):
                yield line
