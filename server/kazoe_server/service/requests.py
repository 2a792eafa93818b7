"""Bytes from a client to checked requests, and answers back to bytes."""

import itertools
import logging
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple, TypeVar

import msgpack

from kazoe_query.errors import KazoeError
from kazoe_query.language import _, speaking, translatable
from kazoe_query.messages import (
    DEFAULT_PAGE,
    MAX_PAGE,
    MAX_REQUEST_BYTES,
    Message,
    RequestError,
    encode_error,
)
from kazoe_server.service.listener import Peer
from kazoe_server.store.files import is_damage

T = TypeVar("T")
RequestId = int | str | None

MAX_ENTRIES = 1000
"""In one map or array, and also the most maps and arrays in one request."""
MAX_ID_CHARACTERS = 200
LANGUAGES = ("en", "ja")

_WRONG_TYPE: dict[type, str] = {
    str: translatable("{name} must be a string."),
    int: translatable("{name} must be an integer."),
    dict: translatable("{name} must be a map."),
}
_ID = b"\x82" + msgpack.packb("id")
_RESULT = msgpack.packb("result")

log = logging.getLogger(__name__)


class Request(NamedTuple):
    """Where its one reply goes."""

    peer: Peer
    envelope: list[bytes]
    id: RequestId
    language: str


class Failure(NamedTuple):
    """An error that is decided on before the language of its request is at hand."""

    code: str
    message: str
    places: Mapping[str, object] = {}

    def in_language(self, language: str) -> Message:
        with speaking(language):
            return {"code": self.code, "message": _(self.message).format_map(self.places)}


def decode(data: memoryview) -> Message:
    if len(data) > MAX_REQUEST_BYTES:
        refusal = _("A request may be at most {most} MiB.")
        raise RequestError("limit", refusal.format(most=MAX_REQUEST_BYTES >> 20))
    containers = itertools.count(1)

    def counted(container: T) -> T:
        # One byte can stand for an empty list, so the size alone does not bound the work.
        if next(containers) > MAX_ENTRIES:
            refusal = _("A request may hold {most:,} maps and arrays.")
            raise RequestError("limit", refusal.format(most=MAX_ENTRIES))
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
        refusal = _("The request cannot be unpacked: {cause}.").format(cause=reason)
        raise RequestError("malformed", refusal) from None
    if not isinstance(message, dict):
        raise RequestError("malformed", _("A request is a map of id, method and params."))
    return message


def id_in(fields: Message, name: str) -> RequestId:
    value = fields.get(name)
    if value is None or type(value) is int:
        return value
    if type(value) is str and len(value) <= MAX_ID_CHARACTERS:
        return value
    message = _("{name} must be an integer, or a string of at most {most} characters.")
    raise RequestError("invalid", message.format(name=name, most=MAX_ID_CHARACTERS))


def field(fields: Message, name: str, kind: type[T], default: T | None = None) -> T:
    """Nil is the same as absent."""
    value = fields.get(name)
    if value is None:
        value = default
    if type(value) is not kind:
        raise RequestError("invalid", _(_WRONG_TYPE[kind]).format(name=name))
    return value


def language_in(params: Message) -> str:
    """A language that has no catalogue gets English."""
    code = field(params, "lang", str, "en")[:2].lower()
    return code if code in LANGUAGES else "en"


def page_in(params: Message) -> int:
    page = field(params, "page", int, DEFAULT_PAGE)
    if not 1 <= page <= MAX_PAGE:
        code = "limit" if page > MAX_PAGE else "invalid"
        raise RequestError(code, _("page must be from 1 to {most:,}.").format(most=MAX_PAGE))
    return page


def files_in(params: Message) -> dict[str, bytes]:
    files = field(params, "files", dict, {})
    if not all(type(name) is str and type(data) is bytes for name, data in files.items()):
        raise RequestError("invalid", _("files must map names to binary data."))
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
        return {"code": "limit", "message": _("The query ran out of memory. Narrow it.")}
    if isinstance(error, sqlite3.DatabaseError) and is_damage(error):
        message = _("The database of the corpus is damaged. Repair it with: kazoe check")
        return {"code": "corpus", "message": message}
    log.error("A request failed", exc_info=error)
    message = _("kazoe failed with {kind}: {cause}. The server's log has the details.")
    return {"code": "internal", "message": message.format(kind=type(error).__name__, cause=error)}
