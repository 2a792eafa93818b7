"""The lock that a corpus's one server holds, with a record of that server, and its socket.

They lie in a private folder under /tmp, named after a hash of the corpus's path. So the socket's
path is short, deleting the corpus does not free the lock, and a cron job finds the same server as
a login shell, which XDG_RUNTIME_DIR and TMPDIR would not give.
"""

import fcntl
import hashlib
import os
import signal
import stat
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgpack

from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.version import __version__

POLL_SECONDS = 0.01
_STOP_SECONDS = 5
_RENEW_SECONDS = 3600


class ServerRecord(NamedTuple):
    """Every version must be able to read this, to replace a server of another."""

    pid: int
    version: str
    on_demand: bool
    activity: str | None
    """What the server is doing before it can answer; None once it can."""


class ServerLock:
    def __init__(self, stem: Path) -> None:
        self._socket = stem.with_suffix(".socket")
        self.endpoint = f"ipc://{self._socket}"
        self.log = stem.with_suffix(".log")
        self._lock, self._record = stem.with_suffix(".lock"), stem.with_suffix(".record")

    @staticmethod
    def of(corpus: Path) -> "ServerLock":
        name = hashlib.blake2s(os.fsencode(corpus.resolve()), digest_size=8).hexdigest()
        return ServerLock(runtime_folder() / name)

    def claim(self) -> int | None:
        """A descriptor that holds the lock until it is closed; None if the lock is taken."""
        descriptor = os.open(self._lock, os.O_RDWR | os.O_CREAT, 0o600)
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.fstat(descriptor).st_nlink:  # else it was released between the open and the lock
                self._record.unlink(missing_ok=True)
                return descriptor
        os.close(descriptor)
        return None

    def release(self, descriptor: int) -> None:
        if os.fstat(descriptor).st_nlink:
            self._record.unlink(missing_ok=True)
            with suppress(FileNotFoundError):
                if self.log.stat().st_size == 0:
                    self.log.unlink()
            self._lock.unlink()
        os.close(descriptor)

    def renew(self, descriptor: int) -> None:
        """Keep the files from the cleaners of /tmp. Without them no client finds the server."""
        files, status = (self._lock, self._record, self._socket), os.fstat(descriptor)
        if not (status.st_nlink and all(map(Path.exists, files))):
            message = _("The server's files in {folder} were deleted.")
            raise KazoeError(message.format(folder=self._lock.parent))
        if time.time() - status.st_mtime > _RENEW_SECONDS:
            for path in files:
                os.utime(path)

    def announce(self, on_demand: bool, activity: str | None) -> None:
        draft = self._record.with_suffix(".draft")
        record = ServerRecord(os.getpid(), __version__, on_demand, activity)
        draft.write_bytes(msgpack.packb(record._asdict()))
        draft.replace(self._record)

    def record(self) -> ServerRecord | None:
        """Of the holder. None for a moment after a claim; stale if nobody holds the lock."""
        try:
            fields = msgpack.unpackb(self._record.read_bytes())
        except FileNotFoundError:
            return None
        return ServerRecord(*(fields[name] for name in ServerRecord._fields))

    def stop(self, pid: int | None = None) -> bool:
        """Stop the holder (only that process, if given) and wait for it. False if there was none.

        By signal rather than over the wire, which also works on a server that hangs.
        """
        signalled, deadline = False, time.monotonic() + _STOP_SECONDS
        while (descriptor := self.claim()) is None:
            overdue = time.monotonic() > deadline
            if record := self.record():
                if record.pid != (pid := pid or record.pid):
                    return True  # a client has started the next one already
                if overdue or not signalled:
                    with suppress(ProcessLookupError):
                        os.kill(pid, signal.SIGKILL if overdue else signal.SIGTERM)
                    signalled = True
            if time.monotonic() > deadline + _STOP_SECONDS:
                message = _("The process that holds {file} does not stop.")
                raise KazoeError(message.format(file=self._lock))
            time.sleep(POLL_SECONDS)
        self.release(descriptor)
        return signalled


def runtime_folder() -> Path:
    folder = Path(os.environ.get("KAZOE_RUNTIME_DIR") or f"/tmp/kazoe-{os.getuid()}").absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError as error:
        message = _(
            "Cannot create {folder}: {cause}. "
            "Set KAZOE_RUNTIME_DIR to a folder that only you can open."
        )
        raise KazoeError(message.format(folder=folder, cause=error.strerror)) from error
    if status.st_uid != os.getuid() or stat.S_IMODE(status.st_mode) & 0o077:
        message = _(
            "{folder} is open to other users, so it cannot hold a socket. "
            "Set KAZOE_RUNTIME_DIR to a folder that only you can open."
        )
        raise KazoeError(message.format(folder=folder))
    return folder
