"""The editor's side of LSP, against `kazoe lsp` as a real process."""

import itertools
import json
import subprocess
import sys
import time

BYTES_A_UNIT = {"utf-8": 1, "utf-16": 2, "utf-32": 4}
CURSOR = "‸"


class Editor:
    def __init__(self, *arguments, encoding="utf-16", env=None, initialize=True, **client):
        self.encoding = encoding
        self.received = []
        """What the language server sent of its own accord."""
        self._ids, self._versions, self._replies = itertools.count(1), itertools.count(1), {}
        self._open = set()
        self.process = subprocess.Popen(
            [sys.executable, "-m", "kazoe", "lsp", *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=env,
        )
        if initialize:
            self.initialize(**client)

    def initialize(self, markdown=True, name="test"):
        formats = ["markdown"] if markdown else ["plaintext"]
        capabilities = {
            "general": {"positionEncodings": [self.encoding]},
            "window": {"showDocument": {"support": True}, "workDoneProgress": True},
            "textDocument": {
                "hover": {"contentFormat": formats},
                "completion": {"completionItem": {"documentationFormat": formats}},
            },
        }
        started = self.request(
            "initialize", processId=None, clientInfo={"name": name}, capabilities=capabilities
        )
        self.capabilities = started["capabilities"]
        self.notify("initialized")

    def units(self, text):
        codec = self.encoding if self.encoding == "utf-8" else f"{self.encoding}-le"
        return len(text.encode(codec)) // BYTES_A_UNIT[self.encoding]

    def type(self, text, name="draft.md"):
        """Make `text` the whole document. Returns the place of its ‸, or else of its end."""
        before = text.partition(CURSOR)[0]
        document = {"uri": f"file:///{name}", "version": next(self._versions)}
        content = {"text": text.replace(CURSOR, "")}
        if name in self._open:
            self.notify("textDocument/didChange", textDocument=document, contentChanges=[content])
        else:
            self._open.add(name)
            language = {"languageId": "kazoe" if name.endswith(".kazoe") else "markdown"}
            self.notify("textDocument/didOpen", textDocument=document | content | language)
        position = {"line": before.count("\n"), "character": self.units(before.split("\n")[-1])}
        return {"textDocument": {"uri": document["uri"]}, "position": position}

    def complete(self, text, name="draft.md"):
        return self.request("textDocument/completion", **self.type(text, name))["items"]

    def hover(self, text, name="draft.md"):
        return self.request("textDocument/hover", **self.type(text, name))

    def until_it_completes(self, text):
        while not (items := self.complete(text)):
            time.sleep(0.05)
        return items

    def notify(self, method, **params):
        self._write(method=method, params=params)

    def send(self, method, **params):
        self._write(id=(request_id := next(self._ids)), method=method, params=params or None)
        return request_id

    def reply(self, request_id):
        while request_id not in self._replies:
            self._read()
        return self._replies.pop(request_id)

    def request(self, method, **params):
        reply = self.reply(self.send(method, **params))
        assert "error" not in reply, reply["error"]
        return reply.get("result")

    def take(self, method):
        """The parameters of the next message of this method."""
        while not (found := [each for each in self.received if each["method"] == method]):
            self._read()
        self.received.remove(found[0])
        return found[0]["params"]

    def quit(self):
        self.request("shutdown")
        self._write(method="exit")
        return self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def _write(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _read(self):
        output = self.process.stdout
        length = int(output.readline().removeprefix(b"Content-Length:"))
        while output.readline().strip():
            pass
        message = json.loads(output.read(length))
        if "method" not in message:
            self._replies[message["id"]] = message
            return
        self.received.append(message)
        if "id" in message:
            shown = message["method"] == "window/showDocument"
            self._write(id=message["id"], result={"success": True} if shown else None)
