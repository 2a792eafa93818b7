"""`kazoe index --scheduler`, on a real Dask scheduler and two worker processes."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from distributed import Client

from indexing.tools import QUERIES, answers, json_lines, write
from kazoe_server.indexing.build import index_articles
from kazoe_server.indexing.demo import demo_articles

ON_LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def cluster(tmp_path):
    """A client that watches the scheduler, and each worker's process by its name."""
    with ExitStack() as stack:

        def start(*words):
            command = [sys.executable, "-m", "dask", *map(str, words), *ON_LOOPBACK]
            process = stack.enter_context(subprocess.Popen(command, cwd=tmp_path))
            stack.callback(process.kill)
            return process

        known_by = ["--scheduler-file", tmp_path / "scheduler.json"]
        start("scheduler", "--port", 0, *known_by)
        one_process = ["--nthreads", 1, "--no-nanny", "--local-directory", tmp_path, *known_by]
        workers = {name: start("worker", "--name", name, *one_process) for name in ("a", "b")}
        with Client(scheduler_file=known_by[1], set_as_default=False, timeout=100) as client:
            client.wait_for_workers(2, timeout=100)
            yield client, workers


def kill_a_busy_worker(client, workers, indexed):
    """Once some job has ended, so that the build is midway. Gives the killed process."""
    names = {at: each["name"] for at, each in client.scheduler_info()["workers"].items()}
    seen = set()
    while not indexed:
        running = client.processing()
        now = {key for keys in running.values() for key in keys}
        if seen - now and (busy := [at for at, keys in running.items() if keys]):
            workers[names[busy[0]]].kill()
            return workers[names[busy[0]]]
        seen |= now
        time.sleep(0.005)
    return None


def test_a_worker_dies_midway_and_the_answers_are_the_same(
    cli, cluster, folder, tmp_path, monkeypatch
):
    # Enough for every part to have several jobs, as a lone job is not sent to the cluster.
    articles = [
        each._replace(
            id=f"{each.id}-{copy}", date=f"{int(each.date[:4]) + 4 * copy}{each.date[4:]}"
        )
        for copy in range(6)
        for each in demo_articles()
    ]
    index_articles(tmp_path / "local", articles)
    monkeypatch.setattr("kazoe_server.search.build.segment_size", lambda characters: 12_000)
    news = write(tmp_path / "news.jsonl", json_lines(articles))
    client, workers = cluster
    indexed = []
    with ThreadPoolExecutor(1) as thread:
        killed = thread.submit(kill_a_busy_worker, client, workers, indexed)
        try:
            done = cli("index", news, "--scheduler", client.scheduler.address)
        finally:
            indexed.append(True)
    assert killed.result().wait() == -9
    assert (done.status, done.err) == (0, "")
    assert answers(folder, QUERIES) == answers(tmp_path / "local", QUERIES)


def test_an_address_that_is_none_changes_nothing(cli, folder, tmp_path):
    news = write(tmp_path / "news.jsonl", '{"body": "記事。"}')
    done = cli("index", news, "--scheduler", "nonsense://")
    assert (done.status, folder.exists()) == (1, False)
    assert "No Dask scheduler" in done.err
