"""Which files are known to be sound: those that have not changed since they were written or read.

So a server need not read a large corpus before it answers. Any write to a file, and any copy of it,
gives it another version. The record only saves time, and may be lost.
"""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from kazoe_server.store.database import Store
from kazoe_server.store.files import read_record, version_of, write_record

Version = list[int]


def version_in(store: Store, path: Path) -> Version:
    """The database is judged by its seal, so it changes with that."""
    return [*version_of(path), *(version_of(store.seal) if path == store.database else ())]


def known_sound(store: Store) -> dict[Path, Version]:
    record = None
    with suppress(OSError):
        record = read_record(store.verified)
    versions = {store.data / name: version for name, version in (record or {}).items()}
    return {path: each for path, each in versions.items() if each == version_in(store, path)}


def note_sound(store: Store, versions: Mapping[Path, Version]) -> None:
    known = known_sound(store)
    if (merged := {**known, **versions}) != known:
        record = {str(path.relative_to(store.data)): each for path, each in merged.items()}
        with suppress(OSError):
            write_record(store.verified, record)


def note_written(store: Store, paths: list[Path]) -> None:
    note_sound(store, {path: version_in(store, path) for path in paths})


def forget_sound(store: Store) -> None:
    with suppress(OSError):
        store.verified.unlink()
