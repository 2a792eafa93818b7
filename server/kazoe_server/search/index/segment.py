"""Builds one segment of the Number Suffix Array: immutable arrays over articles in result order.

Yoshida and others extend a suffix array's binary search to number ranges. Here the numbers get two
sorted lists of their own, by the text after them and by the text before them, so that a range next
to a literal is one binary search and a scan of adjacent numbers. The paper's reversed suffix array
is then not needed, which halves the build and saves a third of the space.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index.field_columns import field_columns
from kazoe_server.search.index.frequent import frequent_columns
from kazoe_server.search.index.layout import (
    BLOCK,
    FIELD_BLOCK,
    KEY_SYMBOLS,
    SIGNPOST_STEP,
    minute_of,
    narrow,
    ordinal,
)
from kazoe_server.search.index.packed import pack
from kazoe_server.search.index.positions import STOPS
from kazoe_server.search.index.suffixes import sort_suffixes
from kazoe_server.store.arrays import Array, Arrays, pack_strings
from kazoe_server.store.packed import CompressedArticles, PackedArticles
from kazoe_server.text.morphology import morphology
from kazoe_server.text.numbers import each_number
from kazoe_server.text.symbols import FIELD_END, PACKED_END, Symbols, fold_fields, from_symbols


class SegmentWork(NamedTuple):
    articles: CompressedArticles
    user_words: tuple[str, ...]


def build_segment(work: SegmentWork) -> Arrays:
    articles = work.articles.packed()
    symbols = fold_fields(articles.titles_and_bodies)
    columns = {
        **_text_columns(symbols),
        **_original_columns(symbols),
        **_id_columns(articles.ids),
        **_article_columns(articles),
        **field_columns(articles.fields),
    }
    del articles, symbols  # the steps that follow need the most memory
    text = columns["text"]
    columns |= _number_columns(text, work.user_words)
    suffixes = sort_suffixes(text)
    columns |= frequent_columns(text, suffixes, columns["field_blocks"], len(columns["keys"]))
    # Most steps of a search stay in the signposts, which are small enough for the cache.
    columns["signposts"] = _keys(text, suffixes[::SIGNPOST_STEP], 1)
    return columns | {"suffixes": pack(suffixes)}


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
    return {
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


def _number_columns(text: Array, user_words: tuple[str, ...]) -> Arrays:
    numbers = each_number(from_symbols(text), morphology(user_words))
    table = np.fromiter(chain.from_iterable(numbers), np.float64).reshape(-1, 3)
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


def _id_columns(ids: bytes) -> Arrays:
    """As code points, so that a row gets all its strings in one buffer."""
    as_text, end = (each.decode(errors="surrogateescape") for each in (ids, PACKED_END))
    characters = np.array([as_text]).view(np.uint32)
    ends = np.flatnonzero(characters == ord(end))
    return {
        "id_characters": pack(np.delete(characters, ends)),
        "id_starts": pack(np.append(0, ends - np.arange(len(ends)))),
        "first_id": np.frombuffer(ids[: ids.index(PACKED_END)], np.uint8),
    }


def _article_columns(articles: PackedArticles) -> Arrays:
    dates, times, sources = (
        column.split(PACKED_END)[:-1]
        for column in (articles.dates, articles.times, articles.sources)
    )
    day_of = {day: ordinal(day.decode()) for day in set(dates)}
    minutes = {time: minute_of(time.decode()) for time in set(times)}
    number_of = {name: number for number, name in enumerate(sorted(set(sources)))}
    source_names, source_name_starts = pack_strings(map(bytes.decode, number_of))
    return {
        "keys": narrow(articles.keys),
        "days": np.array([day_of[day] for day in dates], np.int32),
        "minutes": np.array([minutes[time] for time in times], np.int16),
        "sources": narrow(np.array([number_of[source] for source in sources])),
        "source_names": source_names,
        "source_name_starts": source_name_starts,
    }
