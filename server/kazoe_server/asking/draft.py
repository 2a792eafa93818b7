"""A query in the making, which can still change its command."""

import re
from dataclasses import dataclass, field, replace
from datetime import date

from kazoe_query.commands import COMMANDS, OPTIONS
from kazoe_query.lexer import quote_if_needed, tokenize, unquote
from kazoe_query.rewriting import argument_as_typed, joined, name_of
from kazoe_query.syntax import Query
from kazoe_query.terms import spell_range
from kazoe_query.time.written import spell_ends
from kazoe_server.asking.times import When

SORTS_OF_ORDER = {
    "largest": ("largest", "size", "relevance"),
    "smallest": ("value",),
    "newest": ("date",),
    "oldest": ("oldest",),
    "relevant": ("relevance",),
    "rising": ("rising",),
}
"""The first of these that a command has."""
_NOT_KEPT_AS_TYPED = ("since", "until", "vs", "today", "after")


@dataclass(frozen=True)
class Draft:
    command: str
    subjects: tuple[str, ...] = ()
    """Patterns or names, as a query writes them."""
    range: str = ""
    """Of `figures`."""
    when: When | None = None
    versus: When | None = None
    options: dict[str, list[str]] = field(default_factory=dict)
    """All others, as whole words such as `by:month`, by their name."""
    label: str = ""
    """What sets it apart from the other readings, where its command does not say."""
    if_empty: str = ""
    """A note, if the next reading is to be run should this one have no rows."""

    @staticmethod
    def of(query: Query) -> "Draft":
        draft, options, said = Draft(query.command, _subjects(query)), query.options, {}
        for token in tokenize(query.text):
            if token.kind == "option":
                name = name_of(token)
                value = query.text[token.span[0] + len(name) + 1 : token.span[1]]
                said[name] = unquote(value)
                if name not in _NOT_KEPT_AS_TYPED:
                    draft = draft.adding(f"{name}:{value}")
        if options.since or options.until:
            ends = (_day(options.since), _day(options.until))
            draft = replace(draft, when=When(*ends, said.get("since", ""), said.get("until", "")))
        if options.versus:
            first, last = options.versus
            draft = replace(draft, versus=When(_day(first), _day(last), said["vs"], said["vs"]))
        if query.bounds:
            draft = replace(draft, range=spell_range(*query.bounds[:2]) + query.unit)
        return draft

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

    def ordered(self, order: str) -> "Draft":
        if order == "none":
            return self
        known, fitting = COMMANDS[self.command].sorts, SORTS_OF_ORDER[order]
        if sort := next((sort for sort in fitting if sort in known), None):
            is_default = sort == known[0]
        else:
            # A command without orders has its best rows first, and one without dates its newest.
            sort, is_default = fitting[0], order in ("newest", "largest")
        return self.without("sort") if is_default else self.adding(f"sort:{sort}")

    @property
    def unusable(self) -> list[str]:
        """The options that were asked for and that the command does not take."""
        return [option for option in self._all_options(False) if not self._takes(option)]

    def text(self, dates_as_said: bool = False) -> str:
        """The query: with `since:2006-01`, or with `since:先月` if that is what was said."""
        options = filter(self._takes, self._all_options(dates_as_said))
        return joined(self.command, ", ".join(self.subjects), self.range, *options)

    def _all_options(self, dates_as_said: bool) -> list[str]:
        dates = {}
        if self.when:
            dates["since"], dates["until"] = _spelled(self.when, dates_as_said)
        if self.versus:
            dates["vs"] = "..".join(dict.fromkeys(_spelled(self.versus, dates_as_said)))
        options = [f"{name}:{quote_if_needed(value)}" for name, value in dates.items() if value]
        return options + [word for words in self.options.values() for word in words]

    def _takes(self, option: str) -> bool:
        name, _, value = option.partition(":")
        command = COMMANDS[self.command]
        is_sort_of_another = name == "sort" and value not in (*command.sorts, "newest")
        return name in command.options and not is_sort_of_another


def _spelled(when: When, as_said: bool) -> tuple[str, str]:
    since, until = spell_ends(when.since, when.until)
    return (when.said_since or since, when.said_until or until) if as_said else (since, until)


def _day(iso: str | None) -> date | None:
    return date.fromisoformat(iso) if iso else None


def _subjects(query: Query) -> tuple[str, ...]:
    if query.patterns:
        return tuple(each.name for each in query.patterns)
    if query.command == "graph":
        names = (name.strip() for name in re.split("[,，、]", query.argument))
        return tuple(quote_if_needed(name) for name in names if name)
    argument = quote_if_needed(query.argument) if query.bounds else argument_as_typed(query)
    return (argument,) if argument else ()
