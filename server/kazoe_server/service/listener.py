"""A ROUTER socket that never blocks, loses no reply silently, and knows when a client has gone."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import zmq
from zmq.utils.monitor import recv_monitor_message

from kazoe_query.messages import MAX_REQUEST_BYTES
from kazoe_server.service import endpoints
from kazoe_server.service.access import Access, guard

MAX_UNREAD_BYTES = 64 << 20
MAX_UNREAD_SECONDS = 60
# ZeroMQ counts its queues in messages, which may be megabytes each, so they are kept short.
_QUEUED_MESSAGES = 8
_BYTES_PER_HELD_REPLY = 300
_PARTING_SECONDS = 2
_NOW, _MORE = int(zmq.DONTWAIT), int(zmq.DONTWAIT | zmq.SNDMORE)


@dataclass(eq=False, slots=True)
class Peer:
    """One connection."""

    listener: "Listener"
    identity: bytes
    key: str | None = None
    connected: bool = True
    unread: deque[tuple[list[bytes], bytes]] = field(default_factory=deque)
    unread_bytes: int = 0
    last_read: float = 0.0


class Incoming(NamedTuple):
    peer: Peer
    envelope: list[bytes]
    body: memoryview


class Listener:
    def __init__(
        self, context: zmq.Context[endpoints.Socket], private: bool, access: Access | None = None
    ) -> None:
        self.private = private
        """Only the server's owner can connect."""
        self.on_gone: Callable[[Peer], None] = lambda peer: None
        self.endpoints: list[str] = []
        self.connections: dict[int, list[Peer]] = {}
        """By file descriptor, which is all that the monitor tells of a connection."""
        self.lagging: set[Peer] = set()
        self._gone: list[Peer] = []
        self._peers: dict[bytes, Peer] = {}
        self._access = access
        self._allowed = access.allowed_keys() if access else ()

        self.socket = context.socket(zmq.ROUTER)
        self.socket.router_mandatory = True
        self.socket.sndhwm = self.socket.rcvhwm = _QUEUED_MESSAGES
        # ZeroMQ hangs up without a word past this size, so leave room for a polite refusal.
        self.socket.maxmsgsize = 4 * MAX_REQUEST_BYTES
        self.socket.backlog = 1024
        self.socket.tcp_keepalive, self.socket.tcp_keepalive_idle = 1, 60
        self.monitor = self.socket.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        if access:
            guard(self.socket, access)

    def bind(self, endpoint: str) -> None:
        self.endpoints.append(endpoints.bind(self.socket, endpoint))

    def receive(self) -> Incoming | None:
        try:
            identity = self.socket.recv(_NOW)
        except zmq.Again:
            return None
        envelope = []
        while (frame := self.socket.recv(copy=False)).more:
            envelope.append(frame.bytes)
        if len(envelope) > 1 and b"" in envelope:  # frames past the delimiter are no address
            del envelope[envelope.index(b"") + 1 :]
        peer = self._peers.get(identity) or self._meet(identity, frame)
        return Incoming(peer, envelope, frame.buffer)

    def admits(self, peer: Peer) -> bool:
        """False once the key that it connected with has been revoked."""
        if self._access and peer.key not in self._allowed:
            self.reload_keys()
            return peer.key in self._allowed
        return True

    def reload_keys(self) -> None:
        if self._access:
            self._allowed = self._access.allowed_keys()

    def send(self, peer: Peer, envelope: list[bytes], body: bytes) -> None:
        if not peer.unread:
            if self._try_send(peer, envelope, body):
                return
            peer.last_read = time.monotonic()
            self.lagging.add(peer)
        peer.unread.append((envelope, body))
        peer.unread_bytes += _weight(envelope, body)

    def flush(self) -> None:
        """Send what was held back, and give up on clients that have gone or do not read."""
        for peer in list(self.lagging):
            while peer.unread and self._try_send(peer, *peer.unread[0]):
                peer.unread_bytes -= _weight(*peer.unread.popleft())
                peer.last_read = time.monotonic()
            silence = time.monotonic() - peer.last_read
            if peer.unread_bytes > MAX_UNREAD_BYTES or silence > MAX_UNREAD_SECONDS:
                peer.unread.clear()
                peer.unread_bytes = 0
                self.on_gone(peer)
            if not peer.unread:
                self.lagging.discard(peer)
        while self._gone:
            self.on_gone(self._gone.pop())

    def watch(self) -> None:
        """Take note of connections that have opened or closed."""
        while self.monitor.poll(0):
            event = recv_monitor_message(self.monitor)
            for peer in self.connections.pop(int(event["value"]), ()):
                self._part(peer)
            if event["event"] == zmq.EVENT_ACCEPTED:
                self.connections[int(event["value"])] = []

    def close(self) -> None:
        deadline = time.monotonic() + _PARTING_SECONDS
        while self.lagging and time.monotonic() < deadline:
            time.sleep(0.001)
            self.flush()
        self.socket.disable_monitor()
        self.monitor.close(0)
        self.socket.close(linger=200)

    def _meet(self, identity: bytes, frame: zmq.Frame) -> Peer:
        self.watch()  # the descriptor may have been another client's a moment ago
        peer = Peer(self, identity)
        try:
            if self._access:
                peer.key = cast(str, frame.get("User-Id"))
            self.connections[frame.get(zmq.SRCFD)].append(peer)
        except (KeyError, zmq.ZMQError):  # it has left, or its stray bytes passed for ZMTP 1.0
            self._part(peer)
        else:
            self._peers[identity] = peer
        return peer

    def _part(self, peer: Peer) -> None:
        """Send it nothing more: a client that chose its identity may be back under the same one."""
        if peer.connected:
            peer.connected = False
            self._peers.pop(peer.identity, None)
            self._gone.append(peer)

    def _try_send(self, peer: Peer, envelope: list[bytes], body: bytes) -> bool:
        """False if the client's queue is full."""
        if not peer.connected:
            return True
        try:
            self.socket.send(peer.identity, _MORE)
        except zmq.Again:
            return False
        except zmq.ZMQError as error:
            if error.errno != zmq.EHOSTUNREACH:
                raise
            self._part(peer)
            return True
        for frame in envelope:
            self.socket.send(frame, _MORE)
        self.socket.send(body, _NOW)
        return True


def _weight(envelope: list[bytes], body: bytes) -> int:
    return _BYTES_PER_HELD_REPLY + len(body) + sum(map(len, envelope))
