"""Where a line's terms begin and end.

A cue word can be part of a term, and the corpus decides: the 件数 of 倒産件数 is if articles have
that word, and the one of 地震件数 is not.
"""

import re

from kazoe_query.quantities import SpokenRange
from kazoe_query.scripts import KANJI
from kazoe_server.asking.cues import Cue
from kazoe_server.asking.line import Line
from kazoe_server.asking.pieces import (
    NOUN,
    PATTERN,
    QUOTATION,
    AskedUnit,
    Filter,
    Key,
    Limit,
    LinePiece,
    Mention,
    Operator,
    cut,
)
from kazoe_server.asking.times import When

_LEAST_HITS_OF_A_DATED_NAME = 3  # 2007年問題 is a name; 去年地震 may be in one article by chance
_MODIFIERS = (Cue.FILLER, Cue.NEWEST, Cue.MAIN, Cue.SAME, Cue.TITLE, Cue.BODY, Cue.WITHOUT)
_ENDS_NO_NAME = (Cue.TOGETHER, Cue.WITHOUT, Cue.ARTICLES, Cue.BOTH, Cue.ONLY)
_UNIT_OF_NOUN = {"金額": "円", "額": "円", "年齢": "歳", "人": "歳", "人数": "人", "割合": "%"}
_BEFORE_A_FULL_VERB = re.compile(f"に(?![関対])[{KANJI}]")
_TALKED_ABOUT = re.compile(
    "について|に関|に対|を[めぐ巡]|という|って|とは|[がを](?:出|登場|含|検索|探)|に言及"
)


def whole_terms(line: Line, filters_are_terms: bool = False) -> list[LinePiece]:
    pieces = _joined(line)
    for number, piece in enumerate(pieces):
        neighbours = pieces[max(number - 1, 0) : number + 2]
        is_operand = any(isinstance(each.meaning, Operator) for each in neighbours)
        # NHKについて is about an outlet, not from it.
        is_talked_about = filters_are_terms or _TALKED_ABOUT.match(line.text, piece.end)
        is_filter = isinstance(piece.meaning, Filter)
        is_word = is_filter or isinstance(piece.meaning, Cue | When | Key)
        if (is_operand and is_word) or (is_filter and is_talked_about):
            pieces[number] = piece._replace(meaning=NOUN)
        elif piece.meaning == NOUN and _only_names_a_unit(line, piece, neighbours):
            pieces[number] = piece._replace(meaning=Cue.FILLER)
        elif piece.meaning == NOUN and not is_operand and _is_adverb(line, piece):
            pieces[number] = LinePiece(piece.start, piece.end + 1, Mention(is_noun=False))
    return pieces


def _only_names_a_unit(line: Line, piece: LinePiece, neighbours: list[LinePiece]) -> bool:
    """True for the 金額 of 1兆円を超える金額."""
    unit = _UNIT_OF_NOUN.get(line.text[piece.start : piece.end])
    meanings = (each.meaning for each in neighbours)
    return any(isinstance(each, SpokenRange) and each.unit == unit for each in meanings)


def _is_adverb(line: Line, piece: LinePiece) -> bool:
    """True for the 急 of 急に増えた, and not for the 有名 of 有名になった."""
    if not _BEFORE_A_FULL_VERB.match(line.text, piece.end):
        return False
    last = line.word_at(piece.end - 1)
    may_be_one = last.pos1 == "形状詞" or last.pos2 == "形状詞的" or "形状詞" in last.pos3
    following = [line.word_at(at).pos1 for at in (piece.end, piece.end + 1)]
    return may_be_one and following == ["助動詞", "動詞"]


def _joined(line: Line) -> list[LinePiece]:
    pieces: list[LinePiece] = []
    for piece in cut(line):
        while pieces and _are_one_term(line, pieces[-1], piece):
            left = pieces.pop()
            is_pattern = PATTERN in (left.meaning, piece.meaning)
            piece = LinePiece(left.start, piece.end, PATTERN if is_pattern else NOUN)
        pieces.append(piece)
    return pieces


def _are_one_term(line: Line, left: LinePiece, right: LinePiece) -> bool:
    text, first, second = line.text, left.meaning, right.meaning
    whole, between = text[left.start : right.end], text[left.end : right.start]
    if between:  # only an English name has spaces: Google News
        return whole.isascii() and first == NOUN and line.holdings.hits(whole) > 0
    if _stands_apart(line, left) or _stands_apart(line, right):
        return False
    if all(isinstance(each, Mention) and each.is_noun for each in (first, second)):
        return True

    if first == NOUN and line.word_at(left.end - 1).pos2 == "数詞":
        return True  # 3人, 10年

    hits = line.holdings.hits(whole)
    if isinstance(first, When) or isinstance(second, When):
        has_term = isinstance(first, Mention) or isinstance(second, Mention)
        return has_term and hits >= _LEAST_HITS_OF_A_DATED_NAME
    if second == NOUN and line.is_nominal(*left[:2]):
        # A compound's head comes last: 検索エンジン asks for no search.
        is_modifier = isinstance(first, Key | Filter) or first in _MODIFIERS
        ends_a_place = isinstance(first, Filter) and right.end - right.start == 1  # 沖縄県
        is_suffix = ends_a_place or line.word_at(right.start).pos1 == "接尾辞"
        return hits > 0 or not is_modifier or is_suffix
    if second == NOUN:  # 振り込め詐欺, 新しい教科書
        return hits > 0
    if not hits or first != NOUN:
        return False
    if isinstance(second, Mention):  # a verb that is used as a noun: ミサイル打ち上げは
        return text.startswith(tuple("はのがをもと"), right.end)
    return line.is_nominal(*right[:2]) and second not in _ENDS_NO_NAME


def _stands_apart(line: Line, piece: LinePiece) -> bool:
    if piece.meaning == QUOTATION or line.text[piece.start : piece.end] == "vs":
        return True
    return isinstance(piece.meaning, SpokenRange | Operator | AskedUnit | Limit)
