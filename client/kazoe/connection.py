"""One connection to a server: a request, its reply, and never a wait for the dead.

ZeroMQ would reconnect silently and leave a request unanswered for ever. Here a connection is used
until its first break, which heartbeats reveal within seconds even if the server only froze.
"""

import itertools
import os
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import msgpack
import zmq

from kazoe.errors import ServerUnavailable, Timeout
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.language import current_language
from kazoe_query.messages import MAX_REQUEST_BYTES, Message, RequestError, decode_error

_CONNECT_SECONDS = 3
_HEARTBEAT_MS, _SILENCE_MS = 1000, 4000
_LOST = "The connection to the server was lost. Run the query again."
_REFUSALS = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)


class Connection:
    def __init__(self, endpoint: str, key_file: Path | None = None) -> None:
        self._lock = threading.RLock()
        self.abandoned: deque[str] = deque()
        """Cursors to cancel later. A finaliser must not touch the socket itself."""
        self._ids = itertools.count(1)
        self._pid = os.getpid()
        self._why_closed: str | None = None
        context: zmq.Context[zmq.Socket[bytes]] = zmq.Context.instance()
        self._socket = context.socket(zmq.DEALER)
        self._socket.linger = self._socket.sndhwm = self._socket.rcvhwm = 0
        self._socket.heartbeat_ivl, self._socket.heartbeat_timeout = _HEARTBEAT_MS, _SILENCE_MS
        self._monitor: zmq.Socket[bytes] = self._socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED | _REFUSALS,
            f"inproc://kazoe-{os.urandom(8).hex()}",
        )
        self._poller = zmq.Poller()
        self._poller.register(self._socket, zmq.POLLIN)
        self._poller.register(self._monitor, zmq.POLLIN)
        try:
            self._connect(endpoint, key_file)
        except BaseException:
            self.close()
            raise

    def is_open(self) -> bool:
        """False once it has broken, and in a forked child, which must make its own."""
        if not self._is_usable():
            return False
        with self._lock:
            return self._is_usable() and not self._monitor.poll(0)

    def call(self, method: str, params: Message, timeout: float | None) -> Message:
        """The result. A request that times out or is interrupted is cancelled on the server."""
        with self._lock:
            self.cancel_abandoned()
            request_id = self._send(method, {"lang": current_language()} | params)
            try:
                reply = self._wait(request_id, timeout)
            except BaseException:
                with suppress(ServerUnavailable):
                    self._send("cancel", {"id": request_id})
                raise
        if "error" not in reply:
            result: Message = reply["result"]
            return result
        error = decode_error(reply["error"])
        if error.code == "stopping":
            self.close()
            raise ServerUnavailable(str(error))
        raise Timeout(str(error)) if error.code == "timeout" else error

    def cancel_abandoned(self) -> None:
        if self.abandoned:
            with self._lock, suppress(ServerUnavailable):
                while self.abandoned:
                    self._send("cancel", {"cursor": self.abandoned.popleft()})

    def close(self, why: str = _LOST) -> None:
        """The server drops a connection's cursors and requests when it closes."""
        self._why_closed = self._why_closed or why  # ends another thread's wait, and frees the lock
        if self._pid == os.getpid():
            with self._lock:
                if not self._socket.closed:
                    self._socket.disable_monitor()
                self._monitor.close(0)
                self._socket.close()

    def __del__(self) -> None:
        if hasattr(self, "_monitor"):
            self.close()

    def _connect(self, address: str, key_file: Path | None) -> None:
        if address.startswith("tcp://") and "@" in address:
            from kazoe import keys

            server_key, _, host = address.removeprefix("tcp://").partition("@")
            address = f"tcp://{host}"
            secret = keys.read_secret(key_file or keys.own_key_file())
            self._socket.curve_serverkey = keys.parse_key(server_key)
            self._socket.curve_secretkey = secret
            self._socket.curve_publickey = keys.public_key(secret)
        elif key_file:
            raise KazoeError("With a key, the endpoint is tcp://SERVER_KEY@HOST:PORT.")
        self._socket.ipv6 = "[" in address
        try:
            self._socket.connect(address)
        except zmq.ZMQError as error:
            advice = "An endpoint is tcp://HOST:PORT or ipc://PATH."
            raise KazoeError(f"Cannot connect to {address}. {advice}") from error
        if not self._monitor.poll(_CONNECT_SECONDS * 1000):
            raise ServerUnavailable(f"No kazoe server answers at {address}.")
        event = int.from_bytes(self._monitor.recv_multipart()[0][:2], sys.byteorder)
        if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
            raise ServerUnavailable(
                f"The server at {address} does not allow your key. "
                "Send its owner the key that this prints: kazoe keys show"
            )
        if event != zmq.EVENT_HANDSHAKE_SUCCEEDED:
            raise ServerUnavailable(
                f"The server at {address} broke off the handshake. If it uses keys, connect to "
                "the endpoint that `kazoe serve` printed: tcp://SERVER_KEY@HOST:PORT"
            )

    def _send(self, method: str, params: Message) -> int:
        self._require_usable()
        request_id = next(self._ids)
        try:
            data = msgpack.packb({"id": request_id, "method": method, "params": params})
        except UnicodeEncodeError:
            raise QueryError("The query is not valid Unicode. Is the terminal UTF-8?") from None
        if len(data) > MAX_REQUEST_BYTES:
            limit = f"{MAX_REQUEST_BYTES >> 20} MiB"
            raise RequestError("limit", f"A query with its files may be at most {limit}.")
        try:
            self._socket.send(data, zmq.DONTWAIT)
        except zmq.Again:
            raise ServerUnavailable(_LOST) from None
        return request_id

    def _wait(self, request_id: int, timeout: float | None) -> Message:
        deadline = time.monotonic() + (float("inf") if timeout is None else timeout)
        while True:
            self._require_usable()
            remaining = deadline - time.monotonic()
            # In slices, since a signal that another thread catches does not end the poll.
            ready = dict(self._poller.poll(int(max(0, min(remaining * 1000 + 1, 250)))))
            if self._socket in ready:
                reply: Message = msgpack.unpackb(self._socket.recv())
                if reply["id"] in (request_id, None):  # nil if the server could not read it
                    return reply
                if cursor := reply.get("result", {}).get("cursor"):  # it crossed with its cancel
                    self._send("cancel", {"cursor": cursor})
            elif ready:
                self.close()
            elif remaining <= 0:
                raise Timeout(f"The server did not answer within {timeout:g} seconds.")

    def _is_usable(self) -> bool:
        return self._why_closed is None and self._pid == os.getpid()

    def _require_usable(self) -> None:
        if not self._is_usable():
            raise ServerUnavailable(self._why_closed or "Rows cannot be read in a forked process.")
