"""The language server's way to the corpus, which may be starting, gone or never there."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import kazoe
from kazoe import Corpus, KazoeError, ServerUnavailable

T = TypeVar("T")

_RETRY_SECONDS = 2


class CorpusAccess:
    def __init__(self, where: Path | str | None, key: Path | None) -> None:
        self.activity: str | None = None
        """What a starting server is doing, in words."""
        self._where, self._key = where, key
        self._corpus: Corpus | None = None
        self._lock = threading.Lock()
        self._failure, self._retry_at = "", 0.0

    def use(self, work: Callable[[Corpus], T]) -> T:
        """Blocks while a server starts. After a failure, keystrokes do not each start another."""
        try:
            return work(self._connected())
        except ServerUnavailable:
            with self._lock:
                self._corpus = None
            raise
        finally:
            self.activity = None

    def _note(self, activity: str) -> None:
        self.activity = activity

    def _connected(self) -> Corpus:
        with self._lock:
            if self._corpus is None:
                if time.monotonic() < self._retry_at:
                    raise KazoeError(self._failure)
                try:
                    self._corpus = kazoe.connect(self._where, key=self._key, on_wait=self._note)
                except (KazoeError, OSError) as error:
                    self._failure, self._retry_at = str(error), time.monotonic() + _RETRY_SECONDS
                    raise KazoeError(self._failure) from error
            return self._corpus
