"""Brings the parts up to date with the articles, and with the code that reads them."""

import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from kazoe_server.indexing.parts import PARTS, Part, is_search_only, needs_upgrade
from kazoe_server.indexing.runners import Progress, Runner, jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store, fingerprints_of
from kazoe_server.store.files import Unwritable
from kazoe_server.store.progress import publishing_progress
from kazoe_server.store.update import Changes, Update, updating

MANY_ARTICLES = 1000
"""The optional parts take ten seconds or more for so many articles of news."""


class _Due(NamedTuple):
    part: Part
    changes: Changes
    has_all_articles: bool
    """Once it has been told the changes."""

    @property
    def is_large(self) -> bool:
        return len(self.changes.added) >= MANY_ARTICLES


def build(update: Update, jobs: Runner, only_search: bool = False) -> None:
    """With `only_search`, the optional parts get no new articles, but do lose the removed ones."""
    drop_outdated(update)
    due = list(_due_parts(update, only_search))
    for each in due:
        if each.is_large:
            jobs.warm_up(each.part.job_module or each.part.module)

    def build_all(parts: list[_Due]) -> None:
        for part, changes, has_all_articles in parts:
            import_module(part.module).update(update, changes, jobs)
            update.mark_built(part.name, part.fingerprint, has_all_articles)

    # Of a day's articles, each other part makes about one job, which runs in this process.
    aside = [each for each in due if each.part.has_small_jobs and not each.is_large]
    with jobs.meanwhile(partial(build_all, [each for each in due if each not in aside])):
        build_all(aside)


def _due_parts(update: Update, only_search: bool) -> Iterator[_Due]:
    built = fingerprints_of(update.db)
    for part in PARTS:
        may_wait = only_search and part.is_optional
        if may_wait and part.name not in built:
            continue
        changes, is_current = update.changes(part.name), built.get(part.name) == part.fingerprint
        if is_left_behind := may_wait and is_current:
            changes = Changes([], changes.removed)
        if changes.added or changes.removed or not is_current:
            yield _Due(part, changes, has_all_articles=not is_left_behind)


def is_far_behind(update: Update) -> bool:
    """Whether search should be committed by itself, and the other parts follow by `catch_up`."""
    return len(update.changes(PARTS[-1].name).added) >= MANY_ARTICLES


def catch_up(folder: Path, jobs: Runner, on_wait: Callable[[], None]) -> None:
    """Meanwhile, queries can tell how far it is."""
    with (
        updating(folder, on_wait) as update,
        publishing_progress(update.store) as publish,
        jobs.watched_by(publish),
    ):
        build(update, jobs)


def drop_outdated(update: Update) -> None:
    """Before anything is built, so that no code reads what other code has laid out."""
    current = {part.name: part.fingerprint for part in PARTS}
    for name, fingerprint in fingerprints_of(update.db).items():
        if fingerprint != current.get(name):
            update.reset(name)
        if name not in current:
            update.forget_part(name)


def upgrade(
    folder: Path, progress: Progress | None = None, on_wait: Callable[[], None] = lambda: None
) -> None:
    """Make a corpus that an earlier version wrote into one that this version reads."""
    if needs_upgrade(Store(folder)):
        with jobs_for(progress) as jobs, updating(folder, on_wait) as update:
            build(update, jobs, is_search_only(update.db))


@contextmanager
def upgraded(
    folder: Path,
    progress: Progress,
    on_wait: Callable[[], None] = lambda: None,
    needs_parts: bool = True,
) -> Iterator[Path]:
    """The folder after `upgrade`; if it cannot be written, a temporary copy that is upgraded."""
    with ExitStack() as stack:
        try:
            upgrade(folder, progress, on_wait)
        except Unwritable:
            folder = stack.enter_context(_writable_copy(folder))
            with jobs_for(progress) as jobs, updating(folder) as update:
                if needs_parts:
                    build(update, jobs, is_search_only(update.db))
        yield folder


@contextmanager
def _writable_copy(folder: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="kazoe-copy-") as temporary:
        copy = Store(Path(temporary))
        shutil.copytree(Store(folder).data, copy.data, copy_function=shutil.copyfile)
        for path in (copy.data, *copy.data.rglob("*")):
            path.chmod(0o700 if path.is_dir() else 0o600)
        yield copy.folder


def index_articles(folder: Path, articles: Iterable[Article], only_search: bool = False) -> None:
    """Add articles whose ids are known to be free."""
    with jobs_for() as jobs, updating(folder) as update:
        update.add_articles(list(articles))
        build(update, jobs, only_search)
