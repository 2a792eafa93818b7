"""Finds the server of a corpus, and starts one if none runs."""

import os
import time
from collections.abc import Callable
from pathlib import Path

from kazoe.errors import ServerUnavailable, Timeout
from kazoe.location import require_corpus
from kazoe.post import POLL_SECONDS, Post, Record
from kazoe_query.version import __version__

STARTING = "Starting the server"
_START_SECONDS = 300


def ensure_server(corpus: Path, on_wait: Callable[[str], None]) -> str:
    """The endpoint of a server that is ready. Of clients that come at once, one starts it."""
    require_corpus(corpus)
    post, started, shown = Post.of(corpus), False, None
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        if (lock := post.claim()) is not None:
            if started:
                post.release(lock)
                raise ServerUnavailable(_last_words(post))
            _start(corpus, post, lock)
            started = True
        record = post.record()
        if record and _is_outdated(record):
            post.stop(record.pid)
            continue
        activity = record.activity if record else STARTING
        if activity is None:
            return post.endpoint
        if activity != shown:
            on_wait(shown := activity)
        time.sleep(POLL_SECONDS)
    raise Timeout(f"The server did not start within {_START_SECONDS} seconds. See {post.log}.")


def _start(corpus: Path, post: Post, lock: int) -> None:
    """The server inherits the lock, so the post is never free in between."""
    import subprocess
    import sys

    module = "kazoe.cli.manage.on_demand"
    try:
        with post.log.open("wb") as log:
            subprocess.run(
                [sys.executable, "-P", "-m", module, corpus.resolve(), str(lock)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock],
                start_new_session=True,
                check=False,
            )
    finally:
        os.close(lock)


def _is_outdated(record: Record) -> bool:
    """A server run by hand is its owner's to restart; a newer one serves this client as well."""
    return record.on_demand and _release(record.version) < _release(__version__)


def _release(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdigit()]


def _last_words(post: Post) -> str:
    lines = post.log.read_text("utf-8", "replace").splitlines() if post.log.exists() else []
    return f"The server could not start. {lines[-1] if lines else 'It was stopped.'}"
