"""Indexes the sample articles that ship in the package."""

import json
from importlib.resources import files
from pathlib import Path

from kazoe_server.indexing.build import build
from kazoe_server.indexing.runners import Progress, jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.update import updating


def demo_articles() -> list[Article]:
    sheets = sorted(
        (files("kazoe_server.indexing") / "demo_articles").iterdir(), key=lambda file: file.name
    )
    lines = [line for sheet in sheets for line in sheet.read_text("utf-8").splitlines()]
    return [Article(url="", **json.loads(line)) for line in lines]


def build_demo(folder: Path, progress: Progress | None = None) -> None:
    """Does nothing where the demo is there already."""
    with jobs_for(progress) as jobs, updating(folder) as update:
        if update.built_at("search") is None:
            update.db.execute("UPDATE state SET demo = 1")
            update.add_articles(demo_articles())
            build(update, jobs)
