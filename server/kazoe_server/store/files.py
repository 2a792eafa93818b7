"""Files that survive a crash, and the words for a disk that fails."""

import errno
import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
from isal import isal_zlib

from kazoe_query.errors import KazoeError
from kazoe_query.language import _

_STORAGE_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EIO)


class CorpusError(KazoeError):
    code = "corpus"


def sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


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
        if cause := _cause_of(error):
            message = _("The corpus in {folder} cannot be written: {cause}. Nothing was changed.")
            raise CorpusError(message.format(folder=folder, cause=cause)) from error
        raise


def _cause_of(error: Exception) -> str | None:
    if isinstance(error, OSError):
        return error.strerror if error.errno in _STORAGE_ERRORS else None
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _("its database is damaged (see kazoe check)")
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return _("the disk is full, or failing")
    return str(error) if kind in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) else None
