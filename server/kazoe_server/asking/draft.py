"""A query in the making, which can still change its command."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from kazoe_query.commands import COMMANDS, OPTIONS
from kazoe_query.lexer import quote_if_needed, tokenize
from kazoe_query.rewriting import argument_as_typed, joined, name_of, spell_period
from kazoe_query.syntax import Query
from kazoe_query.terms import spell_range
from kazoe_query.time.written import spell_ends
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.times import When

_SORTS = {
    Cue.LARGEST: ("largest", "size", "relevance"),
    Cue.SMALLEST: ("value",),
    Cue.NEWEST: ("date",),
    Cue.OLDEST: ("oldest",),
    Cue.RELEVANT: ("relevance",),
    Cue.RISING: ("rising",),
}
"""The first of these that a command has."""


@dataclass(frozen=True)
class Draft:
    command: str
    subjects: tuple[str, ...] = ()
    """Patterns or names, as a query writes them."""
    range: str = ""
    """Of `figures`."""
    when: When | None = None
    options: dict[str, list[str]] = field(default_factory=dict)
    """Whole words such as `by:month`, by their name; all but `since:` and `until:`."""
    label: str = ""
    """What sets it apart from the other readings, where its command does not say."""
    if_empty: str = ""
    """A note, if the next reading is to be run should this one have no rows."""

    @staticmethod
    def of(query: Query) -> "Draft":
        """With its dates made absolute."""
        options = query.options
        ends = [date.fromisoformat(end) if end else None for end in (options.since, options.until)]
        draft = Draft(query.command, _subjects(query), when=When(ends[0], ends[1]))
        for token in tokenize(query.text):
            if token.kind == "option" and name_of(token) not in (
                "since",
                "until",
                "today",
                "after",
            ):
                draft = draft.adding(f"{name_of(token)}:{_value_as_typed(query, *token.span)}")
        if options.versus:
            draft = draft.adding(versus_option(*map(date.fromisoformat, options.versus)))
        if query.bounds:
            draft = replace(draft, range=spell_range(*query.bounds[:2]) + query.unit)
        return draft if any(ends) else replace(draft, when=None)

    def adding(self, *options: str) -> "Draft":
        merged = dict(self.options)
        for option in options:
            name = option.partition(":")[0]
            kept = merged.get(name, []) if OPTIONS[name].repeats else []
            merged[name] = list(dict.fromkeys([*kept, option]))
        return replace(self, options=merged)

    def without(self, *names: str) -> "Draft":
        kept = {name: words for name, words in self.options.items() if name not in names}
        return replace(self, options=kept)

    def in_place(self, *options: str) -> "Draft":
        """With these instead of those that it has of the same names."""
        return self.without(*(option.partition(":")[0] for option in options)).adding(*options)

    def ordered(self, order: Cue | None) -> "Draft":
        if order is None:
            return self
        known = COMMANDS[self.command].sorts
        sort = next((sort for sort in _SORTS[order] if sort in known), _SORTS[order][0])
        is_default = known[:1] == (sort,) or (order == Cue.NEWEST and sort not in known)
        return self.without("sort") if is_default else self.adding(f"sort:{sort}")

    @property
    def unusable(self) -> list[str]:
        """What was asked for and the command cannot do."""
        words = [word for words in self.options.values() for word in words]
        words += spell_period(self.when[:2]).split() if self.when else []
        return [word for word in words if not self._takes(word)]

    def __str__(self) -> str:
        words = spell_period(self.when[:2]).split() if self.when else []
        words += [word for words in self.options.values() for word in words]
        return joined(
            self.command, ", ".join(self.subjects), self.range, *filter(self._takes, words)
        )

    def _takes(self, option: str) -> bool:
        name, _, value = option.partition(":")
        command = COMMANDS[self.command]
        is_sort_of_another = name == "sort" and value not in (*command.sorts, "newest")
        return name in command.options and not is_sort_of_another


def versus_option(first: date, last: date) -> str:
    return f"vs:{'..'.join(dict.fromkeys(spell_ends(first, last)))}"


def _value_as_typed(query: Query, start: int, end: int) -> str:
    return query.text[start:end].replace("：", ":", 1).partition(":")[2]


def _subjects(query: Query) -> tuple[str, ...]:
    if query.patterns:
        return tuple(each.name for each in query.patterns)
    if query.command == "graph":
        names = (name.strip() for name in re.split("[,，、]", query.argument))
        return tuple(quote_if_needed(name) for name in names if name)
    argument = quote_if_needed(query.argument) if query.bounds else argument_as_typed(query)
    return (argument,) if argument else ()
