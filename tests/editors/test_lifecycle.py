"""The language server outlives whatever happens to the corpus's server."""

import os
import signal

import kazoe
from editors.editor import Editor
from kazoe.server_lock import ServerLock
from terminal.relay import Relay

ARTICLES = [{"body": f"{who}は景気の回復を待つ。"} for who in ("政府", "日銀", "県")]
CANCELLED, NOT_INITIALIZED, INVALID_REQUEST = -32800, -32002, -32600


def server_pid(folder):
    with kazoe.connect(folder) as corpus:
        return corpus.info["server"]["pid"]


def test_exit_status_tells_whether_shutdown_came_first(news):
    with Editor("--corpus", news, "--stdio") as editor:
        assert editor.quit() == 0
    with Editor("--corpus", news) as editor:
        pass
    assert editor.process.returncode == 1


def test_a_request_out_of_turn_gets_the_error_that_the_specification_names(news):
    def code_of(method, **params):
        return editor.reply(editor.send(method, **params))["error"]["code"]

    with Editor("--corpus", news, initialize=False) as editor:
        place = editor.type("count [2..1]", "early.kazoe")
        assert code_of("textDocument/hover", **place) == code_of("shutdown") == NOT_INITIALIZED
        editor.initialize()
        assert editor.received == []  # the document that was opened too early was dropped
        assert code_of("initialize", processId=None, capabilities={}) == INVALID_REQUEST
        editor.request("shutdown")
        assert code_of("textDocument/hover", **place) == code_of("shutdown") == INVALID_REQUEST
    assert editor.process.returncode == 0


def test_every_thread_speaks_the_users_language(news):
    with Editor("--corpus", news, env=os.environ | {"KAZOE_LANG": "ja"}) as editor:
        (item, *_) = editor.until_it_completes("景気の")
        hovers = [editor.hover("‸景気が"), editor.hover("‸count 円", "a.kazoe")]
    assert "件" in item["labelDetails"]["description"]
    for hover in hovers:
        assert "例" in hover["contents"]["value"] and "Examples" not in hover["contents"]["value"]


def test_only_the_newest_of_the_waiting_requests_is_worked_on(news):
    with Relay(news) as relay, Editor("--connect", relay.endpoint) as editor:
        with relay.held():
            place = editor.type("景気の")
            asked = [editor.send("textDocument/completion", **place) for _ in range(20)]
            assert editor.hover("‸status", "meanwhile.kazoe")
        replies = [editor.reply(each) for each in asked]
    assert sum(reply.get("error", {}).get("code") == CANCELLED for reply in replies) >= 18
    assert replies[-1]["result"]["items"]


def test_a_request_can_be_cancelled(news):
    with Relay(news) as relay, Editor("--connect", relay.endpoint) as editor, relay.held():
        asked = editor.send("textDocument/hover", **editor.type("‸景気が"))
        editor.notify("$/cancelRequest", id=asked)
        assert editor.reply(asked)["error"]["code"] == CANCELLED


def test_a_killed_server_is_started_again(make_corpus):
    folder = make_corpus(ARTICLES, only_search=True)
    with Editor("--corpus", folder) as editor:
        editor.until_it_completes("景気の")
        os.kill(first := server_pid(folder), signal.SIGKILL)
        assert editor.until_it_completes("景気の")[0]["label"].startswith("回復")
        assert server_pid(folder) != first


def test_a_missing_corpus_is_reported_once_and_query_help_still_works(tmp_path):
    with Editor("--corpus", tmp_path / "typo") as editor:
        assert [editor.complete("景気の") for _ in range(3)] == [[], [], []]
        assert editor.complete("sea", "q.kazoe")[0]["label"] == "search"
        assert "There is no corpus in" in editor.take("window/showMessage")["message"]
        assert "window/showMessage" not in [each["method"] for each in editor.received]


def test_an_endpoint_is_used_again_when_its_server_is_back(make_corpus):
    folder = make_corpus(ARTICLES, only_search=True)
    server_pid(folder)
    with Editor("--connect", ServerLock.of(folder).endpoint) as editor:
        editor.until_it_completes("景気の")
        ServerLock.of(folder).stop()
        assert editor.complete("景気の") == []
        assert "No kazoe server answers" in editor.take("window/showMessage")["message"]
        server_pid(folder)
        assert editor.until_it_completes("景気の")


def test_the_editor_is_answered_while_the_server_starts(make_corpus):
    folder = make_corpus(ARTICLES, only_search=True)
    lock = ServerLock.of(folder)
    claim = lock.claim()  # to others, a server that is not ready yet
    with Editor("--corpus", folder) as editor:
        assert editor.complete("景気の") == []
        assert editor.take("$/progress")["value"]["title"] == "Opening the corpus"
        assert editor.hover("‸景気が")["contents"]["value"] == "kazoe: Starting the server"
        lock.release(claim)
        assert editor.until_it_completes("景気の")


def test_a_hover_owns_up_to_the_demo(demo):
    with Editor() as editor:
        assert "demo corpus" in editor.hover("‸逮捕した")["contents"]["value"]


def test_english_notes_start_no_server(make_corpus):
    folder = make_corpus(ARTICLES, only_search=True)
    with Editor("--corpus", folder) as editor:
        assert editor.complete("Shopping list") == []
        assert editor.hover("Shopping ‸list") is None
        editor.quit()
    assert ServerLock.of(folder).record() is None
