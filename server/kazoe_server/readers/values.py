"""A cell or a JSON value, whatever its type, as text."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime, time
from typing import Any

from kazoe_query.language import _
from kazoe_server.readers.markup import join_paragraphs, without_base64
from kazoe_server.readers.names import TEXT_ROLES, usual_role
from kazoe_server.readers.records import Record, Unreadable

_MAX_DEPTH = 8
_ENGLISH_SENTENCE = re.compile(r" \w+[.!?](?!\w)")
_WRAPPERS = ("rendered", "text", "value", "name", "$date", "$oid", "href", "ja")
"""Keys under which an object holds what it stands for."""


def as_text(value: Any) -> str:
    """A single value, or the object around one. Anything else has no text."""
    for _depth in range(_MAX_DEPTH):
        if isinstance(value, dict):
            value = next((value[key] for key in _WRAPPERS if key in value), None)
        elif isinstance(value, list):
            value = value[0] if value else None
        elif isinstance(value, bytes):  # Parquet from Hive and Impala does not mark its strings
            return value.hex() if _is_binary(value) else value.decode()
        elif isinstance(value, float) and value.is_integer():  # a spreadsheet has no other numbers
            return str(int(value))
        elif isinstance(value, datetime) and value.time() == time.min:
            return value.date().isoformat()
        else:
            return "" if value is None or value != value else str(value)
    return ""


def as_prose(value: Any, clean: Callable[[str], str], depth: int = 0) -> str:
    """Text, or paragraphs in lists and objects, joined. `clean` takes the markup out."""
    if depth > _MAX_DEPTH:
        raise Unreadable(_("its text is nested too deeply"))
    if isinstance(value, list):
        return join_paragraphs(as_prose(each, clean, depth + 1) for each in value)
    if isinstance(value, dict):
        parts = (inner for key, inner in value.items() if _may_be_prose(key, inner))
        # A service may give a text twice, as `raw` and as `rendered`.
        return join_paragraphs(dict.fromkeys(as_prose(each, clean, depth + 1) for each in parts))
    if _is_binary(value):
        raise Unreadable(_("its text is binary data, or is not UTF-8"))
    return without_base64(clean(as_text(value)))


def captions_in(value: Any, depth: int = 0) -> Iterator[Any]:
    """Those of `{"url": …, "caption": …}`, or of a list of such pictures."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, inner in value.items():
            yield from [inner] if usual_role(key) == "caption" else captions_in(inner, depth + 1)
    elif isinstance(value, list) and depth < _MAX_DEPTH:
        for member in value:
            yield from captions_in(member, depth + 1)


def as_fields(
    name: str, value: Any, clean: Callable[[str], str], depth: int = 0
) -> Iterator[tuple[str, str | None]]:
    """Names and texts: `author.name` for an object, one text for a list, None for data."""
    if isinstance(value, dict) and depth < _MAX_DEPTH:
        for key, inner in value.items():
            inner_name = name if key in _WRAPPERS else f"{name}.{key}".removeprefix("fields.")
            yield from as_fields(inner_name, inner, clean, depth + 1)
    elif isinstance(value, list):
        texts = [as_text(each).strip() for each in value]
        is_data = any(isinstance(each, float | list | bytes) for each in value[:1])
        is_data |= any(each and not text for each, text in zip(value, texts, strict=True))
        yield name, None if is_data else ", ".join(filter(None, texts))
    else:
        text = as_text(value).strip()
        kept = "" if _is_binary(value) else without_base64(text)
        yield name, None if text and not kept else clean(kept)


def prose_length(value: Any) -> int:
    """Of the sentences in a value, however deep they lie; 0 for a label or a number."""
    try:
        text = as_prose(value, str)
    except Unreadable:
        return 0
    is_prose = "。" in text or (len(text) > 200 and not text.startswith(("http", "data:")))
    return len(text) if is_prose else 0


def longest_prose(record: Record) -> str | None:
    """The name under which most of the sentences are."""
    lengths = {name: prose_length(value) for name, value in record.items()}
    return max(lengths, key=lengths.__getitem__) if any(lengths.values()) else None


def no_text(record: Record) -> Unreadable:
    """The fault of a record whose names are all unknown, with the name that would work."""
    texts = {name: as_text(value) for name, value in record.items()}
    words = [n for n, text in texts.items() if any(map(str.isalpha, text)) and not usual_role(n)]
    longest = max(words, key=lambda n: (not texts[n].isascii(), len(texts[n])), default="NAME")
    cause = _("no text is found under its names ({names}). Use --map body={name}")
    listed = ", ".join(name[:30] for name in list(record)[:20] if name)
    return Unreadable(cause.format(names=listed, name=longest_prose(record) or longest))


def _is_binary(value: Any) -> bool:
    return isinstance(value, bytes) and "\ufffd" in value.decode(errors="replace")


def _may_be_prose(key: str, value: Any) -> bool:
    """In a paragraph's object, as against its id, its type or its author."""
    if key in ("rendered", "value", "ja") or usual_role(key) in TEXT_ROLES:
        return True
    if isinstance(value, str):
        return not value.isascii() or bool(_ENGLISH_SENTENCE.search(value))
    return isinstance(value, list | dict)
