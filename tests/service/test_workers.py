"""Slow queries: they hold up nobody, and they can be ended."""

import resource
from contextlib import closing

import psutil
import pytest
import zmq

from kazoe_query.messages import MAX_PENDING
from kazoe_server.service.pool import GENERAL_WORKERS, LARGE_CORPUS, Pool
from kazoe_server.service.processes import ForkServer
from service.harness import IN_WORKER, eventually, has_ended


def test_slow_queries_hold_up_no_others_and_end_when_cancelled(server, wire):
    workers, clients, ids = server.occupy_workers()
    assert wire.rows("count 歳")[0]["hits"] == 12_000
    assert wire.call("query", **IN_WORKER)["rows"]
    assert wire.call("cancel", id=ids[0]) == {"cancelled": False}  # it is another connection's
    for client, request_id in zip(clients, ids, strict=True):
        cancel_id = client.send("cancel", id=request_id)
        replies = {reply["id"]: reply for reply in (client.receive(), client.receive())}
        assert replies[request_id]["error"]["code"] == "cancelled"
        assert replies[cancel_id]["result"] == {"cancelled": True}
    eventually(lambda: all(map(has_ended, workers)))


def test_a_query_ends_when_its_client_vanishes(server):
    workers, _, _ = server.occupy_workers()
    server.disconnect()
    eventually(lambda: all(map(has_ended, workers)))


def test_a_crash_fails_one_request_and_no_cursor(server, wire):
    text = "search 歳 sort:left limit:50"
    expected, first = wire.rows(text), wire.call("query", text=text, page=5)
    workers, clients, _ = server.occupy_workers()
    for worker in workers:
        worker.kill()
    assert {client.receive()["error"]["code"] for client in clients} == {"crashed"}
    assert wire.rest(first, page=7) == expected


def test_a_cursor_does_not_wait_for_its_busy_worker(server, wire):
    text = "search 歳 sort:right limit:50"
    expected, first = wire.rows(text), wire.call("query", text=text, page=5)
    workers, _, _ = server.occupy_workers()
    assert wire.rest(first, page=7) == expected
    server.disconnect()
    eventually(lambda: all(map(has_ended, workers)))


@pytest.mark.parametrize(("characters", "warmed_up"), [(1000, 2), (LARGE_CORPUS, 1)])
def test_only_one_worker_fills_the_caches_of_a_large_corpus(folder, characters, warmed_up):
    with closing(ForkServer(folder)) as fork_server:
        pool = Pool(fork_server, poller := zmq.Poller(), time_limit=300)
        pool.refresh(characters)

        def has_settled():
            pool.tend()
            for descriptor, _ in poller.poll(20):
                pool.read(descriptor)
            return pool.is_warm

        eventually(has_settled)
        assert len(pool.workers) == 2
        assert sum(worker.is_warmed_up for worker in pool.workers.values()) == warmed_up
        pool.dismiss_workers()


def test_places_are_kept_for_interactive_queries(serve, folder):
    server = serve(folder)
    while (stuck := server.load()["requests"]) < GENERAL_WORKERS:
        total = len(workers := server.freeze_workers())
        for _ in workers[stuck:]:
            server.wire().send("query", **IN_WORKER)
        eventually(lambda total=total: server.load()["requests"] == total)
    for _ in range(10):
        server.wire().send("query", **IN_WORKER)
    assert server.wire().rows("show p1")[0]["title"] == "記事1"
    assert server.load()["requests"] >= GENERAL_WORKERS


def test_the_time_limit_kills_the_worker(serve, folder):
    server = serve(folder, "--time-limit", "2")
    workers, clients, _ = server.occupy_workers()
    assert {client.receive()["error"]["code"] for client in clients} == {"timeout"}
    eventually(lambda: all(map(has_ended, workers)))
    assert eventually(lambda: clients[0].ask("query", **IN_WORKER).get("result"))["rows"]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux enforces the limit")
def test_a_query_that_passes_the_memory_limit_fails_alone(serve, make_corpus):
    server = serve(make_corpus([{"body": "あ" * 2_000_000}], only_search=True))
    for worker in server.freeze_workers():
        soft, hard = worker.rlimit(resource.RLIMIT_DATA)
        assert 0 < soft <= max(psutil.virtual_memory().total // 4, 2 << 30)
        worker.rlimit(resource.RLIMIT_DATA, (worker.memory_info().data + (20 << 20), hard))
    server.thaw_workers()
    wire = server.wire()
    assert wire.error("query", text="search あ sort:left") == "limit"
    assert wire.rows("count あ OR い") == [{"hits": 2_000_000, "articles": 1}]


def test_one_request_too_many_is_refused_and_stopping_answers_the_rest(serve, folder):
    server = serve(folder)
    for process in [*server.freeze_workers(), *server.family()]:  # the nursery too
        process.suspend()
    client = server.wire()
    ids = [client.send("query", **IN_WORKER) for _ in range(MAX_PENDING)]
    assert client.error("query", **IN_WORKER) == "limit"
    assert server.wire().call("shutdown") == {}
    replies = [client.receive() for _ in ids]
    assert [reply["id"] for reply in replies if reply["error"]["code"] == "stopping"] == ids
    assert server.process.wait() == 0


def test_workers_come_back_after_their_nursery_is_killed(server, wire):
    eventually(server.workers)
    for process in server.family():
        process.kill()
    assert eventually(lambda: wire.ask("query", **IN_WORKER).get("result"))["rows"]


def test_busy_workers_die_with_the_server(serve, folder):
    server = serve(folder)
    server.occupy_workers()
    family = server.family()
    server.process.kill()
    eventually(lambda: all(map(has_ended, family)))
