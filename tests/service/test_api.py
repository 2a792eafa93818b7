"""The Python API."""

import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pandas
import pytest

import kazoe
from kazoe_query.messages import MAX_REQUEST_BYTES
from service.harness import IN_WORKER, eventually, has_ended


@pytest.fixture
def corpus(server):
    with kazoe.connect(server.folder) as corpus:
        yield corpus


def hits(corpus):
    return next(corpus.query("count 歳"))["hits"]


def test_rows_make_a_data_frame(corpus, wire):
    frame = pandas.DataFrame(corpus.query("search [20..40]歳の"))
    assert frame.to_dict("records") == wire.rows("search [20..40]歳の")
    assert pandas.DataFrame(corpus.query("search 該当なし")).empty


def test_results_can_be_read_side_by_side_and_between_queries(corpus):
    texts = "search 歳 limit:60", "search 歳 sort:left limit:60"
    expected, got = list(zip(*map(corpus.query, texts), strict=True)), []
    for pair in zip(*(corpus.query(text, page=7) for text in texts), strict=True):
        assert hits(corpus) == 12_000
        got.append(pair)
    assert got == expected and len(got) == 60


def test_rows_that_are_closed_or_dropped_free_their_cursors(corpus):
    with corpus.query("search 歳", page=2) as rows:
        assert rows.kind == "hits" and [next(rows) for _ in range(5)]
        assert corpus.info["server"]["cursors"] == 1
    next(corpus.query("search 歳"))
    assert corpus.info["server"]["cursors"] == 0


def test_a_bad_query_raises_at_once(corpus):
    with pytest.raises(kazoe.QueryError) as caught:
        corpus.query("serch 歳")
    assert (caught.value.span, caught.value.fix) == ((0, 5), "search 歳")
    with pytest.raises(kazoe.QueryError, match="Unicode"):
        corpus.query("search \udc82")
    with pytest.raises(kazoe.RequestError) as caught:
        corpus.query("search 歳", page=0)
    assert pickle.loads(pickle.dumps(caught.value)).code == "invalid"  # as a process pool would


def test_rows_do_not_end_quietly_when_their_corpus_is_closed(corpus):
    rows = corpus.query("search 歳")
    corpus.close()
    for use in (lambda: list(rows), lambda: hits(corpus)):
        with pytest.raises(kazoe.KazoeError, match="has been closed"):
            use()


def test_a_time_out_and_ctrl_c_cancel_on_the_server(server, corpus):
    workers, main = server.freeze_workers(), threading.get_ident()

    def interrupt():
        eventually(lambda: server.load()["requests"])
        signal.pthread_kill(main, signal.SIGINT)

    threading.Thread(target=interrupt).start()
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        corpus.query(**IN_WORKER)
    signal.signal(signal.SIGINT, previous)
    eventually(lambda: any(map(has_ended, workers)))

    workers, corpus.timeout = server.freeze_workers(), 0.05
    with pytest.raises(kazoe.Timeout):
        corpus.query(**IN_WORKER)
    eventually(lambda: any(map(has_ended, workers)))
    server.thaw_workers()
    corpus.timeout = None
    assert hits(corpus) == 12_000


def test_threads_share_a_corpus(corpus):
    def count(limit):
        return len(list(corpus.query(f"search 歳 limit:{limit}", page=50)))

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(count, range(1, 400, 9))) == list(range(1, 400, 9))


FORKING = """
import kazoe, os, sys
corpus = kazoe.connect(sys.argv[1])
def print_hits():
    print(next(corpus.query("count 歳"))["hits"], flush=True)
print_hits()
if os.fork() == 0:
    print_hits()
    os._exit(0)
os.wait()
print_hits()
"""


def test_a_forked_process_gets_its_own_connection(server):
    done = subprocess.run([sys.executable, "-c", FORKING, server.folder], capture_output=True)
    assert done.stdout.split() == [b"12000"] * 3


def test_an_endpoint_where_nothing_listens_is_an_error(server, monkeypatch):
    monkeypatch.setattr("kazoe.connection._CONNECT_SECONDS", 0.3)
    with pytest.raises(kazoe.ServerUnavailable, match="No kazoe server answers"):
        kazoe.connect(server.endpoint + ".absent", timeout=None)
    with pytest.raises(kazoe.KazoeError, match="An endpoint is"):
        kazoe.connect("tcp://127.0.0.1")


def test_the_series_file_is_sent_along(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    days = pandas.date_range("2005-10-01", "2006-12-31")
    series = pandas.DataFrame({"date": days, "close": 100 + days.day % 17})
    series.to_csv("株価 1.csv", index=False)
    assert demo.query('topic relate "株価 1.csv"').kind == "relations"
    (tmp_path / "large.csv").write_bytes(bytes(MAX_REQUEST_BYTES))
    with pytest.raises(kazoe.RequestError, match="at most 8 MiB"):
        demo.query("topic relate large.csv")


def test_a_query_imports_nothing_slow(server):
    script = (
        "import kazoe, sys; next(kazoe.connect(sys.argv[1]).query('count 歳')); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, server.folder], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    assert not {b"numpy", b"rich", b"asyncio", b"kazoe_server"} & set(done.stdout.split())


def test_a_request_that_the_server_cannot_read_is_an_error_and_no_wait(server):
    with kazoe.connect(server.endpoint) as corpus, pytest.raises(kazoe.RequestError) as caught:
        corpus.query("status", files={1: b""})
    assert caught.value.code == "malformed"
