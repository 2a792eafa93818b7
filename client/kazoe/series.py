"""The series files that a query names, which travel with it since the server opens no path."""

import re
import unicodedata
from pathlib import Path
from typing import TYPE_CHECKING

from kazoe_query.errors import QueryError
from kazoe_query.language import _
from kazoe_query.messages import MAX_REQUEST_BYTES

if TYPE_CHECKING:
    from kazoe_query.syntax import Query


def series_names(query: "Query") -> tuple[str, ...]:
    if query.command in ("topic relate", "topic predict"):
        return (query.argument,)
    return query.options.series if query.command in ("count", "ask") else ()


def series_files(text: str, folder: Path = Path()) -> dict[str, bytes]:
    """By their names as typed. A name that is no file in `folder` may be that of a statistic."""
    if not re.search("topic|series", unicodedata.normalize("NFKC", text).lower()):
        return {}  # spares other queries the import of the parser
    from kazoe_query.parser import parse

    query = parse(text)
    files = series_files(query.options.after, folder) if query.options.after else {}
    for name in series_names(query):
        try:
            with (folder / Path(name).expanduser()).open("rb") as file:
                files[name] = file.read(MAX_REQUEST_BYTES + 1)
        except PermissionError as error:
            message = _("Cannot read {path}: {reason}.").format(path=name, reason=error.strerror)
            raise QueryError(message, query.argument_span, code="series") from error
        except (OSError, ValueError, RuntimeError):
            continue
    return files
