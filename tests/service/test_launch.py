"""One server a corpus: starting on demand, taking over, stopping, and following the corpus."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import msgpack
import psutil
import pytest

import kazoe
from kazoe.location import default_corpus, demo_corpus
from kazoe.server_lock import ServerLock
from kazoe_server.indexing.build import build, index_articles
from kazoe_server.indexing.runners import jobs_for
from kazoe_server.store.article import Article
from kazoe_server.store.database import Store
from kazoe_server.store.update import updating
from service.harness import IN_WORKER, eventually, has_ended, kazoe_command, people


def add(folder, articles):
    index_articles(folder, [Article(source="", url="", **each) for each in articles], True)


def server_of(folder):
    with kazoe.connect(folder) as corpus:
        return psutil.Process(corpus.info["server"]["pid"])


def files_of_post(folder):
    log = ServerLock.of(folder).log
    return list(log.parent.glob(f"{log.stem}.*"))


def hits(corpus):
    return next(corpus.query("count 歳"))["hits"]


def test_clients_that_start_at_once_get_one_server_whatever_the_path(folder, tmp_path):
    deep = tmp_path.joinpath(*["とても長い フォルダの名前#?"] * 8)
    shutil.copytree(folder, deep)
    (link := tmp_path / "link").symlink_to(deep)
    script = "import kazoe, sys; print(kazoe.connect(sys.argv[1]).info['server']['pid'])"
    clients = [
        subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE, cwd=tmp_path)
        for path in [deep, link, "link"] * 2
    ]
    (pid,) = {int(client.communicate()[0]) for client in clients}
    server = psutil.Process(pid)
    assert "Stopped" in kazoe_command("stop", "--corpus", link).stdout
    eventually(lambda: has_ended(server))
    again = kazoe_command("stop", "--corpus", link)
    assert again.returncode == 0 and "No server" in again.stdout


def test_a_killed_server_fails_its_cursors_and_is_replaced(folder):
    with kazoe.connect(folder) as corpus:
        rows, server = corpus.query("search 歳", page=1), server_of(folder)
        server.kill()
        eventually(lambda: has_ended(server))
        for _ in range(2):  # the second time too, or the result would pass for complete
            with pytest.raises(kazoe.ServerUnavailable):
                list(rows)
        assert hits(corpus) == 300


def test_a_frozen_server_is_an_error_and_can_be_stopped(folder, monkeypatch):
    monkeypatch.setattr("kazoe.server_lock._STOP_SECONDS", 1.5)
    with kazoe.connect(folder, timeout=None) as corpus:
        server = server_of(folder)
        server.suspend()
        with pytest.raises(kazoe.ServerUnavailable):
            hits(corpus)
        assert ServerLock.of(folder).stop()
        assert hits(corpus) == 300


def test_only_an_older_server_is_replaced(folder):
    def pass_off_as(version):
        record = ServerLock.of(folder).log.with_suffix(".record")
        fields = msgpack.unpackb(record.read_bytes()) | {"version": version, "unknown": 1}
        record.write_bytes(msgpack.packb(fields))

    first = server_of(folder)
    pass_off_as("10.0.0")
    assert server_of(folder) == first
    pass_off_as("0.0.9")
    assert server_of(folder) != first
    eventually(lambda: has_ended(first))


def test_a_server_run_by_hand_takes_over_and_is_the_only_one(folder, serve):
    on_demand = server_of(folder)
    by_hand = serve(folder, "--bind", "tcp://localhost:*", endpoints=2)
    eventually(lambda: has_ended(on_demand))
    assert server_of(folder).pid == by_hand.process.pid
    second = kazoe_command("serve", "--corpus", folder)
    assert second.returncode == 1 and str(by_hand.process.pid) in second.stderr
    kazoe_command("stop", "--corpus", folder)
    assert by_hand.process.wait() == 0


def test_a_server_exits_when_no_client_has_been_connected_for_long(folder, monkeypatch):
    monkeypatch.setenv("KAZOE_IDLE_SECONDS", "1")
    with kazoe.connect(folder):
        server = server_of(folder)
        with pytest.raises(psutil.TimeoutExpired):
            server.wait(2)
    eventually(lambda: has_ended(server))
    assert files_of_post(folder) == []


def test_a_server_whose_socket_is_deleted_makes_way(folder):
    server = server_of(folder)
    ServerLock.of(folder).log.with_suffix(".socket").unlink()
    eventually(lambda: has_ended(server))
    assert server_of(folder) != server


def test_a_missing_corpus_is_named_and_not_created(tmp_path):
    with pytest.raises(kazoe.KazoeError, match="no corpus in"):
        kazoe.connect(tmp_path / "typo")
    assert not list(tmp_path.iterdir())


def test_a_server_that_cannot_start_says_why(folder):
    with closing(sqlite3.connect(Store(folder).database)) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(kazoe.ServerUnavailable, match="format 99"):
        kazoe.connect(folder)


def test_the_demo_is_built_on_first_use_and_left_once_something_is_indexed(tmp_path, monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name))
    told = []
    kazoe.connect().close()
    shutil.rmtree(demo_corpus())
    with kazoe.connect(on_wait=told.append) as corpus:
        assert any("demo" in activity for activity in told)
        with updating(default_corpus()):
            assert corpus.info["corpus"]["demo"]
        add(default_corpus(), people(2))
        assert hits(corpus) == 20 and not corpus.info["corpus"]["demo"]
    assert kazoe_command("stop").stdout.count("Stopped") == 2


def test_a_cursor_keeps_its_snapshot_through_updates_and_the_loss_of_its_worker(folder, serve):
    server = serve(folder)
    wire, texts = server.wire(), ["search 歳", IN_WORKER["text"]]
    expected = [wire.rows(text) for text in texts]
    firsts = [wire.call("query", text=text, page=3) for text in texts]
    with updating(folder) as update, jobs_for() as jobs:
        update.remove_articles(range(1, 21))
        build(update, jobs, only_search=True)
    add(folder, people(5, "q"))
    assert [len(wire.rows(text)) for text in texts] == [150, 150]
    for worker in (workers := server.workers()):
        worker.kill()
    eventually(lambda: not set(workers) & set(server.workers()) and server.workers())
    assert [wire.rest(first) for first in firsts] == expected

    def its_generation_is_collected():
        add(folder, [])
        return not (Store(folder).pins / "1").exists()

    eventually(its_generation_is_collected)


def test_a_corpus_deleted_and_indexed_anew_under_its_server(folder):
    with kazoe.connect(folder) as corpus:
        server, rows = server_of(folder), corpus.query("search 歳")
        shutil.rmtree(folder)
        with pytest.raises(kazoe.KazoeError, match="no corpus in"):
            hits(corpus)
        add(folder, people(3, "new"))
        with pytest.raises(kazoe.RequestError, match="replaced"):
            list(rows)
        assert hits(corpus) == len(list(corpus.query(IN_WORKER["text"]))) == 30
        add(folder, people(1, "newer"))
        assert hits(corpus) == 40 and server_of(folder) == server


def test_read_only_servers_share_a_corpus_and_follow_it(folder, serve):
    wires = [serve(folder, "--read-only", "--bind", "tcp://127.0.0.1:*").wire() for _ in range(2)]
    add(folder, people(1, "q"))
    for wire in wires:
        assert wire.rows("count 歳")[0]["hits"] == 310
        assert wire.error("query", text="graph alias 甲 = 乙") == "forbidden"
