"""The wire protocol's version, limits and errors. docs/protocol.md specifies it."""

from typing import Any

from kazoe_query.errors import KazoeError, QueryError

PROTOCOL = 1

DEFAULT_PAGE = 100
MAX_PAGE = 10_000
MAX_PAGE_BYTES = 8 << 20
MAX_REQUEST_BYTES = 8 << 20
MAX_CURSORS = 64
"""Of one connection. Opening another closes the one that was used longest ago."""
MAX_PENDING = 1000
"""Unanswered requests of one connection."""
CURSOR_SECONDS = 3600
TIME_LIMIT_SECONDS = 120

Message = dict[str, Any]


class RequestError(KazoeError):
    """The server refused a request or could not finish it; `code` says which."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[type["RequestError"], tuple[str, str]]:
        return type(self), (self.code, str(self))


def encode_error(error: KazoeError) -> Message:
    fields: Message = {"code": error.code, "message": str(error)}
    if isinstance(error, QueryError):
        fields |= {"span": error.span, "fix": error.fix}
    return fields


def decode_error(fields: Message) -> KazoeError:
    if "span" not in fields:
        return RequestError(fields["code"], fields["message"])
    span = fields["span"] and tuple(fields["span"])
    return QueryError(fields["message"], span, fields.get("fix"), fields["code"])
