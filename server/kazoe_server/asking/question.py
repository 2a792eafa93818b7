"""The pieces of a line, gathered into what is wanted, of what, and within which bounds."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeVar

from kazoe_query.lexer import quote
from kazoe_query.parser import parse
from kazoe_query.quantities import Quantity
from kazoe_query.syntax import Term as PatternTerm
from kazoe_query.terms import spell_literal
from kazoe_server.asking.cues import ABOUT_WORDS, ORDERS, WEAK, Cue
from kazoe_server.asking.holdings import Holdings
from kazoe_server.asking.pieces import (
    AskedUnit,
    Filter,
    Key,
    Limit,
    Line,
    Meaning,
    Operator,
    Piece,
    Term,
)
from kazoe_server.asking.times import When

Link = Literal["AND", "OR", "NOT", "NEAR", "list"]
"""How a subject is tied to the one before it. A list is AとB, which may mean both or each."""

_EITHER = re.compile(
    "(?:^|[ 、])(?:か|や|or)(?:[ 、]|$)|また[はわ]|又は|もしくは|あるいは|ないし|とか"
)
_LISTED = re.compile("[ ]?(?:と、?|[、,/]|および|及び|そして|,? and|vs\\.?|versus|with|to)[ ]?")
_AS_A_SUBJECT = re.compile(
    "について|に関|に対|を[めぐ巡]|という|って|とは|[がを](?:出|登場|含|検索|探)|に言及"
)
_LINKS_TO_CUE = re.compile("(?:[ 、:]|という|っていう|って|について|とは|[のはをにと])$")
_ENDS_A_QUESTION = re.compile(
    "(?:\\?|(?:です|ます|でした|ました|でしょう|ません)か|かな|っけ)[ 。!?]*$"
)
_INSIDE_A_PHRASE = re.compile("[ぁ-ん]{1,3}")
_SET_PHRASE_SHARE = 0.3
"""政治とカネ is one subject if it has this share of the hits of its rarer half."""

_Kind = TypeVar("_Kind")


class Subject(NamedTuple):
    text: str
    """As typed."""
    pattern: str
    start: int
    end: int
    link: Link = "AND"
    quantity: Quantity | None = None


@dataclass
class Question:
    line: Line
    cues: set[Cue] = field(default_factory=set)
    subjects: list[Subject] = field(default_factory=list)
    times: list[When] = field(default_factory=list)
    filters: list[Piece] = field(default_factory=list)
    keys: list[str] = field(default_factory=list)
    limit: int | None = None
    asked_unit: str | None = None
    phrase: Subject | None = None
    """All that stands in the subjects' place, grammar included: the を発表 of を発表の前の語."""

    def has(self, *cues: Cue) -> bool:
        return not self.cues.isdisjoint(cues)

    @property
    def order(self) -> Cue | None:
        return next((order for order in ORDERS if order in self.cues), None)

    @property
    def wanted(self) -> list[Subject]:
        return [subject for subject in self.subjects if subject.link != "NOT"]

    @property
    def quantity(self) -> Quantity | None:
        return next((each.quantity for each in self.subjects if each.quantity), None)

    @property
    def is_asked(self) -> bool:
        return bool(_ENDS_A_QUESTION.search(self.line.text))

    @property
    def is_plain(self) -> bool:
        """True for a word, phrase or pattern that asks nothing."""
        has_bounds = self.times or self.keys or self.quantity or self.limit or self.asked_unit
        leaves_out = self.has(Cue.WITHOUT) and len(self.wanted) < len(self.subjects)
        about_words = self.has(Cue.WORD) and self.has(
            Cue.NEAR, Cue.TOGETHER, Cue.BEFORE, Cue.AFTER, Cue.COMMON
        )
        is_common = self.has(Cue.COMMON) and self.line.text.endswith("は")
        asks = self.cues - WEAK or self.is_asked or about_words or is_common
        return not (asks or has_bounds or leaves_out)


def read_question(line: Line, holdings: Holdings, filters_are_terms: bool = False) -> Question:
    pieces = _with_mentions(line, filters_are_terms)
    question = Question(
        line,
        cues=set(_meanings(pieces, Cue)),
        times=_meanings(pieces, When),
        filters=[piece for piece in pieces if isinstance(piece.meaning, Filter)],
        keys=list(dict.fromkeys(key.name for key in _meanings(pieces, Key))),
        limit=next((limit.rows for limit in _meanings(pieces, Limit)), None),
        asked_unit=next((asked.unit for asked in _meanings(pieces, AskedUnit)), None),
    )
    question.subjects = _subjects(line, pieces, holdings)
    if not question.has(Cue.COMPARE, Cue.BOTH):
        question.subjects = _with_set_phrases(line, question.subjects, holdings)
    question.phrase = _phrase(line, pieces)
    return question


def _meanings(pieces: list[Piece], kind: type[_Kind]) -> list[_Kind]:
    return [piece.meaning for piece in pieces if isinstance(piece.meaning, kind)]


def _with_mentions(line: Line, filters_are_terms: bool) -> list[Piece]:
    """A cue or outlet is a term where it is talked about: 変化の類義語, NHKについて."""
    pieces = list(line.pieces)
    has_term = any(isinstance(piece.meaning, Term | Quantity) for piece in pieces)
    for number, piece in enumerate(pieces):
        meaning = piece.meaning
        before = pieces[number - 1].meaning if number else None
        after = pieces[number + 1] if number + 1 < len(pieces) else None
        following = after and after.meaning
        if isinstance(meaning, Filter):
            is_mention = filters_are_terms or bool(_AS_A_SUBJECT.match(line.text, piece.end))
        elif isinstance(meaning, Cue) and after and not has_term and line.is_nominal(piece):
            between = line.text[piece.end : after.start]
            is_mention = following in (Cue.SYNONYMS, Cue.USAGE, Cue.RELATED, Cue.NEAR)
            is_mention |= following == Cue.WORD and between in ("という", "って")
            is_mention &= meaning not in ABOUT_WORDS and bool(between)
        else:
            is_mention = False
        beside_operator = isinstance(before, Operator) or isinstance(following, Operator)
        if is_mention or (beside_operator and isinstance(meaning, Cue | Filter | When | Key)):
            pieces[number] = piece._replace(meaning=Term())
    return pieces


def _subjects(line: Line, pieces: list[Piece], holdings: Holdings) -> list[Subject]:
    subjects: list[Subject] = []
    for number, piece in enumerate(pieces):
        meaning, last = piece.meaning, subjects[-1] if subjects else None
        if last and piece.start < last.end:
            continue
        if meaning == Cue.WITHOUT:
            _leave_out(line, subjects)
        elif isinstance(meaning, Quantity):
            subjects.append(_quantity(line, pieces[number:], meaning, holdings))
        elif isinstance(meaning, Term) and meaning.is_noun:
            subjects.append(_term(line, piece, meaning))
        if subjects and subjects[-1] is not last and subjects[-1].start == piece.start:
            since = last.end if last else 0
            between = [each.meaning for each in pieces[:number] if each.start >= since]
            link = _link(line.text[since : piece.start], between)
            subjects[-1] = subjects[-1]._replace(link=link)
    return subjects


def _term(line: Line, piece: Piece, term: Term) -> Subject:
    start, end, _ = piece
    text = line.typed(start + 1, end - 1) if term.is_quoted else line.typed(start, end)
    return Subject(text, text if term.is_pattern else spell_literal(text), start, end)


def _quantity(line: Line, pieces: list[Piece], quantity: Quantity, holdings: Holdings) -> Subject:
    """With the words after it that the corpus has there too: [80..]歳の男性."""
    start, end = quantity.start, pieces[0].end
    pattern = quantity.range + quantity.unit
    ends = [len(line.text)] if len(pieces) == 1 else []
    if len(pieces) > 1 and pieces[1].meaning == Term():
        ends = [len(line.text)] * (len(pieces) == 2) + [pieces[1].end]
    for longer_end in ends:
        rest = line.text[end:longer_end]
        if rest.isalnum() and holds(pattern + rest, holdings):
            pattern, end = pattern + line.typed(end, longer_end), longer_end
            break
    return Subject(line.typed(start, end), pattern, start, end, quantity=quantity)


def holds(word: str, holdings: Holdings) -> bool:
    """Whether a word of a pattern that has no gap occurs in the corpus."""
    term = parse(f"search {word}").pattern
    return isinstance(term, PatternTerm) and holdings.hits(term.phrases[0]) > 0


def _link(text: str, between: list[Meaning]) -> Link:
    operators = [each.name for each in between if isinstance(each, Operator)]
    if "NOT" in operators or Cue.NOT in between:
        return "NOT"
    if "NEAR" in operators:
        return "NEAR"
    if "OR" in operators or _EITHER.search(text):
        return "OR"
    return "list" if _LISTED.fullmatch(text) and not operators else "AND"


def _leave_out(line: Line, subjects: list[Subject]) -> None:
    """The last subject, and those that と or や tie to it: 津波や噴火を除く."""
    for number in reversed(range(len(subjects))):
        subject = subjects[number]
        subjects[number] = subject._replace(link="NOT")
        if subject.link == "AND" or line.text[subject.start - 1] in "、, ":
            break


def _with_set_phrases(line: Line, subjects: list[Subject], holdings: Holdings) -> list[Subject]:
    joined: list[Subject] = []
    for subject in subjects:
        if joined and _is_set_phrase(line, joined[-1], subject, holdings):
            first = joined.pop()
            text = line.typed(first.start, subject.end)
            subject = first._replace(text=text, pattern=spell_literal(text), end=subject.end)
        joined.append(subject)
    return joined


def _is_set_phrase(line: Line, left: Subject, right: Subject, holdings: Holdings) -> bool:
    if not _INSIDE_A_PHRASE.fullmatch(line.text, left.end, right.start):
        return False
    if left.quantity or right.quantity or right.link in ("NOT", "OR"):
        return False
    hits = holdings.hits(line.text[left.start : right.end])
    halves = [line.text[half.start : half.end] for half in (left, right)]
    if not hits or min(map(len, halves)) == 1:  # 父の日: one character is no subject
        return hits > 0 and right.link == "AND"
    return hits >= _SET_PHRASE_SHARE * min(map(holdings.hits, halves))


def _phrase(line: Line, pieces: list[Piece]) -> Subject | None:
    terms = [piece for piece in pieces if isinstance(piece.meaning, Term)]
    for piece in terms:
        if isinstance(piece.meaning, Term) and piece.meaning.is_quoted:
            return _term(line, piece, piece.meaning)
    first = terms[0].start if terms else 0
    start = max((piece.end for piece in pieces if piece.end <= first), default=0)
    others = (piece for piece in pieces if not isinstance(piece.meaning, Term))
    end = min((piece.start for piece in others if piece.start >= first), default=len(line.text))
    if start:
        start = first
    said = line.text[start:end]
    if end < len(line.text):
        said = _LINKS_TO_CUE.sub("", said.rstrip())
    if not (text := line.typed(start, start + len(said.rstrip("?。! "))).strip()):
        return None
    is_pattern = any(piece.meaning == Term(is_pattern=True) for piece in terms)
    pattern = text if is_pattern else quote(text) if " " in text else spell_literal(text)
    return Subject(text, pattern, start, start + len(said))
