"""Runs queries in this process, on real corpus folders."""

from unittest.mock import patch

from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.indexing import build
from kazoe_server.indexing.build import index_articles
from kazoe_server.indexing.parts import PARTS
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot


def only_parts(*names):
    """Spares a test the topics and figures, which take long to load."""
    return patch.object(build, "PARTS", [part for part in PARTS if part.name in names])


def article(name, body, date="2006-01-16", title="", source="", time="", **fields):
    return Article(name, date, title, body, source, "", time, fields)


class Engine:
    def __init__(self, folder, articles=None, parts=("search",)):
        if articles is not None:
            with only_parts(*parts):
                index_articles(folder, articles)
        self.snapshot = Snapshot.open(Store(folder))

    def result(self, text, files=None):
        return execute(parse(text), Context(self.snapshot, files or {}))

    def rows(self, text):
        return list(self.result(text).rows)

    def column(self, text, name="match"):
        return [row[name] for row in self.rows(text)]
