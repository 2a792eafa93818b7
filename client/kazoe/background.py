"""Blocking work, kept off the thread that listens to the keyboard or the editor."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any, TypeVar

T = TypeVar("T")


class BackgroundThread:
    """One job at a time. Unlike an executor's, its thread does not hold up the process's exit."""

    def __init__(self, newest_only: bool = True) -> None:
        """With `newest_only`, a new job cancels the one that is still waiting for its turn."""
        self._newest_only = newest_only
        self._newest: Future[Any] = Future()
        self._jobs: SimpleQueue[tuple[Future[Any], Callable[[], Any]]] = SimpleQueue()
        threading.Thread(target=self._work, daemon=True).start()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        if self._newest_only:
            self._newest.cancel()
        self._newest = future = Future[T]()
        self._jobs.put((future, job))
        return future

    def _work(self) -> None:
        while True:
            future, job = self._jobs.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)
