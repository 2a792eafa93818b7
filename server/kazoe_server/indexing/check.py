"""Finds damage in a corpus, and mends it from whatever copy is intact."""

import shlex
from collections.abc import Callable, Container
from contextlib import closing
from pathlib import Path

from kazoe_query.language import _, ngettext
from kazoe_server.indexing.build import build, drop_outdated
from kazoe_server.indexing.contents import Contents, contents_of
from kazoe_server.indexing.identity import first_ids
from kazoe_server.indexing.parts import PARTS, is_search_only
from kazoe_server.indexing.runners import Progress, jobs_for
from kazoe_server.store import corrections, lookups, spare
from kazoe_server.store.blocks import blocks_of
from kazoe_server.store.checksums import is_intact, list_files
from kazoe_server.store.database import FORMAT, VOLUME_PREFIX, DatabaseConnection, Store, format_of
from kazoe_server.store.files import CorpusError, Damaged, read_record, storage_faults
from kazoe_server.store.garbage import write_lock
from kazoe_server.store.seal import has_sound_content, read_seal, violated_seal
from kazoe_server.store.update import Update, new_database, updating
from kazoe_server.store.volumes import spare_name, volume_name


def check(
    folder: Path, progress: Progress, on_wait: Callable[[], None], rebuild: bool = False
) -> list[str]:
    """What was mended. Raises CorpusError, and changes nothing, if the user's data is past it."""
    store = Store(folder)
    if read_seal(store) and not store.database.exists():
        store.database.touch(0o600)  # to be mended like one that is cut short
    store.status()
    progress(_("Checking"), 0, 1)
    with storage_faults(folder), write_lock(store, on_wait):
        mended = _mend_corrections(store)
        if _has_damaged_database(store):
            mended += _mend_database(store)
    with jobs_for(progress) as jobs, updating(folder, on_wait) as update:
        only_search = is_search_only(update.db)
        drop_outdated(update)
        damaged = _damaged_files(update, progress)
        if any(VOLUME_PREFIX in name for name in damaged):
            mended += _mend_volumes(update, damaged)
        for part in PARTS:
            if rebuild or any(name.partition("-")[0] == part.name for name in damaged):
                update.reset(part.name)
        if any(name.startswith(spare.HISTORY_PREFIX) for name in damaged):
            update.refresh_spare_history(last_row=0)
        build(update, jobs, only_search)
    return [*damaged.values(), *mended]


def _mend_corrections(store: Store) -> list[str]:
    with corrections.locked_log(store) as log:
        if log.is_lost:
            message = _(
                "Both copies of the corrections are damaged: {files}. Restore them from a backup, "
                "or delete them and index a dump to get the corrections back."
            )
            raise CorpusError(message.format(files=", ".join(map(str, store.correction_files))))
        damaged = [path for path in store.correction_files if read_record(path) is None]
        if len(damaged) != 1:  # with none of the two there are no corrections
            return []
        corrections.write_log(store, log)
    return [_("The file {file} was damaged.").format(file=damaged[0].name)]


def _has_damaged_database(store: Store) -> bool:
    try:
        with closing(store.connect()) as db:
            if format_of(db) < FORMAT:
                return False  # the migration looks
            return violated_seal(store) is not None or not has_sound_content(store, db)
    except Damaged:
        if violated_seal(store):
            return True
        message = _(
            "The database in {folder} cannot be read, and has no seal to repair it by. "
            "It is left as it is. Restore a backup."
        )
        raise CorpusError(message.format(folder=store.data)) from None


def _mend_database(store: Store) -> list[str]:
    """By making a new one. The other files stay, since the articles keep their keys."""
    with contents_of(store) as contents, new_database(store) as db:
        _fill(db, contents)
        if contents.is_incomplete:
            raise _beyond_repair(store, contents)
    return [_("The file {file} was damaged.").format(file=store.database.name)]


def _mend_volumes(update: Update, damaged: Container[str]) -> list[str]:
    with contents_of(update.store) as contents:
        for keys, articles in contents.volumes():
            if volume_name(keys.start) in damaged or spare_name(keys.start) in damaged:
                update.volumes.write(list(blocks_of(articles, keys.start)))
    if contents.is_incomplete:
        raise _beyond_repair(update.store, contents)
    if not (restored := contents.restored):
        return []
    message = ngettext(
        "{count:,} article was restored from the search index: {ids}",
        "{count:,} articles were restored from the search index: {ids}",
        len(restored),
    )
    return [message.format(count=len(restored), ids=first_ids(restored))]


def _fill(db: DatabaseConnection, contents: Contents) -> None:
    manifest = contents.manifest
    born = manifest.generation
    db.execute("UPDATE state SET generation = ?, last_key = ?, demo = ?", manifest[:3])
    for keys, articles in contents.volumes():
        ids, urls = [each.id for each in articles], [each.url for each in articles]
        lookups.enter(db, keys.start, ids, urls, born)
    db.executemany(f"INSERT INTO history VALUES (?, ?, ?, ?, {born}, NULL)", contents.history())
    db.executemany(f"INSERT INTO words VALUES (?, {born}, NULL)", zip(manifest.words))
    list_files(db, manifest.files)
    db.executemany(f"INSERT INTO parts VALUES (?, ?, {born}, NULL, ?)", manifest.parts)


def _damaged_files(update: Update, progress: Progress) -> dict[str, str]:
    """By name, what is to be said of each."""
    files, damaged = update.array_files(), {}
    for done, file in enumerate(files, 1):
        path = update.store.array_path(file.name, file.born)
        if not path.exists():
            damaged[file.name] = _("The file {file} was missing.").format(file=path.name)
        elif not is_intact(path, file):
            damaged[file.name] = _("The file {file} was damaged.").format(file=path.name)
        progress(_("Checking"), done, len(files))
    return damaged


def _beyond_repair(store: Store, contents: Contents) -> CorpusError:
    message = _(
        "Some data is damaged in both of its copies. Of {total:,} articles, "
        "{found:,} can be read. The corpus is left as it is. Restore a backup, or save all that "
        "can be read with:\n  kazoe dump --corpus {folder} | kazoe index - --corpus NEW"
    )
    folder, total = shlex.quote(str(store.folder)), contents.manifest.articles
    return CorpusError(message.format(total=total, found=contents.found, folder=folder))
