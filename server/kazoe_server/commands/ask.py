"""`ask`: run the query that a question means, and offer the other close readings."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from kazoe_query.commands import COMMANDS
from kazoe_query.errors import QueryError, Span
from kazoe_query.language import _, translatable
from kazoe_query.parser import parse, parses
from kazoe_query.rewriting import argument_as_typed, joined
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
    "count": translatable("How much is written about it"),
    "figures": translatable("The reported figures"),
    "graph": translatable("The statistic's graph"),
    "keywords": translatable("The typical words"),
    "related": translatable("The words that appear with it"),
    "search": translatable("The hits in context"),
    "status": translatable("The corpus as a whole"),
    "synonyms": translatable("Words of similar meaning"),
    "topic list": translatable("The main stories"),
    "topic track": translatable("The story"),
}


def ask(query: Query, context: Context) -> Result:
    query = _with_the_last_today(query)
    (chosen, *others), refines, notes = meaning_of(query, context.snapshot)
    result = _run(chosen, query, context)
    if chosen.if_empty and others and not (result := _peeked(result)).rows:
        second = _peeked(_run(others[0], query, context))
        if second.rows:
            notes += (chosen.if_empty,)
            chosen, result = others.pop(0), second
    if unusable := chosen.unusable:
        message = _("{command} cannot take {options}, which is left out.")
        notes += (message.format(command=chosen.command, options=" ".join(unusable)),)
    keeps_today = query.options.today and "today" in COMMANDS[chosen.command].options
    today = f"today:{query.today}" if keeps_today else ""
    meta = {
        "query": chosen.text(),
        "lasting": joined(chosen.text(dates_as_said=True), today),
        "refines": refines,
        "alternatives": list(islice(_alternatives(chosen, others), MOST_ALTERNATIVES)),
    }
    return result._replace(notes=[*notes, *result.notes], meta={**result.meta, **meta})


def meaning_of(query: Query, snapshot: Snapshot) -> Meaning:
    last = _last_query(query)
    line, holdings = argument_as_typed(query), snapshot.cached(Holdings)
    try:
        meaning = understand(line, last and Draft.of(last), holdings, query.today)
    except QueryError as error:
        error.span = query.argument_span
        raise
    typed = Draft.of(query)
    return meaning._replace(drafts=[_with_options(draft, typed) for draft in meaning.drafts])


def _last_query(query: Query) -> Query | None:
    try:
        return parse(query.options.after, query.today) if query.options.after else None
    except QueryError as error:
        message = _("after: takes a query. {reason}").format(reason=error.message)
        raise QueryError(message, (0, len(query.text))) from None


def _with_the_last_today(query: Query) -> Query:
    """Once `today:` is said, 去年 keeps counting from it in the questions that follow."""
    if (last := _last_query(query)) is None:
        return query
    query = parse(query.text, last.today)
    said = query.options.today or last.options.today
    return query._replace(options=query.options._replace(today=said))


def _with_options(draft: Draft, typed: Draft) -> Draft:
    """Options that are typed beside the question outrank what it says."""
    is_counted = "by" in typed.options and draft.command in ("search", "articles")
    return replace(
        draft,
        command="count" if is_counted else draft.command,
        when=typed.when or draft.when,
        versus=typed.versus or draft.versus,
        options=draft.options | typed.options,
    )


def _run(draft: Draft, asked: Query, context: Context) -> Result:
    try:
        return execute(parse(draft.text(), asked.today), context)
    except QueryError as error:
        error.span = _span_in(asked, draft, error.span)
        raise


def _span_in(asked: Query, draft: Draft, span: Span | None) -> Span:
    """Where the line went into the query as it was typed, an error keeps its exact place."""
    start, end = asked.argument_span
    shift = start - len(f"{draft.command} ")
    if span and draft.subjects == (asked.text[start:end],) and span[1] + shift <= end:
        return max(span[0] + shift, start), span[1] + shift
    return start, end


def _peeked(result: Result) -> Result:
    """With rows that are false if there are none."""
    rows = iter(result.rows)
    first = next(rows, None)
    return result._replace(rows=() if first is None else chain([first], rows))


def _alternatives(chosen: Draft, others: list[Draft]) -> Iterator[Row]:
    seen = {chosen.text()}
    for draft in others:
        if (text := draft.text()) not in seen and parses(text):
            seen.add(text)
            label = draft.label or _(_LABELS.get(draft.command, COMMANDS[draft.command].summary))
            yield {"query": text, "label": label}
