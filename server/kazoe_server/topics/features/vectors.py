"""The sparse algebra and the grouping that all stages share."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csc_array, csr_array
from scipy.sparse.csgraph import connected_components

from kazoe_server.store.arrays import Array
from kazoe_server.store.kernels import compiled


def document_counts(matrix: csr_array) -> Array:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def row_of_entries(matrix: csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def by_word(matrix: csr_array) -> csc_array:
    """Column by column, with each entry's place in `matrix` as its value."""
    return csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape).tocsc()


def with_values(matrix: csr_array, values: Array) -> csr_array:
    layout = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return csr_array((values.astype(np.float32), *layout), matrix.shape)


def only(matrix: csr_array, kept: Array) -> csr_array:
    """Without the entries where `kept` is false."""
    result = with_values(matrix, matrix.data * kept)
    result.eliminate_zeros()
    return result


def lengths(matrix: csr_array) -> Array:
    squares = np.bincount(row_of_entries(matrix), matrix.data**2, matrix.shape[0])
    return np.maximum(np.sqrt(squares), 1e-9)


def unit_rows(matrix: csr_array) -> csr_array:
    return with_values(matrix, matrix.data / lengths(matrix)[row_of_entries(matrix)])


def ranks(matrix: csr_array) -> Array:
    """Each entry's place in its row, from 0 for the greatest. Entries must be positive."""
    rows = row_of_entries(matrix)
    # The bits of positive floats sort as the floats do, so one integer sort does all rows.
    order = np.argsort((rows << 32) - matrix.data.astype(np.float32).view(np.int32), kind="stable")
    places = np.empty(len(rows), np.int64)
    places[order] = np.arange(len(rows)) - matrix.indptr[rows]
    return places


def membership(group: Array, count: int, counted: Array | bool = True) -> csr_array:
    """Times a matrix, it sums by group that matrix's `counted` rows."""
    members = np.flatnonzero(np.broadcast_to(counted, len(group))).astype(np.int32)
    ones = np.ones(len(members), np.float32)
    return csr_array((ones, (group[members].astype(np.int32), members)), (count, len(group)))


def number_by_first(group: Array) -> Array:
    """The same groups, each numbered as its first member."""
    _, first, inverse = np.unique(group, return_index=True, return_inverse=True)
    return first[inverse]


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes and takes several times as long."""
    ordered = np.sort(values)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


def groups(values: Array) -> tuple[Array, Array]:
    """Where each distinct value first stands, and each value's number among the distinct ones.

    As `np.unique` gives them for whole numbers of 32 bits, but several times as fast.
    """
    order = _ascending(values)
    ordered = values[order]
    is_first = np.ones(len(values), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    group = np.empty(len(values), int)
    group[order] = is_first.cumsum() - 1
    return order[is_first], group


def descending(values: Array) -> Array:
    """The order of values of 32 bits, none of them negative. Equal ones stay in theirs."""
    if values.dtype.kind == "f":
        values = values.astype(np.float32).view(np.int32)  # the bits sort as the floats do
    return _ascending(-values.astype(int))


def _ascending(values: Array) -> Array:
    """A stable `argsort` by one plain sort, which numpy does with vector instructions."""
    return np.asarray(np.sort(values.astype(int) << 31 | np.arange(len(values))) & (1 << 31) - 1)


def is_in(values: Array, ordered: Array) -> Array:
    """As `np.isin`, without sorting the second array at each call."""
    return np.asarray(np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values))


def values_at(wanted: Array, rows: Array, values: Array) -> Array:
    """For some wanted rows, their `values` as `rows` has them, or else 0."""
    of_row = np.zeros(max(wanted.max(initial=0), rows.max(initial=0)) + 1, values.dtype)
    of_row[rows] = values
    return of_row.take(wanted)


def joined(parts: Iterable[Array]) -> Array:
    """Integer arrays end to end, also if there are none."""
    return np.concatenate([np.empty(0, int), *parts])


def unfold(sizes: Array) -> tuple[Array, Array]:
    """For lists of these sizes laid end to end: each item's list, and its place in it."""
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) - (sizes.cumsum() - sizes).repeat(sizes)


def components(links: Array) -> tuple[Array, Array]:
    """The sorted values in some pairs, and for each a number that the linked ones share."""
    values, nodes = np.unique(links.ravel(), return_inverse=True)
    graph = csr_array((np.ones(len(links)), (nodes[::2], nodes[1::2])), (len(values), len(values)))
    return values, connected_components(graph, directed=False)[1]


def best_of(group: Array, merit: Array) -> Array:
    """The index of each group's item of the greatest merit; of equals, the first."""
    best = np.full(group.max(initial=0) + 1, -1)
    _best_of(unsigned(group), np.asarray(merit, float), best)
    return np.asarray(best[best >= 0])


@compiled()
def _best_of(group: Array, merit: Array, best: Array) -> None:
    for item, number in enumerate(group):
        if best[number] < 0 or merit[item] > merit[best[number]]:
            best[number] = item


def extent(day: Array, group: Array, count: int) -> tuple[Array, Array]:
    """The first and the last day of each group."""
    first, last = np.full(count, day.max(), day.dtype), np.full(count, day.min(), day.dtype)
    np.minimum.at(first, group, day)
    np.maximum.at(last, group, day)
    return first, last


def dots(long: csr_array, left: Array, short: csr_array, right: Array) -> Array:
    """The dot products of `long[left]` with `short[right]`, row by row. Sort `left` for speed."""
    products, spread = np.zeros(len(left)), np.zeros(long.shape[1], np.float32)
    _dots(_layout(long), unsigned(left), _layout(short), unsigned(right), spread, products)
    return products


def best_matches(rows: csr_array, candidates: csr_array) -> tuple[Array, Array]:
    """For each row, the candidate with which it has the greatest dot product, and that product."""
    best, greatest = np.zeros(rows.shape[0], int), np.zeros(rows.shape[0])
    products = np.empty(candidates.shape[0], np.float32)
    if len(products):
        _best_matches(_layout(rows), _layout(csr_array(candidates.T)), products, best, greatest)
    return best, greatest


def as_columns(columns: Sequence[Array]) -> Array:
    """A table of 32-bit floats. Each column stays in one piece, which is quicker to fill."""
    return np.array(columns, np.float32).T


def unsigned(places: Array) -> Array:
    """For a kernel, which then need not test each of them for counting from the end."""
    return np.ascontiguousarray(places, np.int32).view(np.uint32)


def _layout(matrix: csr_array) -> tuple[Array, Array, Array]:
    """Always of the same types, so that the kernel is compiled once."""
    return unsigned(matrix.indptr), unsigned(matrix.indices), np.asarray(matrix.data, np.float32)


@compiled()
def _best_matches(
    rows: tuple[Array, Array, Array],
    by_column: tuple[Array, Array, Array],
    products: Array,
    best: Array,
    greatest: Array,
) -> None:
    starts, columns, values = rows
    column_starts, candidates, candidate_values = by_column
    for row in range(len(best)):
        products[:] = 0
        top, top_product = 0, products[0]
        for at in range(starts[row], starts[row + 1]):
            for use in range(column_starts[columns[at]], column_starts[columns[at] + 1]):
                candidate = candidates[use]
                products[candidate] += values[at] * candidate_values[use]
                if products[candidate] > top_product:  # no value is negative, so sums only grow
                    top, top_product = candidate, products[candidate]
        best[row], greatest[row] = top, top_product


@compiled()
def _dots(
    long: tuple[Array, Array, Array],
    left: Array,
    short: tuple[Array, Array, Array],
    right: Array,
    spread: Array,
    products: Array,
) -> None:
    starts, columns, values = long
    short_starts, short_columns, short_values = short
    for pair in range(len(left)):
        row = left[pair]
        if pair == 0 or row != left[pair - 1]:
            for at in range(starts[row], starts[row + 1]):
                spread[columns[at]] = values[at]
        product = 0.0
        for at in range(short_starts[right[pair]], short_starts[right[pair] + 1]):
            product += spread[short_columns[at]] * short_values[at]
        products[pair] = product
        if pair + 1 == len(left) or row != left[pair + 1]:
            for at in range(starts[row], starts[row + 1]):
                spread[columns[at]] = 0
