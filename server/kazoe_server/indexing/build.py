"""Brings the parts up to date with the articles, and with the code that reads them."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path

from kazoe_server.indexing.parts import PARTS, Part
from kazoe_server.indexing.runners import Progress, jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.database import FORMAT, Store
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.snapshot import Snapshot
from kazoe_server.store.update import Changes, Update, updating


def build(update: Update, jobs: Jobs, only_search: bool = False) -> None:
    """With `only_search`, the optional parts get no new articles, but do lose the removed ones."""
    for part in PARTS:
        made_with = update.fingerprints().get(part.name)
        is_left_behind = only_search and part.is_optional
        if made_with is None and is_left_behind:
            continue
        if made_with != part.fingerprint:
            update.drop_part(part.name)
            _run(part, update, update.changes(part.name), jobs)
            update.mark_built(part.name, part.fingerprint)
            continue
        changes = update.changes(part.name)
        if is_left_behind:
            changes = Changes([], changes.removed)
        if changes.added or changes.removed:
            _run(part, update, changes, jobs)
            update.mark_built(part.name, part.fingerprint, has_all_articles=not is_left_behind)


def _run(part: Part, update: Update, changes: Changes, jobs: Jobs) -> None:
    import_module(part.module).update(update, changes, jobs)


def is_search_only(snapshot: Snapshot) -> bool:
    """Whether the corpus has never had topics and figures."""
    return all(snapshot.built_at(part.name) is None for part in PARTS if part.is_optional)


def is_outdated(snapshot: Snapshot) -> bool:
    """Whether another version of kazoe has made any of the parts, or lacked one."""
    made_with = snapshot.fingerprints()
    wanted = [part for part in PARTS if not part.is_optional or not is_search_only(snapshot)]
    return bool(made_with) and any(made_with.get(part.name) != part.fingerprint for part in wanted)


def needs_upgrade(store: Store) -> bool:
    return store.format() < FORMAT or is_outdated(Snapshot.open(store))


def upgrade(
    folder: Path, progress: Progress | None = None, on_wait: Callable[[], None] = lambda: None
) -> None:
    """Make a corpus that an earlier version wrote into one that this version reads."""
    if needs_upgrade(Store(folder)):
        with jobs_for(progress) as jobs, updating(folder, on_wait) as update:
            build(update, jobs, is_search_only(update))


def index_articles(folder: Path, articles: Iterable[Article], only_search: bool = False) -> None:
    """Add articles whose ids are known to be free."""
    with jobs_for() as jobs, updating(folder) as update:
        update.add_articles(list(articles))
        build(update, jobs, only_search)
