"""Which pieces of a line are terms.

A cue word can be part of a term, and the corpus decides: the 件数 of 倒産件数 is if articles have
that word, and the one of 地震件数 is not. A cue word can also be what is talked about, and a noun
can belong to an aside.
"""

import re

from kazoe_query.quantities import Quantity
from kazoe_server.asking.cues import WANTS, Cue
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import (
    NOUN,
    PATTERN,
    QUOTATION,
    AskedUnit,
    Filter,
    Key,
    Limit,
    Operator,
    Piece,
    Term,
    cut,
)
from kazoe_server.asking.times import When

_LEAST_HITS_OF_A_DATED_NAME = 3  # 2007年問題 is a name; 去年地震 may be in one article by chance
_MODIFIERS = (Cue.FILLER, Cue.NEWEST, Cue.MAIN, Cue.SAME, Cue.TITLE, Cue.BODY, Cue.WITHOUT)
_ENDS_NO_NAME = (Cue.TOGETHER, Cue.WITHOUT, Cue.ARTICLES, Cue.BOTH, Cue.ONLY)
_TALKED_ABOUT = re.compile(
    "について|に関|に対|を[めぐ巡]|という|って|とは|[がを](?:出|登場|含|検索|探)|に言及"
)
_END_OF_AN_OPENING = re.compile("。|(?:けど|けれども?|[でま]すが|ので|んで|くて)[、 ]")
_ABOUT_A_WORD = (Cue.SYNONYMS, Cue.USAGE, Cue.RELATED, Cue.NEAR)
_ORDINARY_NOUNS = (Cue.TREND, Cue.COURSE, Cue.STORY, Cue.STATISTICS, Cue.COMPARE, Cue.SEARCH)


def settled_pieces(line: Line, filters_are_terms: bool) -> list[Piece]:
    pieces = _with_mentions(line, _with_whole_terms(line), filters_are_terms)
    return _without_english_wording(line, _without_opening(line, pieces))


def _with_whole_terms(line: Line) -> list[Piece]:
    pieces: list[Piece] = []
    for piece in cut(line):
        while pieces and _are_one_term(line, pieces[-1], piece):
            left = pieces.pop()
            is_pattern = PATTERN in (left.meaning, piece.meaning)
            piece = Piece(left.start, piece.end, PATTERN if is_pattern else NOUN)
        pieces.append(piece)
    return pieces


def _are_one_term(line: Line, left: Piece, right: Piece) -> bool:
    text, first, second = line.text, left.meaning, right.meaning
    whole, between = text[left.start : right.end], text[left.end : right.start]
    if between:  # only an English name has spaces: Google News
        may_be_name = between == " " and whole.isascii() and first == NOUN
        return may_be_name and isinstance(second, Cue | Term) and line.holdings.hits(whole) > 0
    if _stands_apart(line, left) or _stands_apart(line, right):
        return False
    if isinstance(first, Term) and isinstance(second, Term) and first.is_noun and second.is_noun:
        return True

    if first == NOUN and second == Cue.FILLER and line.word_at(left.end - 1).pos2 == "数詞":
        return True  # 3人, 10年

    hits = line.holdings.hits(whole)
    if isinstance(first, When) or isinstance(second, When):
        has_term = isinstance(first, Term) or isinstance(second, Term)
        return has_term and hits >= _LEAST_HITS_OF_A_DATED_NAME
    if second == NOUN and not isinstance(first, Term) and line.is_nominal(*left[:2]):
        # A compound's head comes last: 検索エンジン asks for no search.
        is_modifier = isinstance(first, Key | Filter) or first in _MODIFIERS
        return hits > 0 or not is_modifier or line.word_at(right.start).pos1 == "接尾辞"
    if second == NOUN:  # 振り込め詐欺, 新しい教科書
        return hits > 0
    if not hits or not (first == NOUN or isinstance(first, Filter)):
        return False
    if isinstance(second, Term):  # a verb that is used as a noun: ミサイル打ち上げは
        return text.startswith(tuple("はのがをもと"), right.end)
    return line.is_nominal(*right[:2]) and second not in _ENDS_NO_NAME


def _stands_apart(line: Line, piece: Piece) -> bool:
    if piece.meaning == QUOTATION or line.text[piece.start : piece.end] == "vs":
        return True
    return isinstance(piece.meaning, Quantity | Operator | AskedUnit | Limit)


def _with_mentions(line: Line, pieces: list[Piece], filters_are_terms: bool) -> list[Piece]:
    """A cue or an outlet is a term where it is talked about: 変化の類義語, NHKについて."""
    edge = Piece(len(line.text), len(line.text), Cue.FILLER)
    padded = [edge, *pieces, edge]
    has_term = any(isinstance(piece.meaning, Term | Quantity) for piece in pieces)
    settled = []
    for before, piece, after in zip(padded, pieces, padded[2:], strict=False):
        if isinstance(before.meaning, Operator) or isinstance(after.meaning, Operator):
            is_term = isinstance(piece.meaning, Cue | Filter | When | Key)
        elif isinstance(piece.meaning, Filter):
            is_term = filters_are_terms or _TALKED_ABOUT.match(line.text, piece.end) is not None
        else:
            is_term = not has_term and _is_talked_about(line, piece, after)
        settled.append(piece._replace(meaning=NOUN) if is_term else piece)
    return settled


def _is_talked_about(line: Line, piece: Piece, after: Piece) -> bool:
    """For a line with no other term."""
    cue, between = piece.meaning, line.text[piece.end : after.start]
    if not (between and isinstance(cue, Cue) and line.is_nominal(*piece[:2])):
        return False
    if after.meaning in _ABOUT_A_WORD or between.startswith("という"):
        return cue not in (*_ABOUT_A_WORD, Cue.WORD)
    if after.meaning == Cue.SEARCH or between.startswith(("について", "に関する")):
        return cue not in (Cue.ARTICLES, Cue.NEWS, Cue.CORPUS, Cue.FILLER, Cue.TITLE, Cue.BODY)
    return cue in _ORDINARY_NOUNS and after.meaning in (Cue.ARTICLES, Cue.NEWS, Cue.HOW_MANY)


def _without_opening(line: Line, pieces: list[Piece]) -> list[Piece]:
    """卒論で使いたいんですけど is no part of a question that goes on to name its subject."""
    for opening in _END_OF_AN_OPENING.finditer(line.text):
        before = [piece.meaning for piece in pieces if piece.end <= opening.end()]
        after = [piece.meaning for piece in pieces[len(before) :]]
        is_whole = (NOUN in after or QUOTATION in after) and any(cue in after for cue in WANTS)
        narrows = any(cue in after for cue in (Cue.WITHOUT, Cue.ONLY, Cue.AMONG))
        sets_a_bound = any(isinstance(meaning, When | Quantity) for meaning in before)
        if is_whole and not (narrows or sets_a_bound):
            pieces = pieces[len(before) :]
    return pieces


def _without_english_wording(line: Line, pieces: list[Piece]) -> list[Piece]:
    """In an English sentence about a Japanese term, no word in small letters is a subject."""
    nouns = {piece: line.typed(*piece[:2]) for piece in pieces if piece.meaning == NOUN}
    if line.text.isascii():
        return pieces
    small = [piece for piece, text in nouns.items() if text.isascii() and text.islower()]
    cues = [piece for piece in pieces if isinstance(piece.meaning, Cue)]
    is_a_sentence = len(small) + sum(line.typed(*cue[:2]).isascii() for cue in cues) > 2
    return [piece for piece in pieces if piece not in small] if is_a_sentence else pieces
