"""LSP's positions, to and from offsets in a line.

pygls also ends a line at a form feed or U+2028, where editors do not. So documents are
synchronised whole, and cut into lines here.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lsprotocol import types
from pygls.workspace import PositionCodec, TextDocument

_LINE_END = re.compile(r"\r\n?|\n")


class DocumentLine(NamedTuple):
    number: int
    text: str
    codec: PositionCodec

    def offset(self, position: types.Position) -> int:
        """A position past the end of the line is its end."""
        column = min(position.character, self.column(len(self.text)))
        within = types.Position(0, column)
        return self.codec.position_from_client_units([self.text], within).character

    def column(self, offset: int) -> int:
        return int(self.codec.client_num_units(self.text[:offset]))

    def range(self, start: int = 0, end: int | None = None) -> types.Range:
        last = self.column(len(self.text) if end is None else end)
        return types.Range(
            types.Position(self.number, self.column(start)), types.Position(self.number, last)
        )


def lines_of(document: TextDocument) -> Iterator[DocumentLine]:
    for number, text in enumerate(_LINE_END.split(document.source)):
        yield DocumentLine(number, text, document.position_codec)


def line_at(document: TextDocument, number: int) -> DocumentLine:
    """Empty past the end of the document."""
    texts = _LINE_END.split(document.source, maxsplit=number + 1)
    return DocumentLine(
        number, texts[number] if 0 <= number < len(texts) else "", document.position_codec
    )


def holds_queries(document: TextDocument) -> bool:
    return document.language_id == "kazoe" or document.uri.endswith(".kazoe")
