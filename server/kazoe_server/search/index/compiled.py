"""How compiled kernels reach the segments: through a table of the addresses of their arrays.

Handing numba an array costs about as much as a binary search, so a query over ten segments of
twenty arrays each would spend its time on arguments. Whoever holds a table must hold the arrays.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from kazoe_server.store.arrays import Array, Arrays
from kazoe_server.store.kernels import compiled, pointer_to

Function = TypeVar("Function", bound=Callable[..., Any])
Pointer = Any
SegmentRow = Any
"""A pointer to one segment's row of the table."""

_ARRAYS = (
    "text field_starts field_blocks stop_blocks suffixes signposts "
    "frequent_ranges frequent_articles id_characters id_starts "
    "original_blocks original_slots original_codes original_characters drift_slots drift "
    "number_starts number_ends number_values number_blocks "
    "after_keys after_numbers before_keys before_numbers"
).split()
(
    TEXT, FIELD_STARTS, FIELD_BLOCKS, STOP_BLOCKS, SUFFIXES, SIGNPOSTS,
    FREQUENT_RANGES, FREQUENT_ARTICLES, ID_CHARACTERS, ID_STARTS,
    ORIGINAL_BLOCKS, ORIGINAL_SLOTS, ORIGINAL_CODES, ORIGINAL_CHARACTERS, DRIFT_SLOTS, DRIFT,
    NUMBER_STARTS, NUMBER_ENDS, NUMBER_VALUES, NUMBER_BLOCKS,
    AFTER_KEYS, AFTER_NUMBERS, BEFORE_KEYS, BEFORE_NUMBERS,
    # These are numbers, not addresses.
    FIRST_POSITION, END_POSITION, FIRST_ARTICLE, ARTICLES, WIDTH,
) = range(len(_ARRAYS) + 5)  # fmt: skip
LENGTH = WIDTH
"""`row[LENGTH + TEXT]` is the length of the array at `row[TEXT]`."""
ROW = 2 * WIDTH


def address_table(segments: Sequence[Arrays]) -> Array:
    table = np.zeros((len(segments), ROW), np.int64)
    position = article = 0
    for row, segment in zip(table, segments, strict=True):
        for column, name in enumerate(_ARRAYS):
            row[column], row[LENGTH + column] = segment[name].ctypes.data, len(segment[name])
        row[FIRST_POSITION], row[FIRST_ARTICLE] = position, article
        position += int(segment["field_starts"][-1])
        article += len(segment["keys"])
        row[END_POSITION], row[ARTICLES] = position, len(segment["keys"])
    return table


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    return compiled(nogil=True, error_model="numpy")(function)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call, which needs no wrappers."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}
    return cast(Function, numba.njit(**options)(function))


u8 = pointer_to(numba.uint8)
u16 = pointer_to(numba.uint16)
i32 = pointer_to(numba.int32)
u32 = pointer_to(numba.uint32)
i64 = pointer_to(numba.int64)
u64 = pointer_to(numba.uint64)
f64 = pointer_to(numba.float64)


@subroutine
def row_of(table: Array, segment: int) -> SegmentRow:
    return i64(table.ctypes.data + segment * ROW * 8)


@intrinsic  # type: ignore[untyped-decorator]
def _later_row(_: Any, row: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [builder.mul(arguments[1], cgutils.intp_t(ROW))])

    return row(row, numba.int64), generate


later_row = cast(Callable[[SegmentRow, int], SegmentRow], _later_row)
"""The row so many segments after another."""


@subroutine
def row_near(row: SegmentRow, position: int) -> SegmentRow:
    """The row of the segment that holds a position, by steps from any other."""
    while position < row[FIRST_POSITION]:
        row = later_row(row, -1)
    while position >= row[END_POSITION]:
        row = later_row(row, 1)
    return row


@subroutine
def lower_bound(sorted_values: Pointer, length: int, value: Any) -> int:
    """How many of the values are less than `value`."""
    low = 0
    while length > 0:
        half = length >> 1
        if sorted_values[low + half] < value:
            low, length = low + half + 1, length - half - 1
        else:
            length = half
    return low


@intrinsic  # type: ignore[untyped-decorator]
def _load_word(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(builder.inttoptr(arguments[0], ir.IntType(64).as_pointer()), align=1)

    return numba.int64(numba.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _count_bits(_: Any, value: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.int64), generate


@intrinsic  # type: ignore[untyped-decorator]
def _widen(_: Any, value: Any) -> Any:
    return numba.int64(numba.int64), lambda context, builder, signature, arguments: arguments[0]


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer = builder.inttoptr(arguments[0], cgutils.voidptr_t)
        for_reading, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [pointer.type, *[cgutils.int32_t] * 3])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer.type], kind)
        builder.call(function, [pointer, for_reading, keep_near, is_data])

    return numba.void(numba.int64), generate


load_word = cast(Callable[[int], int], _load_word)
"""The 64 bits at an address, which need not be aligned."""
count_bits = cast(Callable[[int], int], _count_bits)
prefetch = cast(Callable[[int], None], _prefetch)
"""Start loading the memory at an address, without waiting for it."""
word = cast(Callable[[Any], int], _widen)
"""An integer as a plain int64. A subroutine is compiled anew for each constant or narrower type."""
