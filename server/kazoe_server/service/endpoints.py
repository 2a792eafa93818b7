"""Which addresses a server may listen on, and binding them without harming what is there."""

import ipaddress
import socket
from contextlib import suppress
from pathlib import Path

import zmq

from kazoe_query.errors import KazoeError
from kazoe_query.language import _

Socket = zmq.Socket[bytes]


def checked(endpoint: str, encrypted: bool) -> str:
    """The endpoint as it will be bound; an error if it would expose the corpus."""
    scheme, _separator, address = endpoint.partition("://")
    if scheme == "ipc" and address and address[0] not in "@*":  # these have no file permissions
        return endpoint
    host, _colon, port = address.rpartition(":")
    if scheme != "tcp" or not host or not (port == "*" or _is_port(port)):
        message = _("Cannot listen on {endpoint}. Use tcp://HOST:PORT or ipc://PATH.")
        raise KazoeError(message.format(endpoint=endpoint))
    if host == "localhost":
        host = "127.0.0.1"
    if not encrypted and not _is_loopback(host):
        message = _(
            "Anyone who reaches {endpoint} could read the corpus. Listen on 127.0.0.1, "
            "or first allow your clients' keys with: kazoe keys allow NAME KEY"
        )
        raise KazoeError(message.format(endpoint=endpoint))
    return f"tcp://{host}:{port}"


def bind(router: Socket, endpoint: str) -> str:
    """Returns the endpoint with the port that `*` stood for."""
    try:
        if path := _socket_path(endpoint):
            _require_vacant(path)
        router.ipv6 = "[" in endpoint
        router.bind(endpoint)
    except (OSError, zmq.ZMQError) as error:
        message = _("Cannot listen on {endpoint}: {cause}.")
        raise KazoeError(
            message.format(endpoint=endpoint, cause=error.strerror or error)
        ) from error
    if path:
        path.chmod(0o600)
    return router.getsockopt_string(zmq.LAST_ENDPOINT, "utf-8")


def clear(endpoint: str) -> None:
    """Delete the file that a closed socket leaves, unless another server has taken the name."""
    if path := _socket_path(endpoint):
        with suppress(OSError):
            _require_vacant(path)
            path.unlink()


def _socket_path(endpoint: str) -> Path | None:
    return Path(endpoint.removeprefix("ipc://")) if endpoint.startswith("ipc://") else None


def _require_vacant(path: Path) -> None:
    """ZeroMQ deletes whatever has the name, be it a document or another server's socket."""
    if not path.exists():
        return
    if not path.is_socket():
        raise OSError(_("a file of that name exists"))
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(str(path))
        except ConnectionRefusedError:
            return
    raise OSError(_("another server listens there"))


def _is_port(text: str) -> bool:
    return text.isascii() and text.isdigit() and int(text) < 1 << 16


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False
