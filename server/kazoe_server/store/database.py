"""A corpus on disk: one SQLite database and immutable array files, in numbered generations.

Rows are added, never changed: each has the generation it was `born` in and the one it `died` in.
A reader pins its generation with a shared lock on a file, so it needs no open transaction, and a
pin cannot outlive its process.
"""

import fcntl
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from kazoe_query.layout import DATA_FOLDER, DATABASE
from kazoe_server.store.files import CorpusError as CorpusError
from kazoe_server.store.rows import crc32

FORMAT = 2


class Head(NamedTuple):
    """What tells one committed state from another."""

    identity: int
    generation: int


class Store:
    """The paths of a corpus, and a connection to watch it for new generations."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Everything lives in one private subfolder, so a folder's other files are never touched.
        self.data = folder / DATA_FOLDER
        self.database = self.data / DATABASE
        self.arrays = self.data / "arrays"
        self.pins = self.data / "pins"
        self.correction_files = self.data / "corrections", self.data / "corrections.copy"
        self._watcher: tuple[int, sqlite3.Connection] | None = None

    def connect(self) -> sqlite3.Connection:
        """A connection in autocommit mode, to a corpus of a format that this version reads."""
        self._identity()
        db = sqlite3.connect(f"{self.database.absolute().as_uri()}?mode=rw", uri=True, timeout=30)
        db.isolation_level = None
        db.create_function("crc32", 1, crc32, deterministic=True)
        try:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version <= FORMAT:
                db.execute("SELECT generation FROM state").fetchall()
        except sqlite3.DatabaseError as error:
            # Even a reader writes a small file beside the database.
            hint = " Is the disk full?" if "I/O" in str(error) else ""
            message = f"The corpus in {self.folder} cannot be read: {error}.{hint}"
            raise CorpusError(message) from error
        if version > FORMAT:
            raise CorpusError(
                f"The corpus in {self.folder} has format {version}, and this kazoe reads formats "
                f"up to {FORMAT}. Upgrade kazoe to open it."
            )
        return db

    def format(self) -> int:
        with closing(self.connect()) as db:
            return int(db.execute("PRAGMA user_version").fetchall()[0][0])

    def head(self) -> Head:
        """What tells one committed state from another: the database file, and its generation.

        The file differs when the corpus was deleted and indexed anew. Cheap enough for each query.
        """
        identity = self._identity()
        if self._watcher is None or self._watcher[0] != identity:
            self._watcher = identity, self.connect()
        [(generation,)] = self._watcher[1].execute("SELECT generation FROM state").fetchall()
        return Head(identity, generation)

    def array_path(self, name: str, born: int) -> Path:
        return self.arrays / f"{name}.{born}"

    def pin(self, generation: int) -> int | None:
        """A descriptor that keeps a generation readable until closed; None if it is gone."""
        try:
            descriptor = os.open(self.pins / str(generation), os.O_RDONLY)
        except FileNotFoundError:
            return None
        fcntl.flock(descriptor, fcntl.LOCK_SH)
        if os.fstat(descriptor).st_nlink == 0:  # collected between the open and the lock
            os.close(descriptor)
            return None
        return descriptor

    def _identity(self) -> int:
        try:
            return self.database.stat().st_ino
        except (FileNotFoundError, NotADirectoryError):
            raise CorpusError(
                f"There is no corpus in {self.folder}. "
                f"Create it with: kazoe index FILE --corpus {self.folder}"
            ) from None
