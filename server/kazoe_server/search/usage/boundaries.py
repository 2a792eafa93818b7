"""Where a phrase may end or begin without reading as broken."""

import re
from bisect import bisect_left
from enum import IntEnum
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from kazoe_query.scripts import KATAKANA, is_hiragana
from kazoe_server.search.index.contexts import RIGHT
from kazoe_server.search.index.index import Index
from kazoe_server.text.morphology import Morphology, conjugated_form, read_token

LOOKAHEAD = 3
"""Morphology needs to see so many tokens beyond a phrase."""

_OPENING, _CLOSING = "「『(【〈《[{“‘<〔", "」』)】〉》]}”’>〕"
_MARKS = ("補助記号", "記号", "空白")
FUNCTION_WORDS = ("助詞", "助動詞", *_MARKS)
NOMINAL = ("名詞", "接尾辞", "形状詞", "接頭辞")
_LEADING_ON = ("接頭辞", "連体詞", "副詞", "接続詞", "準体助詞", "助動詞語幹")
_DANGLING = frozenset("はがをのとへもや")
_LINKING = _DANGLING | {"に", "で"}
_FORMAL_NOUNS = ("こと", "もの", "ため", "とき", "ところ", "ほか", "はず", "わけ")
_FINISHED_FORMS = ("終止形", "連体形", "命令形", "意志推量形")
_ONE_WORD = re.compile(f"[{KATAKANA}・]{{2}}|[0-9a-z]{{2}}|〓〓")
"""UniDic splits names that it does not know, and an emoji is two of 〓."""
_TAGGED_OF_HIT, _TAGGED_BEFORE = 8, 4  # symbols
_SURROGATE = re.compile("[\ud800-\udfff]")
_LATIN_SPACE = re.compile(r"[!-~] [!-~]")


class Strength(IntEnum):
    NONE = 0
    IN_COMPOUND = 1
    MID_CLAUSE = 2
    """After a noun that waits for its particle, in a phrase that has moved on from its first."""
    CLEAN = 3


class Boundary(NamedTuple):
    strength: Strength
    content: int
    """How many of the added tokens it takes to reach the last word with a meaning of its own."""
    is_bare: bool
    """It adds no such word, and its edge is a particle that waits for one: 値上げが, の値上げ."""


class _Morpheme(NamedTuple):
    surface: str
    pos1: str
    pos2: str
    form: str


def cuts_beside(
    index: Index,
    morphology: Morphology,
    hit: tuple[int, int],
    side: int,
    reach: list[int],
    of_fragments: bool = False,
) -> dict[int, Boundary]:
    """The ways to lengthen a hit on one side, by ascending number of tokens.

    `reach` is the start of the hit's row of `Contexts.reach`. Its last `LOOKAHEAD` tokens are only
    read. A hit that begins inside a word, as 的 in 目的, has no cuts to its right unless
    `of_fragments`.
    """
    start, end = hit
    lead = 0
    if side == RIGHT:
        lead = 0 if of_fragments or end - start > _TAGGED_OF_HIT else _TAGGED_BEFORE
        start = max(start, end - _TAGGED_OF_HIT)
        first, last = start - lead, end + reach[-1]
    else:
        end = min(end, start + _TAGGED_OF_HIT)
        first, last = start - reach[-1], end
    # For so short a text, `from_symbols` would take half as long as tagging it.
    text = _SURROGATE.sub("〓", "".join(map(chr, index.symbols_between(first, last).tolist())))
    first, words = last - len(text), list(map(_morpheme, morphology.tokens(text)))
    edges = [0, *accumulate([len(word.surface) for word in words])]
    if lead and start - first not in edges:
        return {}
    return _cuts(text, words, edges, (start - first, end - first), side, reach)


@lru_cache(maxsize=1 << 15)
def _morpheme(token: str) -> _Morpheme:
    surface, pos1, pos2, _pos3 = read_token(token)
    if pos1 == "名詞" and not any(map(str.isalnum, surface)):
        pos1, pos2 = "記号", "一般"  # a sign that the dictionary lacks has the token of a noun
    return _Morpheme(surface, pos1, pos2, conjugated_form(token))


def _cuts(
    text: str,
    words: list[_Morpheme],
    edges: list[int],
    hit: tuple[int, int],
    side: int,
    reach: list[int],
) -> dict[int, Boundary]:
    """The ways to lengthen a hit in the text. Word n lies between edges n and n + 1."""
    start, end = hit
    unclosed = max(_opened(text[start:end], side), 0)
    cuts, content, depth, moved_on = {}, 0, 0, False
    for at in range(len(words))[::side]:
        word, edge = words[at], edges[at + 1] if side == RIGHT else edges[at]
        added = edge - end if side == RIGHT else start - edge
        if added <= 0:
            continue
        if (tokens := bisect_left(reach, added)) >= len(reach) - LOOKAHEAD:
            break
        if word.pos1 in _MARKS or word.surface.isascii():
            depth += _opened(word.surface, side)
            if depth < -unclosed or (content and word.pos2 == "読点"):
                break
            if word.pos1 == "空白" and not _LATIN_SPACE.match(text, max(edges[at] - 1, 0)):
                break  # a space parts phrases, except between Latin words
            if side != RIGHT and word.pos2 == "読点" and at and words[at - 1].pos1 != "助詞":
                break  # the end of another clause: 多く、景気回復
        if word.pos1 not in FUNCTION_WORDS and word.pos2 != "非自立可能":
            content = tokens
        moved_on |= bool(content) and word.pos1 == "助詞"
        if depth <= 0 and reach[tokens] == added:
            if side == RIGHT:
                strength = _ending(words, at, content, moved_on)
            else:
                strength = _beginning(words, at, content)
            if strength and not (edge and _ONE_WORD.match(text, edge - 1)):
                cuts[tokens] = Boundary(strength, content, not content and word.surface in _LINKING)
    return cuts


@lru_cache(maxsize=256)
def _opened(text: str, side: int) -> int:
    """How many more brackets it opens than it closes, when it is read towards that side."""
    return side * sum((mark in _OPENING) - (mark in _CLOSING) for mark in text)


def _ending(words: list[_Morpheme], at: int, content: int, moved_on: bool) -> Strength:
    word = words[at]
    following = words[at + 1] if at + 1 < len(words) else None
    if word.pos1 in _MARKS:
        return Strength.CLEAN if word.surface[-1] in f"{_CLOSING}%℃〓" else Strength.NONE
    if following is None:
        return Strength.CLEAN
    if word.pos1 in _LEADING_ON or word.pos2 in _LEADING_ON or word.surface == "な":
        return Strength.NONE
    if content and word.pos2 in ("格助詞", "係助詞", "副助詞") and word.surface in _DANGLING:
        return Strength.NONE
    if word.form and not word.form.startswith(_FINISHED_FORMS):
        is_particle = word.surface in ("に", "で") and following.pos2 != "非自立可能"
        pauses = following.pos2 == "読点" and word.pos1 != "助動詞" and word.surface != "し"
        return Strength.CLEAN if is_particle or pauses else Strength.NONE
    if word.pos2 == "数詞":
        has_unit = following.pos1 in NOMINAL or following.surface in "%.,:/~-℃"
        return Strength.NONE if has_unit else Strength.CLEAN
    if word.pos1 in NOMINAL and (following.pos1 in NOMINAL or word.pos2 == "形状詞的"):
        return Strength.IN_COMPOUND
    if word.pos1 in NOMINAL and at and words[at - 1].surface in ("が", "は"):
        # 男が殺害 reads as 殺害した, which 殺害された and 殺害を認めた do not say.
        ends = following.pos1 in ("助動詞", *_MARKS) or following.surface in ("し", "する", "で")
        return Strength.CLEAN if ends else Strength.IN_COMPOUND
    if word.pos2 == "接続助詞" and following.pos2 == "非自立可能":
        return Strength.NONE  # the して of している
    if moved_on and word.pos1 in NOMINAL and following.pos1 == "助詞":
        return Strength.MID_CLAUSE
    return Strength.CLEAN


def _beginning(words: list[_Morpheme], at: int, content: int) -> Strength:
    word, before = words[at], words[at - 1] if at else None
    after = words[at + 1].surface if at + 1 < len(words) else ""
    if word.pos1 in _MARKS:
        return Strength.CLEAN if word.surface[0] in f"{_OPENING}〓" else Strength.NONE
    if before is None:
        return Strength.CLEAN
    if word.pos1 == "助詞":
        leads = word.pos2 in ("格助詞", "係助詞") and after != "、"
        return Strength.CLEAN if leads and not content else Strength.NONE
    if word.pos1 in ("助動詞", "接尾辞") or word.pos2 == "助動詞語幹" or before.pos1 == "接頭辞":
        return Strength.NONE
    if word.pos2 == "非自立可能" or before.pos2 == "数詞":
        return Strength.NONE
    if word.pos1 == "動詞" and before.surface in ("と", "に") and is_hiragana(word.surface):
        return Strength.NONE  # the いう of という, the よる of による
    if before.surface == "を" and after == "に":
        return Strength.NONE  # the 中心 of を中心に
    if before.form and word.surface in _FORMAL_NOUNS:
        return Strength.NONE
    if word.pos1 in NOMINAL and before.pos1 in NOMINAL:
        # The 率 of 支持率 is a noun to UniDic, but a suffix to a reader.
        return Strength.IN_COMPOUND if len(word.surface) > 1 else Strength.NONE
    return Strength.CLEAN
