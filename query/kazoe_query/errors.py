"""Errors whose message is meant for the user."""

Span = tuple[int, int]


class KazoeError(Exception):
    """Something failed for a reason that the message explains."""

    code = "failed"


class QueryError(KazoeError):
    """The query is at fault."""

    def __init__(
        self, message: str, span: Span | None = None, fix: str | None = None, code: str = "syntax"
    ) -> None:
        super().__init__(message)
        self.message = message
        self.span = span
        """Code points into the query text."""
        self.fix = fix
        """The whole query as it was probably meant."""
        self.code = code
