"""The matching kernel: every hit of one phrase, in every segment, in one call.

A phrase is `symbols` and a row of `pieces` (first, last, low, high) for each of its pieces. A piece
matches a number from `low` to `high`, or else the characters `symbols[first:last]`: a literal has
no values, a range no characters, and a written number both. The scan starts from the piece with the
fewest candidates and checks the others by position.
"""

import numpy as np

from kazoe_server.corpus.arrays import Array
from kazoe_server.search import compiled as c
from kazoe_server.search.compiled import Pointer, Row, f64, i32, lower_bound, subroutine, u16, u64
from kazoe_server.search.layout import KEY_SYMBOLS, NUMBER_BLOCK, SIGNPOST_STEP

FIRST, LAST, LOW, HIGH, PIECE = range(5)
GUARD_START, GUARD_END = 1, 2
"""Flags: this end of a hit must not cut a number."""
ESTIMATE, COUNT_HITS, COUNT_ARTICLES, TALLY, COLLECT = range(5)
ANY_FIELD = -1
LENGTH_BITS = 24
"""A span is one integer, its position above its length, so that spans sort in result order."""


@subroutine
def _key_range(
    keys: Pointer, length: int, symbols: Pointer, at: int, count: int, step: int
) -> tuple[int, int]:
    """The keys that begin with `count` symbols, read from `at` in steps of `step`."""
    least = most = np.uint64(0)
    for index in range(KEY_SYMBOLS):
        known = index < count
        symbol = np.uint64(symbols[at + step * index] if known else 0)
        least = least << np.uint64(16) | symbol
        most = most << np.uint64(16) | (symbol if known else np.uint64(0xFFFF))
    low = lower_bound(keys, length, least)
    if most == np.uint64(0xFFFFFFFFFFFFFFFF):
        return low, length
    return low, lower_bound(keys, length, most + np.uint64(1))


@subroutine
def _compare(text: Pointer, position: int, symbols: Pointer, first: int, last: int) -> int:
    """No symbol of a pattern is a field's end, so this never runs off the text."""
    for index in range(first, last):
        difference = np.int64(text[position + index - first]) - np.int64(symbols[index])
        if difference:
            return int(difference)
    return 0


@subroutine
def suffix_range(row: Row, symbols: Pointer, first: int, last: int) -> tuple[int, int]:
    """The suffixes that begin with `symbols[first:last]`."""
    text, suffixes = u16(row[c.TEXT]), i32(row[c.SUFFIXES])
    posts = row[c.LENGTH + c.SIGNPOSTS]
    first_post, last_post = _key_range(
        u64(row[c.SIGNPOSTS]), posts, symbols, first, last - first, 1
    )
    low = max(first_post - 1, 0) * SIGNPOST_STEP
    stop = min(last_post * SIGNPOST_STEP, row[c.LENGTH + c.SUFFIXES])
    # Where the signposts hold the whole pattern, each end lies within one step of them.
    decided = last - first <= KEY_SYMBOLS
    high = min(first_post * SIGNPOST_STEP, stop) if decided else stop
    while low < high:
        middle = (low + high) >> 1
        order = _compare(text, suffixes[middle], symbols, first, last)
        if order < 0:
            low = middle + 1
        else:
            high = middle
            stop = middle if order > 0 else stop
    start, low = low, max(low, (last_post - 1) * SIGNPOST_STEP) if decided else low
    while low < stop:
        middle = (low + stop) >> 1
        if _compare(text, suffixes[middle], symbols, first, last) > 0:
            stop = middle
        else:
            low = middle + 1
    return start, low


@subroutine
def number_at(row: Row, position: int) -> int:
    """The first number that ends after `position`. It may also start after it."""
    number, ends = (
        np.int64(i32(row[c.NUMBER_BLOCKS])[position // NUMBER_BLOCK]),
        i32(row[c.NUMBER_ENDS]),
    )
    while ends[number] <= position:
        number += 1
    return int(number)


@subroutine
def _extend(
    row: Row,
    symbols: Pointer,
    pieces: Pointer,
    piece: int,
    stop: int,
    step: int,
    edge: int,
    values: Pointer,
) -> int:
    """Match pieces up to `stop` from `edge`, rightwards or leftwards. The far edge, or -1."""
    starts, ends = i32(row[c.NUMBER_STARTS]), i32(row[c.NUMBER_ENDS])
    while piece != stop:
        at = piece * PIECE
        first, last = int(pieces[at + FIRST]), int(pieces[at + LAST])
        by_value = False
        if pieces[at + LOW] <= pieces[at + HIGH]:
            number = number_at(row, edge if step > 0 else edge - 1)
            if (starts[number] if step > 0 else ends[number]) == edge:
                values[piece] = f64(row[c.NUMBER_VALUES])[number]
                by_value = pieces[at + LOW] <= values[piece] <= pieces[at + HIGH]
            if by_value:
                edge = ends[number] if step > 0 else starts[number]
        if not by_value:
            start = edge if step > 0 else edge - (last - first)
            if (
                first == last
                or start < 0
                or _compare(u16(row[c.TEXT]), start, symbols, first, last)
            ):
                return -1
            edge += step * (last - first)
        piece += step
    return edge


@subroutine
def _choose_anchor(
    row: Row, symbols: Pointer, pieces: Pointer, count: int
) -> tuple[int, int, int, int, int, int, int]:
    """The piece to start from, with its candidates by characters and by value.

    Those are a range of suffixes with the piece's distance from their start, and a range of the
    numbers in the order of one side's keys.
    """
    best, fewest = (0, 0, 0, 0, 0, 0, 0), 1 << 62
    for piece in range(count):
        at = piece * PIECE
        first, last = int(pieces[at + FIRST]), int(pieces[at + LAST])
        before = after = low = high = side = side_low = side_high = 0
        if pieces[at + LOW] <= pieces[at + HIGH]:
            if piece > 0 and pieces[at - PIECE + LOW] > pieces[at - PIECE + HIGH]:
                before = first - int(pieces[at - PIECE + FIRST])
            if piece < count - 1 and pieces[at + PIECE + LOW] > pieces[at + PIECE + HIGH]:
                after = int(pieces[at + PIECE + LAST]) - last
            numbers, side = row[c.LENGTH + c.NUMBER_VALUES], c.AFTER_KEYS
            side_low, side_high = _key_range(u64(row[side]), numbers, symbols, last, after, 1)
            if before:
                left = _key_range(u64(row[c.BEFORE_KEYS]), numbers, symbols, first - 1, before, -1)
                if left[1] - left[0] < side_high - side_low:
                    side, side_low, side_high = c.BEFORE_KEYS, left[0], left[1]
        elif (
            count > 1
            and last - first <= KEY_SYMBOLS
            and pieces[at + (PIECE if piece == 0 else -PIECE) + FIRST]
            == pieces[at + (PIECE if piece == 0 else -PIECE) + LAST]
        ):
            continue  # the range beside this literal has no more candidates, and cheaper ones
        if last > first:
            low, high = suffix_range(row, symbols, first - before, last + after)
        if high - low + side_high - side_low < fewest:
            fewest = high - low + side_high - side_low
            best = (piece, low, high, before, side, side_low, side_high)
    return best


@c.kernel
def scan(
    table: Array,
    phrase_symbols: Array,
    phrase_pieces: Array,
    guards: int,
    first_article: int,
    last_article: int,
    only_field: int,
    allowed: Array,
    mode: int,
    every: int,
    found: Array,
    found_values: Array,
) -> tuple[int, int]:
    """Hits and articles, among articles from `first_article` that `allowed` (if not empty) marks.

    ESTIMATE gives an upper bound of the hits, and of the candidates that need more than counting.
    TALLY adds each article's hits to `found`. COLLECT writes the spans there, unordered, and a
    value a piece to `found_values` unless that is empty. `every` looks at each nth candidate only.
    """
    symbols, pieces, count = (
        u16(phrase_symbols.ctypes.data),
        f64(phrase_pieces.ctypes.data),
        len(phrase_pieces),
    )
    exact = count == 1 and pieces[LOW] > pieces[HIGH] and guards == 0
    scratch = np.empty(count, np.float64)
    hits = articles = 0
    for segment in range(len(table)):
        row = c.row_of(table, segment)
        base, size = row[c.FIRST_ARTICLE], row[c.ARTICLES]
        if base >= last_article or base + size <= first_article:
            continue
        anchor, low, high, lead, side, side_low, side_high = _choose_anchor(
            row, symbols, pieces, count
        )
        if mode == ESTIMATE:
            hits += high - low + side_high - side_low
            articles += 0 if exact else high - low + side_high - side_low
            continue
        unfiltered = (
            first_article <= base
            and base + size <= last_article
            and only_field == ANY_FIELD
            and len(allowed) == 0
        )
        if mode == COUNT_HITS and exact and unfiltered:
            hits += high - low
            continue

        seen = np.empty(
            (size >> 6) + 1 if mode == COUNT_ARTICLES and high + side_high > low + side_low else 0,
            np.int64,
        )
        for word in range(len(seen)):
            seen[word] = 0
        fields, starts = i32(row[c.SUFFIX_FIELDS]), i32(row[c.NUMBER_STARTS])
        if mode == COUNT_ARTICLES and exact and unfiltered:
            hits += high - low
            for index in range(low, high):
                articles += _is_new(c.i64(seen.ctypes.data), fields[index] >> 1)
            continue

        values = f64(scratch.ctypes.data)
        least, most = pieces[anchor * PIECE + LOW], pieces[anchor * PIECE + HIGH]
        side_values, side_numbers = f64(row[side + 1]), i32(row[side + 2])
        for index in range(low, high + side_high - side_low, every):
            number = -1
            if index < high:
                field = fields[index]
            elif least <= side_values[index - high + side_low] <= most:
                number = side_numbers[index - high + side_low]
                field = i32(row[c.NUMBER_FIELDS])[number]
            else:
                continue
            article = base + (field >> 1) - first_article
            if (
                article < 0
                or article >= last_article - first_article
                or (field & 1) == 1 - only_field
            ):
                continue
            if len(allowed) and not allowed[article]:
                continue

            start = i32(row[c.SUFFIXES])[index] + lead if number < 0 else starts[number]
            end = start + len(phrase_symbols)
            if not exact:
                if number < 0 and least <= most:
                    twin = number_at(row, start)
                    if starts[twin] == start and f64(row[c.NUMBER_VALUES])[twin] == least:
                        continue  # it is among the candidates by value too
                end = _extend(row, symbols, pieces, anchor, count, 1, start, values)
                if end < 0:
                    continue
                start = _extend(row, symbols, pieces, anchor - 1, -1, -1, start, values)
                if start < 0 or (guards & GUARD_START and starts[number_at(row, start)] < start):
                    continue
                if guards & GUARD_END and starts[number_at(row, end)] < end:
                    continue

            if mode == COUNT_ARTICLES:
                articles += _is_new(c.i64(seen.ctypes.data), field >> 1)
            elif mode == TALLY:
                found[article] += 1
            elif mode == COLLECT and hits < len(found):
                found[hits] = (row[c.FIRST_POSITION] + start) << LENGTH_BITS | (end - start)
                for piece in range(count if len(found_values) else 0):
                    found_values[hits, piece] = values[piece]
            hits += 1
    return hits, articles


@subroutine
def _is_new(seen: Pointer, article: int) -> int:
    """Set an article's bit; 1 if it was clear."""
    word = seen[article >> 6]
    seen[article >> 6] = word | 1 << (article & 63)
    return int(~word >> (article & 63) & 1)
