"""JSON Lines, and JSON: an array of articles, an object around one, or objects in a row."""

import codecs
import json
import re
from collections.abc import Iterator
from typing import Any

import orjson

from kazoe_server.readers.fields import Fields
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    TOO_LARGE,
    Place,
    Record,
    Records,
    Unreadable,
)
from kazoe_server.readers.source import Source, without_surrogates

# Reads what orjson refuses and scripts write: NaN, raw tabs, and half of an emoji that was cut.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\x1a\x1e]*")
_ONE_A_LINE = re.compile(r"^\{.*\}[ \t]*[\r\n]+\s*\{", re.MULTILINE)
_FIRST_KEY = re.compile(r'\{\s*"[^"]*"')
_BLOCK = 1 << 20


def read_json(source: Source, fields: Fields) -> Records:
    opening = source.opening
    by_line = source.suffix in (".jsonl", ".ndjson") or _ONE_A_LINE.search(opening)
    if by_line and not re.match(r"\[\s*\{|\{\s*\n", opening):
        return _read_lines(source)
    return _read_document(source, fields)


def _read_lines(source: Source) -> Records:
    number = 0
    for lines in _line_batches(source):
        for line in lines:
            number += 1
            try:
                value = orjson.loads(line)
            except orjson.JSONDecodeError:
                if not (line := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a,")):
                    continue
                value = _read_odd_line(line, source)
            yield number, value if type(value) is dict else _no_object(value)


def _line_batches(source: Source) -> Iterator[list[bytes]]:
    """An overlong line is cut at the limit, so that the lines after it are still read."""
    unfinished = bytearray()
    for block in source.utf8_blocks():
        if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
            yield (bytes(unfinished) + block[:end]).splitlines()
            unfinished.clear()
        if len(unfinished) <= MAX_RECORD_SIZE:
            unfinished += block[end:]
    yield bytes(unfinished).splitlines()


def _read_odd_line(line: bytes, source: Source) -> Any:
    if len(line) > MAX_RECORD_SIZE:
        return Unreadable(TOO_LARGE)
    try:
        return _mended(_LENIENT.decode(line.decode()))
    except UnicodeDecodeError:
        return source.undecodable()
    except (ValueError, RecursionError) as error:
        return _invalid(error)


def _read_document(source: Source, fields: Fields) -> Records:
    for line, value in _values(source):
        if isinstance(value, dict) and (inner := _wrapped_articles(value, fields)) is not None:
            for number, record in enumerate(inner, 1):
                yield f"record {number}", record if type(record) is dict else _no_object(record)
        else:
            yield line, value if isinstance(value, dict) else _no_object(value)


def _values(source: Source) -> Iterator[tuple[Place, Any]]:
    """The outermost values that are not arrays, one at a time, each with its line."""
    stream = source.text()
    text, at, line, open_arrays = "", 0, 1, 0
    while True:
        between = _BETWEEN_VALUES.match(text, at)
        assert between
        open_arrays += between[0].count("[") - between[0].count("]")
        line += between[0].count("\n")
        at = between.end()
        try:
            value, end = _LENIENT.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            position = getattr(error, "pos", at)
            ran_out = "Unterminated" in str(error) or len(text) - position < len("-Infinity")
            resume = _next_of_its_kind(text, at, position) if open_arrays and not ran_out else None
            if resume is not None:
                yield line + text.count("\n", at, position), _invalid(error)
                line, at = line + text.count("\n", at, resume), resume
                continue
            held = len(text) - at
            if held <= MAX_RECORD_SIZE and (more := stream.read(max(held, _BLOCK))):
                text, at = text[at:] + more, 0
                continue
            if not held:
                break
            if ran_out and held > MAX_RECORD_SIZE:
                raise Unreadable(f"{TOO_LARGE}. Put many articles in an array", line) from None
            line += text.count("\n", at, position)
            raise Unreadable(f"{_invalid(error)}. The rest is not read", line) from None
        written = text[at:end]
        value = _mended(value) if "\\ud" in written.lower() else value
        yield line, source.undecodable(written) or value
        line, at = line + written.count("\n"), end
    if open_arrays > 0:
        raise Unreadable("it is cut short: the array never ends", line)


def _next_of_its_kind(text: str, broken: int, fault: int) -> int | None:
    """Where the next element starts that opens as the broken one does, as with `{"id"`."""
    if not (opening := _FIRST_KEY.match(text, broken)):
        return None
    following = re.compile(rf",\s*({re.escape(opening[0])})").search(text, max(fault - 1, broken))
    return following.start(1) if following else None


def _wrapped_articles(record: Record, fields: Fields, depth: int = 0) -> list[Any] | None:
    """The articles of `{"title": "Export", "items": [...]}`; None if it is an article itself."""
    if fields.has_full_text(record):
        return None
    groups = [value for value in record.values() if isinstance(value, list)]
    if all(isinstance(value, dict) for value in record.values()):  # keyed by id
        groups.append([{"id": key, **value} for key, value in record.items()])
    # Beside a title of its own, a list of titles is more likely an article's links.
    wanted = {"body"} if fields.has_text(list(record)) else {"title", "body"}
    for group in sorted(groups, key=len, reverse=True):
        members = (list(each) for each in group[:10] if isinstance(each, dict))
        if any(wanted & fields.columns(names).keys() for names in members):
            return group
    deeper = [value for value in record.values() if isinstance(value, dict) and depth < 3]
    return next(filter(None, (_wrapped_articles(each, fields, depth + 1) for each in deeper)), None)


def _mended(value: Any) -> Any:
    return _LENIENT.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))


def _invalid(error: Exception) -> Unreadable:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        near = " ".join(error.doc[max(error.pos - 10, 0) : error.pos + 10].split())
        return Unreadable(f"it is not valid JSON: {cause}, near {near}")
    return Unreadable("its JSON is nested too deeply, or has a number that is too long")


def _no_object(value: Any) -> Unreadable:
    if isinstance(value, Unreadable):
        return value
    return Unreadable('it is no JSON object. An article is like {"title": "…", "body": "…"}')
