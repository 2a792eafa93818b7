"""What a question is about: its terms and quantities, and how they are tied to each other."""

import re
from typing import Literal, NamedTuple

from kazoe_query.lexer import quote
from kazoe_query.quantities import Quantity
from kazoe_query.terms import spell_literal
from kazoe_server.asking.cues import WANTS, Cue
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import NOUN, QUOTATION, Operator, Piece, Term

Link = Literal["AND", "OR", "NOT", "NEAR", "list"]
"""How a subject is tied to the one before it. A list is AとB, which may mean both or each."""

SET_PHRASE_SHARE = 0.6
"""政治とカネ is one subject if it has this share of the hits of its rarer half."""

_EITHER = re.compile("(?:^|[ 、])(?:か|や|or)(?:[ 、]|$)|または|又は|もしくは|あるいは|ないし|とか")
_LISTED = re.compile(" ?(?:と、?|[、,/]|および|及び|そして|,? and|vs\\.?|versus|with|to) ?")
_INSIDE_A_PHRASE = re.compile("[ぁ-ん]{1,3}")
_HONORIFIC = re.compile("(?<=..)(?:さん|氏|様|くん)$")
_MARKS_A_SUBJECT = re.compile(
    "について|に(?:関|対|触れ|言及|絞|限)|[をもが](?:含|入|出[てるた]|ある|めぐ|巡)|関[連係]|だけ|のみ|の|と|でも|$"
)
_LEADS_TO_A_CUE = re.compile("(?:[ 、:]|という|っていう|って|について|とは|[のはをにと])$")


class Subject(NamedTuple):
    text: str
    """As typed, without quotation marks."""
    pattern: str
    start: int
    end: int
    link: Link = "AND"
    quantity: Quantity | None = None


def find_subjects(line: Line, pieces: list[Piece]) -> list[Subject]:
    subjects: list[Subject] = []
    for number, piece in enumerate(pieces):
        meaning, done = piece.meaning, subjects[-1].end if subjects else 0
        if piece.start < done:
            continue
        link = _link(line, [each for each in pieces[:number] if each.start >= done], done, piece)
        if meaning == Cue.WITHOUT:
            _leave_out(line, subjects)
        elif meaning == Cue.CORRECTION:
            del subjects[-1:]
        elif isinstance(meaning, Quantity):
            subjects.append(_quantity(line, pieces[number:], meaning)._replace(link=link))
        elif isinstance(meaning, Term) and meaning.is_noun:
            subjects.append(_term(line, piece, meaning)._replace(link=link))
    subjects = [each for each in subjects if not _is_adverbial(line, pieces, each)]
    return subjects[:1] + [each for each in subjects[1:] if not _is_wording(line, pieces, each)]


def with_set_phrases(line: Line, subjects: list[Subject]) -> list[Subject]:
    joined: list[Subject] = []
    for subject in subjects:
        if joined and _is_set_phrase(line, joined[-1], subject):
            first = joined.pop()
            text = line.typed(first.start, subject.end)
            subject = first._replace(text=text, pattern=spell_literal(text), end=subject.end)
        joined.append(subject)
    return joined


def find_phrase(line: Line, pieces: list[Piece]) -> Subject | None:
    """All that stands in the subjects' place, grammar included: the を発表 of を発表の前の語."""
    terms = [(piece, piece.meaning) for piece in pieces if isinstance(piece.meaning, Term)]
    if quoted := [_term(line, piece, term) for piece, term in terms if term.is_quoted]:
        return quoted[0]
    first = terms[0][0].start if terms else 0
    before = max((piece.end for piece in pieces if piece.end <= first), default=0)
    is_set_apart = line.text.startswith(" ", before)  # what comes before を否定
    start = before + 1 if is_set_apart else first if before else 0
    others = [piece.start for piece in pieces if not isinstance(piece.meaning, Term)]
    end = min((each for each in others if each >= first), default=None)
    said = line.text[start:end].rstrip("?。! ")
    end = start + len(said if end is None else _LEADS_TO_A_CUE.sub("", said))
    if not (text := line.typed(start, end).strip()):
        return None
    if any(term.is_pattern for _, term in terms):
        return Subject(text, text, start, end)
    return Subject(text, quote(text) if " " in text else spell_literal(text), start, end)


def _term(line: Line, piece: Piece, term: Term) -> Subject:
    start, end, _ = piece
    if term.is_pattern:
        return Subject(line.typed(start, end), line.typed(start, end), start, end)
    if term.is_quoted:
        text = line.typed(start + 1, end - 1)
    else:
        text = _HONORIFIC.sub("", line.typed(start, end))
        text = text if line.has_name(start, end) else line.typed(start, end)
    return Subject(text, spell_literal(text), start, end)


def _quantity(line: Line, pieces: list[Piece], quantity: Quantity) -> Subject:
    """With the words after it, if the corpus has them there too: [80..]歳の男性."""
    start, end = quantity.start, pieces[0].end
    pattern = quantity.range + quantity.unit
    has_term = len(pieces) > 1 and pieces[1].meaning == NOUN
    asks_no_more = all(isinstance(piece.meaning, Term) for piece in pieces[1:])
    longer_ends = [len(line.text)] if asks_no_more else []
    longer_ends += [pieces[1].end] if has_term else []
    for longer_end in longer_ends:
        rest = line.typed(end, longer_end)
        # 80歳を超える男性 is written 80歳の男性.
        is_attributive = has_term and pieces[1].start == end and line.text[end - 1] in "るたい"
        for longer in [f"の{rest}", rest] if is_attributive else [rest]:
            if longer.isalnum() and line.holdings.holds(pattern + longer):
                text = line.typed(start, longer_end)
                return Subject(text, pattern + longer, start, longer_end, quantity=quantity)
    return Subject(line.typed(start, end), pattern, start, end, quantity=quantity)


def _link(line: Line, between: list[Piece], start: int, piece: Piece) -> Link:
    meanings, text = [each.meaning for each in between], line.text[start : piece.start]
    operators = [each.name for each in meanings if isinstance(each, Operator)]
    if "NOT" in operators or Cue.NOT in meanings:
        return "NOT"
    if operators:
        return "NEAR" if "NEAR" in operators else "OR" if "OR" in operators else "AND"
    if _LISTED.fullmatch(text):
        return "list"
    if between and between[-1].meaning in WANTS:  # 地震の件数と台風の件数
        text = line.text[between[-1].end : piece.start]
        return "list" if text in ("と", "と、") else "AND"
    return "OR" if _EITHER.search(text) else "AND"


def _leave_out(line: Line, subjects: list[Subject]) -> None:
    """The last subject, and those that と or や tie to it: 津波や噴火を除く."""
    for number in reversed(range(len(subjects))):
        subject = subjects[number]
        subjects[number] = subject._replace(link="NOT")
        if subject.link == "AND" or line.text[subject.start - 1] in "、, ":
            break


def _is_adverbial(line: Line, pieces: list[Piece], subject: Subject) -> bool:
    """True for a noun that says how something is wanted: そもそも, 急に, 3分で, 1枚のグラフ."""
    text, start, end = line.text, subject.start, subject.end
    cue = next((piece for piece in pieces if piece.start >= end and piece.meaning in WANTS), None)
    if cue is None or subject.quantity or subject.link != "AND" or line.has_name(start, end):
        return False
    word = line.word_at(start)
    if word.pos2 == "数詞" and end - start <= 3:
        return text.startswith("で", end) or (cue.meaning == Cue.TREND and cue.start == end + 1)
    if word.end != end:
        return False
    is_adjectival = word.pos1 == "形状詞" or "形状詞可能" in word.pos3
    if is_adjectival and text.startswith("に", end):
        return not _MARKS_A_SUBJECT.match(text, end)
    return "副詞可能" in word.pos3 and not text.startswith(tuple("のはがをとに "), end)


def _is_wording(line: Line, pieces: list[Piece], subject: Subject) -> bool:
    """True for a noun that only words the question: Xという名前, Xの記事を一通り見たい.

    Japanese names its subject first. A common noun that comes after both the subject and what is
    wanted of it is taken for a second subject only where the grammar marks it as one.
    """
    text, start, end = line.text, subject.start, subject.end
    if subject.link != "AND" or subject.quantity or subject.pattern != line.typed(start, end):
        return False
    is_set_apart = text[start - 1] in " 、" and text[end : end + 1] in " 、"
    if is_set_apart or line.has_name(start, end):
        return False
    if text.startswith("的な", end - 1):  # 長期的な傾向
        return True
    if text.endswith("から", 0, start) and text.startswith("まで", end):  # 発生から収束まで
        return True
    earlier = [piece.meaning for piece in pieces if piece.end <= start]
    first_term = next(at for at, each in enumerate(earlier) if isinstance(each, Term | Quantity))
    is_late = any(meaning in WANTS for meaning in earlier[first_term:])
    is_late |= QUOTATION in earlier or line.is_adverbial(start, end)
    is_marked = end < len(text) and _MARKS_A_SUBJECT.match(text, end)
    return text.endswith(("という", "っていう"), 0, start) or (is_late and not is_marked)


def _is_set_phrase(line: Line, left: Subject, right: Subject) -> bool:
    if not _INSIDE_A_PHRASE.fullmatch(line.text, left.end, right.start):
        return False
    if left.quantity or right.quantity or right.link in ("NOT", "OR"):
        return False
    hits = line.holdings.hits(line.text[left.start : right.end])
    halves = [line.text[half.start : half.end] for half in (left, right)]
    if not hits or min(map(len, halves)) == 1:  # 父の日: one character is no subject
        return hits > 0 and right.link == "AND"
    return hits >= SET_PHRASE_SHARE * min(map(line.holdings.hits, halves))
