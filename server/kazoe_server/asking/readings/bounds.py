"""The options that a question gives to whichever command it means."""

from dataclasses import replace
from datetime import date

from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import quote_if_needed
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question
from kazoe_server.asking.times import When

KEY_OF_UNIT = {"年": "year", "月": "month", "日": "day"}
_FEWEST_DAYS = {"year": 3 * 365, "month": 90, "day": 0}
"""Of a period that is worth dividing by each unit."""


def bounded(draft: Draft, question: Question) -> Draft:
    """With the question's dates, filters, order and limit, in place of any that it had."""
    if draft.command not in COMMANDS:
        return draft
    times = question.times
    if "vs" in COMMANDS[draft.command].options:
        times = [when for when in question.times if not when.is_baseline]
        baseline = next((when for when in question.times if when.is_baseline), None)
        draft = replace(draft, versus=baseline or draft.versus)
    if question.has(Cue.TITLE) != question.has(Cue.BODY) and draft.subjects:
        draft = draft.adding("in:title" if question.has(Cue.TITLE) else "in:body")
    if question.has(Cue.WHOLE_WORD):
        draft = draft.adding("as:word")
    draft = draft.in_place(*question.filters).ordered(question.order)
    if question.limit:
        draft = draft.adding(f"limit:{question.limit}")
    return replace(draft, when=spanning(times) or draft.when)


def spanning(times: list[When]) -> When | None:
    """Several periods as one, from the first day of any to the last."""
    if len(times) < 2:
        return times[0] if times else None
    since = min(filter(None, (when.since for when in times)), default=None)
    until = max(filter(None, (when.until for when in times)), default=None)
    return When(since, until)


def keys_of(question: Question) -> list[str]:
    """Those that are asked for outright, or by 何月が多い and いつ多かった."""
    if question.keys or not question.has(Cue.COMMON):
        return question.keys
    if key := KEY_OF_UNIT.get(question.asked_unit or ""):
        return [key]
    return units_of_time(question, spanning(question.times))[:1] if question.has(Cue.WHEN) else []


def units_of_time(question: Question, when: When | None) -> list[str]:
    """The one or two keys of `by:` that give a readable number of rows, the better first."""
    if (held := question.holdings.period) is None:
        return ["year"]
    since, until = when[:2] if when else (None, None)
    days = (min(until or date.max, held.end) - max(since or date.min, held.start)).days
    return [unit for unit, fewest in _FEWEST_DAYS.items() if days >= fewest][:2] or ["day"]


def by_option(keys: list[str]) -> str:
    return f"by:{','.join(map(quote_if_needed, keys))}"
