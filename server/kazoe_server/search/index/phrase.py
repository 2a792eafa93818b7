"""A phrase of the syntax tree in the form that the matching kernel takes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from kazoe_query.numerals import NUMERAL_CHARACTERS, SEPARATORS
from kazoe_query.syntax import Numeral, Phrase, Piece, Range, Text
from kazoe_server.search.index.anchor import LAST, LOW
from kazoe_server.search.index.checking import GUARD_END, GUARD_FORMS, GUARD_START
from kazoe_server.store.arrays import Array
from kazoe_server.text.symbols import symbol_count, to_symbols


class Program(NamedTuple):
    symbols: Array
    pieces: Array
    guards: int
    ranges: list[int]
    """Which pieces are ranges."""


@lru_cache(maxsize=1024)
def compile_phrase(phrase: Phrase) -> Program:
    rows: list[list[float]] = []
    ranges = []
    text, length = "", 0
    for piece in phrase:
        first = length
        if isinstance(piece, Range):
            ranges.append(len(rows))
            rows.append([first, first, piece.low, piece.high])
            continue
        text += piece.text
        length += symbol_count(piece.text)
        if isinstance(piece, Numeral):
            rows.append([first, length, piece.value, piece.value])
        elif rows and rows[-1][LOW] == math.inf:
            rows[-1][LAST] = length
        else:
            rows.append([first, length, math.inf, -math.inf])
    symbols = to_symbols(text)
    guards = GUARD_START * _may_cut(phrase[0], inward=text[:2])
    guards |= GUARD_END * _may_cut(phrase[-1], inward=text[-2:][::-1])
    if any(isinstance(piece, Text) and piece.forms for piece in phrase):
        symbols, guards = np.concatenate([symbols, *map(_forms, phrase)]), guards | GUARD_FORMS
    return Program(symbols, np.array(rows, np.float64), guards, ranges)


def _forms(piece: Piece) -> Array:
    """For each symbol of a piece, the low 16 bits of the form that it must have, or 0."""
    text = "" if isinstance(piece, Range) else piece.text
    forms = np.zeros(symbol_count(text), np.uint16)
    for at, form in enumerate(piece.forms if isinstance(piece, Text) else ""):
        if form != "\0":
            forms[symbol_count(text[:at])] = ord(form) & 0xFFFF
    return forms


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
