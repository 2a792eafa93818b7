"""Which corpus is meant, and where a user's files are."""

import os
from pathlib import Path

from kazoe.server_lock import runtime_folder
from kazoe_query.errors import KazoeError
from kazoe_query.language import _
from kazoe_query.layout import DATA_FOLDER, DATABASE, SEAL
from kazoe_query.version import __version__

Folder = str | os.PathLike[str]


def corpus_to_read(folder: Folder | None = None) -> Path:
    """The folder named, else KAZOE_CORPUS, else the default corpus; the demo while it is empty."""
    if named := _named(folder):
        return named
    default = default_corpus()
    return default if has_been_indexed(default) else demo_corpus()


def corpus_to_write(folder: Folder | None = None) -> Path:
    """As `corpus_to_read`, but never the demo."""
    return _named(folder) or default_corpus()


def default_corpus() -> Path:
    from platformdirs import user_data_path

    return user_data_path("kazoe") / "corpus"


def demo_corpus() -> Path:
    """Built by the first server that needs it; beside its socket if the home cannot be written."""
    from platformdirs import user_cache_path

    cache = user_cache_path("kazoe")
    nearest = next(path for path in (cache, *cache.parents) if os.access(path, os.F_OK))
    is_writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    return (cache if is_writable else runtime_folder()) / f"demo-{__version__}"


def is_demo(folder: Path) -> bool:
    return folder.resolve() == demo_corpus().resolve()


def holds_corpus(folder: Path) -> bool:
    try:
        return (folder / DATA_FOLDER / DATABASE).exists()
    except OSError as error:
        message = _("The corpus in {folder} cannot be read: {cause}.")
        raise KazoeError(message.format(folder=folder, cause=error.strerror)) from error


def require_corpus(folder: Path) -> None:
    """Raise unless a server could be started on the folder."""
    if not (holds_corpus(folder) or is_demo(folder)):
        message = _(
            "There is no corpus in {folder}. Create it with: kazoe index FILE --corpus {folder}"
        )
        raise KazoeError(message.format(folder=folder))


def _named(folder: Folder | None) -> Path | None:
    named = folder or os.environ.get("KAZOE_CORPUS")
    return Path(named).expanduser().absolute() if named else None


def has_been_indexed(folder: Path) -> bool:
    """The database appears when a first update begins, but generation 1 only when it ends."""
    data = folder / DATA_FOLDER
    has_pin = any(pin.name != "0" for pin in (data / "pins").glob("*"))
    # A backup may have left out the pins, which are empty files.
    has_sealed_index = (data / SEAL).exists() and any((data / "arrays").glob("*"))
    return holds_corpus(folder) and (has_pin or has_sealed_index)
