"""Bulk folding: many fields at once to the 16-bit symbols that the index is made of."""

import re
from codecs import utf_16_le_encode
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kazoe_query.fold import VOICING_MARKS, compose, fold_table

FIELD_END = 0
PACKED_END = b"\xff"


class Symbols(NamedTuple):
    """Folded UTF-16, and the little that it takes to get the text itself back."""

    text: NDArray[np.uint16]
    """A `FIELD_END` first, and one after each field."""
    field_starts: NDArray[np.int32]
    """With the length of `text` last."""
    respelled_at: NDArray[np.int32]
    respelled_from: NDArray[np.uint32]
    """The character that was folded there, and in the high half the voicing mark joined to it."""
    drift_at: NDArray[np.int32]
    drift: NDArray[np.int32]
    """Code points minus symbols, before each of `drift_at` and after the last."""


def to_symbols(text: str) -> NDArray[np.uint16]:
    return np.frombuffer(utf_16_le_encode(text, "surrogatepass")[0], np.uint16)


def symbol_count(text: str) -> int:
    return len(utf_16_le_encode(text, "surrogatepass")[0]) // 2


def from_symbols(symbols: NDArray[Any]) -> str:
    """Text with a character a symbol, so that offsets agree: an emoji becomes two of 〓."""
    return (
        np.where(symbols & 0xF800 == 0xD800, np.uint16(ord("〓")), symbols)
        .tobytes()
        .decode("utf-16-le")
    )


def unpack_symbols(packed: bytes) -> tuple[NDArray[np.uint16], NDArray[np.intp]]:
    """UTF-8 values that each end with `PACKED_END` as symbols, and where each ends with a 0."""
    symbols = to_symbols(packed.replace(PACKED_END, b"\0").decode())
    ends = np.flatnonzero(symbols == 0)
    if b"\0" in packed:
        ends = ends[[mark == PACKED_END for mark in re.findall(b"\0|" + PACKED_END, packed)]]
    return symbols, ends


def fold_fields(packed: bytes) -> Symbols:
    original, ends = unpack_symbols(PACKED_END + packed)
    text, starts = _fold_table().take(original), ends + 1
    text[starts - 1] = FIELD_END

    marks = np.flatnonzero((text == ord(VOICING_MARKS[0])) | (text == ord(VOICING_MARKS[1])))
    composed = _composition_table()[text[marks] - ord(VOICING_MARKS[0]), text[marks - 1]]
    marks, composed = marks[composed > 0], composed[composed > 0]
    text[marks - 1] = composed
    joined = marks - 1 - np.arange(len(marks))
    mark_spellings = original[marks].astype(np.uint32)
    if len(marks):
        text, original = np.delete(text, marks), np.delete(original, marks)
        starts -= np.searchsorted(marks, starts)

    respelled_at = np.flatnonzero(text != original)
    respelled_from = original[respelled_at].astype(np.uint32)
    respelled_from[np.searchsorted(respelled_at, joined)] |= mark_spellings << 16
    drift_at = np.union1d(joined, np.flatnonzero(text & 0xFC00 == 0xDC00))
    drift = np.cumsum([0, *np.where(np.isin(drift_at, joined), 1, -1)])
    return Symbols(
        text,
        starts.astype(np.int32),
        respelled_at.astype(np.int32),
        respelled_from,
        drift_at.astype(np.int32),
        drift.astype(np.int32),
    )


@cache
def _fold_table() -> NDArray[np.uint16]:
    table = np.arange(1 << 16, dtype=np.uint16)
    table[list(fold_table())] = list(fold_table().values())
    return table


@cache
def _composition_table() -> NDArray[np.uint16]:
    """By mark and kana, the two as one character, or 0."""
    table = np.zeros((len(VOICING_MARKS), 1 << 16), np.uint16)
    for row, mark in enumerate(VOICING_MARKS):
        for kana in range(ord("ぁ"), ord("ヾ") + 1):
            if len(composed := compose(chr(kana) + mark)) == 1:
                table[row, kana] = ord(composed)
    return table
