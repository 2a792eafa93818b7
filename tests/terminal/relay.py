"""A way to a real server that a test can hold up for as long as it likes.

A frozen server would not do: clients notice that after some seconds, so the test would race them.
"""

import threading
from contextlib import contextmanager

import zmq

import kazoe
from kazoe.server_lock import ServerLock


class Relay:
    def __init__(self, folder):
        kazoe.connect(folder).close()
        self._server = ServerLock.of(folder).endpoint
        self.endpoint = f"{self._server}-relay"
        self._is_held = self._is_ending = False
        self._context = zmq.Context()
        self._context.linger = 0
        self._clients = self._context.socket(zmq.ROUTER)
        self._clients.bind(self.endpoint)
        self._thread = threading.Thread(target=self._pass_messages)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._is_ending = True
        self._thread.join()
        self._context.destroy()

    @contextmanager
    def held(self):
        """No request reaches the server meanwhile. Heartbeats are still answered."""
        self._is_held = True
        try:
            yield
        finally:
            self._is_held = False

    def _pass_messages(self):
        servers, waiting = {}, []
        while not self._is_ending:
            ready, _, _ = zmq.select([self._clients, *servers.values()], [], [], timeout=0.02)
            if self._clients in ready:
                waiting.append(self._clients.recv_multipart())
            while waiting and not self._is_held:
                client, request = waiting.pop(0)
                if client not in servers:
                    servers[client] = self._context.socket(zmq.DEALER)
                    servers[client].connect(self._server)
                servers[client].send(request)
            for client, server in servers.items():
                if server in ready:
                    self._clients.send_multipart([client, server.recv()])
        for server in servers.values():
            server.close()
