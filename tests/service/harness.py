"""A server run by hand, and a client that knows nothing but ZeroMQ and msgpack."""

import itertools
import subprocess
import sys
import time
from contextlib import suppress

import msgpack
import psutil
import zmq

from kazoe_server.service.pool import GENERAL_WORKERS

PATIENCE = 60
KAZOE = [sys.executable, "-m", "kazoe"]
IN_WORKER = {"text": "search 歳 sort:left", "page": 5}
"""Never cheap enough for the socket loop."""


def kazoe_command(*words):
    return subprocess.run([*KAZOE, *map(str, words)], capture_output=True, text=True, check=False)


def people(count, prefix="p"):
    """Articles with ten hits of 歳 each."""
    return [
        {
            "id": f"{prefix}{number}",
            "date": f"2006-01-{number % 28 + 1:02}",
            "title": f"記事{number}",
            "body": "".join(f"{(number + age) % 90}歳の住民が話した。" for age in range(10)),
        }
        for number in range(count)
    ]


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return outcome


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Wire:
    def __init__(self, endpoint, kind=zmq.DEALER, **options):
        self.socket = zmq.Context.instance().socket(kind)
        self.socket.linger, self.socket.rcvtimeo = 0, PATIENCE * 1000
        for name, value in options.items():
            setattr(self.socket, name, value)
        self.socket.connect(endpoint)
        self._ids = itertools.count(1)

    def send(self, method, **params):
        request_id = next(self._ids)
        self.socket.send(msgpack.packb({"id": request_id, "method": method, "params": params}))
        return request_id

    def receive(self):
        return msgpack.unpackb(self.socket.recv())

    def exchange(self, data):
        self.socket.send(data if isinstance(data, bytes) else msgpack.packb(data))
        return self.receive()

    def ask(self, method, **params):
        request_id = self.send(method, **params)
        reply = self.receive()
        assert reply["id"] == request_id
        return reply

    def call(self, method, **params):
        reply = self.ask(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def error(self, method, **params):
        return self.ask(method, **params)["error"]["code"]

    def rest(self, first, page=1000):
        """All the rows of a result, given its first page."""
        rows, result = list(first["rows"]), first
        while result["cursor"] is not None:
            result = self.call("next", cursor=result["cursor"], page=page)
            rows += result["rows"]
        return rows

    def rows(self, text, page=1000):
        return self.rest(self.call("query", text=text, page=page), page)


class Server:
    def __init__(self, folder, *options, endpoints=1, **popen):
        self.folder = folder
        command = [*KAZOE, "serve", "--corpus", str(folder), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **popen)
        self._wires = []
        lines = [self.process.stdout.readline() for _ in range(1 + endpoints)]
        self.endpoints = [line.split()[0] for line in lines[1:]]
        self.endpoint = self.endpoints[-1]
        self._observer = self.wire(endpoint=self.endpoints[0])

    def wire(self, kind=zmq.DEALER, endpoint=None, **options):
        self._wires.append(Wire(endpoint or self.endpoint, kind, **options))
        return self._wires[-1]

    def load(self):
        return self._observer.call("initialize")["server"]

    def family(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def workers(self):
        nurseries = psutil.Process(self.process.pid).children()
        return [worker for nursery in nurseries for worker in nursery.children()]

    def freeze_workers(self):
        """Make each present worker take for ever over its next job, as over a heavy query."""

        def settled():
            load, workers = self.load(), self.workers()
            return load["warm"] and len(workers) == load["workers"] and workers

        workers = eventually(settled)
        for worker in workers:
            worker.suspend()
        return workers

    def thaw_workers(self):
        for worker in self.workers():
            with suppress(psutil.NoSuchProcess):
                worker.resume()

    def shed_workers(self):
        """A pool that has grown has no place to spare once all its workers are occupied."""
        if len(workers := self.workers()) > GENERAL_WORKERS // 2:
            for worker in workers:
                with suppress(psutil.NoSuchProcess):
                    worker.kill()
            eventually(lambda: self.load()["warm"] and not set(workers) & set(self.workers()))

    def occupy_workers(self):
        """Start a query that never ends on each worker. Gives the workers, clients and ids."""
        workers = self.freeze_workers()
        wires = [self.wire() for _ in workers]
        ids = [wire.send("query", **IN_WORKER) for wire in wires]
        eventually(lambda: self.load()["requests"] == len(workers))
        return workers, wires, ids

    def disconnect(self):
        while self._wires[1:]:
            self._wires.pop().socket.close()

    def stop(self):
        self.disconnect()
        self._observer.socket.close()
        self.process.terminate()
        self.process.communicate()
