"""Client of a kazoe server. docs/python.md is its manual."""

from kazoe.api import Candidate, Corpus, connect
from kazoe.errors import ServerUnavailable, Timeout
from kazoe.rows import Row, Rows
from kazoe_query.errors import KazoeError, QueryError
from kazoe_query.messages import RequestError
from kazoe_query.version import __version__

__all__ = [
    "Candidate",
    "Corpus",
    "KazoeError",
    "QueryError",
    "RequestError",
    "Row",
    "Rows",
    "ServerUnavailable",
    "Timeout",
    "__version__",
    "connect",
]
