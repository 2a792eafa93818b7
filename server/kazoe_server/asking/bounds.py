"""The options that a question gives to whichever command it means."""

import re
from dataclasses import replace
from datetime import date, timedelta

from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import quote_if_needed
from kazoe_query.time.japan import FISCAL_FIRST_MONTH, fiscal_year, fiscal_year_of
from kazoe_query.time.period import Period, Shift, days, months
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question
from kazoe_server.asking.times import When

_KEY_OF_UNIT = {"年": "year", "月": "month", "日": "day"}
_MONTH_OF_ANY_YEAR = re.compile("[0-9一二三四五六七八九十]{1,2}月")
_MOST_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92}
_FEWEST_DAYS = {"year": 3 * 365, "month": 90, "day": 0}
"""Of a period that is worth dividing by each unit."""


def bounded(draft: Draft, question: Question, order: str) -> Draft:
    """With the question's dates, filters, order and limit, in place of any that it had."""
    when, baseline = _when_and_baseline(question, draft.when)
    if draft.command == "brief" and _is_this_morning(when, question):
        when = None
    if "vs" in COMMANDS[draft.command].options:
        draft = replace(draft, when=when, versus=baseline or draft.versus)
    elif baseline:  # both periods, or with only one all since its start
        both = spanning([baseline, when]) if when else When(baseline.since, None)
        draft = replace(draft, when=both)
    else:
        draft = replace(draft, when=when)
    reads_text = draft.subjects or draft.command == "keywords"
    if reads_text and question.has(Cue.TITLE) != question.has(Cue.BODY):
        draft = draft.adding("in:title" if question.has(Cue.TITLE) else "in:body")
    is_inside_another = any(question.line.text.count(each.text) > 1 for each in question.wanted)
    if question.has(Cue.WHOLE_WORD) or (question.has(Cue.CORRECTION) and is_inside_another):
        draft = draft.adding("as:word")  # 東京都じゃなくて京都
    if order in ("largest", "smallest") and draft.command in ("search", "articles"):
        has_values = any("[" in subject for subject in draft.subjects)  # those of its ranges
        draft = replace(draft, command="search" if has_values else "articles")
    draft = draft.in_place(*question.filters).ordered(order)
    if question.limit:
        draft = draft.adding(f"limit:{question.limit}")
    return draft


def _when_and_baseline(question: Question, last: When | None) -> tuple[When | None, When | None]:
    said = spanning([each for each in question.times if not each.is_baseline])
    today = question.line.today
    when = _in_year_of(last, said, today) if said and last else said or last
    baseline = next((each for each in question.times if each.is_baseline), None)
    if baseline and when and last:
        baseline = _in_year_of(when, baseline, today)
    if not question.has(Cue.EARLIER, Cue.LATER):
        return when, baseline
    moved = _moved(when, question)
    return (when, moved) if question.has(Cue.COMPARE) else (moved, baseline)


def _in_year_of(last: When, said: When, today: date) -> When:
    """After a question about 2005, 8月 is that year's and not the latest, if it has begun."""
    if not (last.since and last.until and last.since.year == last.until.year):
        return said
    is_month = _MONTH_OF_ANY_YEAR.fullmatch(said.said_since) and said.said_until == said.said_since
    if not (is_month and said.since):
        return said
    since, until = months(last.since.year, said.since.month)
    return said if last.since <= today < since else When(since, until)


def _moved(when: When | None, question: Question) -> When:
    """前年, その次の月: the period before or after another, or else before or after today."""
    cue, step = (Cue.LATER, 1) if question.has(Cue.LATER) else (Cue.EARLIER, -1)
    said, today = question.said(cue), question.line.today
    period = Period(when.since, when.until) if when and when.since and when.until else None
    edge = (period.end if step > 0 else period.start) if period else today
    if "年" in said:
        year = fiscal_year(fiscal_year_of(today)) if "度" in said else months(today.year, 1, 12)
        moved = Shift(months=12 * step).apply(period or year)
    elif "月" in said:
        moved = months(edge.year, edge.month + step)
    elif "週" in said:
        moved = days(edge + timedelta(7 * step - edge.weekday()), 7)
    elif "日" in said or period is None:
        moved = days(edge + timedelta(step))
    elif period.start.day == 1 and period.length >= 28:
        moved = Shift(lengths=step).apply(period)
    else:
        moved = Shift(days=step * period.length).apply(period)
    return When(moved.start, moved.end)


def _is_this_morning(when: When | None, question: Question) -> bool:
    """True for today, if no article is later: what is wanted is then the newest day's news."""
    today, held = question.line.today, question.holdings.period
    return when is not None and when.since == today and (held is None or held.end <= today)


def spanning(times: list[When]) -> When | None:
    """Several periods as one, from the first day of any to the last."""
    times = [when for when in times if not any(_is_wider(when, other) for other in times)]
    if len(times) < 2:
        return times[0] if times else None
    since = min(filter(None, (when.since for when in times)), default=None)
    until = max(filter(None, (when.until for when in times)), default=None)
    return When(since, until)


def _is_wider(when: When, other: When) -> bool:
    """True for the 去年 of 去年の、7月から8月, which only leads up to the other."""
    if not (when.since and when.until and other.since and other.until) or when[:2] == other[:2]:
        return False
    return when.since <= other.since and other.until <= when.until


def keys_of(question: Question, last: When | None = None) -> list[str]:
    """Those that are asked for, or else the one that gives each compared period a row."""
    if question.keys:
        return question.keys
    baseline = _when_and_baseline(question, last)[1]
    when = baseline or (question.times[0] if question.times[1:] else None)
    if not (when and when.since and when.until):
        return []
    length = (when.until - when.since).days + 1
    year = "fiscal" if when.since.month == FISCAL_FIRST_MONTH else "year"
    return [next((key for key, most in _MOST_DAYS.items() if length <= most), year)]


def keys_over_time(question: Question, when: When | None) -> list[list[str]]:
    """One or two choices for `by:` that give a readable number of rows, the better first."""
    if keys := keys_of(question):
        return [keys]
    if key := _KEY_OF_UNIT.get(question.asked_unit or ""):  # 何月が多い
        return [[key]]
    if (held := question.holdings.period) is None:
        return [["year"]]
    since, until = when[:2] if when else (None, None)
    length = (min(until or date.max, held.end) - max(since or date.min, held.start)).days
    return [[unit] for unit, fewest in _FEWEST_DAYS.items() if length >= fewest][:2] or [["day"]]


def by_option(keys: list[str]) -> str:
    return f"by:{','.join(map(quote_if_needed, keys))}"
