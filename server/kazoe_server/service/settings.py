"""How a server is to run."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from kazoe_query.messages import TIME_LIMIT_SECONDS
from kazoe_server.service.access import Access


class Settings(NamedTuple):
    folder: Path
    endpoints: Sequence[str]
    access: Access | None = None
    """With it, TCP is encrypted and open to the allowed keys only."""
    time_limit: float = TIME_LIMIT_SECONDS
    idle_exit: float | None = None
    """Seconds without a connected client after which the server exits."""
    read_only: bool = False
    on_review: Callable[[], None] = lambda: None
    """Called twice a second. An exception ends the server."""
