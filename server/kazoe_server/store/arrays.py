"""Immutable files of named arrays, read through one memory map.

A file is the length of its header (8 bytes, little-endian), the header as JSON (name to dtype,
shape, start, end and checksum), and the arrays, each aligned to 64 bytes.
"""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from kazoe_server.store.checksums import ArrayFile, Extent, MappedFile, aligned, map_file
from kazoe_server.store.database import Store
from kazoe_server.store.files import CorpusError, damaged

Array = NDArray[Any]
Arrays = Mapping[str, Array]


def write_arrays(path: Path, arrays: Arrays) -> int:
    """Returns the checksum of the file's header."""
    extents, blocks, start = {}, [], 0
    for name, array in arrays.items():
        content = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        padding = bytes(aligned(len(content)) - len(content))
        checksum = isal_zlib.crc32(padding, isal_zlib.crc32(content))
        end = start + len(content) + len(padding)
        extents[name] = Extent(array.dtype.str, list(array.shape), start, end, checksum)
        blocks += [content, memoryview(padding)]
        start = end
    listing = json.dumps(extents).encode()
    header = (len(listing).to_bytes(8, "little") + listing).ljust(aligned(8 + len(listing)), b"\0")
    with path.open("wb") as file:
        file.write(header)
        file.writelines(blocks)
    return isal_zlib.crc32(header)


def map_arrays(store: Store, listed: ArrayFile, verify: bool) -> Arrays:
    """With `verify`, each array is compared with its checksum when it is first asked for."""
    path = store.array_path(listed.name, listed.born)
    if (file := map_file(path, listed)) is None:
        raise damaged(store.folder, path.name)
    arrays = {
        name: np.frombuffer(file.data, dtype, math.prod(shape), start).reshape(shape)
        for name, (dtype, shape, start, _, _) in file.extents.items()
    }
    return _Verified(arrays, file, damaged(store.folder, path.name)) if verify else arrays


class _Verified(Mapping[str, Array]):
    def __init__(self, arrays: Arrays, file: MappedFile, fault: CorpusError) -> None:
        self._arrays, self._file, self._fault = arrays, file, fault
        self._unverified = set(arrays)

    def __getitem__(self, name: str) -> Array:
        if name in self._unverified:
            if not self._file.is_intact(name):
                raise self._fault
            self._unverified.remove(name)
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)

    def __reduce__(self) -> tuple[Any, ...]:
        """A job on another core gets plain arrays."""
        return dict, (dict(self),)


def pack_strings(strings: Iterable[str]) -> tuple[Array, Array]:
    """UTF-8 bytes, and the offsets at which the strings start and the last one ends."""
    encoded = [string.encode() for string in strings]
    offsets = np.cumsum([0, *map(len, encoded)], dtype=np.int64)
    return np.frombuffer(b"".join(encoded), np.uint8), offsets


def unpack_strings(data: Array, offsets: Array) -> list[str]:
    packed = data.tobytes()
    return [packed[start:end].decode() for start, end in pairwise(offsets.tolist())]
