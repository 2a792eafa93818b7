"""A line cut into pieces: cues, times, quantities, filters, and words that may be terms.

From left to right, the longest thing that can be recognised at a word is a piece. Morphology sorts
the other words into terms and grammar, and no piece covers the grammar.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kazoe_query.errors import QueryError
from kazoe_query.fold import fold_query
from kazoe_query.language import _
from kazoe_query.lexer import QUOTED, tokenize
from kazoe_query.numerals import read_number
from kazoe_query.quantities import SpokenRange, quantity_at
from kazoe_query.scripts import KANJI, KATAKANA
from kazoe_server.asking.cues import Cue, cues_at, cues_in_kana_at, keys_at
from kazoe_server.asking.line import Line, is_noun
from kazoe_server.asking.times import When, when_at
from kazoe_server.text.morphology import Word

_QUOTATION = re.compile("「([^」]+)」|『([^』]+)』|“([^”]+)”|(?<![a-z])'([^']+)'(?![a-z])")
_TYPED_SYNTAX = re.compile(rf"{QUOTED}|\[[^\[\]]*(?:\.\.|。。|~)[^\[\]]*\]|\*")
_TYPED_RANGE = re.compile(r"「[-0-9.,万億兆]*(?:\.\.|。。|~)[-0-9.,万億兆]*」")
_COUNT = "[0-9]{1,6}|[一二三四五六七八九十百]{1,3}"
_LIMIT = re.compile(
    f"(?:上位|トップ|ベスト|ワースト|最初の|先頭|top |first )({_COUNT})(?:[件本個つ語位])?"
    f"|({_COUNT})(?:[件本個つ語]|記事)(?:ほど|[くぐ]らい|まで)?(?![{KANJI}{KATAKANA}]*の|ずつ)"
    f"|({_COUNT}) (?=articles|words|stories|topics|hits|latest|newest)"
)
_ASKED_UNIT = re.compile(f"(?:何|なん)(パーセント|%|[{KATAKANA}]+|[万億兆]?[{KANJI}])")
_INSIDE_NAMES = "・-.&+=/#"
_PARTS_A_LIST = re.compile(f"(?<![{KATAKANA}a-z])[・/]|[・/](?![{KATAKANA}a-z])")  # 中国・韓国
_LIGHT_VERBS = """
    有る 居る 為る 成る 出る 来る 見る 言う 使う 書く 入る 含む 関する 対する つく 就く 付く 巡る
    因る 依る 拠る 於く
    起きる 起こる 載る 扱う 触れる 作る 知る 分かる 出来る 無い 良い 呉れる 貰う 頂く 恐れ入る
""".split()
"""UniDic's lemmas of the verbs and adjectives that questions are worded with."""
_MAKES_A_REQUEST = re.compile("し(?:て(?!い)|たい|ろ|なさい)|せよ")


class Mention(NamedTuple):
    """Something that the question is about."""

    is_noun: bool = True
    is_quoted: bool = False
    """In Japanese quotation marks, which are no part of it."""
    is_pattern: bool = False
    """Written in the query language."""
    is_unwanted: bool = False


class Operator(NamedTuple):
    name: str


class Filter(NamedTuple):
    option: str
    """`source:…` or `where:…`."""


class Key(NamedTuple):
    name: str


class Limit(NamedTuple):
    rows: int


class AskedUnit(NamedTuple):
    """The 歳 of 何歳."""

    unit: str


Sense = Cue | Mention | When | SpokenRange | Operator | Filter | Key | Limit | AskedUnit


class LinePiece(NamedTuple):
    start: int
    end: int
    meaning: Sense


NOUN, QUOTATION, PATTERN = Mention(), Mention(is_quoted=True), Mention(is_pattern=True)


def cut(line: Line) -> Iterator[LinePiece]:
    syntax, at = {piece.start: piece for piece in _typed_syntax(line)}, 0
    while at < len(line.text):
        word = line.word_at(at)
        piece = syntax.get(at) or _marked_at(line.text, at) or _recognised_at(line, at)
        if piece is None and (term := _term_of(line, word)):
            piece = LinePiece(at, word.end, term)
        if piece:
            yield piece
        at = piece.end if piece else word.end


def _typed_syntax(line: Line) -> Iterator[LinePiece]:
    """The operators, and the parentheses that hold some."""
    typed, last_operator = line.typed(), -1
    opened: list[int] = []
    for token in tokenize(typed):
        start, end = (len(fold_query(typed[:at]).text) for at in token.span)
        if token.kind == "operator":
            last_operator = start
            yield LinePiece(start, end, Operator(token.text.upper()))
        elif token.kind == "open":
            opened.append(start)
        elif token.kind == "close" and last_operator > (first := opened.pop()):
            yield LinePiece(first, end, PATTERN)


def _marked_at(text: str, at: int) -> LinePiece | None:
    """What the user has set apart with signs."""
    if syntax := _TYPED_SYNTAX.match(text, at) or _TYPED_RANGE.match(text, at):
        return LinePiece(at, syntax.end(), PATTERN)
    if quotation := _QUOTATION.match(text, at):
        return LinePiece(at, quotation.end(), QUOTATION)
    return None


def _recognised_at(line: Line, at: int) -> LinePiece | None:
    """The longest, and of those that are equally long the first."""
    found = []
    for end, meaning in (*_bounds_at(line, at), *_cues_and_names_at(line, at)):
        last_word = line.word_at(end - 1)
        if last_word.pos1 in ("動詞", "形容詞", "助動詞"):  # the rest is an inflection
            found.append(LinePiece(at, last_word.end, meaning))
        elif last_word.end == end:
            found.append(LinePiece(at, end, meaning))
    # MeCab cannot be trusted with where the words of unconverted kana end.
    found += (LinePiece(at, end, cue) for end, cue in cues_in_kana_at(line.text, at))
    return max(found, key=lambda piece: piece.end, default=None)


def _bounds_at(line: Line, at: int) -> Iterator[tuple[int, Sense]]:
    try:
        when = when_at(line.text, at, line.today)
    except ValueError:
        raise QueryError(_("This date is not in the calendar.")) from None
    if when:
        yield when
    if limit := _LIMIT.match(line.text, at):
        yield limit.end(), Limit(int(read_number(limit[limit.lastindex or 0]) or 0))
    is_a_name = line.word_at(at).pos2 == "固有名詞"  # 千葉付近 is no thousand
    quantity = None if is_a_name else quantity_at(line.text, at)
    if quantity and not (when and quantity.unit in ("", "年", "月", "日")):
        yield quantity.end, quantity


def _cues_and_names_at(line: Line, at: int) -> Iterator[tuple[int, Sense]]:
    text, holdings = line.text, line.holdings
    yield from ((end, Key(key)) for end, key in keys_at(text, at, holdings.field_names))
    yield from cues_at(text, at)
    for word in line.words:
        if option := holdings.filters.get(text[at : word.end]):
            yield word.end, Filter(option)
    if asked := _ASKED_UNIT.match(text, at):
        yield asked.end(), AskedUnit(asked[1])


def _term_of(line: Line, word: Word) -> Mention | None:
    if is_noun(word):
        return None if _MAKES_A_REQUEST.match(line.text, word.end) else NOUN
    if word.surface in _INSIDE_NAMES:
        is_at_an_end = word.start == 0 or word.end == len(line.text)
        if is_at_an_end or _PARTS_A_LIST.match(line.text, word.start):
            return None
        return NOUN if line.is_nominal(word.start - 1, word.end + 1) else None
    is_content = word.pos1 in ("動詞", "形容詞") and word.lemma not in _LIGHT_VERBS
    return Mention(is_noun=False) if is_content else None
