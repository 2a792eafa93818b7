"""Bulk folding: many fields at once to the 16-bit symbols that the index is made of."""

import sys
from codecs import utf_16_le_encode
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kazoe_query.fold import fold_in_context, fold_table

FIELD_END = 0
_SEPARATOR = "\udcff"
"""Stands for `FIELD_END` before folding. No text has a lone surrogate."""
_BATCH_CHARACTERS = 100_000
"""Fields are folded a few at a time, so that the copies stay in the processor's cache."""


class Symbols(NamedTuple):
    """Folded UTF-16, and the little that it takes to get the text itself back.

    That is kept by slot. Slot `2 * position + 1` holds the characters that were folded into the
    symbol there, and slot `2 * position` those that were taken out before it.
    """

    text: NDArray[np.uint16]
    """A `FIELD_END` first, and one after each field."""
    field_starts: NDArray[np.int32]
    """With the length of `text` last."""
    original_slots: NDArray[np.int32]
    original_characters: NDArray[np.uint32]
    drift_slots: NDArray[np.int32]
    drift: NDArray[np.int32]
    """Code points minus symbols, before each of `drift_slots` and after the last."""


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


def fold_articles(titles: Sequence[str], bodies: Sequence[str]) -> Symbols:
    """Each title and each body is a field."""
    batches, length = [], 0
    for batch in _batches(["", *chain.from_iterable(zip(titles, bodies, strict=True))]):
        batches.append(_fold_batch(batch, first_position=length))
        length += len(batches[-1].text)
    text, field_starts, slots, characters, drift_slots, steps = map(
        np.concatenate, zip(*batches, strict=True)
    )
    drift = np.append(0, steps.cumsum()).astype(np.int32)
    return Symbols(text, field_starts, slots, characters, drift_slots, drift)


def _batches(fields: list[str]) -> Iterator[str]:
    ends = np.fromiter(map(len, fields), np.int64, len(fields)).cumsum()
    cuts = np.flatnonzero(np.diff(ends // _BATCH_CHARACTERS)) + 1
    for first, last in pairwise([0, *cuts.tolist(), len(fields)]):
        yield _SEPARATOR.join([*fields[first:last], ""])


def _fold_batch(batch: str, first_position: int) -> Symbols:
    """Its `drift` is the change at each slot, and not yet their running total."""
    original = code_points(batch)
    folded = fold_in_context(str(_fold_table().take(original).data, "utf-32-le"))
    characters, text = code_points(folded.text), to_symbols(folded.text)

    # Until the end, offsets and slots count code points.
    joined, skipped = np.array(folded.joined, np.intp), np.array(folded.skipped, np.intp)
    dropped_slots = np.sort(np.concatenate([2 * joined + 1, 2 * skipped]))
    dropped_at = (dropped_slots + 1) // 2 + np.arange(len(dropped_slots))
    kept = np.delete(original, dropped_at)
    is_respelled = (kept != characters) & (characters != FIELD_END)
    is_respelled[joined] = True
    respelled = np.flatnonzero(is_respelled)
    slots = np.concatenate([2 * respelled + 1, dropped_slots])
    order = slots.argsort(kind="stable")

    surrogate_pairs = np.flatnonzero(characters > 0xFFFF)

    def in_symbols(slots: NDArray[np.intp]) -> NDArray[np.int32]:
        shift = first_position + surrogate_pairs.searchsorted(slots // 2)
        return (slots + 2 * shift).astype(np.int32)

    drift_slots = in_symbols(np.concatenate([dropped_slots, 2 * surrogate_pairs + 1]))
    steps = np.repeat(np.array([1, -1], np.int32), [len(dropped_slots), len(surrogate_pairs)])
    return Symbols(
        text=text,
        field_starts=(np.flatnonzero(text == FIELD_END) + first_position + 1).astype(np.int32),
        original_slots=in_symbols(slots[order]),
        original_characters=np.concatenate([kept[respelled], original[dropped_at]])[order],
        drift_slots=np.sort(drift_slots),
        drift=steps[drift_slots.argsort()],
    )


def code_points(text: str) -> NDArray[np.uint32]:
    return np.array([text], f"U{len(text)}").view(np.uint32)[: len(text)]


@cache
def _fold_table() -> NDArray[np.uint32]:
    table = np.arange(sys.maxunicode + 1, dtype=np.uint32)
    table[list(fold_table())] = list(fold_table().values())
    table[ord(_SEPARATOR)] = FIELD_END
    return table
