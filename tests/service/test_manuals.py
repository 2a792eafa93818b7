"""The examples and tables of docs/protocol.md and docs/python.md, against a real server."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import zmq

from kazoe_query import messages
from kazoe_query.commands import COMMANDS
from kazoe_query.parser import MAX_QUERY_CHARACTERS

ROOT = Path(__file__).parents[2]
PROTOCOL = (ROOT / "docs/protocol.md").read_text("utf-8")
EXAMPLES = ROOT / "docs/examples"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def fits(shown, actual):
    if isinstance(shown, dict):
        return all(key in actual and fits(value, actual[key]) for key, value in shown.items())
    if isinstance(shown, list):
        return len(shown) == len(actual) and all(map(fits, shown, actual))
    return shown in ("…", actual)


def test_the_conversations(demo_folder, serve):
    server = serve(demo_folder)
    wire, cursors = server.wire(zmq.REQ), {}
    lines = "".join(blocks(PROTOCOL, "wire")).splitlines()
    for sent, expected in zip(lines[::2], lines[1::2], strict=True):
        request = re.sub(r'(?<=")c\d+(?=")', lambda name: cursors[name[0]], sent[1:])
        shown, reply = json.loads(expected[1:]), wire.exchange(json.loads(request))
        if shown.get("result", {}).get("cursor"):
            cursors[shown["result"].pop("cursor")] = reply["result"]["cursor"]
        assert fits(shown, reply), (sent, reply)
    assert server.process.wait() == 0  # the last of them stops it


def test_every_method_and_error_code_is_specified(wire):
    methods = re.findall(r"\w+(?=[,.])", wire.ask("?")["error"]["message"])
    assert len(methods) > 1 and all(f"\n## {method}\n" in PROTOCOL for method in methods)
    sources = "".join(path.read_text("utf-8") for path in ROOT.glob("[sq]*/kazoe_*/**/*.py"))
    codes = set(re.findall(r'(?:RequestError\(\s*|"code": |code ?= ?)"(\w+)"', sources))
    assert "cursor" in codes and [code for code in codes if f"| `{code}` |" not in PROTOCOL] == []


def test_the_limits_are_the_real_ones():
    for row in (
        f"files included | {messages.MAX_REQUEST_BYTES >> 20} MiB",
        f"`text` | {MAX_QUERY_CHARACTERS:,} ",
        f"`page` | {messages.MAX_PAGE:,} ",
        f"rows | {messages.MAX_PAGE_BYTES >> 20} MiB",
        f"included | {messages.TIME_LIMIT_SECONDS} ",
        f"requests | {messages.MAX_PENDING:,} ",
        f"cursors | {messages.MAX_CURSORS} |",
        f"cursor | {messages.CURSOR_SECONDS:,} ",
    ):
        assert row in PROTOCOL


def test_every_kind_of_rows_is_named(demo):
    table = PROTOCOL.partition("\n## Rows\n")[2]
    examples = (example for command in COMMANDS.values() for example in command.examples)
    kinds = {demo.query(example).kind for example in examples}
    assert [kind for kind in kinds - set(COMMANDS) if f"| `{kind}` |" not in table] == []


@pytest.mark.parametrize(
    "code",
    blocks((ROOT / "docs/python.md").read_text("utf-8"), "python"),
    ids=lambda code: f"{len(code)} characters",
)
def test_the_python_examples(code, demo_folder):
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLES / "node_modules").exists()),
    reason="needs Node, and: npm install --prefix docs/examples",
)
def test_the_node_client(server, wire):
    text = "search [20..40]歳の"
    command = ["node", EXAMPLES / "query.mjs", server.endpoint, text]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    assert len(lines) > 1000 and list(map(json.loads, lines)) == wire.rows(text)
