"""Which field or sentence each of many positions is in."""

import numpy as np

from kazoe_server.search.index import compiled as c
from kazoe_server.store.arrays import Array


@c.kernel
def ranks(table: Array, column: int, uncounted: int, positions: Array) -> Array:
    """The last entry of a column at or before each ascending position, counted over all segments.

    Each search gallops on from the one before. A segment's column may end in `uncounted` entries.
    """
    found = np.empty(len(positions), np.int64)
    segment, base, passed = 0, -1, 0
    for number in range(len(positions)):
        position = positions[number]
        while segment + 1 < len(table) and table[segment + 1, c.FIRST_POSITION] <= position:
            base += table[segment, c.LENGTH + column] - uncounted
            segment, passed = segment + 1, 0
        address, length = table[segment, column], table[segment, c.LENGTH + column]
        local, stride = position - table[segment, c.FIRST_POSITION], 1
        while passed + stride <= length and c.i32(address)[passed + stride - 1] <= local:
            passed, stride = passed + stride, 2 * stride
        rest = c.i32(address + 4 * passed)
        passed += c.lower_bound(rest, min(stride - 1, length - passed), local + 1)
        found[number] = base + passed
    return found
