"""What the commands that change a corpus take from the terminal, and say while they work."""

import argparse
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from kazoe.render.text import printable
from kazoe.server_lock import ServerLock
from kazoe_query.language import _
from kazoe_server.indexing.build import upgraded
from kazoe_server.indexing.runners import Progress
from kazoe_server.readers.source import without_surrogates
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.files import Damaged
from kazoe_server.store.garbage import collect_if_due

_SECONDS_FOR_THE_SERVER = 2


def say(message: object) -> None:
    print(printable(str(message)), file=sys.stderr)


def say_waiting() -> None:
    say(_("Waiting for another kazoe to finish writing to this corpus…"))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar for each label, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return
    from rich import console, progress

    bars = progress.Progress(
        progress.TextColumn("{task.description}"),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console.Console(stderr=True),
        refresh_per_second=4,
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, progress.TaskID] = {}

    def show(label: str, done: int, total: int) -> None:
        if label not in tasks:
            tasks[label] = bars.add_task(label, total=total or None)
        bars.update(tasks[label], completed=done, total=total or None)

    with bars:
        yield show


@contextmanager
def readable(folder: Path) -> Iterator[Store]:
    """For a command that reads only the user's data. A damaged corpus is left for it to meet."""
    with ExitStack() as stack:
        with suppress(Damaged), progress_bars() as progress:
            if Store(folder).format() < FORMAT:
                folder = stack.enter_context(
                    upgraded(folder, progress, say_waiting, needs_parts=False)
                )
        yield Store(folder)
        with suppress(Damaged, sqlite3.DatabaseError, UnicodeDecodeError):
            collect_if_due(Store(folder))  # it may have kept a removed article's generation


def delete_removed_text(folder: Path) -> None:
    """After an update. A server lets go of it within a second, unless a cursor reads it."""
    if ServerLock.of(folder).record():
        collect_if_due(Store(folder), _SECONDS_FOR_THE_SERVER)


def unicode_text(argument: str) -> str:
    """An argument type. Bytes that are not in the terminal's encoding cannot be stored."""
    if argument != without_surrogates(argument):
        raise argparse.ArgumentTypeError(_("it is not valid Unicode. Is the terminal UTF-8?"))
    return argument
