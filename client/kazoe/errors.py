"""What can go wrong between a client and its server."""

from kazoe_query.errors import KazoeError


class ServerUnavailable(KazoeError, ConnectionError):
    """The server cannot be started or reached, or it went away. The next query tries again."""

    code = "unavailable"


class Timeout(KazoeError, TimeoutError):
    """No answer came in time, and the request was cancelled."""

    code = "timeout"
