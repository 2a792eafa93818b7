"""Hits to the strings of their rows, in the article's own characters, without the database."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index import packed
from kazoe_server.search.index.checking import original_character
from kazoe_server.search.index.compiled import Pointer, Row, i32, subroutine, u16, u32, word
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.layout import LENGTH_BITS
from kazoe_server.search.index.positions import field_at
from kazoe_server.store.arrays import Array

CONTEXT = 40
MAX_TITLE = 500
_STRINGS = 5
_USUAL_LENGTH = 50
_NO_PLACES = np.empty((3, 0), np.int64)


class Excerpts(NamedTuple):
    """Columns, with an entry a hit."""

    articles: Array
    fields: list[int]
    offsets: list[int]
    ids: list[str]
    titles: list[str]
    lefts: list[str]
    matches: list[str]
    rights: list[str]


def excerpts(index: Index, spans: Array, context: int = CONTEXT) -> Excerpts:
    """With so many symbols on either side, as far as the field goes."""
    places = np.empty((3, len(spans)), np.int64)
    strings = _strings(index, spans, places, context)
    columns = (strings[column::_STRINGS] for column in range(_STRINGS))
    return Excerpts(places[0], places[1].tolist(), places[2].tolist(), *columns)


def spellings(index: Index, starts: Array, ends: Array) -> list[str]:
    """Stretches of text in the article's own characters, less what folding takes out of them."""
    spans = starts << LENGTH_BITS | (ends - starts)
    return _strings(index, spans, _NO_PLACES, context=0)


def _strings(index: Index, spans: Array, places: Array, context: int) -> list[str]:
    """Without a context, only the matches."""
    cuts = np.zeros(len(spans) * (_STRINGS if context else 1) + 1, np.int64)
    needed, room = _USUAL_LENGTH * len(cuts) + 2 * context * len(spans), -1
    while needed > room:
        room = needed
        characters = np.empty(room, np.uint32)
        needed = _excerpts(index.table, spans, context, places, cuts, characters)
    text = str(characters[:needed].data, "utf-32-le")
    return [text[start:end] for start, end in pairwise(cuts.tolist())]


@subroutine
def _restore(
    row: Row, first: int, last: int, is_bare: bool, characters: Pointer, at: int, room: int
) -> int:
    """Write the unfolded code points of some slots from `at`, as far as there is room.

    Bare text lacks the characters that folding took out.
    """
    text, slots = u16(row[c.TEXT]), row[c.ORIGINAL_SLOTS]
    original, count = packed.lower_bound(slots, first), packed.length(slots)
    for position in range(first >> 1, (last + 1) >> 1):
        is_respelled = False
        while original < count and packed.at(slots, original) < min(2 * position + 2, last):
            is_respelled = packed.at(slots, original) & 1 == 1
            if is_respelled or not is_bare:
                if at < room:
                    characters[at] = original_character(row, original)
                at += 1
            original += 1
        character = word(text[position])
        # A pair of surrogates goes with its first half.
        if is_respelled or 2 * position + 1 >= last or character & 0xFC00 == 0xDC00:
            continue
        if character & 0xFC00 == 0xD800:
            character = 0x10000 + ((character & 0x3FF) << 10 | text[position + 1] & 0x3FF)
        if at < room:
            characters[at] = character
        at += 1
    return at


@subroutine
def _drift(row: Row, slot: int) -> int:
    return int(i32(row[c.DRIFT])[packed.lower_bound(row[c.DRIFT_SLOTS], slot)])


@subroutine
def _write_id(row: Row, article: int, characters: Pointer, at: int, room: int) -> int:
    starts = row[c.ID_STARTS]
    for character in range(packed.at(starts, article), packed.at(starts, article + 1)):
        if at < room:
            characters[at] = packed.at(row[c.ID_CHARACTERS], character)
        at += 1
    return at


@c.kernel
def _excerpts(
    table: Array, spans: Array, context: int, places: Array, cuts: Array, characters: Array
) -> int:
    at, written, room = word(0), u32(characters.ctypes.data), len(characters)
    row, only_matches = c.row_of(table, word(0)), context == 0
    for hit in range(len(spans)):
        start = spans[hit] >> LENGTH_BITS
        row = c.row_near(row, start)
        start -= row[c.FIRST_POSITION]
        end = start + (spans[hit] & (1 << LENGTH_BITS) - 1)
        if only_matches:
            at = _restore(row, 2 * start + 1, 2 * end, only_matches, written, at, room)
            cuts[hit + 1] = at
            continue
        fields, field = i32(row[c.FIELD_STARTS]), field_at(row, start)
        field_start, article = word(fields[field]), field >> 1
        places[0, hit] = row[c.FIRST_ARTICLE] + article
        places[1, hit] = field & 1
        drift = _drift(row, 2 * start + 1) - _drift(row, 2 * field_start)
        places[2, hit] = start - field_start + drift
        title = word(fields[2 * article])
        title_end = min(title + MAX_TITLE, fields[2 * article + 1] - 1)
        left, right = max(start - context, field_start), min(end + context, fields[field + 1] - 1)
        # In slots. What folding took out on either side of the match goes with its context.
        strings = (
            (2 * title, 2 * title_end + 1),
            (2 * left, 2 * start + 1),
            (2 * start + 1, 2 * end),
            (max(2 * end, 2 * start + 1), 2 * right + 1),
        )
        at = _write_id(row, article, written, at, room)
        cuts[hit * _STRINGS + 1] = at
        for string, (first, last) in enumerate(strings, 2):
            at = _restore(row, first, last, only_matches, written, at, room)
            cuts[hit * _STRINGS + string] = at
    return at
