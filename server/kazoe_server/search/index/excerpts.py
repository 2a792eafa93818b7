"""Hits to the strings of their rows, in the article's own characters, without the database."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.compiled import (
    Pointer,
    Row,
    i32,
    lower_bound,
    subroutine,
    u16,
    u32,
    word,
)
from kazoe_server.search.index.index import Index
from kazoe_server.search.index.scan import LENGTH_BITS
from kazoe_server.store.arrays import Array

CONTEXT = 40
MAX_TITLE = 500
_STRINGS = 5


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


def excerpts(index: Index, spans: Array) -> Excerpts:
    places, cuts = (
        np.empty((3, len(spans)), np.int64),
        np.zeros(len(spans) * _STRINGS + 1, np.int64),
    )
    needed, room = 256 * len(spans), -1
    while needed > room:
        room = needed
        characters = np.empty(room, np.uint32)
        needed = _excerpts(index.table, spans, places, cuts, characters)
    text = str(characters[:needed].data, "utf-32-le")
    strings = [text[start:end] for start, end in pairwise(cuts.tolist())]
    columns = (strings[column::_STRINGS] for column in range(_STRINGS))
    return Excerpts(places[0], places[1].tolist(), places[2].tolist(), *columns)


def spellings(index: Index, starts: Array, ends: Array) -> list[str]:
    """Stretches of text, each within one field, in the article's own characters."""
    return excerpts(index, starts << LENGTH_BITS | (ends - starts)).matches


@subroutine
def _restore(row: Row, first: int, last: int, characters: Pointer, at: int, room: int) -> int:
    """Write the unfolded code points of some slots from `at`, as far as there is room."""
    text, slots, count = (
        u16(row[c.TEXT]),
        i32(row[c.ORIGINAL_SLOTS]),
        row[c.LENGTH + c.ORIGINAL_SLOTS],
    )
    original = c.first_original(row, first)
    for position in range(first >> 1, (last + 1) >> 1):
        is_respelled = False
        while original < count and slots[original] < min(2 * position + 2, last):
            if at < room:
                characters[at] = u32(row[c.ORIGINAL_CHARACTERS])[original]
            is_respelled = slots[original] & 1 == 1
            at, original = at + 1, original + 1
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
    changes = lower_bound(i32(row[c.DRIFT_SLOTS]), row[c.LENGTH + c.DRIFT_SLOTS], slot)
    return int(i32(row[c.DRIFT])[changes])


@c.kernel
def _excerpts(table: Array, spans: Array, places: Array, cuts: Array, characters: Array) -> int:
    at = word(0)
    for hit in range(len(spans)):
        segment, start = len(table) - 1, spans[hit] >> LENGTH_BITS
        while table[segment, c.FIRST_POSITION] > start:
            segment -= 1
        row = c.row_of(table, segment)
        start -= row[c.FIRST_POSITION]
        end = start + (spans[hit] & (1 << LENGTH_BITS) - 1)
        fields, ids = i32(row[c.FIELD_STARTS]), i32(row[c.ID_STARTS])
        field = lower_bound(fields, row[c.LENGTH + c.FIELD_STARTS], start + 1) - 1
        field_start, article = word(fields[field]), field >> 1
        places[0, hit] = row[c.FIRST_ARTICLE] + article
        places[1, hit] = field & 1
        drift = _drift(row, 2 * start + 1) - _drift(row, 2 * field_start)
        places[2, hit] = start - field_start + drift
        title = word(fields[2 * article])
        title_end = min(title + MAX_TITLE, fields[2 * article + 1] - 1)
        left, right = max(start - CONTEXT, field_start), min(end + CONTEXT, fields[field + 1] - 1)
        # In slots. What folding took out on either side of the match goes with its context.
        strings = (
            (2 * word(ids[article]), 2 * word(ids[article + 1])),
            (2 * title, 2 * title_end + 1),
            (2 * left, 2 * start + 1),
            (2 * start + 1, 2 * end),
            (max(2 * end, 2 * start + 1), 2 * right + 1),
        )
        for string in range(_STRINGS):
            first, last = strings[string]
            at = _restore(row, first, last, u32(characters.ctypes.data), at, len(characters))
            cuts[hit * _STRINGS + string + 1] = at
    return at
