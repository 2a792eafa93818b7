"""A link on which one page takes longer than a server may stay silent."""

import subprocess
import sys

import psutil
import pytest

import kazoe
from kazoe import connection

RELAY = """
import socket, sys, threading, time
from contextlib import suppress

def pass_on(source, target):
    with suppress(OSError), source, target:
        while data := source.recv(4096):
            target.sendall(data)
            time.sleep(len(data) / 64_000)

listener = socket.create_server(("127.0.0.1", 0))
print(listener.getsockname()[1], flush=True)
while True:
    client, upstream = listener.accept()[0], socket.create_connection(("127.0.0.1", sys.argv[1]))
    for ends in ((client, upstream), (upstream, client)):
        threading.Thread(target=pass_on, args=ends).start()
"""


@pytest.fixture
def slow_link(make_corpus, serve, monkeypatch):
    """The server, and the endpoint of a relay to it."""
    monkeypatch.setattr(connection, "_SILENCE_OVER_TCP_MS", 1500)
    folder = make_corpus([{"body": "長い記事。" * 16_000}], only_search=True)
    server = serve(folder, "--bind", "tcp://127.0.0.1:*", endpoints=2)
    command = [sys.executable, "-c", RELAY, server.endpoint.rpartition(":")[2]]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as relay:
        yield server, f"tcp://127.0.0.1:{int(relay.stdout.readline())}"
        relay.kill()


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
