"""Bytes from a client to checked requests, and answers back to bytes."""

import itertools
import logging
from typing import NamedTuple, TypeVar

import msgpack

from kazoe_query.errors import KazoeError
from kazoe_query.messages import (
    DEFAULT_PAGE,
    MAX_PAGE,
    MAX_REQUEST_BYTES,
    Message,
    RequestError,
    encode_error,
)
from kazoe_server.service.listener import Peer

T = TypeVar("T")
RequestId = int | str | None

MAX_ENTRIES = 1000
"""In one map or array, and also the most maps and arrays in one request."""
MAX_ID_CHARACTERS = 200
LANGUAGES = ("en", "ja")

_TYPE_NAMES: dict[type, str] = {str: "a string", int: "an integer", dict: "a map"}
_ID = b"\x82" + msgpack.packb("id")
_RESULT = msgpack.packb("result")

log = logging.getLogger(__name__)


class Request(NamedTuple):
    """Where its one reply goes."""

    peer: Peer
    envelope: list[bytes]
    id: RequestId
    language: str


def decode(data: memoryview) -> Message:
    if len(data) > MAX_REQUEST_BYTES:
        raise RequestError("limit", f"A request may be at most {MAX_REQUEST_BYTES >> 20} MiB.")
    containers = itertools.count(1)

    def counted(container: T) -> T:
        # One byte can stand for an empty list, so the size alone does not bound the work.
        if next(containers) > MAX_ENTRIES:
            raise RequestError("limit", f"A request may hold {MAX_ENTRIES:,} maps and arrays.")
        return container

    try:
        message = msgpack.unpackb(
            data,
            max_array_len=MAX_ENTRIES,
            max_map_len=MAX_ENTRIES,
            list_hook=counted,
            object_hook=counted,
        )
    except (ValueError, OverflowError) as error:
        reason = str(error)[:100] or type(error).__name__
        raise RequestError("malformed", f"The request cannot be unpacked: {reason}.") from None
    if not isinstance(message, dict):
        raise RequestError("malformed", "A request is a map of id, method and params.")
    return message


def id_in(fields: Message, name: str) -> RequestId:
    value = fields.get(name)
    if value is None or type(value) is int:
        return value
    if type(value) is str and len(value) <= MAX_ID_CHARACTERS:
        return value
    message = f"{name} must be an integer, or a string of at most {MAX_ID_CHARACTERS} characters."
    raise RequestError("invalid", message)


def field(fields: Message, name: str, kind: type[T], default: T | None = None) -> T:
    """Nil is the same as absent."""
    value = fields.get(name)
    if value is None:
        value = default
    if type(value) is not kind:
        raise RequestError("invalid", f"{name} must be {_TYPE_NAMES[kind]}.")
    return value


def language_in(params: Message) -> str:
    """A language that has no catalogue gets English."""
    code = field(params, "lang", str, "en")[:2].lower()
    return code if code in LANGUAGES else "en"


def page_in(params: Message) -> int:
    page = field(params, "page", int, DEFAULT_PAGE)
    if not 1 <= page <= MAX_PAGE:
        code = "limit" if page > MAX_PAGE else "invalid"
        raise RequestError(code, f"page must be from 1 to {MAX_PAGE:,}.")
    return page


def files_in(params: Message) -> dict[str, bytes]:
    files = field(params, "files", dict, {})
    if not all(type(name) is str and type(data) is bytes for name, data in files.items()):
        raise RequestError("invalid", "files must map names to binary data.")
    return files


def result_reply(request_id: RequestId, packed_result: bytes) -> bytes:
    """Results come packed, so that the loop passes on a worker's rows without reading them."""
    return b"".join((_ID, msgpack.packb(request_id), _RESULT, packed_result))


def error_reply(request_id: RequestId, error: Message) -> bytes:
    reply: bytes = msgpack.packb({"id": request_id, "error": error}, unicode_errors="replace")
    return reply


def explain(error: Exception) -> Message:
    """The `error` field for any exception. One that was not meant for users is logged."""
    if isinstance(error, KazoeError):
        return encode_error(error)
    if isinstance(error, MemoryError):
        return {"code": "limit", "message": "The query ran out of memory. Narrow it."}
    log.error("A request failed", exc_info=error)
    message = (
        f"kazoe failed with {type(error).__name__}: {error}. The server's log has the details."
    )
    return {"code": "internal", "message": message}
