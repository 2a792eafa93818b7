"""Bad and greedy clients, against a server whose memory is capped."""

import random
import resource
import socket
from concurrent.futures import ThreadPoolExecutor

import msgpack
import psutil
import pytest
import zmq

from kazoe_query.commands import COMMANDS, OPTIONS
from kazoe_query.messages import MAX_PAGE, MAX_PAGE_BYTES, MAX_REQUEST_BYTES
from kazoe_query.parser import MAX_QUERY_CHARACTERS
from kazoe_server.service.listener import MAX_UNREAD_BYTES
from kazoe_server.service.methods import MAX_FILE_BYTES_HELD
from kazoe_server.service.requests import MAX_ENTRIES
from service.harness import IN_WORKER, Server, eventually, people

MEMORY_CAP = 1 << 30


@pytest.fixture(scope="module")
def capped(shared_server, tmp_path_factory):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))

    options = "--read-only", "--bind", "tcp://127.0.0.1:*"
    server = Server(shared_server.folder, *options, preexec_fn=cap)
    yield server
    server.stop()


def request_of_size(size):
    def padded(padding):
        return msgpack.packb({"id": 1, "method": "initialize", "padding": bytes(padding)})

    return padded(2 * size - len(padded(size)))


def test_request_size(capped):
    wire = capped.wire()
    assert "result" in wire.exchange(request_of_size(MAX_REQUEST_BYTES))
    assert wire.exchange(request_of_size(MAX_REQUEST_BYTES + 1))["error"]["code"] == "limit"


def test_a_far_larger_request_costs_only_its_own_connection(capped):
    wire = capped.wire()
    with wire.socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
        wire.socket.send(bytes(5 * MAX_REQUEST_BYTES))
        eventually(lambda: monitor.poll(0))
        wire.socket.disable_monitor()
    assert capped.wire().rows("count 歳")


def test_a_small_request_cannot_unpack_into_a_large_one(capped):
    wire, nested = capped.wire(), [[[[]] * MAX_ENTRIES] * MAX_ENTRIES] * 7
    assert wire.exchange({"id": 1, "x": nested})["error"]["code"] == "limit"
    assert "result" in wire.ask("initialize", x=[0] * MAX_ENTRIES)
    assert wire.exchange({"id": 1, "x": [0] * (MAX_ENTRIES + 1)})["error"]["code"] == "malformed"


def test_query_length_and_nesting(capped):
    wire = capped.wire()
    assert wire.rows("count " + "あ" * (MAX_QUERY_CHARACTERS - 6))[0]["hits"] == 0
    assert wire.error("query", text="count " + "あ" * (MAX_QUERY_CHARACTERS - 5)) == "limit"
    assert wire.error("complete", text="あ" * (MAX_QUERY_CHARACTERS + 1)) == "limit"
    assert wire.error("query", text="count " + "( " * 2000 + "歳" + " )" * 2000) == "limit"


def test_files_held_by_open_cursors(capped):
    wire, size = capped.wire(), 4 << 20
    for _ in range(MAX_FILE_BYTES_HELD // size):
        cursor = wire.call("query", text="search 歳", files={"a": bytes(size)})["cursor"]
    assert wire.error("query", text="search 歳", files={"a": b"1"}) == "limit"
    wire.call("cancel", cursor=cursor)
    assert wire.call("query", text="search 歳", files={"a": b"1"})["rows"]


def test_a_client_that_never_reads_loses_its_cursors_and_harms_nobody(capped):
    capped.disconnect()
    deaf, process = capped.wire(rcvhwm=1), psutil.Process(capped.process.pid)
    deaf.call("query", text="search 歳")
    before = process.memory_info().rss
    for _ in range(120):  # 2 MB each
        deaf.send("query", text="search 歳 limit:10000", page=MAX_PAGE)
    eventually(lambda: (load := capped.load())["cursors"] == load["requests"] == 0)
    assert process.memory_info().rss - before < 2.5 * MAX_UNREAD_BYTES
    assert capped.wire().rows("count 歳")


def test_a_page_is_cut_short_at_its_size_in_bytes(serve, make_corpus):
    articles = [article | {"source": "題" * 3000} for article in people(150)]
    wire = serve(make_corpus(articles, only_search=True)).wire()
    first = wire.call("query", text="search 歳", page=MAX_PAGE)
    assert MAX_PAGE_BYTES <= len(msgpack.packb(first)) < MAX_PAGE_BYTES + 10_000
    assert len({(row["article"], row["offset"]) for row in wire.rest(first)}) == 1500


def test_many_clients_each_get_their_own_replies(capped):
    def converse(number):
        wire = wires[number]
        for turn in range(1, 11):
            assert wire.rows(f'search "記事{number}" sort:oldest limit:{turn}', page=4)
            assert len(wire.rows(f"search 歳 limit:{number + turn}", page=20)) == number + turn

    wires = [capped.wire(zmq.REQ) for _ in range(64)]
    with ThreadPoolExecutor(64) as threads:
        list(threads.map(converse, range(64)))


WORDS = [
    *(
        "歳",
        "の",
        "住民",
        "p1",
        "20",
        "二十",
        "1万",
        "[20..40]",
        "[..]",
        "[~30]",
        "[9..1]",
        "[..1e999]",
    ),
    *(
        "OR",
        "NOT",
        "NEAR",
        "(",
        ")",
        '"',
        "*",
        "[",
        "]",
        "..",
        ":",
        ",",
        "=",
        "\0",
        "𠮷",
        "①",
        "　",
    ),
    *(option.example for option in OPTIONS.values()),
    *("limit:0", "limit:" + "9" * 30, "since:0000", "until:9999", "by:day", "sort:value"),
]
VALUES = [
    None,
    True,
    -1,
    0,
    3,
    2**63,
    1.5,
    float("nan"),
    "",
    "c1",
    b"\xff",
    [],
    [1],
    {},
    {"a": b""},
]


def generated_request(chance):
    words = chance.choices(WORDS, k=chance.randint(0, 4))
    text = f"{chance.choice(list(COMMANDS))} {chance.choice(['', ' ', ' ']).join(words)}"
    method = chance.choice(
        ["query"] * 6 + ["complete", "analyze", "next", "cancel", "initialize", "x"]
    )
    params = {"text": text, "page": 3}
    request = {"id": 1, "method": method, "params": params}
    if chance.random() < 0.4:
        params[chance.choice(["text", "page", "files", "cursor", "id", "offset"])] = chance.choice(
            VALUES
        )
    if chance.random() < 0.1:
        request[chance.choice(list(request))] = chance.choice(VALUES)
    data = bytearray(msgpack.packb(request))
    if chance.random() < 0.3:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data)


def test_generated_requests_each_get_a_reply_that_is_no_crash(capped):
    wire, chance = capped.wire(zmq.REQ), random.Random(7)
    for _ in range(10_000):
        data = generated_request(chance)
        reply = wire.exchange(data)
        assert set(reply) in ({"id", "result"}, {"id", "error"})
        assert reply.get("error", {}).get("code") not in ("internal", "crashed"), (data, reply)
    assert wire.call("query", **IN_WORKER)["rows"]


def test_bytes_of_another_protocol_harm_nobody(capped):
    host, port = capped.endpoint.removeprefix("tcp://").split(":")
    chance = random.Random(2)
    for data in [b"GET / HTTP/1.1\r\n\r\n" * 50, b"\1\0\2\0a", *map(chance.randbytes, [999] * 30)]:
        with socket.create_connection((host, int(port))) as stray:
            stray.sendall(data)
            stray.recv(1)
            assert capped.wire().rows("count 歳")
