"""A line that refines the last query: 去年は？, 月別に, 台風は？, 多い順に, グラフにして."""

import re
from dataclasses import replace

from kazoe_query.commands import COMMANDS
from kazoe_query.lexer import quote_if_needed, tokenize
from kazoe_query.rewriting import joined
from kazoe_server.asking.cues import WANTS, Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.holdings import names_a_measure
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings.amounts import range_of_figures
from kazoe_server.asking.readings.bounds import (
    bounded,
    by_option,
    key_of_comparison,
    keys_of,
    units_of_time,
)
from kazoe_server.asking.readings.words import command_about_words

_COMMAND_OF_CUE = {
    Cue.HOW_MANY: "count",
    Cue.DISTRIBUTION: "numbers",
    Cue.FIRST: "articles",
    Cue.STORY: "topic track",
    Cue.COURSE: "topic track",
    Cue.HOW_MUCH: "count",
    Cue.ARTICLES: "articles",
    Cue.TOPICS: "topic list",
    Cue.WHAT_HAPPENED: "topic list",
    Cue.NEWS: "articles",
    Cue.SEARCH: "search",
    Cue.LIST: "articles",
}
"""The first that a line has decides."""
_OF_STATISTICS = ("graph", "figures")
_ABOUT_NO_SUBJECT = ("show", "topic show", "topic relate", "topic predict")
_IN_ITS_PLACE = re.compile(
    "(?:は|だと|なら|では|の(?:方|ほう)は)(?:どう|いかが)?(?:です|でしょう|だった)?か?[?。 ]*$"
    "|(?:に|へ)(?:変え|かえ|して|変更)|で(?:も|やって|お願い)|^[^ぁ-ん]+\\?$"
)
_AS_WELL = re.compile(
    "(?<!で)も(?:[?。 ]*$|入れ|加え|追加|重ね|見|一緒|お願い)|を(?:加え|追加|足し)|^add "
)
_RANGE = re.compile(r"\[[^\[\]]*\]")


def refinements(question: Question, last: Draft) -> list[Draft]:
    """Empty if the line stands by itself."""
    command = COMMANDS[last.command]
    if command.writes or not command.options or last.command in _ABOUT_NO_SUBJECT:
        return []
    if question.has(Cue.ANY_TIME):
        last = replace(last, when=None)
    drafts = (_with_new_subject if question.subjects else _with_same_subject)(question, last)
    keys = keys_of(question) or key_of_comparison(question, last.when)
    if drafts and keys and (question.keys or "vs" not in COMMANDS[drafts[0].command].options):
        counted = _as("count", drafts[0]).adding(by_option(keys))
        # A statistic's points have periods of their own, which the note on `by:` will say.
        stays = drafts[0].command in _OF_STATISTICS
        drafts = [drafts[0].adding(by_option(keys)), counted] if stays else [counted]
    return [bounded(draft, question) for draft in drafts]


def _with_same_subject(question: Question, last: Draft) -> list[Draft]:
    has = question.has
    if _is_about_everything(question) and not has(Cue.SAME, Cue.AMONG):
        return []
    if command := command_about_words(question):
        draft = _as(command, last)
        if command == "usage" and has(Cue.BEFORE) and draft.subjects:
            draft = replace(draft, subjects=(f"*{draft.subjects[0].strip('*')}",))
        return [draft]
    if has(Cue.TREND) or (has(Cue.DISTRIBUTION) and not _has_range(last)):
        return _drawn(question, last)
    if last.command in _OF_STATISTICS and has(Cue.LIST, Cue.HOW_MUCH) and not has(Cue.ARTICLES):
        return [_as("figures" if has(Cue.LIST) else "graph", last)]
    if command := next((name for cue, name in _COMMAND_OF_CUE.items() if has(cue)), None):
        draft = _as(command, last)
        return [draft.ordered(Cue.OLDEST) if has(Cue.FIRST) else draft]
    by_value = question.order in (Cue.LARGEST, Cue.SMALLEST)
    has_no_values = last.command == "search" and by_value and not _has_range(last)
    if has_no_values or (question.order and last.command == "topic track"):
        return [_as("articles", last)]
    has_bounds = question.times or question.filters or question.limit or question.order
    moves = has(Cue.TITLE, Cue.BODY, Cue.WHOLE_WORD, Cue.ANY_TIME, Cue.EARLIER, Cue.LATER)
    return [last] if has_bounds or moves or keys_of(question) else []


def _is_about_everything(question: Question) -> bool:
    """True for 先月の主なニュース, which is whole without a subject."""
    has = question.has
    if has(Cue.BRIEF, Cue.STATISTICS, Cue.CORPUS, Cue.MAIN):
        return True
    of_a_period = has(Cue.TOPICS, Cue.WHAT_HAPPENED, Cue.NEWS, Cue.KEYWORDS, Cue.LIST, Cue.WORD)
    return bool(question.times) and of_a_period and not has(Cue.HOW_MANY)


def _with_new_subject(question: Question, last: Draft) -> list[Draft]:
    has, text, quantity = question.has, question.line.text, question.quantity
    searchable = last if _takes_patterns(last.command) else _as("articles", last)
    if not question.wanted:
        return [_narrowed(searchable, " ".join(f"NOT {s.pattern}" for s in question.subjects))]
    if has(Cue.AMONG, Cue.ONLY) and not quantity:
        if last.command in _OF_STATISTICS:  # NHKだけ
            return [replace(last, subjects=(joined(question.story_name(), *last.subjects[:1]),))]
        narrowed = _narrowed(searchable, question.pattern())
        return [_as("count", narrowed) if has(Cue.HOW_MANY) else narrowed]

    if _AS_WELL.search(text) or (has(Cue.COMPARE) and len(question.compared()) == 1):
        both = last if last.command == "graph" else _as("count", last)
        added = _subjects_for(both.command, question)
        return [replace(both, subjects=(*both.subjects, *added))] if last.subjects else []
    if has(*WANTS, Cue.WORD, Cue.COMMON) or question.asked_unit:
        return []
    if quantity and len(question.subjects) == 1 and last.command in _OF_STATISTICS:
        return (
            [replace(_as("figures", last), range=range_of_figures(quantity))]
            if last.subjects
            else []
        )
    if not (has(Cue.SAME, Cue.ONLY, Cue.AMONG, Cue.CORRECTION) or _IN_ITS_PLACE.search(text)):
        return []
    if quantity and searchable.subjects:
        return [_with_quantity(searchable, question.pattern(), has(Cue.ONLY, Cue.AMONG))]
    if COMMANDS[last.command].argument == "none":
        last = _as("articles", last)
    subjects = _subjects_for(last.command, question)
    draft = replace(last.without("series", "topic"), subjects=subjects)
    if last.command in _OF_STATISTICS and not any(map(names_a_measure, question.names())):
        return _drawn(question, _as("articles", draft))
    return [draft]


def _has_range(draft: Draft) -> bool:
    return any(map(_RANGE.search, draft.subjects))


def _takes_patterns(command: str) -> bool:
    return "pattern" in COMMANDS[command].argument


def _subjects_for(command: str, question: Question) -> tuple[str, ...]:
    if command == "count":
        return question.compared()
    if _takes_patterns(command):
        return (question.pattern(),)
    if COMMANDS[command].argument == "term":
        return (question.wanted[0].pattern,)
    names = tuple(map(quote_if_needed, question.names()))
    return names if command == "graph" else names[:1]


def _as(command: str, last: Draft) -> Draft:
    """The last query under another command, without what only its own command understood."""
    if command == last.command:
        return last
    subjects = tuple(subject.strip("*") for subject in last.subjects)
    if command not in ("count", "graph") and len(subjects) > 1:
        subjects = (" OR ".join(subjects),) if _takes_patterns(command) else subjects[:1]
    if not subjects:
        command = {"topic track": "topic list", "search": "articles"}.get(command, command)
    draft = Draft(command, subjects, when=last.when, options=last.without("sort", "limit").options)
    return draft.without(*(option.partition(":")[0] for option in draft.unusable))


def _drawn(question: Question, last: Draft) -> list[Draft]:
    if last.command == "graph" or (last.command == "count" and "by" in last.options):
        return [last]
    counted = _as("count", last).adding(by_option(units_of_time(question, last.when)[:1]))
    are_statistics = last.subjects and all(map(question.holdings.is_statistic, last.subjects))
    if last.command == "figures" or (are_statistics and last.command != "count"):
        return [_as("graph", last), counted]
    return [counted, _as("graph", last)] if are_statistics else [counted]


def _narrowed(last: Draft, pattern: str) -> Draft:
    def grouped(subject: str) -> str:
        is_either = any(token[:2] == ("operator", "or") for token in tokenize(subject))
        return f"({subject})" if is_either else subject

    subjects = tuple(f"{grouped(subject)} {grouped(pattern)}" for subject in last.subjects)
    return replace(last, subjects=subjects or (pattern,))


def _with_quantity(last: Draft, pattern: str, narrows: bool) -> Draft:
    """It takes the place of a range with the same unit, or else stands beside the last terms."""
    subject = last.subjects[0]
    old, new = _RANGE.search(subject), _RANGE.match(pattern)
    if old and new and subject.startswith(pattern[new.end() :], old.end()):
        return replace(last, subjects=(subject[: old.start()] + new[0] + subject[old.end() :],))
    return replace(last, subjects=(f"{subject} NEAR {pattern}" if narrows else pattern,))
