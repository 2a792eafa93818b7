"""Runs queries in this process, on real corpus folders."""

from kazoe_query.parser import parse
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context
from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.snapshot import Snapshot


def article(name, body, date="2006-01-16", title="", source=""):
    return Article(name, date, title, body, source, "")


class Engine:
    def __init__(self, folder, articles=None):
        if articles is not None:
            index_articles(folder, articles, only_search=True)
        self.snapshot = Snapshot.open(Store(folder))

    def result(self, text):
        return execute(parse(text), Context(self.snapshot))

    def rows(self, text):
        return list(self.result(text).rows)

    def column(self, text, name="match"):
        return [row[name] for row in self.rows(text)]
