"""JSON Lines, and JSON: an array of articles, an object around one, or objects in a row."""

import codecs
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from kazoe_query.language import _
from kazoe_server.readers.names import Naming
from kazoe_server.readers.nesting import articles_in
from kazoe_server.readers.records import (
    MAX_RECORD_SIZE,
    Locator,
    Record,
    Records,
    Unreadable,
    too_large,
    with_the_rest,
)
from kazoe_server.readers.source import Source, without_surrogates

# Reads what orjson refuses and scripts write: NaN, raw tabs, and half of an emoji that was cut.
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)
_BETWEEN_VALUES = re.compile(r"[\s,\[\]\ufeff\x1a\x1e]*")
_ONE_A_LINE = re.compile(r"^\{.*\}[ \t]*\n\s*\{", re.MULTILINE)
_LONG_NUMBER = re.compile(rb"[:\[,]\s*-?[0-9]{19}")
_BLOCK = 1 << 20
_CHUNK = 2 << 20

JSON_EXTENSIONS = (".jsonl", ".ndjson", ".json")


def is_json_lines(source: Source) -> bool:
    opening = source.opening
    by_line = source.suffix in (".jsonl", ".ndjson") or _ONE_A_LINE.search(opening)
    return bool(by_line) and not re.match(r"\[\s*\{|\{\s*\n", opening)


def read_lines(source: Source, naming: Naming) -> Records:
    lines_before = 0
    for lines in map(lines_in, line_chunks(source)):
        yield from records_in(lines, lines_before, naming, source.undecodable)
        lines_before += len(lines)


def records_in(
    lines: list[bytes], lines_before: int, naming: Naming, undecodable: Callable[[], Any]
) -> Records:
    """A line that is flat, under the names of the one before it, takes the short way."""
    text_name, id_name = None, None
    for number, line in enumerate(lines, lines_before + 1):
        try:
            value = orjson.loads(line)
            if type(value.get(text_name)) is str and type(value.get(id_name)) is not float:
                yield number, value
                continue
            text_name, id_name = _flat_names(value, naming)
            if _LONG_NUMBER.search(line):  # orjson rounds it
                value, text_name = _read_odd_line(line), None
        except (orjson.JSONDecodeError, AttributeError):
            if not (line := line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a,")):
                continue
            try:
                value = _read_odd_line(line)
            except UnicodeDecodeError:
                value = undecodable()
        yield from _records(number, value, naming)


def _flat_names(record: Record, naming: Naming) -> tuple[str | None, str | None]:
    """Those of its text and its id. A mere title does not show that no text is nested beside it."""
    roles, texts = naming.roles(record), naming.full_text_names(record)
    if not texts and not any(isinstance(value, list | dict) for value in record.values()):
        texts = roles.get("body", []) + roles.get("title", [])
    return next(iter(texts), None), next(iter(roles.get("id", [])), None)


def line_chunks(source: Source) -> Iterator[bytes]:
    """Whole lines. An overlong one is cut at the limit, so that those after it are still read."""
    held, whole = bytearray(), 0
    try:
        for block in source.utf8_blocks():
            if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
                whole = len(held) + end
            if end or len(held) - whole <= MAX_RECORD_SIZE:
                held += block
            if whole >= _CHUNK:
                yield bytes(memoryview(held)[:whole])
                held, whole = held[whole:], 0
    except Exception:  # what precedes the damage is still read
        yield bytes(held[:whole])
        raise
    yield bytes(held)


def lines_in(chunk: bytes) -> list[bytes]:
    if b"\r" in chunk or not chunk.endswith(b"\n"):
        return chunk.splitlines()
    return chunk.split(b"\n")[:-1]  # three times as fast


def _read_odd_line(line: bytes) -> Any:
    if len(line) > MAX_RECORD_SIZE:
        return too_large()
    text = line.decode()
    try:
        return _mended(_LENIENT.decode(text))
    except (ValueError, RecursionError) as error:
        return _invalid(error)


def read_document(source: Source, naming: Naming) -> Records:
    for line, value in _values(source):
        yield from _records(line, value, naming)


def _records(line: Locator, value: Any, naming: Naming) -> Records:
    found = list(articles_in(value, naming)) if isinstance(value, dict) else [value]
    for number, record in enumerate(found, 1):
        place = line
        if len(found) > 1 and not isinstance(record, Unreadable):
            place = _("line {line}, record {number}").format(line=line, number=number)
        yield place, record if isinstance(record, dict | Unreadable) else _no_object()


def _values(source: Source) -> Iterator[tuple[Locator, Any]]:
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
            held = len(text) - at
            if held <= MAX_RECORD_SIZE and (more := stream.read(max(held, _BLOCK))):
                text, at = text[at:] + more, 0
                continue
            if not held:
                break
            if ran_out and held > MAX_RECORD_SIZE:
                advice = _("{cause}. Put many articles in an array")
                raise Unreadable(advice.format(cause=too_large()), line) from None
            line += text.count("\n", at, position)
            raise with_the_rest(_invalid(error), line) from None
        written = text[at:end]
        value = _mended(value) if "\\ud" in written.lower() else value
        yield line, source.undecodable(written) or value
        line, at = line + written.count("\n"), end
    if open_arrays > 0:
        raise Unreadable(_("it is cut short: the array never ends"), line)


def _mended(value: Any) -> Any:
    return _LENIENT.decode(without_surrogates(json.dumps(value, ensure_ascii=False)))


def _invalid(error: Exception) -> Unreadable:
    if isinstance(error, json.JSONDecodeError):
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        near = " ".join(error.doc[max(error.pos - 10, 0) : error.pos + 10].split())
        message = _("it is not valid JSON: {cause}, near {near}")
        return Unreadable(message.format(cause=cause, near=without_surrogates(near)))
    return Unreadable(_("its JSON is nested too deeply, or has a number that is too long"))


def _no_object() -> Unreadable:
    return Unreadable(_('it is no JSON object. An article is like {"title": "…", "body": "…"}'))
