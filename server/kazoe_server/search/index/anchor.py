"""Where the scan of a phrase starts: at the piece that has the fewest candidates.

A phrase is `symbols` and a row of `pieces` (first, last, low, high) for each of its pieces. A piece
matches a number from `low` to `high`, or else the characters `symbols[first:last]`: a literal has
no values, a range no characters, and a written number both.
"""

from kazoe_server.search.index import compiled as c
from kazoe_server.search.index.bisection import SUFFIX_BOUNDS, key_ranges, suffix_ranges
from kazoe_server.search.index.compiled import Pointer, i64, subroutine, word
from kazoe_server.search.index.layout import KEY_SYMBOLS, SORTED_DEPTH

FIRST, LAST, LOW, HIGH, PIECE = range(5)

PLAN = 8 + SUFFIX_BOUNDS
"""What `choose_anchor` needs of `plan` for each segment, its scratch space included."""


@subroutine
def literal_length(pieces: Pointer, count: int, piece: int) -> int:
    """0 unless there is such a piece and it is a literal."""
    if 0 <= piece < count and pieces[piece * PIECE + LOW] > pieces[piece * PIECE + HIGH]:
        return int(pieces[piece * PIECE + LAST] - pieces[piece * PIECE + FIRST])
    return 0


@subroutine
def lead_of(pieces: Pointer, count: int, piece: int) -> int:
    """How much of the literal before a piece is looked up with it, within the sorted depth."""
    return min(literal_length(pieces, count, piece - 1), SORTED_DEPTH // 2)


@subroutine
def choose_anchor(
    rows: Pointer, segments: int, symbols: Pointer, pieces: Pointer, count: int, address: int
) -> tuple[int, int, int]:
    """The piece, the column of keys that lists its numbers, and how many candidates it has.

    For each segment, the plan at `address` gets four bounds: of the suffixes that have the piece's
    characters between those of the literals beside it, and of its numbers in that column.
    """
    plan, by_characters = i64(address), i64(address + 8 * 8 * segments)
    by_after, by_before = i64(address + 8 * 4 * segments), i64(address + 8 * 6 * segments)
    anchor, anchor_side, fewest = 0, 0, 1 << 62
    for piece in range(count):
        first, last = int(pieces[piece * PIECE + FIRST]), int(pieces[piece * PIECE + LAST])
        before, after = (
            literal_length(pieces, count, piece - 1),
            literal_length(pieces, count, piece + 1),
        )
        numbers, suffixes, side, by_value = 0, 0, word(c.AFTER_KEYS), by_after
        if not literal_length(pieces, count, piece):
            numbers = key_ranges(rows, segments, side, symbols, last, after, word(1), by_after)
            if before:
                column, backwards = word(c.BEFORE_KEYS), word(-1)
                others = key_ranges(
                    rows, segments, column, symbols, first - 1, before, backwards, by_before
                )
                if others <= numbers:
                    numbers, side, by_value = others, column, by_before
        elif count > 1 and last - first <= KEY_SYMBOLS:
            continue  # the number beside this literal has no more candidates, and cheaper ones
        if last > first:
            start = first - lead_of(pieces, count, piece)
            suffixes = suffix_ranges(rows, segments, symbols, start, last + after, by_characters)
        if suffixes + numbers < fewest:
            anchor, anchor_side, fewest = piece, side, suffixes + numbers
            for end in range(2 * segments):
                plan[2 * end - (end & 1)] = by_characters[end] if suffixes else 0
                plan[2 * end - (end & 1) + 2] = by_value[end] if numbers else 0
    return anchor, anchor_side, fewest
