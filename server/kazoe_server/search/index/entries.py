"""The entries of the suffix array: a suffix's field and its offset there, in 32 bits.

So one array tells where a suffix is, which a search needs, and whose it is, which a count needs.
The high bits number a chunk of the text. Each field's first chunk has that field's number, and only
a field too long for the low bits has further chunks, which are numbered after all of those.
"""

import numpy as np

from kazoe_server.store.arrays import Array, Arrays

_ENTRY_BITS = 32


def chunk_columns(field_starts: Array) -> Arrays:
    """With as many bits for the offset as leave room to number every chunk."""
    edges = np.append(0, field_starts[1:])  # the text's first symbol counts as of the first field
    last_offsets = np.diff(edges) - 1
    offset_bits = next(
        bits
        for bits in range(_ENTRY_BITS - 2, 0, -1)
        if len(last_offsets) + (last_offsets >> bits).sum() < 1 << (_ENTRY_BITS - bits)
    )
    further = last_offsets >> offset_bits
    fields = np.repeat(np.arange(len(further)), further)
    nth = np.arange(1, len(fields) + 1) - (further.cumsum() - further)[fields]
    return {
        "offset_bits": np.array([offset_bits], np.int32),
        "chunk_starts": np.append(edges[:-1], edges[fields] + (nth << offset_bits)).astype(
            np.int32
        ),
        "further_chunk_fields": fields.astype(np.int32),
    }


def entries_in_text_order(chunks: Arrays, length: int) -> Array:
    order = chunks["chunk_starts"].argsort()
    starts = chunks["chunk_starts"][order]
    # An entry is its position plus a number that is the same throughout its chunk, modulo 2 ** 32.
    shifts = ((order << chunks["offset_bits"][0]) - starts).astype(np.uint32)
    entries = np.repeat(shifts, np.diff(starts, append=length))
    entries += np.arange(length, dtype=np.uint32)
    return entries


def positions_of(entries: Array, chunks: Arrays) -> Array:
    numbers, offsets = np.divmod(entries, 1 << int(chunks["offset_bits"][0]))
    positions: Array = chunks["chunk_starts"][numbers] + offsets
    return positions
