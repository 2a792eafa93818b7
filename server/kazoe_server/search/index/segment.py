"""Builds one segment of the Number Suffix Array: immutable arrays over articles in result order.

Yoshida and others extend a suffix array's binary search to number ranges. Here the numbers get two
sorted lists of their own, by the text after them and by the text before them, so that a range next
to a literal is one binary search and a scan of adjacent values. The paper's reversed
suffix array is then not needed, which halves the build and saves a quarter of the space.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np

from kazoe_server.search.index.entries import chunk_columns, entries_in_text_order, positions_of
from kazoe_server.search.index.field_columns import field_columns
from kazoe_server.search.index.layout import (
    KEY_SYMBOLS,
    NUMBER_BLOCK,
    SIGNPOST_STEP,
    minute_of,
    ordinal,
)
from kazoe_server.search.index.suffixes import sort_suffixes
from kazoe_server.store.arrays import Array, Arrays, pack_strings
from kazoe_server.store.snapshot import PackedArticles
from kazoe_server.text.morphology import morphology
from kazoe_server.text.numbers import each_number
from kazoe_server.text.sentences import SENTENCE_ENDS
from kazoe_server.text.symbols import (
    FIELD_END,
    PACKED_END,
    fold_fields,
    from_symbols,
    unpack_symbols,
)


class SegmentWork(NamedTuple):
    articles: PackedArticles
    user_words: tuple[str, ...]


def build_segment(work: SegmentWork) -> Arrays:
    articles = work.articles
    # Field 2n is the title of article n and field 2n + 1 its body.
    symbols = fold_fields(articles.titles_and_bodies)
    text = symbols.text
    numbers = _number_columns(text, symbols.field_starts, work.user_words)
    chunks = chunk_columns(symbols.field_starts)
    suffixes = sort_suffixes(text, entries_in_text_order(chunks, len(text)))
    is_stop = np.zeros(1 << 16, bool)
    is_stop[[FIELD_END, *map(ord, SENTENCE_ENDS)]] = True
    ids, id_ends = unpack_symbols(articles.ids)
    return {
        **symbols._asdict(),
        # Ids follow the indexed text, so that rows get all their strings in one way.
        "text": np.concatenate([text, np.delete(ids, id_ends)]),
        "id_starts": (len(text) + np.append(0, id_ends - np.arange(len(id_ends)))).astype(np.int32),
        "suffixes": suffixes,
        **chunks,
        # The key of every 32nd suffix: most steps of a search stay in this small array.
        "signposts": pack_keys(text, positions_of(suffixes[::SIGNPOST_STEP], chunks), 1),
        "stops": np.flatnonzero(is_stop[text]).astype(np.int32),
        "keys": articles.keys,
        **numbers,
        **_article_columns(articles),
        **field_columns(articles.fields),
    }


def pack_keys(text: Array, positions: Array, step: int) -> Array:
    """The keys of the text that runs from each position forwards (1) or backwards (-1)."""
    keys = np.zeros(len(positions), np.uint64)
    for distance in range(KEY_SYMBOLS):
        keys = keys << np.uint64(16) | text.take(positions + step * distance, mode="clip")
    return keys


def _number_columns(text: Array, field_starts: Array, user_words: tuple[str, ...]) -> Arrays:
    numbers = each_number(from_symbols(text), morphology(user_words))
    table = np.fromiter(chain.from_iterable(numbers), np.float64).reshape(-1, 3)
    starts, ends, values = table[:, 0].astype(np.int32), table[:, 1].astype(np.int32), table[:, 2]
    beyond = np.int32(len(text) + NUMBER_BLOCK)  # a last number that no position reaches
    columns: dict[str, Array] = {
        "number_starts": np.append(starts, beyond),
        "number_ends": np.append(ends, beyond),
        "number_values": values,
        "number_fields": (field_starts.searchsorted(starts, "right") - 1).astype(np.int32),
        "number_blocks": np.searchsorted(ends, np.arange(0, beyond, NUMBER_BLOCK), "right").astype(
            np.int32
        ),
    }
    for side, keys in (
        ("after", pack_keys(text, ends, 1)),
        ("before", pack_keys(text, starts - 1, -1)),
    ):
        order = np.argsort(keys, kind="stable")
        columns[f"{side}_keys"] = keys[order]
        columns[f"{side}_values"] = values[order]
        columns[f"{side}_numbers"] = order.astype(np.int32)
    return columns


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
        "days": np.array([day_of[day] for day in dates], np.int32),
        "minutes": np.array([minutes[time] for time in times], np.int16),
        "sources": np.array([number_of[source] for source in sources], np.int32),
        "source_names": source_names,
        "source_name_starts": source_name_starts,
    }
