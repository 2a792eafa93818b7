"""One connection to a server: a request, its reply, and never a wait for the dead.

ZeroMQ would reconnect silently and leave a request unanswered for ever. Here a connection is used
until its first break, which heartbeats reveal within seconds even if the server only froze.

The answer to a heartbeat waits behind a large message, which may take minutes over a slow link. So
over TCP the heartbeats have a second socket to themselves.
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
from kazoe_query.language import _, current_language, translatable
from kazoe_query.messages import MAX_REQUEST_BYTES, Message, RequestError, decode_error

_CONNECT_SECONDS = 3
_HEARTBEAT_MS = 1000
_SILENCE_MS, _SILENCE_OVER_TCP_MS = 4000, 8000
_KEEPALIVE_SECONDS = 10
_LOST = translatable("The connection to the server was lost. Run the query again.")
_REFUSALS = (
    zmq.EVENT_HANDSHAKE_FAILED_AUTH
    | zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL
    | zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL
)


Socket = zmq.Socket[bytes]


class Connection:
    def __init__(self, endpoint: str, key_file: Path | None = None) -> None:
        self._lock = threading.RLock()
        self.abandoned: deque[str] = deque()
        """Cursors to cancel later. A finaliser must not touch the socket itself."""
        self._ids = itertools.count(1)
        self._pid = os.getpid()
        self._why_closed: str | None = None
        self._watched: list[tuple[Socket, Socket]] = []
        """Each socket with its monitor, which has an event only once the socket has broken."""
        self._poller = zmq.Poller()
        try:
            if endpoint.startswith("tcp://"):
                self._open(endpoint, key_file, _SILENCE_OVER_TCP_MS)
                self._socket = self._open(endpoint, key_file, silence_ms=0)
            else:
                self._socket = self._open(endpoint, key_file, _SILENCE_MS)
        except BaseException:
            self.close()
            raise
        self._poller.register(self._socket, zmq.POLLIN)

    def is_open(self) -> bool:
        """False once it has broken, and in a forked child, which must make its own."""
        if not self._is_usable():
            return False
        with self._lock:
            return self._is_usable() and not any(each.poll(0) for _socket, each in self._watched)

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

    def close(self, why: str | None = None) -> None:
        """The server drops a connection's cursors and requests when it closes."""
        # This ends another thread's wait, which frees the lock.
        self._why_closed = self._why_closed or why or _(_LOST)
        if self._pid == os.getpid():
            with self._lock:
                for socket, monitor in self._watched:
                    if not socket.closed:
                        socket.disable_monitor()
                    monitor.close(0)
                    socket.close()

    def __del__(self) -> None:
        if hasattr(self, "_watched"):
            self.close()

    def _open(self, endpoint: str, key_file: Path | None, silence_ms: int) -> Socket:
        """A socket that breaks after that long without an answer to a heartbeat; never for 0."""
        socket: Socket = zmq.Context.instance().socket(zmq.DEALER)
        socket.linger = socket.sndhwm = socket.rcvhwm = 0
        socket.tcp_keepalive, socket.tcp_keepalive_idle = 1, _KEEPALIVE_SECONDS
        if silence_ms:
            socket.heartbeat_ivl, socket.heartbeat_timeout = _HEARTBEAT_MS, silence_ms
        monitor = socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED | _REFUSALS,
            f"inproc://kazoe-{os.urandom(8).hex()}",
        )
        self._watched.append((socket, monitor))
        self._poller.register(monitor, zmq.POLLIN)
        _connect(socket, monitor, endpoint, key_file)
        return socket

    def _send(self, method: str, params: Message) -> int:
        self._require_usable()
        request_id = next(self._ids)
        try:
            data = msgpack.packb({"id": request_id, "method": method, "params": params})
        except UnicodeEncodeError:
            raise QueryError(_("The query is not valid Unicode. Is the terminal UTF-8?")) from None
        if len(data) > MAX_REQUEST_BYTES:
            message = _("A query with its files may be at most {most} MiB.")
            raise RequestError("limit", message.format(most=MAX_REQUEST_BYTES >> 20))
        try:
            self._socket.send(data, zmq.DONTWAIT)
        except zmq.Again:
            raise ServerUnavailable(_(_LOST)) from None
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
                message = _("The server did not answer within {seconds:g} seconds.")
                raise Timeout(message.format(seconds=timeout))

    def _is_usable(self) -> bool:
        return self._why_closed is None and self._pid == os.getpid()

    def _require_usable(self) -> None:
        if not self._is_usable():
            raise ServerUnavailable(
                self._why_closed or _("Rows cannot be read in a forked process.")
            )


def _connect(socket: Socket, monitor: Socket, address: str, key_file: Path | None) -> None:
    if address.startswith("tcp://") and "@" in address:
        from kazoe import keys

        server_key, host = address.removeprefix("tcp://").split("@", 1)
        address = f"tcp://{host}"
        secret = keys.read_secret(key_file or keys.own_key_file())
        socket.curve_serverkey = keys.parse_key(server_key)
        socket.curve_secretkey = secret
        socket.curve_publickey = keys.public_key(secret)
    elif key_file:
        raise KazoeError(_("With a key, the endpoint is tcp://SERVER_KEY@HOST:PORT."))
    socket.ipv6 = "[" in address
    try:
        socket.connect(address)
    except zmq.ZMQError as error:
        message = _("Cannot connect to {address}. An endpoint is tcp://HOST:PORT or ipc://PATH.")
        raise KazoeError(message.format(address=address)) from error
    if refusal := _refusal(monitor):
        raise ServerUnavailable(refusal.format(address=address))


def _refusal(monitor: Socket) -> str | None:
    """Waits for the handshake, and says why it failed if it did."""
    if not monitor.poll(_CONNECT_SECONDS * 1000):
        return _("No kazoe server answers at {address}.")
    event = int.from_bytes(monitor.recv_multipart()[0][:2], sys.byteorder)
    if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
        return _(
            "The server at {address} does not allow your key. "
            "Send its owner the key that this prints: kazoe keys show"
        )
    if event != zmq.EVENT_HANDSHAKE_SUCCEEDED:
        return _(
            "The server at {address} broke off the handshake. If it uses keys, connect to "
            "the endpoint that `kazoe serve` printed: tcp://SERVER_KEY@HOST:PORT"
        )
    return None
