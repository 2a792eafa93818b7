"""`ask`: run the query that a question means, and offer the other close readings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from kazoe_query.commands import COMMANDS
from kazoe_query.errors import QueryError
from kazoe_query.language import _, translatable
from kazoe_query.parser import parse
from kazoe_query.rewriting import argument_as_typed
from kazoe_query.syntax import Query
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.meaning import Meaning, understand
from kazoe_server.commands import execute
from kazoe_server.commands.result import Context, Result, Row
from kazoe_server.store.snapshot import Snapshot

MOST_ALTERNATIVES = 2

_LABELS = {
    "articles": translatable("The articles"),
    "brief": translatable("What is new"),
    "count": translatable("How often it is written about"),
    "figures": translatable("The reported figures"),
    "graph": translatable("The statistic's graph"),
    "keywords": translatable("The typical words"),
    "search": translatable("The hits in context"),
    "status": translatable("The corpus as a whole"),
    "topic list": translatable("The main stories"),
    "topic track": translatable("The story"),
}


def ask(query: Query, context: Context) -> Result:
    drafts, refines, notes = meaning_of(query, context.snapshot)
    chosen, result = drafts[0], _run(drafts[0], query, context)
    others = drafts[1:]
    if chosen.if_empty and others:
        result = _peeked(result)
        if not result.rows and (second := _peeked(_run(others[0], query, context))).rows:
            chosen, result, others, notes = others[0], second, others[1:], (*notes, chosen.if_empty)
    if unusable := chosen.unusable:
        message = _("{command} cannot take {options}, which is left out.")
        notes += (message.format(command=chosen.command, options=" ".join(unusable)),)
    meta = {
        "query": str(chosen),
        "refines": refines,
        "alternatives": list(_alternatives(chosen, others))[:MOST_ALTERNATIVES],
    }
    return result._replace(notes=[*notes, *result.notes], meta={**result.meta, **meta})


def meaning_of(query: Query, snapshot: Snapshot) -> Meaning:
    """Options that are typed beside the question outrank what it says."""
    try:
        last = Draft.of(parse(query.options.after, query.today)) if query.options.after else None
        meaning = understand(argument_as_typed(query), last, snapshot.cached(Holdings), query.today)
    except QueryError as error:
        raise QueryError(error.message, query.argument_span, code=error.code) from None
    typed = Draft.of(query)
    drafts = [_with_options(draft, typed) for draft in meaning.drafts if draft.command in COMMANDS]
    return meaning._replace(drafts=drafts or [replace(typed, command="search")])


def _with_options(draft: Draft, typed: Draft) -> Draft:
    if "by" in typed.options and draft.command in ("search", "articles"):
        draft = replace(draft, command="count")
    return replace(draft, when=typed.when or draft.when, options=draft.options | typed.options)


def _run(draft: Draft, asked: Query, context: Context) -> Result:
    try:
        return execute(parse(str(draft), asked.today), context)
    except QueryError as error:
        error.span = _span_in(asked, draft, error)
        raise


def _span_in(asked: Query, draft: Draft, error: QueryError) -> tuple[int, int]:
    """Where the line went into the query as it was typed, an error keeps its exact place."""
    start, end = asked.argument_span
    shift = start - len(f"{draft.command} ")
    if error.span and draft.subjects == (asked.text[start:end],) and error.span[1] + shift <= end:
        return max(error.span[0] + shift, start), error.span[1] + shift
    return start, end


def _peeked(result: Result) -> Result:
    """With rows that are false if there are none."""
    rows = iter(result.rows)
    first = next(rows, None)
    return result._replace(rows=() if first is None else chain([first], rows))


def _alternatives(chosen: Draft, others: list[Draft]) -> Iterator[Row]:
    seen = {str(chosen)}
    for draft in others:
        if (text := str(draft)) not in seen and _parses(text):
            seen.add(text)
            label = draft.label or _(_LABELS.get(draft.command, COMMANDS[draft.command].summary))
            yield {"query": text, "label": label}


def _parses(text: str) -> bool:
    try:
        parse(text)
    except QueryError:
        return False
    return True
