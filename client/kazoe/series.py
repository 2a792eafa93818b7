"""The series file that a query names, which travels with it since the server opens no path."""

import unicodedata
from pathlib import Path

from kazoe_query.errors import QueryError
from kazoe_query.messages import MAX_REQUEST_BYTES


def series_file(text: str, folder: Path = Path()) -> dict[str, bytes]:
    """Nothing if the argument is no file in `folder`: it may be the name of a statistic."""
    if "topic" not in unicodedata.normalize("NFKC", text).lower():
        return {}  # spares other queries the import of the parser
    from kazoe_query.parser import parse

    query = parse(text)
    if query.command not in ("topic relate", "topic predict"):
        return {}
    try:
        with (folder / Path(query.argument).expanduser()).open("rb") as file:
            return {query.argument: file.read(MAX_REQUEST_BYTES + 1)}
    except PermissionError as error:
        message = f"Cannot read {query.argument}: {error.strerror}."
        raise QueryError(message, query.argument_span, code="series") from error
    except (OSError, ValueError, RuntimeError):
        return {}
