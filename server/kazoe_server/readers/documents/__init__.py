"""Files that are one article each, and that a library reads: Markdown, web pages, Word and PDF."""

from importlib import import_module
from typing import Any

from kazoe_query.language import _
from kazoe_server.readers.records import Unreadable


def library(module: str, format_name: str) -> Any:
    """A module of the `documents` extra."""
    try:
        return import_module(module)
    except ImportError:
        cause = _("{format} needs {module}: install kazoe with its documents extra")
        raise Unreadable(cause.format(format=format_name, module=module)) from None
