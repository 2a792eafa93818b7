"""The checksums of an array file.

Its header holds a CRC-32 for each array, and the database one for the header. So a writer verifies
only the arrays that it reads, and a server all of them without loading numpy.
"""

import json
import mmap
import sqlite3
from pathlib import Path
from typing import NamedTuple

from isal import isal_zlib

from kazoe_server.store.database import live_in

ALIGNMENT = 64


class Extent(NamedTuple):
    """Where an array lies, counted from the end of the header. Its padding belongs to it."""

    dtype: str
    shape: list[int]
    start: int
    end: int
    checksum: int


class ArrayFile(NamedTuple):
    """As the database lists it."""

    name: str
    born: int
    size: int
    checksum: int


class MappedFile(NamedTuple):
    data: memoryview
    """All after the header."""
    extents: dict[str, Extent]

    def is_intact(self, array: str) -> bool:
        extent = self.extents[array]
        return isal_zlib.crc32(self.data[extent.start : extent.end]) == extent.checksum


def list_files(db: sqlite3.Connection, files: list[ArrayFile]) -> None:
    db.executemany(
        "INSERT INTO array_files (name, born, size, checksum) VALUES (?, ?, ?, ?)", files
    )


def listed_files(db: sqlite3.Connection, generation: int) -> list[ArrayFile]:
    """By name."""
    sql = f"SELECT name, born, size, checksum FROM array_files WHERE {live_in(generation)}"
    return sorted(map(ArrayFile._make, db.execute(sql).fetchall()))


def map_file(path: Path, listed: ArrayFile) -> MappedFile | None:
    """None if the file is missing, or has another size or header than it was written with."""
    if not path.is_file() or path.stat().st_size != listed.size:
        return None
    with path.open("rb") as file:
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    header_end = 8 + int.from_bytes(mapped[:8], "little")
    if isal_zlib.crc32(mapped[: aligned(header_end)]) != listed.checksum:
        return None
    header = json.loads(bytes(mapped[8:header_end]))
    extents = {name: Extent(*extent) for name, extent in header.items()}
    return MappedFile(mapped[aligned(header_end) :], extents)


def is_intact(path: Path, listed: ArrayFile) -> bool:
    file = map_file(path, listed)
    return file is not None and all(map(file.is_intact, file.extents))


def aligned(size: int) -> int:
    return size + -size % ALIGNMENT
