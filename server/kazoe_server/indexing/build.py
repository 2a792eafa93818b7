"""Brings the search index, the topics and the graphs up to date with the articles."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.jobs import Jobs
from kazoe_server.store.update import Update, updating

_PACKAGES = {"search": "search", "topics": "topics", "graphs": "figures"}
PARTS = tuple(_PACKAGES)


def build(update: Update, jobs: Jobs, only_search: bool = False) -> None:
    for part in PARTS[:1] if only_search else PARTS:
        changes = update.changes(part)
        if changes.added or changes.removed or update.built_at(part) is None:
            # Imported late, so that `--only search` does not wait for the others' libraries.
            import_module(f"kazoe_server.{_PACKAGES[part]}.build").update(update, changes, jobs)
            update.mark_built(part)


def is_search_only(update: Update) -> bool:
    """Whether the corpus has never had topics and graphs."""
    return all(update.built_at(part) is None for part in PARTS[1:])


def index_articles(folder: Path, articles: Iterable[Article], only_search: bool = False) -> None:
    """Add articles whose ids are known to be free."""
    with jobs_for() as jobs, updating(folder) as update:
        update.add_articles(list(articles))
        build(update, jobs, only_search)
