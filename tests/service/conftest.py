import pytest
import zmq

from kazoe_server.indexing.build import index_articles
from kazoe_server.store.article import Article
from service.harness import Server, eventually, people


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory, private_home):
    folder = tmp_path_factory.mktemp("people")
    articles = [Article(source="", url="", **fields) for fields in people(1200)]
    index_articles(folder, articles, only_search=True)
    server = Server(folder)
    yield server
    server.stop()


@pytest.fixture
def server(shared_server):
    """Over 12,000 hits of 歳. Whatever a test does, its clients must leave nothing behind."""
    yield shared_server
    shared_server.disconnect()
    shared_server.thaw_workers()
    eventually(lambda: (load := shared_server.load())["cursors"] == load["requests"] == 0)
    shared_server.shed_workers()


@pytest.fixture
def wire(server):
    return server.wire(zmq.REQ)


@pytest.fixture
def folder(make_corpus):
    return make_corpus(people(30), only_search=True)


@pytest.fixture
def serve():
    servers = []

    def start(*arguments, **options):
        servers.append(Server(*arguments, **options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()
