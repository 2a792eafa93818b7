"""A line that refines the last query: 去年は？, 月別に, 台風は？, 多い順に, グラフにして."""

import re
from dataclasses import replace
from datetime import timedelta

from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import quote_if_needed, tokenize
from kazoe_query.rewriting import joined
from kazoe_query.time.period import Period, Shift, days, months
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings import Reader, by_option
from kazoe_server.asking.times import When

_COMMAND_OF_CUE = {
    Cue.SYNONYMS: "synonyms",
    Cue.USAGE: "usage",
    Cue.RELATED: "related",
    Cue.KEYWORDS: "keywords",
    Cue.HOW_MANY: "count",
    Cue.DISTRIBUTION: "numbers",
    Cue.FIRST: "articles",
    Cue.ARTICLES: "articles",
    Cue.STORY: "topic track",
    Cue.COURSE: "topic track",
    Cue.TOPICS: "topic list",
    Cue.NEWS: "articles",
    Cue.SEARCH: "search",
    Cue.HOW_MUCH: "count",
    Cue.LIST: "articles",
}
"""The first that a line has decides."""
_NEEDS_NO_SUBJECT = (Cue.TOPICS, Cue.NEWS, Cue.KEYWORDS, Cue.BRIEF, Cue.STATISTICS, Cue.CORPUS)
_OF_STATISTICS = ("graph", "figures")
_TAKES_AN_ID = ("show", "topic show", "topic relate", "topic predict")
_IN_ITS_PLACE = re.compile(
    "(?:は|だと|なら|では|の(?:方|ほう)は)(?:どう|いかが)?(?:です|でしょう|だった)?か?[?。 ]*$"
)
_AS_WELL = re.compile("も(?:[?。 ]*$|入れ|加え|追加|重ね|見|一緒|お願い)|を(?:加え|追加|足し)")
_RANGE = re.compile(r"\[[^\[\]]*\]")


def refinements(question: Question, reader: Reader, last: Draft) -> list[Draft]:
    """Empty if the line stands by itself."""
    command = COMMANDS[last.command]
    if command.writes or not command.options or last.command in _TAKES_AN_ID:
        return []
    last = replace(last, when=None if question.has(Cue.ANY_TIME) else _moved(question, last.when))
    if question.subjects:
        drafts = _with_new_subject(question, reader, last)
    else:
        drafts = _with_same_subject(question, reader, last)
    if drafts and reader.keys:
        drafts = [_counted(drafts[0], reader)]
    return [reader.bounded(draft) for draft in drafts]


def _with_same_subject(question: Question, reader: Reader, last: Draft) -> list[Draft]:
    has = question.has
    points_back = has(Cue.SAME, Cue.AMONG)
    wants_all_articles = has(Cue.ARTICLES) and has(Cue.LIST) and question.times
    stands_alone = (
        has(*_NEEDS_NO_SUBJECT)
        and not has(Cue.HOW_MANY)
        and (question.times or has(Cue.MAIN, Cue.BRIEF, Cue.STATISTICS, Cue.CORPUS))
    )
    if (stands_alone or wants_all_articles) and not points_back:
        return []
    if question.phrase and has(Cue.SYNONYMS, Cue.USAGE, Cue.WORD) and not points_back:
        return []  # 上がるの類義語 has a subject, though no noun
    if has(Cue.TREND):
        return _drawn(reader, last)
    if has(Cue.WORD) and has(Cue.NEAR, Cue.TOGETHER, Cue.BEFORE, Cue.AFTER):
        command = "synonyms" if has(Cue.NEAR) else "related" if has(Cue.TOGETHER) else "usage"
    else:
        command = next((name for cue, name in _COMMAND_OF_CUE.items() if has(cue)), "")
    if last.command in _OF_STATISTICS and (
        has(Cue.LIST) or (has(Cue.HOW_MUCH) and not has(Cue.ARTICLES))
    ):
        command = "figures" if has(Cue.LIST) else "graph"
    if command:
        draft = _as(command, last)
        if command == "usage" and has(Cue.BEFORE) and draft.subjects:
            draft = replace(draft, subjects=(f"*{draft.subjects[0].strip('*')}",))
        return [draft.ordered(Cue.OLDEST) if has(Cue.FIRST) else draft]
    bounds = question.times or question.filters or question.limit or question.order or reader.keys
    if bounds or has(Cue.TITLE, Cue.BODY, Cue.WHOLE_WORD, Cue.ANY_TIME, Cue.EARLIER, Cue.LATER):
        return [_divided_for_order(question, reader, last)]
    return []


def _with_new_subject(question: Question, reader: Reader, last: Draft) -> list[Draft]:
    has, text = question.has, question.line.text
    takes_patterns = "pattern" in COMMANDS[last.command].argument
    if not question.wanted:
        unwanted = " ".join(f"NOT {each.pattern}" for each in question.subjects)
        return [_narrowed(last if takes_patterns else _as("articles", last), unwanted)]
    if has(Cue.AMONG) or (has(Cue.ONLY) and not question.quantity):
        if last.command in _OF_STATISTICS and not question.quantity:
            return [replace(last, subjects=(joined(reader.names()[0], *last.subjects[:1]),))]
        if not question.quantity:
            narrowed = _narrowed(
                last if takes_patterns else _as("articles", last), reader.pattern()
            )
            return [_as("count", narrowed) if has(Cue.HOW_MANY) else narrowed]
    is_elliptical = has(Cue.SAME, Cue.ONLY, Cue.AMONG) or _IN_ITS_PLACE.search(text)
    asks_anew = has(*_COMMAND_OF_CUE, Cue.TREND, Cue.WORD, Cue.COMMON) or question.asked_unit
    if len(question.subjects) == 1 and (quantity := question.quantity) and not asks_anew:
        if last.command in _OF_STATISTICS and last.subjects:
            return [replace(_as("figures", last), range=quantity.range)]
        if is_elliptical and takes_patterns and last.subjects:
            return [_with_quantity(last, question.subjects[0].pattern, has(Cue.ONLY, Cue.AMONG))]
    is_added = _AS_WELL.search(text) or (has(Cue.COMPARE) and len(reader.compared()) == 1)
    if is_added and last.subjects:
        draft = last if last.command == "graph" else _as("count", last)
        return [replace(draft, subjects=(*draft.subjects, *_subjects(draft.command, reader)))]
    if is_elliptical and not asks_anew and COMMANDS[last.command].argument != "none":
        return [replace(last.without("series", "topic"), subjects=_subjects(last.command, reader))]
    return []


def _subjects(command: str, reader: Reader) -> tuple[str, ...]:
    if command == "count":
        return reader.compared()
    if "pattern" in COMMANDS[command].argument or COMMANDS[command].argument == "term":
        return (reader.pattern(),)
    names = tuple(map(quote_if_needed, reader.names()))
    return names if command == "graph" else names[:1]


def _as(command: str, last: Draft) -> Draft:
    """The last query under another command, without what only its own command understood."""
    if command == last.command:
        return last
    subjects = tuple(subject.strip("*") for subject in last.subjects)
    if last.command == "graph":
        subjects = tuple(name.strip() for subject in subjects for name in subject.split(","))
    if command not in ("count", "graph") and len(subjects) > 1:
        takes_pattern = "pattern" in COMMANDS[command].argument
        subjects = (" OR ".join(subjects),) if takes_pattern else subjects[:1]
    if not subjects and command in ("topic track", "search"):
        command = "topic list" if command == "topic track" else "articles"
    draft = Draft(command, subjects, when=last.when, options=last.without("sort", "limit").options)
    return draft.without(*(option.partition(":")[0] for option in draft.unusable))


def _drawn(reader: Reader, last: Draft) -> list[Draft]:
    if last.command == "graph" or (last.command == "count" and "by" in last.options):
        return [last]
    counted = _as("count", last).adding(by_option(reader.units_of_time(last.when)[:1]))
    if last.command == "figures" or (
        last.subjects and all(map(reader.is_statistic, last.subjects))
    ):
        return [_as("graph", last), counted]
    return [counted]


def _counted(draft: Draft, reader: Reader) -> Draft:
    return _as("count", draft).adding(by_option(reader.keys))


def _divided_for_order(question: Question, reader: Reader, last: Draft) -> Draft:
    """A story or a single total has no order of its own to change."""
    if question.order and last.command == "topic track":
        return _as("articles", last)
    return last


def _narrowed(last: Draft, pattern: str) -> Draft:
    def grouped(subject: str) -> str:
        is_either = any(token[:2] == ("operator", "or") for token in tokenize(subject))
        return f"({subject})" if is_either else subject

    subjects = tuple(f"{grouped(subject)} {grouped(pattern)}" for subject in last.subjects)
    return replace(last, subjects=subjects or (pattern,))


def _with_quantity(last: Draft, pattern: str, narrows: bool) -> Draft:
    """It takes the place of the last query's range, or else stands beside its terms."""
    subject = last.subjects[0]
    if (old := _RANGE.search(subject)) and (new := _RANGE.match(pattern)):
        unit = pattern[new.end() :]
        if subject.startswith(unit, old.end()):
            return replace(last, subjects=(subject[: old.start()] + new[0] + subject[old.end() :],))
    return replace(last, subjects=(f"{subject} NEAR {pattern}" if narrows else pattern,))


def _moved(question: Question, when: When | None) -> When | None:
    """その前の年, 翌月: the period that lies before or after the last query's."""
    if not question.has(Cue.EARLIER, Cue.LATER) or not (when and when.since and when.until):
        return when
    step = 1 if question.has(Cue.LATER) else -1
    period, text = Period(when.since, when.until), question.line.text
    edge = period.end if step > 0 else period.start
    if "年" in text:
        return When(*Shift(months=12 * step).apply(period))
    if "月" in text:
        return When(*months(edge.year, edge.month + step))
    if "週" in text:
        return When(*days(edge + timedelta(7 * step - edge.weekday()), 7))
    if "日" in text:
        return When(*days(edge + timedelta(step)))
    by_days = period.length < 28
    return When(
        *(Shift(days=step * period.length) if by_days else Shift(lengths=step)).apply(period)
    )
