"""Who can reach a server. TCP is tried on loopback only."""

import stat
from pathlib import Path

import pytest

import kazoe
from kazoe.server_lock import ServerLock
from kazoe_server.service.endpoints import checked
from service.harness import eventually, kazoe_command


def open_to_others(path):
    return stat.S_IMODE(path.stat().st_mode) & 0o077


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "192.0.2.1", "eth0", "127.0.0.1.example"])
def test_only_loopback_is_allowed_without_keys(host):
    with pytest.raises(kazoe.KazoeError, match="kazoe keys allow"):
        checked(f"tcp://{host}:5555", encrypted=False)
    assert checked(f"tcp://{host}:5555", encrypted=True) == f"tcp://{host}:5555"


@pytest.mark.parametrize(
    "endpoint", ["5555", "ipc://", "ipc://@abstract", "ws://127.0.0.1:1", "tcp://127.0.0.1:65536"]
)
def test_other_endpoints_are_refused(endpoint):
    with pytest.raises(kazoe.KazoeError, match="Use tcp://HOST:PORT"):
        checked(endpoint, encrypted=True)


def test_the_socket_and_the_corpus_are_private_whatever_the_umask(folder, serve):
    socket = Path(serve(folder, umask=0).endpoint.removeprefix("ipc://"))
    assert not any(map(open_to_others, [socket, socket.parent, folder / "kazoe-data"]))


def test_a_runtime_folder_that_others_can_enter_is_refused(tmp_path, monkeypatch):
    tmp_path.chmod(0o777)
    monkeypatch.setenv("KAZOE_RUNTIME_DIR", str(tmp_path))
    with pytest.raises(kazoe.KazoeError, match="open to other users"):
        ServerLock.of(tmp_path)


def test_binding_harms_neither_a_file_nor_another_server(folder, server, tmp_path):
    (document := tmp_path / "notes").write_text("mine")
    for endpoint, cause in [
        (f"ipc://{document}", "a file of that name"),
        (server.endpoint, "another server"),
        (f"ipc://{tmp_path / ('s' * 120)}", "long"),
    ]:
        refused = kazoe_command("serve", "--corpus", folder, "--bind", endpoint)
        assert refused.returncode == 1 and cause in refused.stderr
    assert document.read_text() == "mine" and server.wire().rows("count 歳")


def test_a_team_shares_a_server_by_keys(folder, serve, tmp_path, monkeypatch):
    def key_of(name):
        monkeypatch.setenv("KAZOE_KEY", str(tmp_path / name))
        return kazoe_command("keys", "show").stdout.strip()

    def keys(*words):
        return kazoe_command("keys", *words, "--corpus", folder)

    def refuses(corpus):
        try:
            corpus.query("count 歳")
        except kazoe.RequestError as error:
            return error.code == "forbidden"

    first, second = key_of("first"), key_of("second")
    assert key_of("first") == first and not open_to_others(tmp_path / "first")
    assert keys("allow", "first", first).returncode == 0
    assert first in keys("list").stdout
    assert keys("allow", "x", "no key").returncode == keys("revoke", "x").returncode == 1
    assert keys("allow", "x").returncode == 2
    server = serve(folder, "--bind", "tcp://127.0.0.1:*", endpoints=2)
    address = server.endpoint.partition("@")[2]

    assert "300" in kazoe_command("query", "--connect", server.endpoint, "count 歳").stdout
    for endpoint in (f"tcp://{address}", f"tcp://{second}@{address}"):
        with pytest.raises(kazoe.ServerUnavailable, match="handshake"):
            kazoe.connect(endpoint)
    with pytest.raises(kazoe.ServerUnavailable, match="does not allow your key"):
        kazoe.connect(server.endpoint, key=tmp_path / "second")

    keys("allow", "second", second)
    with kazoe.connect(server.endpoint, key=tmp_path / "second") as corpus:
        assert len(list(corpus.query("search 歳"))) == 300
        keys("revoke", "second")
        eventually(lambda: refuses(corpus))
    keys("revoke", "first")
    with pytest.raises(kazoe.ServerUnavailable, match="does not allow your key"):
        kazoe.connect(server.endpoint)
    with kazoe.connect(folder) as owner:
        assert owner.info["server"]["pid"] == server.process.pid


def test_a_server_cannot_be_stopped_over_tcp(folder, serve):
    wire = serve(folder, "--bind", "tcp://127.0.0.1:*", endpoints=2).wire()
    assert wire.error("shutdown") == "forbidden" and wire.rows("count 歳")
