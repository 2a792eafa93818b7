"""What a question is about: its terms and quantities, and how they are tied to each other."""

import re
from typing import Literal, NamedTuple, cast

from kazoe_query.quantities import SpokenRange
from kazoe_query.scripts import HIRAGANA
from kazoe_query.terms import spell_literal
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import NOUN, LinePiece, Mention, Operator

Conjunction = Literal["AND", "OR", "NOT", "NEAR", "list"]
"""How a subject is tied to the one before it. A list is AとB, which may mean both or each."""

SET_PHRASE_SHARE = 0.6
"""政治とカネ is one subject if it has this share of the hits of its rarer half."""

_INSIDE_A_PHRASE = re.compile(f"[{HIRAGANA}]{{1,3}}|・")
_HONORIFIC = re.compile("(?<=..)(?:さん|氏|様|くん)$")
_LEADS_TO_A_CUE = re.compile("(?:[ 、:]|という|っていう|って|について|とは|ときたら|[のはをにと])$")
_MARKS_A_NOUN = ("の", "は", "を", "に", "って", "という")
_OPENING = re.compile(".*[、。?!]")


class Subject(NamedTuple):
    text: str
    """As typed, without quotation marks."""
    pattern: str
    start: int
    end: int
    link: Conjunction | None = None
    """None is AND, unless a classifier finds otherwise."""
    quantity: SpokenRange | None = None


def find_subjects(line: Line, pieces: list[LinePiece]) -> list[Subject]:
    """With the links that typed operators and the subjects' roles give."""
    subjects: list[Subject] = []
    link: Conjunction | None = None
    for number, piece in enumerate(pieces):
        meaning = piece.meaning
        if subjects and piece.start < subjects[-1].end:
            continue
        if isinstance(meaning, Operator):
            link = cast(Conjunction, meaning.name)
        elif isinstance(meaning, SpokenRange):
            subjects.append(_quantity(line, pieces[number:], meaning)._replace(link=link))
            link = None
        elif isinstance(meaning, Mention) and meaning.is_noun:
            link = "NOT" if meaning.is_unwanted else link
            subjects.append(_term(line, piece, meaning)._replace(link=link))
            link = None
    if not subjects:
        return _verb_as_subject(line, pieces)
    sets_apart = any(each.meaning in (Cue.COMPARE, Cue.BOTH, Cue.EITHER) for each in pieces)
    return subjects if sets_apart else _with_set_phrases(line, subjects)


def find_phrase(line: Line, pieces: list[LinePiece]) -> Subject | None:
    """All that stands in the subjects' place, grammar included: the を発表 of を発表の前の語."""
    terms = [(piece, piece.meaning) for piece in pieces if isinstance(piece.meaning, Mention)]
    if quoted := [_term(line, piece, term) for piece, term in terms if term.is_quoted]:
        return quoted[0]
    starts = [piece.start for piece, term in terms if term.is_noun] or [p.start for p, _ in terms]
    first = starts[0] if starts else 0
    others = [piece for piece in pieces if not isinstance(piece.meaning, Mention)]
    before = max((piece.end for piece in others if piece.end <= first), default=0)
    if line.text.startswith(" ", before):  # what comes before を否定
        start = before + 1
    elif opening := _OPENING.match(line.text, before, first):
        start = opening.end()
    else:
        start = first if before else 0
    end = min((piece.start for piece in others if piece.start >= first), default=None)
    said = line.text[start:end].rstrip("?。! ")
    end = start + len(_LEADS_TO_A_CUE.sub("", said))
    if not (text := line.typed(start, end).strip()):
        return None
    if any(term.is_pattern for _, term in terms):
        return Subject(text, text, start, end)
    return Subject(text, spell_literal(text), start, end)


def _term(line: Line, piece: LinePiece, term: Mention) -> Subject:
    start, end, _ = piece
    if term.is_pattern:
        return Subject(line.typed(start, end), line.typed(start, end), start, end)
    if term.is_quoted:
        text = line.typed(start + 1, end - 1)
    else:
        text = _HONORIFIC.sub("", line.typed(start, end))
        text = text if line.has_name(start, end) else line.typed(start, end)
    return Subject(text, spell_literal(text), start, end)


def _quantity(line: Line, pieces: list[LinePiece], quantity: SpokenRange) -> Subject:
    """With the words after it, if the corpus has them there too: [80..]歳の男性."""
    start, end = quantity.start, pieces[0].end
    pattern = quantity.range + quantity.unit
    has_term = len(pieces) > 1 and pieces[1].meaning == NOUN
    longer_ends = [len(line.text), pieces[1].end] if has_term else [len(line.text)]
    for longer_end in longer_ends if quantity.unit else ():  # the 6 of 震度6 may go on as 6強
        rest = line.typed(end, longer_end)
        # 80歳を超える男性 is written 80歳の男性.
        is_attributive = rest and line.text[end - 1] in "るたい"
        for longer in [f"の{rest}", rest] if is_attributive else [rest]:
            if line.holdings.holds(pattern + longer):
                text = line.typed(start, longer_end)
                return Subject(text, pattern + longer, start, longer_end, quantity=quantity)
    return Subject(line.typed(start, end), pattern, start, end, quantity=quantity)


def _verb_as_subject(line: Line, pieces: list[LinePiece]) -> list[Subject]:
    """The verb of 上がるの類義語, or the greeting of ありがとうは何回."""
    if (phrase := find_phrase(line, pieces)) is None:
        return []
    cue = next((piece for piece in pieces if piece.start >= phrase.end), None)
    is_marked = cue is not None and line.text[phrase.end : cue.start] in _MARKS_A_NOUN
    is_content = line.word_at(phrase.start).pos1 in ("動詞", "形容詞", "副詞", "感動詞")
    is_a_clause = phrase.text.endswith("の")  # 初めて載ったのはいつ
    return [phrase] if is_marked and is_content and not is_a_clause else []


def _with_set_phrases(line: Line, subjects: list[Subject]) -> list[Subject]:
    joined: list[Subject] = []
    for subject in subjects:
        if joined and _is_set_phrase(line, joined[-1], subject):
            first = joined.pop()
            text = line.typed(first.start, subject.end)
            subject = first._replace(text=text, pattern=spell_literal(text), end=subject.end)
        joined.append(subject)
    return joined


def _is_set_phrase(line: Line, left: Subject, right: Subject) -> bool:
    if not _INSIDE_A_PHRASE.fullmatch(line.text, left.end, right.start):
        return False
    if left.quantity or right.quantity or left.link != right.link:
        return False
    hits = line.holdings.hits(line.text[left.start : right.end])
    halves = [line.text[half.start : half.end] for half in (left, right)]
    if not hits or min(map(len, halves)) == 1:  # 父の日: one character is no subject
        return hits > 0 and line.text[left.end] not in "とかや・"
    return hits >= SET_PHRASE_SHARE * min(map(line.holdings.hits, halves))
