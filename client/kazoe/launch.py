"""Finds the server of a corpus, and starts one if none runs."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from kazoe.errors import ServerUnavailable, Timeout
from kazoe.location import holds_corpus, require_corpus
from kazoe.server_lock import POLL_SECONDS, ServerLock, ServerRecord
from kazoe_query.language import _, current_language, translatable
from kazoe_query.version import __version__

T = TypeVar("T")

STARTING = translatable("Starting the server")
_START_SECONDS = 600
"""Without any sign of progress. An upgrade as a whole may take much longer."""


def connect_to_server(
    corpus: Path, connect: Callable[[str], T], on_wait: Callable[[str], None]
) -> T:
    """`connect(endpoint)`, once a server is ready. Of clients that come at once, one starts it."""
    require_corpus(corpus)
    server_lock = ServerLock.of(corpus)
    server = _ready_server(corpus, server_lock, on_wait)
    try:
        return connect(server_lock.endpoint)
    except ServerUnavailable as error:
        if _ready_server(corpus, server_lock, on_wait) == server:
            message = _("Server {pid} does not answer. End it with: kazoe stop --corpus {folder}")
            raise ServerUnavailable(message.format(pid=server.pid, folder=corpus)) from error
        return connect(server_lock.endpoint)  # the first was on its way out


def _ready_server(
    corpus: Path, server_lock: ServerLock, on_wait: Callable[[str], None]
) -> ServerRecord:
    log_start, shown = None, None
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        if (lock := server_lock.claim()) is not None:
            if log_start is not None:
                server_lock.release(lock)
                raise ServerUnavailable(_last_words(server_lock, log_start))
            log_start = _start(corpus, server_lock, lock)
        record = server_lock.record()
        if record and record.activity is None:
            if not _is_outdated(record, corpus):
                return record
            server_lock.stop(record.pid)
        elif (activity := record.activity if record else _(STARTING)) and activity != shown:
            on_wait(shown := activity)
            deadline = time.monotonic() + _START_SECONDS
        time.sleep(POLL_SECONDS)
    message = _("The server did not start within {seconds} seconds. See {file}.")
    raise Timeout(message.format(seconds=_START_SECONDS, file=server_lock.log))


def _start(corpus: Path, server_lock: ServerLock, lock: int) -> int:
    """The server inherits the lock, so it is never free. Returns where its log begins."""
    import subprocess
    import sys

    module = "kazoe.cli.manage.on_demand"
    try:
        with server_lock.log.open("ab") as log:
            log_start = log.tell()
            subprocess.run(
                [
                    sys.executable,
                    "-P",
                    "-m",
                    module,
                    corpus.resolve(),
                    str(lock),
                    current_language(),
                ],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,
                check=False,
            )
    finally:
        os.close(lock)
    return log_start


def _is_outdated(record: ServerRecord, corpus: Path) -> bool:
    """A server run by hand is its owner's to restart; a newer one serves this client as well."""
    is_older = _release(record.version) < _release(__version__)
    # A demo that was cleared from the cache is built again by the next server.
    return record.on_demand and (is_older or not holds_corpus(corpus))


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _last_words(server_lock: ServerLock, log_start: int) -> str:
    log = server_lock.log.read_bytes()[log_start:] if server_lock.log.exists() else b""
    lines = log.decode(errors="replace").splitlines() or [_("It was stopped.")]
    return _("The server could not start. {cause}").format(cause=lines[-1])
