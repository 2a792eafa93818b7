"""From a typed line to its readings, with or without a query before it."""

import re
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from kazoe_query.fold import fold
from kazoe_query.language import _
from kazoe_query.scripts import HIRAGANA
from kazoe_server.asking.cues import ORDERS, WANTS, Cue
from kazoe_server.asking.deciding import GENEROUS, Intent, intent_of, keeping_names, question_of
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.following import refinements
from kazoe_server.asking.headcounts import with_named_headcounts
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import LinePiece, Mention
from kazoe_server.asking.question import Question
from kazoe_server.asking.readings import readings
from kazoe_server.asking.terms import whole_terms

LONGEST_QUESTION = 200
"""A longer line is a pattern."""

_HAS_GRAMMAR = re.compile(f"[{HIRAGANA}]|(?:^| )(?:what|which|words?) ")
_HAS_SYNTAX = re.compile(r'["\[*]|「[^「」]*(?:\.\.|。。|~)| (?:and|or|not|near) ')
_NEED_A_SUBJECT = ("topic track", "search", "synonyms", "usage", "related")


class Meaning(NamedTuple):
    drafts: list[Draft]
    """The likeliest first; never empty."""
    refines: bool = False
    """Whether the first takes something from the last query."""
    notes: tuple[str, ...] = ()


def understand(typed: str, last: Draft | None, holdings: Holdings, today: date) -> Meaning:
    literal = Draft("search", (typed,), label=_("The words as typed"))
    if len(typed) > LONGEST_QUESTION:
        return Meaning([literal])
    said = typed if holdings.hits(fold(typed)) else with_named_headcounts(typed)
    line = Line(said, holdings, today)
    question = question_of(line, pieces := whole_terms(line))
    if not question.subjects and not question.filters:
        # Without its only noun, a line would be about everything, or about the last subject.
        question = question_of(line, pieces, keeping_names(line))
    # A whole line that articles hold may have been meant as a phrase, whatever else it says.
    is_held = holdings.hits(question.line.text) > 0
    is_word_list = " " in typed and not _HAS_GRAMMAR.search(question.line.text)
    as_typed = [literal] if is_held or (is_word_list and not question.quantity) else []

    intent = intent_of(question)
    if last and (refined := refinements(question, intent_of(question, last.subjects), last)):
        may_be_whole = question.wanted or (question.times and question.has(*WANTS))
        alone = _alone(question, intent)[:1] if may_be_whole else []
        anew = [replace(draft, label=_("As a new question")) for draft in alone]
        notes = _notes(question, pieces, refined[0])
        return Meaning([*refined, *anew, *as_typed], refines=True, notes=notes)
    if said == typed and _is_searched_as_typed(question, intent, is_held):
        return Meaning([literal, *_other_than_a_search(question, intent, literal)])
    if not (drafts := _alone(question, intent)):
        note = _(
            "This names nothing to ask about, so it is searched for as typed. "
            "Questions look like 地震の記事は何件？ or 内閣支持率の推移."
        )
        return Meaning([literal], notes=(note,))
    if (fuller := question_of(line, pieces, GENEROUS)).subjects != question.subjects:
        label = _("With more of its words")
        drafts += [replace(each, label=label) for each in readings(fuller, intent_of(fuller))[:1]]
    return Meaning([*drafts, *as_typed], notes=_notes(question, pieces, drafts[0]))


def _is_searched_as_typed(question: Question, intent: Intent, is_held: bool) -> bool:
    """True for a word or a pattern, and for a phrase that asks nothing and that articles hold."""
    line = question.line
    if [piece[:2] for piece in question.pieces] == [(0, len(line.text))] and not question.quantity:
        return line.is_nominal(0, len(line.text))  # 2005年 and 歴史 are words too
    if is_held and not (question.is_asked or question.quantity):
        is_fragment = any(line.words[at].pos1 in ("助詞", "助動詞", "接続詞") for at in (0, -1))
        if is_fragment or not (question.has(*WANTS) or question.times or question.keys):
            return True
    if not _is_plain(question):
        return False
    if _HAS_SYNTAX.search(line.text) or not _HAS_GRAMMAR.search(line.text):
        return True
    # What is left is searched for by its terms, where the line as a whole would find nothing.
    terms_are_held = all(line.holdings.hits(fold(each.text)) for each in question.subjects)
    is_by_terms = " " not in line.text and len(question.pieces) > 1 and terms_are_held
    return intent.wishes[0] == "search" and not is_by_terms


def _is_plain(question: Question) -> bool:
    """True for a line that has no word of a question."""
    bounds = question.times, question.keys, question.quantity, question.limit, question.asked_unit
    leaves_out = question.has(Cue.WITHOUT, Cue.NOT) and question.wanted != question.subjects
    asks = question.has(*WANTS, *ORDERS, Cue.REQUEST, Cue.TITLE) or question.is_asked
    return not (asks or any(bounds) or leaves_out)


def _other_than_a_search(question: Question, intent: Intent, literal: Draft) -> list[Draft]:
    if not _is_plain(question):
        return readings(question, intent)[:1]
    is_statistic = question.holdings.lists_statistic(question.line.text)
    return [Draft("graph", literal.subjects)] if is_statistic else []


def _alone(question: Question, intent: Intent) -> list[Draft]:
    """An outlet or a field's value is a filter, unless nothing else is there to ask about."""
    drafts = readings(question, intent)
    if not question.filters:
        return drafts
    with_terms = question_of(question.line, whole_terms(question.line, filters_are_terms=True))
    other_intent = intent_of(with_terms)
    as_terms = readings(with_terms, other_intent)
    needs_a_subject = other_intent.wishes[0] in _NEED_A_SUBJECT or question.has(
        Cue.FIRST, Cue.COMPARE
    )
    if not drafts or (needs_a_subject and not question.wanted):
        return as_terms
    other = [replace(draft, label=_("With the name as a word")) for draft in as_terms[:1]]
    return [drafts[0], *other, *drafts[1:]]


def _notes(question: Question, pieces: list[LinePiece], draft: Draft) -> tuple[str, ...]:
    notes = []
    if unused := _unused_words(question, pieces, draft):
        notes.append(
            _("The query does not use these words: {words}").format(words=", ".join(unused))
        )
    if question.quantity and question.quantity.includes_unwanted_end:
        notes.append(_("A range includes its ends, so the bound itself is matched too."))
    return tuple(notes)


def _unused_words(question: Question, pieces: list[LinePiece], draft: Draft) -> list[str]:
    """The nouns, verbs and adjectives that are no cue and that the query lacks."""
    line, query = question.line, fold(" ".join(draft.subjects))
    used = [each for each in question.subjects if each.quantity or fold(each.pattern) in query]
    unused = []
    for start, end, meaning in pieces:
        is_used = any(each.start <= start < each.end for each in used)
        if isinstance(meaning, Mention) and not (is_used or line.text[start:end] in query):
            unused.append(line.typed(start, end if meaning.is_noun else line.inflected_end(end)))
    if question.has(Cue.BREAKDOWN) and draft.command not in ("graph", "figures"):
        unused.append(question.said(Cue.BREAKDOWN))
    return list(dict.fromkeys(unused))
