"""From a typed line to its readings, with or without a query before it."""

from dataclasses import replace
from datetime import date
from typing import NamedTuple

from kazoe_query.language import _
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.draft import Draft
from kazoe_server.asking.following import refinements
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.pieces import Line
from kazoe_server.asking.question import Question, read_question
from kazoe_server.asking.readings import Reader

LONGEST_QUESTION = 200
"""A longer line is a pattern."""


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
    line = Line(typed, holdings, today)
    question = read_question(line, holdings)
    # A whole line that articles hold may have been meant as a phrase, whatever else it says.
    as_typed = [literal] if holdings.hits(line.text) else []
    alone = _standing_alone(question, holdings)

    if last and (refined := refinements(question, Reader(question, holdings), last)):
        anew = [replace(draft, label=_("As a new question")) for draft in alone[:1]]
        return Meaning([*refined, *anew, *as_typed], refines=True, notes=_notes(question))
    is_one_piece = [piece[:2] for piece in line.pieces] == [(0, len(line.text))]
    if question.is_plain or not alone or (is_one_piece and question.times):
        return Meaning(_plain(question, literal, bool(as_typed), holdings))
    return Meaning([*alone, *as_typed], notes=_notes(question))


def _standing_alone(question: Question, holdings: Holdings) -> list[Draft]:
    """An outlet or a field's value is a filter, unless nothing else is there to ask about."""
    drafts = Reader(question, holdings).drafts()
    if not question.filters:
        return drafts
    as_terms = read_question(question.line, holdings, filters_are_terms=True)
    mentioning = Reader(as_terms, holdings).drafts()
    needs_a_subject = question.has(Cue.STORY, Cue.COURSE, Cue.FIRST, Cue.SEARCH, Cue.COMPARE)
    if not drafts or (needs_a_subject and not question.wanted):
        return mentioning
    other = [replace(draft, label=_("With the name as a word")) for draft in mentioning[:1]]
    return [drafts[0], *other, *drafts[1:]]


def _plain(question: Question, literal: Draft, is_held: bool, holdings: Holdings) -> list[Draft]:
    """Words that are tied by grammar, and that no article has just so, are searched for apart."""
    reader, text = Reader(question, holdings), question.line.text
    is_phrase = len(question.subjects) > 1 and not any(sign in text for sign in ' "[*「')
    if (
        is_phrase
        and not is_held
        and all(holdings.hits(text[s.start : s.end]) for s in question.subjects)
    ):
        return [*reader.drafts(), literal]
    if question.times:
        return [literal, *reader.drafts()[:1]]
    if holdings.lists_statistic(text):
        return [literal, Draft("graph", literal.subjects)]
    return [literal]


def _notes(question: Question) -> tuple[str, ...]:
    if question.quantity and question.quantity.includes_unwanted_end:
        return (_("A range includes its ends, so the bound itself is matched too."),)
    return ()
