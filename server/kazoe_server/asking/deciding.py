"""The classifiers at work on a line: first its subjects, then what is wanted of them."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple, cast

from kazoe_server.asking import features
from kazoe_server.asking.classifiers import shipped_classifiers
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import NOUN, LinePiece, Mention, Operator
from kazoe_server.asking.question import Question
from kazoe_server.asking.subjects import Conjunction, Subject, find_subjects

CLOSE = 0.15
"""A reading is offered too if it is at least this likely beside the likeliest."""

_TIES_TWO_NOUNS = re.compile("[のがを]|(?:へ|で|と|から)の|による|[にがを][^、。?!]{1,5}[たる]")
_KNOWN_AS_WORDING = 1.0  # log odds


class Chooser(NamedTuple):
    """Chooses by features. In fitting it looks the answer up, so it is also given the words."""

    role: Callable[[Iterator[str], LinePiece], str]
    link: Callable[[Iterator[str], Subject, Subject], str]
    keeps_neighbours: bool = False
    """Whether a noun that is tied to a subject is one too, whatever `role` says."""


class Intent(NamedTuple):
    wishes: list[str]
    """Every one, the likeliest first."""
    close: list[str]
    """Those that are nearly as likely as the first, with it."""
    order: str
    turn: str


def _role_or_subject(features: Iterator[str], _piece: LinePiece) -> str:
    chances = shipped_classifiers().role.chances(features)
    best = next(iter(chances))
    return "wanted" if chances["wanted"] >= CLOSE * chances[best] else best


FITTED = Chooser(
    role=lambda seen, _piece: shipped_classifiers().role.best(seen),
    link=lambda seen, _left, _right: shipped_classifiers().link.best(seen),
    keeps_neighbours=True,
)
GENEROUS = FITTED._replace(role=_role_or_subject)
"""In doubt it takes a noun for a subject."""


def keeping_names(line: Line) -> Chooser:
    """It is generous, and never takes a name for wording."""

    def role(features: Iterator[str], piece: LinePiece) -> str:
        best = GENEROUS.role(features, piece)
        is_name = piece.meaning == NOUN and line.has_name(piece.start, piece.end)
        # The dictionary lacks every English word, so there they all look like names.
        return "wanted" if best == "wording" and is_name and not line.has_latin_sentence else best

    return FITTED._replace(role=role)


def question_of(line: Line, found: list[LinePiece], chooser: Chooser = FITTED) -> Question:
    pieces = [_with_role(line, found, number, chooser) for number in range(len(found))]
    if chooser.keeps_neighbours:
        pieces = _with_neighbours_of_subjects(line, found, pieces)
    subjects: list[Subject] = []
    for subject in find_subjects(line, pieces):
        previous = subjects[-1] if subjects else None
        if subject.link is None and previous and not (subject.quantity or previous.quantity):
            link = chooser.link(
                features.of_link(line, pieces, previous, subject), previous, subject
            )
            subject = subject._replace(link=cast(Conjunction, link))
        subjects.append(subject)
    return Question(line, pieces, subjects)


def intent_of(question: Question, last_subjects: tuple[str, ...] = ()) -> Intent:
    classifiers, seen = shipped_classifiers(), list(features_of(question, last_subjects))
    chances = classifiers.wish.chances(seen)
    close = [wish for wish, chance in chances.items() if chance >= CLOSE * max(chances.values())]
    return Intent(list(chances), close, classifiers.order.best(seen), classifiers.turn.best(seen))


def features_of(question: Question, last_subjects: tuple[str, ...]) -> Iterator[str]:
    """A line without a subject is taken to be about that of the last query."""
    names = question.names() or ([] if question.quantity else list(last_subjects))
    kind = question.holdings.kind_of(names[0]) if names else "nothing"
    return features.of_line(question.line, question.pieces, kind)


def _with_neighbours_of_subjects(
    line: Line, found: list[LinePiece], pieces: list[LinePiece]
) -> list[LinePiece]:
    """The クマ of クマに襲われた事故. Leaving a subject out is the worse mistake.

    Only a noun that is itself known to word questions may go, as the 話 of 地震の話 does.
    """
    kept = list(pieces)
    nouns = [number for number, piece in enumerate(found) if piece.meaning == NOUN]
    for left, right in pairwise(nouns):
        if not _TIES_TWO_NOUNS.fullmatch(line.text, found[left].end, found[right].start):
            continue
        for number, other in ((left, right), (right, left)):
            spelling = features.SPELLING + line.text[found[number].start : found[number].end]
            leaning = shipped_classifiers().role.leaning(spelling, "wording", "wanted")
            is_left_out = kept[number].meaning == Cue.FILLER and kept[other].meaning == NOUN
            if is_left_out and leaning < _KNOWN_AS_WORDING:
                kept[number] = found[number]
    return kept


def _with_role(line: Line, pieces: list[LinePiece], number: int, chooser: Chooser) -> LinePiece:
    """A noun may only word the question, and a cue may be what it is about: 変化の類義語."""
    piece = pieces[number]
    meaning, neighbours = piece.meaning, pieces[max(number - 1, 0) : number + 2]
    is_term = isinstance(meaning, Mention) and meaning.is_noun
    is_nominal_cue = isinstance(meaning, Cue) and line.is_nominal(piece.start, piece.end)
    is_operand = any(isinstance(each.meaning, Operator) for each in neighbours)
    if is_operand or not (is_term or is_nominal_cue):
        return piece
    role = chooser.role(features.of_role(line, pieces, number), piece)
    if role == "wording":
        return piece._replace(meaning=Cue.FILLER) if is_term else piece
    term = meaning if isinstance(meaning, Mention) else NOUN
    return piece._replace(meaning=term._replace(is_unwanted=role == "unwanted"))
