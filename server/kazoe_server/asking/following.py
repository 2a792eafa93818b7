"""A line that refines the last query: 去年は？, 月別に, 台風は？, 多い順に, グラフにして."""

import re
from collections.abc import Callable
from dataclasses import replace

from kazoe_query.commands import COMMANDS
from kazoe_query.language import _
from kazoe_query.lexer import quote_if_needed, tokenize, unquote
from kazoe_query.rewriting import joined
from kazoe_server.asking.bounds import bounded, by_option, keys_of, keys_over_time
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.deciding import Intent
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings import range_of_figures, unless_empty
from kazoe_server.asking.statistics import is_group, needs_a_subject, subject_of, with_subject

_OF_STATISTICS = ("graph", "figures")
_ABOUT_NO_SUBJECT = ("show", "topic show", "topic relate", "topic predict")
_OF_AN_EVENT = ("articles", "search", "topic track")
_PATTERN_SYNTAX = re.compile(r'[\[*("]|\b(?:OR|NOT|NEAR) ')
_BESIDE_ANY_NUMBER = re.compile(r"([^A-Z\[(]+) NEAR \[\.\.\]")
_RANGE = re.compile(r"\[[^\[\]]*\]")


def refinements(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """Empty if the line stands by itself."""
    command = COMMANDS[last.command]
    is_closed = command.writes or not command.options or last.command in _ABOUT_NO_SUBJECT
    is_of_the_corpus = question.has(Cue.CORPUS) and not question.has(Cue.SAME, Cue.AMONG)
    if is_closed or is_of_the_corpus:
        return []
    if question.wanted and intent.turn in ("again", "as well"):
        last = _graph_behind(last)
    if drafts := _of_the_last_subject(question, intent, last):
        return [bounded(draft, question, intent.order) for draft in drafts]
    if intent.turn == "anew":
        return []
    if question.has(Cue.ANY_TIME):
        last = replace(last, when=None)
    only_leaves_out = question.subjects and not question.wanted
    turn = "narrowed" if only_leaves_out else intent.turn
    drafts = _DRAFTS_OF_TURN[turn](question, intent, last)
    keys = keys_of(question, last.when)
    if drafts and keys and (question.keys or "vs" not in COMMANDS[drafts[0].command].options):
        counted = _as("count", drafts[0]).adding(by_option(keys))
        # Of a statistic, `by:` keeps the points of that length of time.
        stays = drafts[0].command in _OF_STATISTICS
        drafts = [drafts[0].adding(by_option(keys)), counted] if stays else [counted]
    return [bounded(draft, question, intent.order) for draft in drafts]


def _graph_behind(last: Draft) -> Draft:
    """A search beside any number stood in for an empty graph, and the next name may have one."""
    stood_in = last.command == "search" and _BESIDE_ANY_NUMBER.fullmatch(last.subjects[0])
    return _of_names(_as("graph", last), [stood_in[1].replace(" ", "の")]) if stood_in else last


def _of_the_last_subject(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """男女別に after a statistic, and 死者は？ after the articles or the story of an event."""
    if not last.subjects:
        return []
    if last.command in _OF_STATISTICS and question.has(Cue.BREAKDOWN) and not question.subjects:
        return [_of_names(_as("graph", last), question.with_breakdown(_names_of(last)))]
    names = question.names()
    if not (names and all(map(needs_a_subject, names))) or question.quantity:
        return []
    if intent.turn == "anew":
        asks_for_figures = intent.wishes[0] in _OF_STATISTICS
    else:
        asks_for_figures = intent.turn == "again" and last.command in _OF_AN_EVENT
    is_statistic = last.command in _OF_STATISTICS
    subject = subject_of(_names_of(last)[0]) if is_statistic else _names_of(last)[0]
    if not (asks_for_figures and subject) or _PATTERN_SYNTAX.search(subject):
        return []
    graph = _of_names(_as("graph", last), [f"{subject}の{name}" for name in names])
    sentences = replace(_as("search", graph), subjects=(f"{subject} {question.pattern('OR')}",))
    return [unless_empty(graph), sentences]


def _again(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """The same command within other bounds, or of another subject."""
    if not question.wanted:
        if not question.pieces:  # ありがとう
            return []
        has_no_order = last.command == "topic track" and intent.order != "none"
        return [_as("articles", last) if has_no_order else last]
    if question.quantity and last.subjects:
        return [_with_quantity(question, last)]
    if COMMANDS[last.command].argument == "none":
        last = _as("articles", last)
    subjects = _subjects_for(last.command, question)
    draft = replace(last.without("series", "topic"), subjects=subjects)
    if last.command not in _OF_STATISTICS:
        return [draft]
    is_a_thing = all(question.holdings.kind_of(name) == "thing" for name in question.names())
    alone = [_over_time(question, draft), draft] if is_a_thing else [draft]
    if (names := _completed_names(question, last)) == question.names():
        return alone
    completed = _of_names(last, names)
    note = _("{query} has no rows, so the line is read by itself.")
    return [replace(completed, if_empty=note.format(query=completed.text())), *alone]


def _completed_names(question: Question, last: Draft) -> list[str]:
    """After トヨタの売上高, ホンダ keeps its measure and 営業利益 its subject."""
    is_named = any(question.line.has_name(each.start, each.end) for each in question.wanted)

    def completed(name: str, before: str) -> str:
        subject = subject_of(before)
        if not before or subject_of(name):
            return name
        if question.holdings.kind_of(name) != "thing" and not is_group(name):
            return f"{subject}の{name}" if subject else name
        return with_subject(before, name) if subject or is_named or is_group(name) else name

    earlier = _names_of(last) or [""]
    names = [completed(name, before) for name in question.names() for before in earlier]
    return list(dict.fromkeys(names))


def _names_of(last: Draft) -> list[str]:
    return [unquote(subject) for subject in last.subjects]


def _of_names(last: Draft, names: list[str]) -> Draft:
    kept = names if last.command == "graph" else names[:1]
    return replace(last.without("series", "topic"), subjects=tuple(map(quote_if_needed, kept)))


def _otherwise(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """Another command, of the same subject."""
    if question.wanted:
        return []
    drafts: list[Draft] = []
    lists_values = question.has(Cue.LIST) and not question.has(Cue.ARTICLES, Cue.NEWS, Cue.TITLE)
    if lists_values and last.command in _OF_STATISTICS and last.subjects:
        drafts += (_as("figures", replace(last, subjects=(name,))) for name in last.subjects)
    for wish in intent.close:
        if wish == "coverage" or (wish == "numbers" and not any(map(_RANGE.search, last.subjects))):
            drafts.append(_over_time(question, last))
        elif wish == "usage before":
            before = tuple(f"*{subject}" for subject in _as("search", last).subjects)
            drafts.append(replace(_as("usage", last), subjects=before))
        elif wish not in ("brief", "nothing", "status", "watch"):
            drafts.append(_as(wish, last))
    return drafts


def _as_well(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """A further subject to compare."""
    if not last.subjects:
        return _again(question, intent, last)
    if last.command == "graph":
        added = tuple(map(quote_if_needed, _completed_names(question, last)))
        return [replace(last, subjects=(*last.subjects, *added))]
    both = _as("count", last)
    return [replace(both, subjects=(*both.subjects, *question.compared()))]


def _narrowed(question: Question, intent: Intent, last: Draft) -> list[Draft]:
    """Those of the last query's articles that have a further subject, or lack it."""
    if question.quantity or not question.subjects:
        return _again(question, intent, last)
    if last.command in _OF_STATISTICS and question.wanted:  # トヨタだけ
        return [replace(last, subjects=(joined(question.story_name(), *last.subjects[:1]),))]
    if question.has(Cue.HOW_MANY):
        last = _as("count", last)
    last = _with_pattern(last)
    added = _grouped(question.pattern()) or " ".join(f"NOT {s.pattern}" for s in question.subjects)
    subjects = tuple(f"{_grouped(subject)} {added}" for subject in last.subjects)
    return [replace(last, subjects=subjects or (added,))]


_DRAFTS_OF_TURN: dict[str, Callable[[Question, Intent, Draft], list[Draft]]] = {
    "again": _again,
    "otherwise": _otherwise,
    "as well": _as_well,
    "narrowed": _narrowed,
}


def _takes_patterns(command: str) -> bool:
    return "pattern" in COMMANDS[command].argument


def _with_pattern(last: Draft) -> Draft:
    return last if _takes_patterns(last.command) else _as("articles", last)


def _subjects_for(command: str, question: Question) -> tuple[str, ...]:
    if command == "count":
        return question.compared()
    if _takes_patterns(command):
        return (question.pattern(),)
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


def _over_time(question: Question, last: Draft) -> Draft:
    if last.command == "count" and "by" in last.options:
        return last
    return _as("count", last).adding(by_option(keys_over_time(question, last.when)[0]))


def _grouped(pattern: str) -> str:
    is_either = any(token[:2] == ("operator", "or") for token in tokenize(pattern))
    return f"({pattern})" if is_either else pattern


def _with_quantity(question: Question, last: Draft) -> Draft:
    """It takes the place of a range with the same unit, or else stands beside the last terms."""
    if last.command in _OF_STATISTICS and question.quantity:
        return replace(_as("figures", last), range=range_of_figures(question.quantity))
    last, pattern = _with_pattern(last), question.pattern()
    subject = last.subjects[0]
    old, new = _RANGE.search(subject), _RANGE.match(pattern)
    if old and new and subject.startswith(pattern[new.end() :], old.end()):
        return replace(last, subjects=(subject[: old.start()] + new[0] + subject[old.end() :],))
    narrows = question.has(Cue.ONLY, Cue.AMONG)
    return replace(last, subjects=(f"{subject} NEAR {pattern}" if narrows else pattern,))
