"""How a part hands its heavy work to whatever runs it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from kazoe_server.store.arrays import Arrays

Work = TypeVar("Work")
Done = TypeVar("Done")


class Jobs(Protocol):
    def map(
        self, label: str, job: Callable[[Work], Done], work: Iterable[Work], total: int
    ) -> Iterator[Done]:
        """Run `job` on each of `total` items, on all cores or a cluster, with progress shown.

        Results come in order, and `work` is drawn only a little ahead of them. A job is a function
        of a module, and pure: it gets all it needs in its item and touches no file of the corpus.
        """

    def write(
        self, label: str, job: Callable[[Work], Arrays], work: Iterable[Work], paths: Sequence[Path]
    ) -> Iterator[int]:
        """As `map`, but each result goes to an array file, and its checksum comes back."""
