"""A record, under the file's own names, to an article."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

from kazoe_server.readers.names import FULL_TEXT, LEADS, plain_name, usual_meaning
from kazoe_server.readers.records import (
    TOO_LARGE,
    ReadOptions,
    Record,
    Setting,
    Unreadable,
)
from kazoe_server.store.article import COLUMNS, MAX_ARTICLE_CHARACTERS, Article, is_blank
from kazoe_server.text.dates import AmbiguousDate, DateError, read_day

MAX_LABEL_CHARACTERS = 2000
"""Of an id, a source or a URL."""

_ABSENT = ""
"""A key that is put into each record, to stand for the fields that it lacks."""
# What databases put where there is no date.
_PLACEHOLDER_DATE = re.compile(r"(0000\D?00\D?00|0001\D?01\D?01|9999\D?12\D?31)(?!\d)")
_INNER_NAMES = ("rendered", "text", "value", "name", "$date", "$oid", "href")

Converter = Callable[[Record], Article | Setting]


class Fields:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self._mapped = {field: plain_name(name) for field, name in options.names.items()}
        self._mapped_found: set[str] = set()
        self.converter = lru_cache(maxsize=1024)(self._converter)
        """For records with these keys. It raises Unreadable."""
        self._day = lru_cache(maxsize=1 << 16, typed=True)(self._read_day)

    def columns(self, names: Sequence[str]) -> dict[str, list[str]]:
        """Each field that the names cover, with its names, best first."""
        ranked = [(meaning, name) for name in names if (meaning := self._meaning(name))]
        columns: dict[str, list[str]] = {}
        settled = set()
        for (field, rank), name in sorted(ranked, key=itemgetter(0)):
            if field not in settled:
                columns.setdefault(field, []).append(name)
            if rank < 0:
                settled.add(field)
        return columns

    def has_text(self, names: Sequence[str]) -> bool:
        return not self.columns(names).keys().isdisjoint(("title", "body"))

    def has_full_text(self, record: Record) -> bool:
        """The body itself, rather than a summary that may stand in for it."""
        bodies = self.columns(list(record)).get("body", [])
        full = (n for n in bodies if "body" in self._mapped or plain_name(n) in FULL_TEXT.split())
        return any(isinstance(record[name], str) for name in full)

    def no_text(self, names: Sequence[str]) -> Unreadable:
        listed = ", ".join(name[:30] for name in names[:20] if name) or "none"
        return Unreadable(f"no text is found under its names ({listed}). Use --map body=NAME")

    def unused_names(self) -> list[str]:
        """The mapped names that no record has had so far."""
        names = self.options.names
        return [name for field, name in names.items() if name and field not in self._mapped_found]

    def _meaning(self, name: str) -> tuple[str, int] | None:
        """A field and a rank. The user's names rank below zero, as typed before as folded."""
        for field, mapped in self._mapped.items():
            if mapped and mapped == plain_name(name):
                self._mapped_found.add(field)
                return field, -2 if name == self.options.names[field] else -1
        usual = usual_meaning(name)
        return usual if usual and self._mapped.get(usual[0]) != "" else None

    def _converter(self, names: tuple[str, ...]) -> Converter:
        if set(names) == set(Setting._fields):
            return _setting
        columns = self.columns(names)
        body_is_missing = "body" not in columns and self._mapped.get("body") != ""
        unknown = [name for name in names if body_is_missing and not self._meaning(name)]
        choices = [columns.get(field, []) for field in COLUMNS]
        pick = itemgetter(*(choice[0] if choice else _ABSENT for choice in choices))
        has_seconds = any(len(choice) > 1 for choice in choices)
        leads = [name for name in columns.get("body", []) if plain_name(name) in LEADS.split()]
        day_of, default_source, new = self._day, self.options.source, tuple.__new__

        # This runs for every record, on one core: it is written for the usual one, all strings.
        def convert(record: Record) -> Article | Setting:
            record[_ABSENT] = ""
            values = [_first(record, choice) for choice in choices] if has_seconds else pick(record)
            id_, when, title, body, source, url = values
            all_text = type(id_) is type(title) is type(body) is type(source) is type(url) is str
            if body_is_missing or not all_text:
                if (lifted := self._lifted(record)) is not record:
                    return self.converter(tuple(lifted))(lifted)
                title, body = _as_text(title), _as_text(body)
                id_, source, url = map(_as_label, (id_, source, url))
            if leads and (lead := _as_text(_first(record, leads)).strip()) not in body:
                body = f"{lead}\n{body}"
            if (not body or body.isspace()) and not title.strip():
                raise Unreadable("it has no text") if self.has_text(names) else self.no_text(names)
            if unknown:
                _refuse_lost_body(record, unknown)
            if len(title) + len(body) > MAX_ARTICLE_CHARACTERS:
                raise Unreadable(TOO_LARGE)
            if len(id_) + len(source) + len(url) > MAX_LABEL_CHARACTERS:
                raise Unreadable(f"its id, source and URL pass {MAX_LABEL_CHARACTERS:,} characters")
            if "\0" in id_:  # SQLite's JSON functions end a string there
                id_ = id_.replace("\0", "")
            day = day_of(_as_text(when) if type(when) in (dict, list) else when)
            source = source.strip() or default_source
            return new(Article, (id_.strip(), day, title, body, source, url.strip(), "", {}))

        return convert

    def _lifted(self, record: Record) -> Record:
        """With the fields of `{"id": 1, "article": {"title": …, "body": …}}` on one level."""
        for name, inner in record.items():
            if isinstance(inner, dict) and self.has_full_text(inner):
                if self.has_full_text(record):
                    break
                if "title" not in self.columns([name]):
                    return {key: value for key, value in record.items() if key != name} | inner
        return record

    def _read_day(self, value: Any) -> str | None:
        if is_blank(str(value)) or _PLACEHOLDER_DATE.match(str(value)):
            return None
        try:
            return read_day(value, self.options.date_order).isoformat()
        except DateError as error:
            advice = ". Say which with --date-order" if isinstance(error, AmbiguousDate) else ""
            raise Unreadable(f"the date {error}{advice}") from None


def _refuse_lost_body(record: Record, unknown: list[str]) -> None:
    """Headlines alone are articles too, but not when the text stands beside them."""
    for name in unknown:
        if "。" in str(record[name]) or (isinstance(record[name], str) and len(record[name]) > 200):
            raise Unreadable(
                f"it has no body, unless that is {name}. "
                f"Use --map body={name}, or --map body= for titles alone"
            )


def _first(record: Record, names: list[str]) -> Any:
    return next((record[name] for name in names if record[name] not in (None, "")), "")


def _as_text(value: Any, depth: int = 0) -> str:
    if depth > 5:
        raise Unreadable("a field is nested too deeply to be text")
    if isinstance(value, list):  # paragraphs
        return "\n".join(_as_text(each, depth + 1) for each in value)
    if isinstance(value, dict):
        inner = next((name for name in _INNER_NAMES if name in value), None)
        if value and inner is None:
            raise Unreadable(f"a field holds an object ({', '.join(value)[:60]}) in place of text")
        return _as_text(value.get(inner), depth + 1)
    if isinstance(value, bytes):  # Parquet from Hive and Impala does not mark its strings
        return value.decode(errors="replace")
    if isinstance(value, float):  # a spreadsheet has no other numbers
        return str(value).removesuffix(".0")
    return "" if value is None else str(value)


def _as_label(value: Any) -> str:
    """A `media` or `link` that holds something else costs only that field."""
    try:
        return _as_text(value).strip().partition("\n")[0]
    except Unreadable:
        return ""


def _setting(record: Record) -> Setting:
    setting = Setting(**record)
    if {*map(type, setting)} != {str}:
        raise Unreadable("it is no correction, alias or word that this version of kazoe knows")
    return setting
