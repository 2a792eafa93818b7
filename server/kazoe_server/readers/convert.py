"""A record, under the file's own names, to an article."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import Any

from kazoe_query.language import _
from kazoe_server.readers.markup import join_paragraphs, without_markup
from kazoe_server.readers.names import TEXT_ROLES, Naming, Roles, usual_role
from kazoe_server.readers.records import (
    Entry,
    Irrelevant,
    Locator,
    Record,
    Records,
    Setting,
    Unreadable,
    too_large,
)
from kazoe_server.readers.summary import Summary
from kazoe_server.readers.values import (
    as_fields,
    as_prose,
    as_text,
    captions_in,
    longest_prose,
    no_text,
    prose_length,
)
from kazoe_server.store.article import COLUMNS, MAX_ARTICLE_CHARACTERS, Article, Delivery, is_blank
from kazoe_server.text.dates import AmbiguousDate, DateError, read_dated, read_time

MAX_LABEL_CHARACTERS = 2000
"""Of an id, a source and a URL together."""
MAX_FIELDS = 200

_NO_NAME = "\ud800"
"""No record has it, since it is no text."""
# What databases put where there is no date.
_PLACEHOLDER_DATE = re.compile(r"(0000\D?00\D?00|0001\D?01\D?01|9999\D?12\D?31)(?!\d)")
_TIME = re.compile(r"([01][0-9]|2[0-3]):[0-5][0-9]|")
_MORE_THAN_A_LABEL = re.compile(r"[<;。]|.{40}")
_NO_FIELDS: dict[str, str] = {}
_BESIDE_BODY = ("subhead", "lead", "caption")
_NESTED = {list, dict}
_EMPTY: tuple[Any, ...] = (None, "", [], {})


class Conversion:
    """Converts the records of one run, and keeps the summary of what became of their columns."""

    def __init__(self, naming: Naming) -> None:
        self.naming, self.summary = naming, Summary()
        self._converter = lru_cache(maxsize=1024)(self._converter_for)
        self.dated = lru_cache(maxsize=1 << 16)(self._dated)
        self._entry_layout = lru_cache(maxsize=1024)(self._layout_of_entries)

    def convert(
        self, records: Records
    ) -> Iterator[tuple[Locator, Article | Delivery | Setting | Unreadable]]:
        latest_names: list[str] = []
        convert = self._converter(())
        for place, record in records:
            try:
                if isinstance(record, dict):
                    if (names := [*record]) != latest_names:
                        convert, latest_names = self._converter(tuple(names)), names
                    yield place, convert(record)
                else:
                    yield place, self._of_entry(record) if isinstance(record, Entry) else record
            except Unreadable as fault:
                yield place, fault

    def _of_entry(self, entry: Entry) -> Article | Delivery:
        record, origin = entry
        if origin.withdrawn and not origin.identity:
            raise Irrelevant(_("it is a cancellation that does not say of which item"))
        article = self._entry_layout(tuple(record)).article(record, may_be_empty=origin.withdrawn)
        return Delivery(article, origin) if origin.identity or origin.file else article

    def _converter_for(
        self, names: tuple[str, ...]
    ) -> Callable[[Record], Article | Delivery | Setting]:
        if set(names) == set(Setting._fields):
            return _setting
        layout = _Layout(self, names, is_entry=False)
        is_mapped = any(
            not name or self.naming.mapped(role, names) for role, name in layout.mapped.items()
        )
        if set(names) == set(Article._fields) and not is_mapped:
            return layout.dumped_article
        return layout.converter()

    def _layout_of_entries(self, names: tuple[str, ...]) -> "_Layout":
        return _Layout(self, names, is_entry=True)

    def _dated(self, value: Any) -> tuple[str | None, str]:
        if is_blank(text := str(value)) or _PLACEHOLDER_DATE.match(text):
            return None, ""
        try:
            day, time = read_dated(value, self.naming.options.date_order)
        except AmbiguousDate as error:
            advice = _("{cause}. Say which with --date-order")
            raise Unreadable(advice.format(cause=error)) from None
        except DateError as error:
            raise Unreadable(str(error)) from None
        return day, time  # a plain tuple unpacks faster


class _Layout:
    """What becomes of each of one set of names."""

    def __init__(self, conversion: Conversion, names: tuple[str, ...], is_entry: bool) -> None:
        naming = conversion.naming
        self.summary, self.dated, self.is_entry = conversion.summary, conversion.dated, is_entry
        self.clean: Callable[[str], str] = str if is_entry else without_markup
        self.mapped, self.default_source = naming.options.names, naming.options.source
        self.names, self.roles = names, naming.roles(names)
        self.second_bodies = self.roles.get("body", [])[1:]
        declined = {role for role, name in self.mapped.items() if not name}
        self.lacks_body = self.roles.keys().isdisjoint(("body", "lead")) and "body" not in declined
        self.pictures = [] if "caption" in self.mapped else _without_role(names, self.roles)
        """The names under which a caption may be nested."""
        self.kept = [name for name in names if name and usual_role(name) not in declined]
        """The names that become fields, unless they fill a role."""
        if "fields" in self.mapped:
            self.kept = naming.mapped("fields", names)

    def converter(self) -> Callable[[Record], Article]:
        """`article`, behind a short cut for the usual record: plain text under its best names.

        The short cut runs for every record, on one core, and so it calls as little as it can.
        """
        roles = self.roles
        is_joined = len(roles.get("title", [])) > 1 or (
            self.second_bodies and "body" in self.mapped
        )
        if self.lacks_body or is_joined or roles.keys() - COLUMNS:
            return self.article
        best = [roles.get(role, [_NO_NAME])[0] for role in COLUMNS]
        id_name, date_name, title_name, body_name, source_name, url_name = best
        with_seconds = [names[0] for names in roles.values() if len(names) > 1]
        others = [name for name in self.kept if name not in best]
        dated, default_source, new = self.dated, self.default_source, tuple.__new__
        is_in_summary = False

        def convert(record: Record) -> Article:
            nonlocal is_in_summary
            id_, when = record.get(id_name, ""), record.get(date_name, "")
            title, body = record.get(title_name, ""), record.get(body_name, "")
            source, url = record.get(source_name, ""), record.get(url_name, "")
            if type(id_) is int:
                id_ = str(id_)
            is_usual = (
                type(id_) is type(when) is type(title) is type(body) is str
                and type(source) is type(url) is str
                and not ((text := body or title).isascii() or text.isspace())
                and not ("<" in body or ";" in body or "+" in body or "<" in title or ";" in title)
                and "\0" not in id_
                and len(title) + len(body) <= MAX_ARTICLE_CHARACTERS
                and len(id_) + len(source) + len(url) <= MAX_LABEL_CHARACTERS
                and (not with_seconds or all(record[name] != "" for name in with_seconds))
                and (not others or _NESTED.isdisjoint(map(type, record.values())))
            )
            if not (is_usual and is_in_summary):
                article = self.article(record)
                is_in_summary = is_in_summary or is_usual
                return article
            day, time = dated(when)
            fields = self._fields(record, others, title, body) if others else _NO_FIELDS
            source = source.strip() or default_source
            return new(Article, (id_.strip(), day, title, body, source, url.strip(), time, fields))

        return convert

    def article(self, record: Record, may_be_empty: bool = False) -> Article:
        used = self._used(record)
        title = " ".join(self._texts(record, used, "title"))
        body = self._body(record, used, title)
        if not may_be_empty:
            self._refuse_lost_text(record, used, title, body)
        values = {role: record[names[0]] for role, names in used.items()}
        id_, source, url = (as_text(values.get(role)).strip() for role in ("id", "source", "url"))
        when = values.get("date", "")
        day, time = self.dated(as_text(when) if isinstance(when, dict | list | bytes) else when)
        if day and not time and (timed := read_time(values.get("time", ""), day)):
            day, time = timed
        else:
            used.pop("time", None)
        taken = {name for names in used.values() for name in names}
        fields = self._fields(record, [n for n in self.kept if n not in taken], title, body)
        id_ = id_.replace("\0", "")  # SQLite's JSON functions end a string there
        article = Article(
            id=id_,
            date=day,
            title=title,
            body=body,
            source=source or self.default_source,
            url=url,
            time=time,
            fields=fields,
        )
        _refuse_oversize(article)
        self.summary.note_roles(used, are_columns=not self.is_entry)
        if "date" not in self.roles:
            self.summary.undated_fields.update(fields)
        unkept = (name for name in self.names if name not in taken and name not in self.kept)
        self.summary.left_out.update(dict.fromkeys(filter(None, unkept)))
        return article

    def dumped_article(self, record: Record) -> Article | Delivery:
        """Exactly as it was stored, even if its text speaks of HTML."""
        article = Article(**record)
        texts = (article.id, article.date or "", article.title, article.body, article.source)
        is_as_dumped = (
            type(article.fields) is dict
            and {*map(type, (*texts, article.url, article.time, *article.fields.values()))} == {str}
            and _TIME.fullmatch(article.time)
            and self.dated(article.date) == (article.date, "")
            and (article.title or article.body).strip()
            and "\0" not in article.id
        )
        if not is_as_dumped:
            return self.article(record)
        _refuse_oversize(article)
        if not article.source:
            article = article._replace(source=self.default_source)
        return Delivery(article, is_dumped=True)

    def _used(self, record: Record) -> Roles:
        """For each role the best name with a value, or all of them where their texts are joined."""
        used = {}
        for role, names in self.roles.items():
            if filled := [name for name in names if record[name] not in _EMPTY]:
                is_joined = role in _BESIDE_BODY or (role in TEXT_ROLES and role in self.mapped)
                used[role] = filled if is_joined else filled[:1]
        # A second headline, as against a copy of the first, is a subhead.
        titles = [name for name in self.roles.get("title", []) if record[name] not in _EMPTY]
        if seconds := titles[len(used.get("title", [])) :]:
            used["subhead"] = seconds + used.get("subhead", [])
        return used

    def _texts(self, record: Record, used: Roles, role: str) -> list[str]:
        values = [record[name] for name in used.get(role, [])]
        if role == "caption":
            values += captions_in([record[name] for name in self.pictures])
        return [as_prose(value, self.clean) for value in values]

    def _body(self, record: Record, used: Roles, title: str) -> str:
        """With the subheads and lead before it and the captions after it, unless it has them."""
        texts = self._texts(record, used, "body")
        body = texts[0] if len(texts) == 1 else join_paragraphs(texts)
        subheads, leads, captions = (
            [text for text in self._texts(record, used, role) if not _repeats(text, title, body)]
            for role in _BESIDE_BODY
        )
        if subheads or leads or captions:
            return join_paragraphs([*subheads, *leads, body, *captions])
        return body

    def _fields(self, record: Record, names: list[str], title: str, body: str) -> dict[str, str]:
        fields = {}
        for name in names:
            value = record[name]
            is_second_body = name in self.second_bodies
            if type(value) is str and not is_second_body and not _MORE_THAN_A_LABEL.search(value):
                if value := value.strip():
                    fields[name] = value
                continue
            for key, text in as_fields(name, value, self.clean):
                if text is None:
                    self.summary.left_out[key] = None
                elif text and not (is_second_body and _repeats(text, title, body)):
                    fields[key] = text
                    if prose_length(text):
                        self.summary.note_prose(name, self.roles)
        if len(fields) > MAX_FIELDS:
            self.summary.left_out.update(dict.fromkeys(islice(fields, MAX_FIELDS, None)))
            fields = dict(islice(fields.items(), MAX_FIELDS))
        if len(title) + len(body) + sum(map(len, fields.values())) > MAX_ARTICLE_CHARACTERS:
            raise too_large()
        self.summary.fields.update(fields)
        return fields

    def _refuse_lost_text(self, record: Record, used: Roles, title: str, body: str) -> None:
        """Headlines alone are articles too, but not when the text stands beside them."""
        has_text = bool(title.strip() or body.strip())
        if self.lacks_body:
            unknown = {name: record[name] for name in _without_role(self.names, self.roles)}
            if not has_text and "title" not in self.roles:
                raise no_text(unknown)
            if name := longest_prose(unknown):
                cause = _(
                    "it has no body, unless that is {name}. "
                    "Use --map body={name}, or --map body= for titles alone"
                )
                raise Unreadable(cause.format(name=name))
        elif not body and (holder := _first_object(record, used.get("body", []))):
            raise no_text(holder)
        if not has_text:
            raise Unreadable(_("it has no text"))


def _without_role(names: tuple[str, ...], roles: Roles) -> list[str]:
    return [name for name in names if not any(name in holders for holders in roles.values())]


def _first_object(record: Record, names: list[str]) -> Record | None:
    """One that stands where text should, and has text under a name that is not known."""
    for name in names:
        value = record[name][0] if isinstance(record[name], list) else record[name]
        if isinstance(value, dict) and not any(usual_role(key) == "body" for key in value):
            return value if "rendered" not in value else None
    return None


def _repeats(text: str, title: str, body: str) -> bool:
    """An excerpt may end in an ellipsis."""
    text = text.strip().removesuffix("続きを読む").rstrip(" .…[]")
    return text == title.strip() or text in body


def _refuse_oversize(article: Article) -> None:
    fields = sum(map(len, article.fields.values()))
    if len(article.title) + len(article.body) + fields > MAX_ARTICLE_CHARACTERS:
        raise too_large()
    if len(article.id) + len(article.source) + len(article.url) > MAX_LABEL_CHARACTERS:
        cause = _("its id, source and URL pass {limit:,} characters")
        raise Unreadable(cause.format(limit=MAX_LABEL_CHARACTERS))


def _setting(record: Record) -> Setting:
    setting = Setting(**record)
    if {*map(type, setting)} != {str}:
        raise Unreadable(_("it is no correction, alias or word that this version of kazoe knows"))
    return setting
