"""A spinner for waits that are long enough to notice."""

import threading
from typing import TYPE_CHECKING, Self, TextIO

from kazoe.render.text import printable
from kazoe_query.language import _

if TYPE_CHECKING:
    from rich.status import Status

_NOTICEABLE_SECONDS = 0.4


class Waiting:
    """Use it as a context manager around each wait. It shows only on a terminal."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._lock = stream, threading.Lock()
        self._activity = ""
        self._status: Status | None = None
        self._timer: threading.Timer | None = None

    def __enter__(self) -> Self:
        if self._stream.isatty():
            self._activity = _("Working")
            self._timer = threading.Timer(_NOTICEABLE_SECONDS, self._show)
            self._timer.start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            if self._status:
                self._status.stop()
            self._timer = self._status = None

    def tell(self, activity: str) -> None:
        self._activity = activity
        if self._status:
            self._show()

    def _show(self) -> None:
        from rich.console import Console
        from rich.text import Text

        text = Text(_("{activity}… Ctrl-C cancels").format(activity=printable(self._activity)))
        with self._lock:
            if self._status:
                self._status.update(text)
            elif self._timer:
                self._status = Console(file=self._stream).status(text)
                self._status.start()
