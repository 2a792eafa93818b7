"""A phrase of the syntax tree in the form that the matching kernel takes."""

import math
import struct
from codecs import utf_16_le_encode
from typing import NamedTuple

import numpy as np

from kazoe_query.numerals import NUMERAL_CHARACTERS, SEPARATORS
from kazoe_query.syntax import Numeral, Phrase, Piece, Range, Text
from kazoe_server.search.index.anchor import PIECE
from kazoe_server.search.index.checking import GUARD_END, GUARD_FORMS, GUARD_START
from kazoe_server.text.symbols import symbol_count

_pack_piece = struct.Struct(f"{PIECE}d").pack
_NO_NUMBER = math.inf, -math.inf


class Program(NamedTuple):
    """In bytes, since making two small arrays would take as long as the search itself."""

    symbols: bytes
    pieces: bytes
    piece_count: int
    """Literals that stand side by side are one piece."""
    guards: int
    ranges: list[int]
    """Which pieces are ranges."""


def compile_phrase(phrase: Phrase) -> Program:
    pieces: list[bytes] = []
    ranges = []
    text, symbols, guards = "", b"", 0
    literal_start = last = 0
    for piece in phrase:
        first = last
        if isinstance(piece, Range):
            ranges.append(len(pieces))
            pieces.append(_pack_piece(first, last, piece.low, piece.high))
            literal_start = last
            continue
        text += piece.text
        symbols += utf_16_le_encode(piece.text, "surrogatepass")[0]
        last = len(symbols) // 2
        if isinstance(piece, Numeral):
            pieces.append(_pack_piece(first, last, piece.value, piece.value))
            literal_start = last
            continue
        if literal_start < first:
            pieces.pop()
        pieces.append(_pack_piece(literal_start, last, *_NO_NUMBER))
        if piece.forms:
            guards = GUARD_FORMS
    if guards:
        symbols += b"".join(map(_forms, phrase))
    if _may_cut(phrase[0], inward=text[:2]):
        guards |= GUARD_START
    if _may_cut(phrase[-1], inward=text[:-3:-1]):
        guards |= GUARD_END
    return Program(symbols, b"".join(pieces), len(pieces), guards, ranges)


def _forms(piece: Piece) -> bytes:
    """For each symbol of a piece, the low 16 bits of the form that it must have, or 0."""
    text = "" if isinstance(piece, Range) else piece.text
    forms = np.zeros(symbol_count(text), np.uint16)
    for at, form in enumerate(piece.forms if isinstance(piece, Text) else ""):
        if form != "\0":
            forms[symbol_count(text[:at])] = ord(form) & 0xFFFF
    return forms.tobytes()


def _may_cut(piece: Piece, inward: str) -> bool:
    """Whether a hit could end inside a number, given the piece and two characters at that end.

    A sign alone does not count: マイナス finds マイナス3度.
    """
    if not isinstance(piece, Text):
        return isinstance(piece, Numeral)
    if piece.quoted:
        return False
    outer = inward[1:] if inward[0] in SEPARATORS else inward
    return not outer or outer[0] in NUMERAL_CHARACTERS
