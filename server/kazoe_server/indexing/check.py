"""Finds damage in a corpus, and mends all that can be derived from the articles again."""

import shlex
import sqlite3
import zlib
from collections.abc import Callable, Container, Iterator
from pathlib import Path

from kazoe_server.indexing.build import build, is_search_only, upgrade
from kazoe_server.indexing.dump import Dump
from kazoe_server.indexing.parts import PARTS
from kazoe_server.indexing.restore import restore_articles
from kazoe_server.indexing.runners import Progress, jobs_for
from kazoe_server.store.database import FORMAT, CorpusError, Store
from kazoe_server.store.update import Update, updating


def check(
    folder: Path, progress: Progress, on_wait: Callable[[], None], rebuild: bool = False
) -> list[str]:
    """What was mended. Raises CorpusError, and changes nothing, if the user's data is past it."""
    store, mended = Store(folder), []
    if store.format() < FORMAT:
        upgrade(folder, progress, on_wait)
    generation = store.head()[1]
    # Looked for first, because an update puts it back as it begins.
    if not (store.pins / str(generation)).exists() and generation == store.head()[1]:
        mended.append(f"The pin of generation {generation} was missing.")
    with jobs_for(progress) as jobs, updating(folder, on_wait) as update:
        progress("Checking", 0, 1)
        mended += _check_database(update)
        only_search = is_search_only(update)
        damaged = dict(_damaged_arrays(update, progress))
        mended += damaged.values()
        mended += _check_articles(update, damaged)
        stale = [p.name for p in PARTS if rebuild or any(n.startswith(p.name) for n in damaged)]
        for part in stale:
            update.reset(part)
        if stale:
            build(update, jobs, only_search)
    return mended


def _check_database(update: Update) -> Iterator[str]:
    if fault := _fault_of(update.db):
        try:
            update.db.execute("REINDEX")
        except sqlite3.DatabaseError:
            raise _beyond_repair(update.store, fault) from None
        if _fault_of(update.db):
            raise _beyond_repair(update.store, fault)
        update.db.execute("UPDATE state SET demo = demo")  # REINDEX alone counts as no change
        yield f"An index of the database was damaged: {fault}."


def _check_articles(update: Update, damaged_files: Container[str]) -> Iterator[str]:
    """SQLite's own check does not look at the text."""
    for name in update.array_names("search-"):
        if name not in damaged_files:
            for article in restore_articles(update, update.arrays(name)):
                yield f"Article {article} had changed, and was restored from the search index."
    dump = Dump(update)
    for _ in dump.each_article():
        pass
    if dump.unreadable:
        raise _beyond_repair(update.store, "some articles cannot be read")


def _damaged_arrays(update: Update, progress: Progress) -> Iterator[tuple[str, str]]:
    sql = "SELECT name, born, size, checksum FROM array_files WHERE died IS NULL"
    files = update.db.execute(sql).fetchall()
    for done, (name, born, size, checksum) in enumerate(files, 1):
        path = update.store.array_path(name, born)
        if not path.is_file():
            yield name, f"The index file {path.name} was missing."
        elif path.stat().st_size != size or _checksum(path) != checksum:
            yield name, f"The index file {path.name} was damaged."
        progress("Checking", done, len(files))


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _fault_of(db: sqlite3.Connection) -> str | None:
    try:
        verdict: str = db.execute("PRAGMA integrity_check(1)").fetchall()[0][0]
    except sqlite3.DatabaseError as error:
        return str(error)
    return None if verdict == "ok" else verdict.splitlines()[-1]


def _beyond_repair(store: Store, fault: str) -> CorpusError:
    return CorpusError(
        f"The database of the corpus is damaged: {fault}. It is left as it is. Save all that can "
        f"be read with:\n  kazoe dump --corpus {shlex.quote(str(store.folder))} "
        "| kazoe index - --corpus NEW"
    )
