"""Methods, cursors and errors, seen from a bare socket."""

import random

import msgpack
import pytest
import zmq

import kazoe
from kazoe_query.messages import MAX_CURSORS, MAX_PAGE
from service.harness import IN_WORKER, eventually

INITIALIZE = {"id": 1, "method": "initialize"}


@pytest.mark.parametrize("text", ["search 歳 limit:2500", "search 歳 sort:left limit:2500"])
def test_any_page_sizes_give_the_same_rows(wire, text):
    expected, chance = wire.rows(text, page=MAX_PAGE), random.Random(1)
    assert len(expected) == 2500
    for first in (1, 200, 201):
        page = wire.call("query", text=text, page=first)
        rows = page["rows"]
        while page["cursor"]:
            size = chance.choice([1, 7, 200, 201, 600])
            page = wire.call("next", cursor=page["cursor"], page=size)
            assert len(page["rows"]) == min(size, 2500 - len(rows))
            rows += page["rows"]
        assert rows == expected


def test_a_full_last_page_has_no_cursor(wire):
    page = wire.call("query", text="search 歳 limit:10", page=10)
    assert (len(page["rows"]), page["cursor"]) == (10, None)


def test_the_first_page_carries_the_notes(wire):
    page = wire.call("query", text="search 歳 source:どこか")
    assert page["rows"] == [] and "どこか" in page["notes"][0] and page["meta"] == {}


def test_a_bad_query_has_a_span_and_a_fix(wire):
    error = wire.ask("query", text="serch 歳")["error"]
    assert (error["code"], error["span"], error["fix"]) == ("syntax", [0, 5], "search 歳")


def test_an_error_in_a_worker_keeps_its_span(wire):
    assert wire.ask("query", text="search 歳 sort:value")["error"]["span"] == [7, 8]


def test_a_cursor_ends_with_its_last_page_or_a_cancel(wire):
    ended = wire.call("query", text="search 歳 limit:2", page=1)["cursor"]
    wire.call("next", cursor=ended)
    cancelled = wire.call("query", **IN_WORKER)["cursor"]
    assert wire.call("cancel", cursor=cancelled) == {"cancelled": True}
    for cursor in (ended, cancelled):
        assert wire.error("next", cursor=cursor) == "cursor"
        assert wire.call("cancel", cursor=cursor) == {"cancelled": False}


def test_a_cursor_belongs_to_its_connection(server, wire):
    cursor, other = wire.call("query", text="search 歳")["cursor"], server.wire()
    assert other.error("next", cursor=cursor) == "cursor"
    assert other.call("cancel", cursor=cursor) == {"cancelled": False}
    assert wire.call("next", cursor=cursor)["rows"]


def test_one_cursor_too_many_closes_the_least_recently_used(wire):
    cursors = [wire.call("query", text="search 歳", page=1)["cursor"] for _ in range(MAX_CURSORS)]
    wire.call("next", cursor=cursors[0], page=1)
    wire.call("query", text="search 歳", page=1)
    assert wire.error("next", cursor=cursors[1]) == "cursor"
    assert wire.call("next", cursor=cursors[0])["rows"]


def test_more_cursors_than_the_workers_keep_open_all_go_on(wire):
    expected = wire.rows("search 歳 sort:left limit:10")[5:]
    cursors = [wire.call("query", **IN_WORKER)["cursor"] for _ in range(40)]
    assert all(wire.call("next", cursor=each, page=5)["rows"] == expected for each in cursors)


@pytest.mark.parametrize("request_id", [0, -1, 2**64 - 1, "七", None])
def test_the_id_comes_back_and_unknown_fields_are_ignored(wire, request_id):
    request = {"id": request_id, "method": "query", "x": 1, "params": {"text": "count 歳", "y": []}}
    reply = wire.exchange(request)
    assert reply["id"] == request_id and reply["result"]["rows"][0]["hits"] == 12_000


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xc1",
        b'{"id": 1}',
        msgpack.packb([1]),
        msgpack.packb(INITIALIZE)[:-1],
        msgpack.packb(INITIALIZE) * 2,
        msgpack.packb({1: 2}),
        b"\x81\xa2id\xa3\xed\xa0\x80",
        b"\xdd\xff\xff\xff\xff",
        b"\x91" * 100_000,
    ],
    ids=lambda data: data[:6].hex(),
)
def test_unreadable_bytes_are_answered_with_a_nil_id(wire, data):
    reply = wire.exchange(data)
    assert (reply["id"], reply["error"]["code"]) == (None, "malformed")


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("serach", {}, "method"),
        (7, {}, "invalid"),
        ("query", {}, "invalid"),
        ("query", {"text": b"count"}, "invalid"),
        ("query", {"text": "count 歳", "page": 0}, "invalid"),
        ("query", {"text": "count 歳", "page": True}, "invalid"),
        ("query", {"text": "count 歳", "page": MAX_PAGE + 1}, "limit"),
        ("query", {"text": "count 歳", "files": {"a": "text"}}, "invalid"),
        ("next", {"cursor": None}, "invalid"),
        ("next", {"cursor": "c0"}, "cursor"),
        ("cancel", {}, "invalid"),
        ("complete", {"text": "se", "offset": 3}, "invalid"),
    ],
)
def test_a_wrong_request_names_its_fault(wire, method, params, code):
    assert wire.error(method, **params) == code


def test_every_kind_of_envelope_comes_back(server):
    assert server.wire(zmq.REQ, req_correlate=1, req_relaxed=1).call("initialize")["protocol"] == 1
    dealer = server.wire()
    dealer.socket.send_multipart([b"", msgpack.packb(INITIALIZE)])
    assert dealer.socket.recv_multipart()[0] == b""
    request = server.wire(zmq.REQ)
    request.socket.send_multipart([b"stray", msgpack.packb(INITIALIZE)])
    assert len(request.socket.recv_multipart()) == 1


def test_requests_sent_ahead_each_get_one_reply(server):
    dealer = server.wire(sndhwm=0, rcvhwm=1)
    ids = [
        dealer.send("query", **(IN_WORKER if number % 50 == 0 else {"text": "count 住民"}))
        for number in range(5000)
    ]
    replies = [dealer.receive() for _ in ids]
    assert sorted(reply["id"] for reply in replies if "result" in reply) == ids


def test_a_client_that_leaves_takes_its_cursors_along(server):
    for _ in range(30):
        client = server.wire()
        client.call("query", text="search 歳")
        client.send("query", **IN_WORKER)
        client.socket.close(linger=1000)
    eventually(lambda: (load := server.load())["cursors"] == load["requests"] == 0)


def test_a_client_that_comes_back_under_its_name_starts_afresh(server):
    first = server.wire(routing_id=b"me")
    cursor = first.call("query", text="search 歳")["cursor"]
    first.socket.close()
    eventually(lambda: server.load()["cursors"] == 0)
    assert server.wire(routing_id=b"me").error("next", cursor=cursor) == "cursor"


def test_complete(wire):
    candidates = wire.call("complete", text="sea 歳", offset=3)["candidates"]
    assert (candidates[0]["text"].strip(), candidates[0]["start"]) == ("search", 0)


def test_the_server_opens_no_path_that_a_request_names(demo, tmp_path):
    series = tmp_path / "series.csv"
    series.write_text("date,close\n" + "".join(f"2006-01-{d:02},{d}\n" for d in range(1, 29)))
    with pytest.raises(kazoe.QueryError):
        demo.query(f"topic relate {series}", files={})


@pytest.mark.parametrize("text", ["serch 歳", "search 鵺 sort:left"])
def test_messages_come_in_the_language_of_the_request(wire, text):
    def message(**language):
        reply = wire.ask("query", text=text, **language)
        return reply["error"]["message"] if "error" in reply else reply["result"]["notes"][0]

    assert message() == message(lang="fr") != message(lang="ja") == message(lang="ja_JP")
