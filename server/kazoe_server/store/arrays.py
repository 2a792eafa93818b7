"""Immutable files of named arrays, read through one memory map.

A file is the length of its header (8 bytes, little-endian), the header as JSON (name to dtype,
shape and offset), and the arrays, each aligned to 64 bytes.
"""

import json
import math
import mmap
from collections.abc import Iterable, Mapping
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]

_ALIGNMENT = 64


def write_arrays(path: Path, arrays: Arrays) -> int:
    """Returns the file's CRC-32."""
    offsets = accumulate((_aligned(array.nbytes) for array in arrays.values()), initial=0)
    layout = {
        name: (array.dtype.str, array.shape, offset)
        for (name, array), offset in zip(arrays.items(), offsets, strict=False)
    }
    header = json.dumps(layout).encode()
    parts = [np.frombuffer(len(header).to_bytes(8, "little") + header, np.uint8)]
    parts += [np.ascontiguousarray(array).reshape(-1).view(np.uint8) for array in arrays.values()]
    checksum = 0
    with path.open("wb") as file:
        for part in parts:
            for data in (part.data, bytes(_aligned(len(part)) - len(part))):
                file.write(data)
                checksum = isal_zlib.crc32(data, checksum)
    return checksum


def map_arrays(path: Path) -> Arrays:
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    header_end = 8 + int.from_bytes(mapped[:8], "little")
    base = _aligned(header_end)
    return {
        name: np.frombuffer(mapped, dtype, math.prod(shape), base + offset).reshape(shape)
        for name, (dtype, shape, offset) in json.loads(mapped[8:header_end]).items()
    }


def pack_strings(strings: Iterable[str]) -> tuple[Array, Array]:
    """UTF-8 bytes, and the offsets at which the strings start and the last one ends."""
    encoded = [string.encode() for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return np.frombuffer(b"".join(encoded), np.uint8), offsets


def unpack_strings(data: Array, offsets: Array) -> list[str]:
    packed = data.tobytes()
    return [packed[start:end].decode() for start, end in pairwise(offsets.tolist())]


def _aligned(size: int) -> int:
    return size + -size % _ALIGNMENT
