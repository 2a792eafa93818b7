"""What to ask next: a question's other readings, the queries that notes offer, and follow-ups."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import Any, NamedTuple

from kazoe.conversation.rewriting import FILTERS, by_option, one_pattern, statistic, under
from kazoe.render.answer import Answer
from kazoe.render.crosstab import period_key
from kazoe.render.wording import ordinal
from kazoe_query.commands import COMMANDS
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed
from kazoe_query.parser import parses
from kazoe_query.rewriting import argument_as_typed, joined, options_as_typed, spell_period
from kazoe_query.syntax import Query, Term, ranges_of, wanted_terms
from kazoe_query.terms import spell_literal

STEPS = 3
"""Other readings and offers are all shown. Follow-ups fill the list up to this length."""
_MOST_DAYS, _MOST_MONTHS = 92, 60
"""That are counted one by one."""


class Step(NamedTuple):
    label: str
    query: str


class _Asked(NamedTuple):
    """An answer, as far as its follow-ups depend on it."""

    query: Query
    first_row: Mapping[str, Any]
    meta: Mapping[str, Any]
    status: Mapping[str, Any]
    """The corpus's."""

    @property
    def subject(self) -> str:
        """As one pattern."""
        query = self.query
        if len(query.patterns) > 1:
            return " OR ".join(
                name if isinstance(pattern, Term) else f"({name})"
                for name, pattern in query.patterns
            )
        if COMMANDS[query.command].lookup == "statistic":
            return " ".join(map(spell_literal, self.first_row.get("name", query.argument).split()))
        return one_pattern(query).strip("*")

    def step(self, label: str, command: str, *options: str, subject: str | None = None) -> Step:
        argument = self.subject if subject is None else subject
        return Step(label, under(command, argument, self.query, *options))


def next_steps(
    answer: Answer, first_row: Mapping[str, Any] | None, status: Mapping[str, Any]
) -> list[Step]:
    """`first_row` is None for an answer without rows."""
    steps = other_readings(answer)
    steps += [Step(_("As the note suggests"), query) for query in answer.meta.get("offers", [])]
    asked = _Asked(answer.query, first_row or {}, answer.meta, status)
    is_empty = first_row is None or (answer.kind == "count" and not any(first_row.values()))
    follow = _after_nothing if is_empty else _FOLLOW_UPS.get(answer.kind, _first_steps)
    most = max(len(steps), STEPS)
    distinct: dict[str, Step] = {}
    for step in [*steps, *follow(asked), *_first_steps(asked)]:
        if step.query != answer.query.text and parses(step.query):
            distinct.setdefault(step.query, step)
    return list(distinct.values())[:most]


def other_readings(answer: Answer) -> list[Step]:
    """Of a question that could be taken in more ways than one."""
    readings = answer.meta.get("alternatives", [])
    return [Step(_("Or: {reading}").format(reading=it["label"]), it["query"]) for it in readings]


def _first_steps(asked: _Asked) -> Iterator[Step]:
    yield Step(_("What is new"), "brief")
    yield Step(_("The main stories"), "topic list")
    yield Step(_("The statistics"), "graph")
    yield Step(_("The latest articles"), "articles")


def _after_nothing(asked: _Asked) -> Iterator[Step]:
    query = asked.query
    if COMMANDS[query.command].writes:
        return
    if options_as_typed(query, *FILTERS):
        others = [name for name in COMMANDS[query.command].options if name not in FILTERS]
        whole = joined(query.command, argument_as_typed(query), options_as_typed(query, *others))
        yield Step(_("Without the filters"), whole)
    if query.command in ("graph", "figures", "topic track", "topic list") and query.argument:
        yield asked.step(_("The hits in context"), "search")
    if query.command in ("graph", "figures"):
        yield Step(_("The statistics"), "graph")


def _over_time(asked: _Asked, subject: str | None = None) -> Step:
    options, status = asked.query.options, asked.status
    first, last = options.since or status["first"], options.until or status["last"]
    days = ordinal(last) - ordinal(first) if first and last else 0
    key = "day" if days <= _MOST_DAYS else "month" if days <= 31 * _MOST_MONTHS else "year"
    return asked.step(_("Over time"), "count", f"by:{key}", subject=subject)


def _after_hits(asked: _Asked) -> Iterator[Step]:
    pattern = asked.query.pattern
    if pattern and any(map(ranges_of, wanted_terms(pattern))):
        yield asked.step(_("How the values are spread"), "numbers")
    yield _over_time(asked)
    yield asked.step(_("The articles"), "articles")
    yield asked.step(_("The words that go with it"), "related")


def _after_articles(asked: _Asked) -> Iterator[Step]:
    yield _over_time(asked)
    if asked.subject or options_as_typed(asked.query, *FILTERS):
        yield asked.step(_("The typical words"), "keywords")
    yield asked.step(_("The main stories"), "topic list", subject=_term(asked))


def _after_total(asked: _Asked) -> Iterator[Step]:
    if asked.subject:
        yield asked.step(_("The hits in context"), "search")
    else:
        yield asked.step(_("The articles"), "articles")
    yield from _other_counts(asked)


def _after_counts(asked: _Asked) -> Iterator[Step]:
    yield from list(_other_counts(asked))[:2]
    yield asked.step(_("The articles"), "articles")
    yield asked.step(_("The typical words"), "keywords")


def _other_counts(asked: _Asked) -> Iterator[Step]:
    """By the keys that the count does not have yet, the corpus's own fields first."""
    query, status = asked.query, asked.status
    terms, keys = argument_as_typed(query), query.options.keys
    if not period_key(keys):
        yield _over_time(asked, terms)
    used = [*keys, *(name for name, _value in query.options.where)]
    if field := next((name for name in status["fields"] if name not in used), None):
        label = _("By {field}").format(field=field)
        yield asked.step(label, "count", by_option(field), subject=terms)
    if status["sources"] > 1 and "source" not in keys:
        yield asked.step(_("By outlet"), "count", "by:source", subject=terms)
    yield asked.step(_("The words that go with it"), "related")


def _after_words(asked: _Asked) -> Iterator[Step]:
    if asked.query.command == "numbers":
        yield asked.step(_("The largest first"), "search", "sort:largest")
    if "term" in asked.first_row:
        top = spell_literal(asked.first_row["term"])
        if asked.query.command == "keywords":
            label = _("The words that go with {term}").format(term=asked.first_row["term"])
            yield asked.step(label, "related", subject=top)
            yield _over_time(asked, top)
        else:
            label = _("Compared with {term}").format(term=asked.first_row["term"])
            yield _over_time(asked, f"{asked.subject}, {top}")._replace(label=label)
    if asked.query.command == "usage":
        yield asked.step(_("Similar words"), "synonyms")
    elif asked.subject:
        yield asked.step(_("The usual phrases"), "usage")
    yield asked.step(_("The articles"), "articles")
    yield _over_time(asked)


def _after_topics(asked: _Asked) -> Iterator[Step]:
    if asked.query.options.sort != "rising":
        yield asked.step(_("The rising stories"), "topic list", "sort:rising")
    yield asked.step(_("The latest stories"), "topic list", "sort:date")
    if asked.subject:
        yield asked.step(_("The articles"), "articles")


def _after_timeline(asked: _Asked) -> Iterator[Step]:
    labels = asked.meta.get("labels") or asked.first_row["labels"]
    is_named = asked.query.command == "topic track"
    name = asked.query.argument if is_named else next(iter(labels), "")
    pattern = " ".join(map(spell_literal, name.split()))
    yield asked.step(_("The articles"), "articles", subject=pattern)
    yield _over_time(asked, pattern)
    yield asked.step(_("Other stories about it"), "topic list", subject=quote_if_needed(name))


def _after_points(asked: _Asked) -> Iterator[Step]:
    query, name = asked.query, statistic(asked.first_row["name"])
    lines = options_as_typed(query, "series", "topic", "confidence")
    if query.command == "graph":
        options = options_as_typed(query, *COMMANDS["graph"].options)
        yield Step(_("As a table"), joined("figures", argument_as_typed(query), options))
    else:
        yield asked.step(_("The statistic's graph"), "graph", lines, subject=name)
    yield asked.step(_("The articles"), "articles")
    yield asked.step(_("The stories that move with it"), "topic relate", subject=name)


def _after_brief(asked: _Asked) -> Iterator[Step]:
    first, last = (date.fromisoformat(asked.meta[end]) for end in ("since", "until"))
    filters = joined(spell_period((first, last)), options_as_typed(asked.query, "source", "where"))
    yield Step(_("The articles"), f"articles {filters}")
    yield Step(_("The typical words"), f"keywords {filters}")
    yield Step(_("What is watched"), "watch")


def _term(asked: _Asked) -> str:
    """The subject if it is one term, as stories are named."""
    return asked.subject if isinstance(asked.query.pattern, Term) else ""


_FOLLOW_UPS: dict[str, Callable[[_Asked], Iterator[Step]]] = {
    "hits": _after_hits,
    "articles": _after_articles,
    "count": _after_total,
    "counts": _after_counts,
    "numbers": _after_words,
    "usage": _after_words,
    "synonyms": _after_words,
    "keywords": _after_words,
    "related": _after_words,
    "topics": _after_topics,
    "timeline": _after_timeline,
    "points": _after_points,
    "figures": _after_points,
    "brief": _after_brief,
}
