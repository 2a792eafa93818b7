"""A corpus on disk: one SQLite database and immutable array files, in numbered generations.

Rows are added, never changed: each has the generation it was `born` in and the one it `died` in.
A reader pins its generation with a shared lock on a file, so it needs no open transaction, and a
pin cannot outlive its process.
"""

import fcntl
import os
import sqlite3
import threading
import weakref
from contextlib import closing
from pathlib import Path

from kazoe_query.language import _
from kazoe_query.layout import DATA_FOLDER, DATABASE, SEAL
from kazoe_server.store.files import CorpusError, damaged, is_storage_fault

FORMAT = 2
PAGE_SIZE = 16384
VOLUME_PREFIX = "articles-"


class OpenFile:
    """A descriptor that is closed on request, or else with the last reference to it."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = descriptor
        self.close = weakref.finalize(self, os.close, descriptor)


class DatabaseConnection(sqlite3.Connection):
    file: OpenFile | None = None
    """See `Store.database_file`."""
    sees_commits = True

    def close(self) -> None:
        super().close()
        self.file = None


_database_files: "weakref.WeakValueDictionary[tuple[int, int], OpenFile]"
_database_files = weakref.WeakValueDictionary()
_opening = threading.Lock()


class Store:
    """The files of a corpus."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # Everything lives in one private subfolder, so a folder's other files are never touched.
        self.data = folder / DATA_FOLDER
        self.database = self.data / DATABASE
        self.write_ahead_log = self.data / f"{DATABASE}-wal"
        self.draft = self.database.with_suffix(".new")
        """A database that is being made, to take the place of `database` when it is whole."""
        self.seal = self.data / SEAL
        self.verified = self.data / "verified"
        self.correction_files = self.data / "corrections", self.data / "corrections.copy"
        self.arrays = self.data / "arrays"
        self.volumes = self.data / "articles"
        """Array files too, but apart from those that can be made again."""
        self.progress = self.data / "progress"
        self.pins = self.data / "pins"

    def connect(self, to_write: bool = False) -> DatabaseConnection:
        """A connection in autocommit mode, to a corpus that is not of a later format."""
        try:
            try:
                return self._connect("mode=rw")
            except sqlite3.DatabaseError:
                if to_write:
                    raise
                return self._connect_without_writing()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            if to_write and isinstance(error, sqlite3.OperationalError):
                raise
            raise damaged(self.folder, DATABASE) from error

    def connect_to_file_alone(self) -> DatabaseConnection:
        """With no locks and no write-ahead log, so only while nobody writes."""
        return self._connect("immutable=1")

    def format(self) -> int:
        with closing(self.connect()) as db:
            return format_of(db)

    def status(self) -> os.stat_result:
        """Of the database file."""
        try:
            return self.database.stat()
        except (FileNotFoundError, NotADirectoryError):
            message = _(
                "There is no corpus in {folder}. Create it with: kazoe index FILE --corpus {folder}"
            )
            raise CorpusError(message.format(folder=self.folder)) from None

    def database_file(self) -> OpenFile:
        """The database as plain bytes, through the one descriptor that this process has for that.

        Closing any descriptor of a file drops all the locks that SQLite holds on it in the same
        process. So every connection refers to this one, which keeps it open.
        """
        status = self.status()
        with _opening:
            if (file := _database_files.get((status.st_dev, status.st_ino))) is None:
                mode = os.O_RDWR if os.access(self.database, os.W_OK) else os.O_RDONLY
                file = OpenFile(os.open(self.database, mode))
                status = os.fstat(file.descriptor)
                _database_files[status.st_dev, status.st_ino] = file
        return file

    def array_path(self, name: str, born: int) -> Path:
        folder = self.volumes if name.startswith(VOLUME_PREFIX) else self.arrays
        return folder / f"{name}.{born}"

    def array_paths(self) -> list[Path]:
        """Of all that are on the disk, whether or not the database lists them."""
        return [*self.arrays.glob("*"), *self.volumes.glob("*")]

    def pin(self, generation: int) -> OpenFile | None:
        """Keeps a generation on disk until it is closed. None where nothing can be written."""
        while True:
            try:
                self.pins.mkdir(mode=0o700, exist_ok=True)
                descriptor = os.open(self.pins / str(generation), os.O_RDONLY | os.O_CREAT, 0o600)
            except OSError as error:
                if is_storage_fault(error):
                    return None
                raise
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            if os.fstat(descriptor).st_nlink:  # else it was deleted between the open and the lock
                return OpenFile(descriptor)
            os.close(descriptor)

    def _connect_without_writing(self) -> DatabaseConnection:
        """For a read-only or full disk, where SQLite cannot make the file of its locks."""
        if self.write_ahead_log.exists() and self.write_ahead_log.stat().st_size:
            # Exclusive mode keeps the index of the log in memory.
            return self._connect("mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE")
        return self.connect_to_file_alone()

    def _connect(self, parameters: str, setup: str = "") -> DatabaseConnection:
        file = self.database_file()
        db = open_database(f"{self.database.absolute().as_uri()}?{parameters}")
        db.file, db.sees_commits = file, parameters == "mode=rw"
        try:
            db.execute(setup)
            if (version := format_of(db)) > FORMAT:
                message = _(
                    "The corpus in {folder} has format {found}, and this kazoe reads formats up to "
                    "{known}. Upgrade kazoe to open it."
                )
                raise CorpusError(message.format(folder=self.folder, found=version, known=FORMAT))
            state = "SELECT typeof(generation) FROM state"
            if version < 1 or db.execute(state).fetchall() != [("integer",)]:
                raise damaged(self.folder, DATABASE)
        except BaseException:
            db.close()
            raise
        return db


def open_database(uri: str) -> DatabaseConnection:
    # A finaliser may close it from any thread.
    return sqlite3.connect(
        uri, 30, uri=True, isolation_level=None, check_same_thread=False, factory=DatabaseConnection
    )


def format_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchall()[0][0])


def generation_of(db: sqlite3.Connection) -> int:
    """The newest that is committed."""
    return int(db.execute("SELECT generation FROM state").fetchall()[0][0])


def fingerprints_of(db: sqlite3.Connection) -> dict[str, str]:
    """Of the code that made each part of the newest generation."""
    return dict(db.execute("SELECT name, fingerprint FROM parts WHERE died IS NULL"))


def versioned_tables(db: sqlite3.Connection) -> list[str]:
    sql = (
        "SELECT t.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c "
        "WHERE t.type = 'table' AND c.name = 'died'"
    )
    return [name for (name,) in db.execute(sql).fetchall()]


def live_in(generation: int) -> str:
    """The SQL condition for the rows of a generation."""
    return f"born <= {generation} AND (died IS NULL OR died > {generation})"
