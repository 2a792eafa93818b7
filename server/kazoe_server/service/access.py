"""Admits the allowed client keys. Without an authenticator, CURVE lets any key in."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import NamedTuple

import zmq

from kazoe_server.service.endpoints import Socket


class Access(NamedTuple):
    secret_key: bytes
    allowed_keys: Callable[[], Collection[str]]
    """In hexadecimal. Asked again and again, so that a change needs no restart."""


def guard(router: Socket, access: Access) -> None:
    """Encrypt what `router` binds from now on. A message's "User-Id" is its sender's key."""
    authenticator = router.context.socket(zmq.REP)
    authenticator.bind("inproc://zeromq.zap.01")
    # A thread, so that clients are admitted while the loop is still loading the indexes.
    threading.Thread(target=_authenticate, args=(authenticator, access), daemon=True).start()
    router.zap_domain = b"kazoe"
    router.curve_secretkey = access.secret_key
    router.curve_server = True


def _authenticate(authenticator: Socket, access: Access) -> None:
    """The ZeroMQ Authentication Protocol, RFC 27."""
    with authenticator, suppress(zmq.ContextTerminated):
        while True:
            version, request_id, *_, key = authenticator.recv_multipart()
            status = b"200" if key.hex() in access.allowed_keys() else b"400"
            authenticator.send_multipart(
                [version, request_id, status, b"", key.hex().encode(), b""]
            )
