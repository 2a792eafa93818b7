"""Files that survive a crash, and the words for a disk that fails."""

import errno
import fcntl
import os
import shlex
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import orjson
from isal import isal_zlib

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.layout import DATABASE

_STORAGE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO)


class CorpusError(KazoeError):
    code = "corpus"


class Damaged(CorpusError):
    """A file is not as it was written."""


class Unwritable(CorpusError):
    """The disk is full or read-only."""


class FileVersion(NamedTuple):
    """Differs once a file has been written to or replaced. All zero for a missing one."""

    inode: int = 0
    size: int = 0
    changed: int = 0


def version_of(path: Path) -> FileVersion:
    try:
        status = path.stat()
    except OSError:
        return FileVersion()
    return FileVersion(status.st_ino, status.st_size, status.st_ctime_ns)


def damaged(folder: Path, file: str) -> Damaged:
    message = _("The file {file} of the corpus is damaged. Repair it with: kazoe check {option}")
    return Damaged(message.format(file=file, option=f"--corpus {shlex.quote(str(folder))}"))


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        sync_descriptor(descriptor)
    finally:
        os.close(descriptor)


def sync_descriptor(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # its fsync leaves the data in the drive's cache
        with suppress(OSError):  # not every file system can do more
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def write_record(path: Path, record: dict[str, Any]) -> None:
    """Replace a small file at once. It is a CRC-32 in hexadecimal, a space, and JSON."""
    content = orjson.dumps(record, default=tuple)
    draft = path.with_name(f"{path.name}.new")
    draft.write_bytes(b"%08x %s" % (isal_zlib.crc32(content), content))
    sync(draft)
    draft.replace(path)
    sync(path.parent)


def read_record(path: Path) -> dict[str, Any] | None:
    """None if the file is missing or damaged."""
    try:
        checksum, _space, content = path.read_bytes().partition(b" ")
    except FileNotFoundError:
        return None
    return orjson.loads(content) if checksum == b"%08x" % isal_zlib.crc32(content) else None


@contextmanager
def storage_faults(folder: Path) -> Iterator[None]:
    """Explain a failure to write that lies with the disk, and not with the code."""
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        if is_damage(error):
            raise damaged(folder, DATABASE) from error
        if cause := _cause_of(error):
            message = _("The corpus in {folder} cannot be written: {cause}. Nothing was changed.")
            raise Unwritable(message.format(folder=folder, cause=cause)) from error
        raise


def is_storage_fault(error: OSError) -> bool:
    return error.errno in _STORAGE_ERRORS


def is_damage(error: Exception) -> bool:
    return _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def _sqlite_code(error: Exception) -> int:
    """The primary result code, without its extension."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _cause_of(error: Exception) -> str | None:
    if isinstance(error, OSError):
        return error.strerror if is_storage_fault(error) else None
    kind = _sqlite_code(error)
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return _("the disk is full, or failing")
    return str(error) if kind in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) else None
