"""The articles in a JSON value that may wrap them, group them, or be one with its parts nested."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from kazoe_server.readers.names import Naming, is_publication_date, plain_name
from kazoe_server.readers.records import Record, a_note

_MAX_DEPTH = 4
_SAMPLE = 10


def articles_in(record: Record, naming: Naming, depth: int = 0) -> Iterator[Any]:
    """Flat records; whatever else stands in a list of them; and a note of any text left out."""
    if naming.has_full_text(record):
        yield record
        return
    if rows := _rows_of_frame(record, naming):
        yield from rows
        return
    record = _lifted(record, naming)
    groups = _groups(record, naming, _MAX_DEPTH) if depth < _MAX_DEPTH else []
    if not groups:
        yield _with_mapped_paragraphs(record, naming)
        return
    # Beside articles with text, a list of mere titles is of links or categories.
    groups = [group for group in groups if _covers(group, {"body"}, naming)] or groups
    heritage = _heritage(record, naming)
    for member in chain.from_iterable(groups):
        if isinstance(member, dict):
            yield from articles_in(_inheriting(member, heritage, naming), naming, depth + 1)
        else:
            yield member
    read = set(_sentences([heritage, groups]))
    yield from islice((a_note(text) for text in _sentences(record) if text not in read), 1)


def _rows_of_frame(record: Record, naming: Naming) -> list[Record]:
    """Of a table that is written by columns, or with its names apart, as pandas writes one."""
    names, rows = record.get("columns"), record.get("data")
    if isinstance(names, list) and isinstance(rows, list) and {*map(type, rows)} == {list}:
        return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = list(map(_as_column, record.values()))
    is_table = len(record) > 1 and naming.has_text(record) and all(columns)
    if is_table and len({*map(len, columns)}) == 1:
        return [dict(zip(record, row, strict=True)) for row in zip(*columns, strict=True)]
    return []


def _as_column(value: Any) -> list[Any]:
    """Plain values, in a list or by their row numbers; else nothing."""
    if isinstance(value, dict) and "".join(value).isdecimal():
        value = list(value.values())
    return value if isinstance(value, list) and not _objects(value) else []


def _lifted(record: Record, naming: Naming) -> Record:
    """With the parts of `{"id": 1, "article": {"title": …, "body": …}}` on one level."""
    holders = [
        name
        for name, inner in record.items()
        if isinstance(inner, dict)
        and naming.full_text_names(inner)
        and naming.role(name) not in ("title", "subhead", "lead", "caption")
    ]
    is_keyed_by_id = len(holders) == len(record) > 1
    if not holders or is_keyed_by_id:
        return record
    outer = {name: value for name, value in record.items() if name != holders[0]}
    return {**outer, **record[holders[0]]}


def _groups(record: Record, naming: Naming, depth: int) -> list[list[Any]]:
    """The lists in `{"title": "Export", "items": [...]}`; none if the record is an article."""
    if not depth or any(_is_own_text(name, record, naming) for name in record):
        return []
    lists = _lists(record)
    objects = [value for value in record.values() if isinstance(value, dict)]
    if len(objects) == len(record) and not naming.has_text(record):
        lists.append([{"id": key, **value} for key, value in record.items()])
    # Beside a title of its own, a list of titles is more likely an article's links.
    wanted = {"body"} if naming.has_text(record) else {"title", "body"}
    found = [group for group in lists if _covers(group, wanted, naming, depth)]
    return found or [group for inner in objects for group in _groups(inner, naming, depth - 1)]


def _covers(group: list[Any], roles: set[str], naming: Naming, depth: int = 2) -> bool:
    """Whether the members have one of the roles, or group articles in their turn."""
    for member in _objects(group):
        if roles & naming.roles(_lifted(member, naming)).keys():
            return True
        if any(_covers(each, roles, naming, depth - 1) for each in _lists(member) if depth > 1):
            return True
    return False


def _is_own_text(name: str, record: Record, naming: Naming) -> bool:
    """Text, empty or in paragraphs, as against a list of articles that is called `content`.

    Articles have a date or a URL of their own, or a title where their parent has none.
    """
    value = record[name]
    # The user may have named a key inside the paragraphs.
    if not naming.full_text_names([name]) and plain_name(name) not in ("paragraphs", "sections"):
        return False
    if not isinstance(value, list):
        return not isinstance(value, dict)
    own = {role for member in _objects(value) for role in naming.roles(member)}
    is_titled = "title" in own and "title" not in naming.roles(record)
    return bool(value) and not (is_titled or own & {"date", "url"})


def _with_mapped_paragraphs(record: Record, naming: Naming) -> Record:
    """`--map body=NAME` may name a key of the paragraphs' objects."""
    if "body" not in naming.options.names or naming.mapped("body", list(record)):
        return record
    for name, value in record.items():
        for member in _objects(value if isinstance(value, list) else [value]):
            for key in naming.mapped("body", list(member)):
                members = value if isinstance(value, list) else [value]
                texts = [each.get(key) for each in members if isinstance(each, dict)]
                return {other: record[other] for other in record if other != name} | {key: texts}
    return record


def _heritage(parent: Record, naming: Naming) -> Record:
    """What an issue or a meeting says of all its articles. A mere wrapper says nothing."""
    plain = {name: value for name, value in parent.items() if not isinstance(value, list | dict)}
    roles = naming.roles(plain)
    if "jsonfeed.org" in str(parent.get("version")):
        return {"source": parent.get("title")}
    dates = roles.get("date", [])
    is_dated = any(map(is_publication_date, dates)) or naming.mapped("date", dates)
    if not is_dated and not roles.keys() >= {"id", "title"}:
        return {}
    own = {name for role in ("id", "url", "body") for name in roles.get(role, [])}
    return {name: value for name, value in plain.items() if name not in own}


def _sentences(value: Any) -> Iterator[str]:
    """The strings that hold any, at whatever depth."""
    values = [value]
    for each in values:
        if isinstance(each, list | dict):
            values += each.values() if isinstance(each, dict) else each
        elif isinstance(each, str) and "。" in each:
            yield each


def _inheriting(member: Record, heritage: Record, naming: Naming) -> Record:
    if not heritage:
        return member
    filled = naming.roles(name for name, value in member.items() if value)
    return member | {
        name: value
        for name, value in heritage.items()
        if not member.get(name) and naming.role(name) not in filled
    }


def _objects(values: list[Any]) -> list[Record]:
    """The first few."""
    return list(islice((each for each in values if isinstance(each, dict)), _SAMPLE))


def _lists(record: Record) -> list[list[Any]]:
    return [value for value in record.values() if isinstance(value, list)]
