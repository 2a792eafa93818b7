"""Builds one segment of the Number Suffix Array: immutable arrays over articles in result order.

Yoshida and others extend a suffix array's binary search to number ranges. Here the numbers get two
sorted lists of their own, by the text after them and by the text before them, so that a range next
to a literal is one binary search and a scan of adjacent numbers. The paper's reversed suffix array
is then not needed, which halves the build and saves a third of the space.
"""

from collections.abc import Callable
from itertools import chain, pairwise

import numpy as np

from kazoe_server.search.index.field_columns import field_columns
from kazoe_server.search.index.frequent import frequent_columns
from kazoe_server.search.index.layout import (
    BLOCK,
    FIELD_BLOCK,
    KEY_SYMBOLS,
    SIGNPOST_STEP,
    SLOT_BLOCK,
    minute_of,
    narrow,
    ordinal,
)
from kazoe_server.search.index.packed import pack
from kazoe_server.search.index.positions import STOPS
from kazoe_server.search.index.suffixes import sort_suffixes
from kazoe_server.store.arrays import Array, Arrays, pack_strings
from kazoe_server.store.blocks import ColumnValues, CompressedArticles
from kazoe_server.text.morphology import morphology
from kazoe_server.text.numbers import each_number
from kazoe_server.text.symbols import FIELD_END, Symbols, code_points, fold_articles, from_symbols

_FIELDS_AT_ONCE = 2000
"""Numbers are read in stretches, since fresh memory for copies of the whole text is slow to get."""


def build_segment(articles: CompressedArticles, user_words: tuple[str, ...]) -> Arrays:
    columns = _unsorted_columns(articles)
    text = columns["text"]
    columns |= _number_columns(text, columns["field_starts"], user_words)
    suffixes = sort_suffixes(text)
    columns |= frequent_columns(text, suffixes, columns["field_blocks"], len(columns["keys"]))
    # Most steps of a search stay in the signposts, which are small enough for the cache.
    columns["signposts"] = _keys(text, suffixes[::SIGNPOST_STEP], 1)
    return columns | {"suffixes": pack(suffixes)}


def _unsorted_columns(articles: CompressedArticles) -> dict[str, Array]:
    """The strings end with this step, as the sort needs the most memory."""
    titles, bodies, ids, dates, times, sources, fields = articles.columns(
        "title", "body", "id", "date", "time", "source", "fields"
    )
    symbols = fold_articles(titles, bodies)
    del titles, bodies
    return {
        **_text_columns(symbols),
        **_original_columns(symbols),
        **_id_columns(ids),
        "keys": narrow(articles.keys),
        "days": _converted(dates, ordinal, np.int32),
        "minutes": _converted(times, minute_of, np.int16),
        **_source_columns(sources),
        **field_columns(fields),
    }


def _text_columns(symbols: Symbols) -> Arrays:
    text = np.pad(symbols.text, (0, -len(symbols.text) % BLOCK), constant_values=FIELD_END)
    field_ends, stop_bits = _bits_by_block(text == FIELD_END), np.zeros(len(text) // BLOCK, "<u8")
    for stop in STOPS:
        stop_bits |= _bits_by_block(text == stop)
    field_blocks = np.empty(len(field_ends), FIELD_BLOCK)
    field_blocks["ends"] = field_ends
    field_blocks["field"] = _bits_before(field_ends) - 1  # the text begins with an end
    return {
        "text": text,
        "field_starts": symbols.field_starts,
        "field_blocks": field_blocks.view(np.uint8),
        "stop_blocks": pack(_bits_before(stop_bits)),
    }


def _bits_by_block(flags: Array) -> Array:
    return np.packbits(flags, bitorder="little").view("<u8")


def _bits_before(blocks: Array) -> Array:
    counts = np.bitwise_count(blocks).astype(np.int64)
    before: Array = counts.cumsum() - counts
    return before


def _original_columns(symbols: Symbols) -> Arrays:
    characters, codes = np.unique(symbols.original_characters, return_inverse=True)
    block_starts = np.arange(0, 2 * len(symbols.text) + 1, SLOT_BLOCK)
    return {
        "original_blocks": pack(symbols.original_slots.searchsorted(block_starts)),
        "original_slots": pack(symbols.original_slots),
        "original_codes": pack(codes),
        "original_characters": characters,
        "drift_slots": pack(symbols.drift_slots),
        "drift": symbols.drift,
    }


def _keys(text: Array, positions: Array, step: int) -> Array:
    """The keys of the text that runs from each position forwards (1) or backwards (-1)."""
    keys, positions = np.zeros(len(positions), np.uint64), positions.astype(np.intp)
    for distance in range(KEY_SYMBOLS):
        keys = keys << np.uint64(16) | text.take(positions + step * distance, mode="clip")
    return keys


def _numbers(text: Array, start: int, end: int, user_words: tuple[str, ...]) -> Array:
    """Of a stretch from one field's end to another's: a row of start, end and value for each."""
    numbers = each_number(from_symbols(text[start : end + 1]), morphology(user_words))
    rows: Array = np.fromiter(chain.from_iterable(numbers), np.float64).reshape(-1, 3)
    rows[:, :2] += start
    return rows


def _number_columns(text: Array, field_starts: Array, user_words: tuple[str, ...]) -> Arrays:
    edges = np.append(field_starts[:-1:_FIELDS_AT_ONCE], field_starts[-1]) - 1
    table = np.concatenate([_numbers(text, *each, user_words) for each in pairwise(edges.tolist())])
    starts, ends = table[:, 0].astype(np.int32), table[:, 1].astype(np.int32)
    beyond = len(text) + BLOCK  # a last number that no position reaches
    columns = {
        "number_starts": pack(np.append(starts, beyond)),
        "number_ends": pack(np.append(ends, beyond)),
        "number_values": table[:, 2].copy(),
        "number_blocks": pack(ends.searchsorted(np.arange(0, beyond, BLOCK), "right")),
    }
    for side, keys in (("after", _keys(text, ends, 1)), ("before", _keys(text, starts - 1, -1))):
        order = np.argsort(keys, kind="stable")
        columns[f"{side}_keys"] = keys[order]
        columns[f"{side}_numbers"] = pack(order)
    return columns


def _id_columns(ids: list[str]) -> Arrays:
    """As code points, so that a row gets all its strings in one buffer."""
    return {
        "id_characters": pack(code_points("".join(ids))),
        "id_starts": pack(np.cumsum([0, *map(len, ids)])),
        "first_id": np.frombuffer(ids[0].encode(), np.uint8),
    }


def _source_columns(sources: list[str]) -> Arrays:
    number_of = {name: number for number, name in enumerate(sorted(set(sources)))}
    source_names, source_name_starts = pack_strings(number_of)
    return {
        "sources": narrow(_converted(sources, number_of.__getitem__, np.int32)),
        "source_names": source_names,
        "source_name_starts": source_name_starts,
    }


def _converted(values: ColumnValues, convert: Callable[[str], int], dtype: type) -> Array:
    """Each different value is converted once."""
    numbers = {value: convert(value) for value in set(values)}
    return np.fromiter(map(numbers.__getitem__, values), dtype, len(values))
