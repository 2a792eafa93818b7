"""A real Chromium, driven over its debugging pipe."""

import itertools
import json
import os
import shutil
import subprocess
from contextlib import contextmanager

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe --window-size=1100,900"
)


class Page:
    def __init__(self, process):
        self._process, self._ids, self._session, self._unread = process, itertools.count(1), {}, b""
        target = self.call("Target.createTarget", url="about:blank")
        self._session = self.call("Target.attachToTarget", **target, flatten=True)

    def call(self, method, **params):
        request = {"id": next(self._ids), "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        return self._until(lambda message: message.get("id") == request["id"])["result"]

    def open(self, path):
        self.call("Page.navigate", url=path.absolute().as_uri())
        while self.value("document.URL.startsWith('file') && document.readyState") != "complete":
            pass

    def value(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        return reply["result"].get("value")

    def _until(self, is_wanted):
        while True:
            while b"\0" not in self._unread:
                data = self._process.stdout.read(1 << 16)
                assert data, "Chromium has gone."
                self._unread += data
            text, _, self._unread = self._unread.partition(b"\0")
            if is_wanted(message := json.loads(text)):
                return message


@contextmanager
def browser(profile):
    flags = [*_FLAGS.split(), f"--user-data-dir={profile}"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # it refuses to start as root otherwise
    # The pipe is descriptors 3 and 4.
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
    ) as process:
        try:
            yield Page(process)
        finally:
            process.terminate()
