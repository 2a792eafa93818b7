"""The seal: a checksum of the whole database file, and a list of what the corpus holds.

SQLite notices damage to its structure, but not to the values in it. So a writer breaks the seal
before it commits, and makes a new one once the file is at rest. While there is a seal, the file
must match it. Where a writer was killed in between, the next one examines the content instead.
"""

import os
import sqlite3
from contextlib import closing
from typing import NamedTuple

from isal import isal_zlib

from kazoe_server.store.checksums import ArrayFile, listed_files
from kazoe_server.store.database import PAGE_SIZE, Store, generation_of, live_in
from kazoe_server.store.files import damaged, read_record, sync, sync_descriptor, write_record
from kazoe_server.store.verified import note_written

_READ_BYTES = 64 * PAGE_SIZE
_PAGE_HEADER_BYTES = {2: 12, 5: 12, 10: 8, 13: 8}
"""By the first byte of a page of a table or an index: https://sqlite.org/fileformat2.html"""
_ZEROS = bytes(PAGE_SIZE)


class Manifest(NamedTuple):
    """What it takes to put a generation together again without its database."""

    generation: int
    last_key: int
    demo: int
    articles: int
    words: list[str]
    files: list[ArrayFile]
    parts: list[tuple[str, int, str]]
    """The name, last key and fingerprint of each."""


class Seal(NamedTuple):
    checksum: int
    manifest: Manifest


def manifest_of(db: sqlite3.Connection, generation: int) -> Manifest:
    live = live_in(generation)
    [(last_key, demo)] = db.execute("SELECT last_key, demo FROM state").fetchall()
    [(articles,)] = db.execute(f"SELECT articles FROM generations WHERE {live}").fetchall()
    words = db.execute(f"SELECT word FROM words WHERE {live} ORDER BY word").fetchall()
    parts = db.execute(f"SELECT name, last_key, fingerprint FROM parts WHERE {live}").fetchall()
    return Manifest(
        generation=generation,
        last_key=last_key,
        demo=demo,
        articles=articles,
        words=[word for (word,) in words],
        files=listed_files(db, generation),
        parts=parts,
    )


def read_seal(store: Store) -> Seal | None:
    if (record := read_record(store.seal)) is None:
        return None
    manifest = Manifest(**record["manifest"])
    files = list(map(ArrayFile._make, manifest.files))
    return Seal(record["checksum"], manifest._replace(files=files))


def break_seal(store: Store) -> None:
    if store.seal.exists():
        store.seal.unlink()
        sync(store.data)


def make_seal(store: Store, manifest: Manifest) -> None:
    """Under the write lock, when the write-ahead log is empty."""
    checksum = _checksum(store, wipe=True)
    write_record(store.seal, {"checksum": checksum, "manifest": manifest._asdict()})
    note_written(store, [store.database])


def violated_seal(store: Store) -> Seal | None:
    """The seal, if the database does not match it. It needs no lock."""
    seal = read_seal(store)
    if seal is None or _matches(store, seal):
        return None
    return seal if read_seal(store) == seal else None  # else a writer has been at work


def require_sound_database(store: Store) -> None:
    if violated_seal(store):
        raise damaged(store.folder, store.database.name)


def _matches(store: Store, seal: Seal) -> bool:
    if _checksum(store, wipe=False) != seal.checksum:
        return False
    # A restored file may have met the write-ahead log of an indexer that was killed.
    with closing(store.connect()) as db:
        return generation_of(db) == seal.manifest.generation


def has_sound_content(store: Store, db: sqlite3.Connection) -> bool:
    """The slow check, for a database that has no seal."""
    from kazoe_server.store.lookups import agree_with_articles  # it loads numpy

    try:
        verdict = db.execute("PRAGMA integrity_check(1)").fetchall()
        return verdict == [("ok",)] and agree_with_articles(store, db)
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False


def _checksum(store: Store, wipe: bool) -> int:
    file = store.database_file()
    checksum = offset = 0
    while pages := os.pread(file.descriptor, _READ_BYTES, offset):
        if wipe and _wipe_unused_space(file.descriptor, offset, pages):
            pages = os.pread(file.descriptor, _READ_BYTES, offset)
        checksum = isal_zlib.crc32(pages, checksum)
        offset += len(pages)
    if wipe:
        sync_descriptor(file.descriptor)
    return checksum


def _wipe_unused_space(descriptor: int, offset: int, pages: bytes) -> bool:
    """Zero the space between each page's cell pointers and its cells. True if there was need.

    `secure_delete` overwrites a deleted row, but not the copies that SQLite left in that space when
    it moved the row between pages. A removed article's URL could stay legible.
    """
    has_wiped = False
    for page in range(0, len(pages), PAGE_SIZE):
        if header := _PAGE_HEADER_BYTES.get(pages[page]):
            cells = int.from_bytes(pages[page + 3 : page + 5])
            start = page + header + 2 * cells
            end = page + int.from_bytes(pages[page + 5 : page + 7])
            if not _ZEROS.startswith(pages[start:end]):
                os.pwrite(descriptor, _ZEROS[: end - start], offset + start)
                has_wiped = True
    return has_wiped
