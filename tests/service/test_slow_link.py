"""A link on which one page takes longer than a server may stay silent."""

import socket
import threading
import time
from contextlib import suppress

import psutil
import pytest

import kazoe
from kazoe import connection

BYTES_A_SECOND = 64_000


def pass_on(source, target, rate):
    with suppress(OSError), source, target:
        while data := source.recv(4096):
            target.sendall(data)
            time.sleep(len(data) / rate)


@pytest.fixture
def slow_link(make_corpus, serve, monkeypatch):
    """The server, and the endpoint of a relay to it."""
    monkeypatch.setattr(connection, "_SILENCE_OVER_TCP_MS", 1500)
    folder = make_corpus([{"body": "長い記事。" * 16_000}], only_search=True)
    server = serve(folder, "--bind", "tcp://127.0.0.1:*", endpoints=2)
    address = ("127.0.0.1", int(server.endpoint.rpartition(":")[2]))

    def relay():
        with suppress(OSError):
            while True:
                client, upstream = listener.accept()[0], socket.create_connection(address)
                for ends in ((client, upstream), (upstream, client)):
                    threading.Thread(
                        target=pass_on, args=(*ends, BYTES_A_SECOND), daemon=True
                    ).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=relay, daemon=True).start()
        yield server, f"tcp://127.0.0.1:{listener.getsockname()[1]}"


def test_a_large_page_arrives_and_a_frozen_server_is_still_noticed(slow_link):
    server, endpoint = slow_link
    with kazoe.connect(endpoint) as corpus:
        [article] = corpus.query("show 1")
        assert len(article["body"]) == 80_000
        psutil.Process(server.process.pid).suspend()
        try:
            with pytest.raises(kazoe.ServerUnavailable):
                corpus.query("status")
        finally:
            psutil.Process(server.process.pid).resume()
