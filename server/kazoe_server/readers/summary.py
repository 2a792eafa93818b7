"""What became of the files' columns, for the user to check after a run."""

import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from kazoe_query.language import _
from kazoe_server.readers.names import ROLES, Roles
from kazoe_server.text.dates import DateError, read_dated

_MOST_NAMES = 20


class Summary:
    """Its dicts are sets that keep their order."""

    def __init__(self) -> None:
        self.fields: dict[str, object] = {}
        self.left_out: dict[str, None] = {}
        self._columns: dict[tuple[str, str], None] = {}
        self._prose: dict[str, str] = {}
        """A field that holds sentences, to the body that stands beside it."""
        self.undated_fields: dict[str, str] = {}

    def note_roles(self, used: Roles, are_columns: bool) -> None:
        """A reader that knows the layout calls each part by its role, which tells nothing."""
        for role, names in used.items():
            for name in names:
                if are_columns or name != role:
                    self._columns[role, name] = None

    def note_prose(self, name: str, roles: Roles) -> None:
        self._prose[name] = roles.get("body", [""])[0]

    def add(self, other: "Summary") -> None:
        for name, notes in vars(other).items():
            getattr(self, name).update(notes)

    def lines(self) -> Iterator[str]:
        """Nothing, if every column was called what it became."""
        is_renamed = any(role != name for role, name in self._columns)
        if is_renamed or (self._columns and (self.fields or self.left_out)):
            yield _("Columns: {columns}.").format(columns=", ".join(self._roles()))
        if self.fields:
            yield _("Kept as fields: {names}.").format(names=_listed(self.fields))
        if self.left_out:
            yield _("Left out: {names}.").format(names=_listed(self.left_out))
        for name, body in islice(self._prose.items(), 3):
            hint = _(
                "{name} holds sentences, which are not searched. To search them, use --map {map}"
            )
            yield hint.format(name=name, map=_mapping("body", f"{body}+{name}" if body else name))
        for name in islice((n for n, text in self.undated_fields.items() if _is_date(text)), 3):
            hint = _("{name} looks like a date. To date the articles by it, use --map {map}")
            yield hint.format(name=name, map=_mapping("date", name))

    def _roles(self) -> Iterator[str]:
        for role in ROLES:
            if names := [name for each, name in self._columns if each == role]:
                yield f"{role}={_listed(names, '|')}"


def _listed(names: Iterable[str], separator: str = ", ") -> str:
    shown = [name[:40] for name in islice(names, _MOST_NAMES + 1)]
    shown[_MOST_NAMES:] = ["…"] * (len(shown) - _MOST_NAMES)
    return separator.join(shown)


def _mapping(role: str, name: str) -> str:
    """As it can be pasted into a shell."""
    is_safe = all(each.isalnum() or each in "+-_.・" for each in name)
    return f"{role}={name if is_safe else shlex.quote(name)}"


def _is_date(text: str) -> bool:
    with suppress(DateError):
        # Any five digits would pass for a spreadsheet's date.
        return len(text) > 5 and bool(read_dated(text, "ymd" if not text.isdigit() else None))
    return False
